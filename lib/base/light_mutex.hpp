#pragma once

#include "base/assert.hpp"
#include "base/sleep.hpp"

#include <oclpp/base/config.hpp>

// These state which lock guards what. With -Wthread-safety, clang checks them.
#ifdef __clang__
#define OCLPP_LOCK_RULE(rule) __attribute__((rule))
#else
#define OCLPP_LOCK_RULE(rule)
#endif
#define OCLPP_GUARDED_BY(mutex) OCLPP_LOCK_RULE(guarded_by(mutex))
#define OCLPP_REQUIRES(...) OCLPP_LOCK_RULE(requires_capability(__VA_ARGS__))
#define OCLPP_EXCLUDES(...) OCLPP_LOCK_RULE(locks_excluded(__VA_ARGS__))
#define OCLPP_ACQUIRES(...) OCLPP_LOCK_RULE(acquire_capability(__VA_ARGS__))
#define OCLPP_RELEASES(...) OCLPP_LOCK_RULE(release_capability(__VA_ARGS__))
/// For the few functions whose locking the analysis can't follow. Each says why it is right.
#define OCLPP_UNCHECKED_LOCKING OCLPP_LOCK_RULE(no_thread_safety_analysis)

namespace oclpp::detail {

/// A sleeping mutex whose uncontended path is inlined. A launch takes two locks, and the calls into
/// `std::mutex` alone would cost as many instructions as the whole launch does through the C API.
class OCLPP_LOCK_RULE(capability("mutex")) LightMutex {
public:
    OCLPP_INLINE void lock() noexcept OCLPP_ACQUIRES() {
        if ((state_.fetch_or(locked, std::memory_order_acquire) & locked) != 0) [[unlikely]] {
            lock_contended();
        }
    }
    OCLPP_INLINE bool try_lock() noexcept OCLPP_LOCK_RULE(try_acquire_capability(true)) {
        return (state_.fetch_or(locked, std::memory_order_acquire) & locked) == 0;
    }
    OCLPP_INLINE void unlock() noexcept OCLPP_RELEASES() {
        if (state_.fetch_sub(locked) != locked) [[unlikely]] {
            wake_one(state_);
        }
    }
    /// For code whose caller holds it in a way that the analysis can't follow.
    void assert_locked() const noexcept OCLPP_LOCK_RULE(assert_capability(this)) {
        OCLPP_ASSERT((state_.load(std::memory_order_relaxed) & locked) != 0);
    }

private:
    OCLPP_NOINLINE void lock_contended() noexcept {
        // Most holders let go sooner than a thread could fall asleep.
        for (unsigned rounds = 0; rounds < 48 && (state_.load(std::memory_order_relaxed) & locked) != 0;) {
            relax(rounds);
        }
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

/// Holds a mutex to the end of the scope.
class OCLPP_LOCK_RULE(scoped_lockable) Locked {
public:
    OCLPP_INLINE explicit Locked(LightMutex& mutex) noexcept OCLPP_ACQUIRES(mutex) : mutex_(mutex) {
        mutex.lock();
    }
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    OCLPP_INLINE ~Locked() OCLPP_RELEASES() { mutex_.unlock(); }

private:
    LightMutex& mutex_;
};

/// Lets go of a mutex that is held, and takes it again at the end of the scope.
class OCLPP_LOCK_RULE(scoped_lockable) Unlocked {
public:
    explicit Unlocked(LightMutex& mutex) noexcept OCLPP_RELEASES(mutex) : mutex_(mutex) { mutex.unlock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() OCLPP_RELEASES() { mutex_.lock(); }

private:
    LightMutex& mutex_;
};

} // namespace oclpp::detail
