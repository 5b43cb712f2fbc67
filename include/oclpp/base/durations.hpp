#pragma once

// libstdc++'s <chrono> brings in string streams, the calendar and more, which takes longer to compile than
// all of this library's headers. Its durations are in a file of their own.
#include <version>
#if defined(_GLIBCXX_RELEASE) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif

namespace oclpp {

/// How long to wait at most: any `std::chrono` duration, also one that nanoseconds can't hold.
class Timeout {
public:
    Timeout() = default;
    template <class Rep, class Period>
    Timeout(std::chrono::duration<Rep, Period> limit) {
        const std::chrono::duration<double> seconds = limit;
        if (seconds.count() > 0) {
            value_ =
                seconds < century ? std::chrono::duration_cast<std::chrono::nanoseconds>(limit) : century;
        }
    }

    /// From zero to a century.
    [[nodiscard]] std::chrono::nanoseconds value() const noexcept { return value_; }

private:
    static constexpr std::chrono::nanoseconds century = std::chrono::hours(24 * 365 * 100);
    std::chrono::nanoseconds value_{};
};

} // namespace oclpp
