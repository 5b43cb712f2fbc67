#pragma once

#include "base/light_mutex.hpp"

#include <condition_variable>
#include <mutex>

namespace oclpp::detail {

/// A condition variable for a LightMutex. Unlike `std::condition_variable_any`, it allocates nothing.
class Condition {
public:
    /// Like any condition variable, this may return early for no reason.
    void wait_until(LightMutex& locked, Clock::time_point deadline) noexcept OCLPP_REQUIRES(locked) {
        std::unique_lock asleep(mutex_);
        const Unlocked unlocked(locked);
        woken_.wait_until(asleep, deadline);
        asleep.unlock();
    }
    void wake_one() noexcept {
        wait_for_sleepers();
        woken_.notify_one();
    }
    void wake_all() noexcept {
        wait_for_sleepers();
        woken_.notify_all();
    }

private:
    /// A thread that has let go of the LightMutex is really asleep after this.
    void wait_for_sleepers() noexcept { const std::scoped_lock lock(mutex_); }

    std::mutex mutex_;
    std::condition_variable woken_;
};

} // namespace oclpp::detail
