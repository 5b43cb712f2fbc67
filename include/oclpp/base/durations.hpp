#pragma once

// libstdc++'s <chrono> brings in string streams, the calendar and more, which takes longer to compile than
// all of this library's headers. Its <shared_mutex> has the durations for its timed locks, and little else.
#include <version>
#ifdef _GLIBCXX_RELEASE
#include <shared_mutex>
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
