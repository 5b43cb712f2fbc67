#pragma once

#include <atomic>
#include <chrono>

namespace oclpp::detail {

using Clock = std::chrono::steady_clock;

/// Sleeps for a short time. On Windows, the standard library's sleep lasts a whole tick of 15.6 ms.
void nap(std::chrono::nanoseconds time) noexcept;
/// How long to sleep between looks at work that has been waited for since `start`.
std::chrono::nanoseconds nap_after(Clock::time_point start) noexcept;

/// One round of a busy wait. Now and then it gives the core away, in case the awaited thread needs it.
void relax(unsigned& rounds) noexcept;

/// About what it costs to put a thread to sleep and to wake it.
inline constexpr std::chrono::microseconds brief_spin{100};

/// Keeps this thread awake until `is_ready()`, for `brief_spin` at most.
template <class Predicate>
void spin_briefly(Predicate is_ready) noexcept {
    const auto limit = Clock::now() + brief_spin;
    for (unsigned rounds = 0; !is_ready() && (rounds % 16 != 0 || Clock::now() < limit);) {
        relax(rounds);
    }
}

/// The cores that the process may use; at least 1.
unsigned core_count() noexcept;

/// Returns once `word` differs from `old`, provided that whoever changes it calls a function below. Where
/// libstdc++ 12 has no futex, as with mingw, `std::atomic::wait` looks at the value before it takes its lock,
/// and so can miss a wake-up.
void sleep_while(const std::atomic<unsigned>& word, unsigned old) noexcept;
void wake_one(std::atomic<unsigned>& word) noexcept;
void wake_all(std::atomic<unsigned>& word) noexcept;

} // namespace oclpp::detail
