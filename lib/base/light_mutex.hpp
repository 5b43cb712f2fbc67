#pragma once

#include <oclpp/base/config.hpp>

#include <atomic>

namespace oclpp::detail {

/// A sleeping mutex whose uncontended path is inlined. A launch takes two locks, and the calls into
/// `std::mutex` alone would cost as many instructions as the whole launch does through the C API.
class LightMutex {
public:
    OCLPP_INLINE void lock() noexcept {
        int expected = unlocked;
        if (!state_.compare_exchange_strong(expected, locked, std::memory_order_acquire)) [[unlikely]] {
            lock_contended();
        }
    }
    OCLPP_INLINE void unlock() noexcept {
        if (state_.fetch_sub(1, std::memory_order_release) != locked) [[unlikely]] {
            unlock_contended();
        }
    }

private:
    [[gnu::noinline]] void lock_contended() noexcept {
        while (state_.exchange(contended, std::memory_order_acquire) != unlocked) {
            state_.wait(contended, std::memory_order_relaxed);
        }
    }
    [[gnu::noinline]] void unlock_contended() noexcept {
        state_.store(unlocked);
        state_.notify_one();
    }

    static constexpr int unlocked = 0;
    static constexpr int locked = 1;
    static constexpr int contended = 2;
    std::atomic<int> state_{unlocked};
};

} // namespace oclpp::detail
