#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace oclpp::detail {

/// The processor time that one thread has used. Any thread may read it while that one lives. It stays at zero
/// on systems other than Linux and Windows.
class ThreadClock {
public:
    void follow_this_thread() noexcept;
    [[nodiscard]] std::chrono::nanoseconds elapsed() const noexcept;

private:
    std::optional<std::int64_t> id_;
};

} // namespace oclpp::detail
