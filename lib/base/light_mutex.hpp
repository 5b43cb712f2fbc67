#pragma once

#include "base/sleep.hpp"

#include <oclpp/base/config.hpp>

namespace oclpp::detail {

/// A sleeping mutex whose uncontended path is inlined. A launch takes two locks, and the calls into
/// `std::mutex` alone would cost as many instructions as the whole launch does through the C API.
class LightMutex {
public:
    OCLPP_INLINE void lock() noexcept {
        if ((state_.fetch_or(locked, std::memory_order_acquire) & locked) != 0) [[unlikely]] {
            lock_contended();
        }
    }
    OCLPP_INLINE void unlock() noexcept {
        if (state_.fetch_sub(locked) != locked) [[unlikely]] {
            wake_one(state_);
        }
    }

private:
    OCLPP_NOINLINE void lock_contended() noexcept {
        state_.fetch_add(waiter);
        for (unsigned seen = state_.fetch_or(locked); (seen & locked) != 0; seen = state_.fetch_or(locked)) {
            sleep_while(state_, seen);
        }
        state_.fetch_sub(waiter);
    }

    static constexpr unsigned locked = 1;
    static constexpr unsigned waiter = 2;
    /// The lock's bit, and above it the number of waiting threads.
    std::atomic<unsigned> state_ = 0;
};

} // namespace oclpp::detail
