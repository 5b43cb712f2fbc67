#pragma once

#include <atomic>
#include <chrono>

namespace oclpp::detail {

/// Sleeps for a short time. On Windows, the standard library's sleep lasts a whole tick of 15.6 ms.
void nap(std::chrono::nanoseconds time) noexcept;

/// Returns once `word` differs from `old`, provided that whoever changes it calls a function below. Where
/// libstdc++ 12 has no futex, as with mingw, `std::atomic::wait` looks at the value before it takes its lock,
/// and so can miss a wake-up.
void sleep_while(const std::atomic<unsigned>& word, unsigned old) noexcept;
void wake_one(std::atomic<unsigned>& word) noexcept;
void wake_all(std::atomic<unsigned>& word) noexcept;

} // namespace oclpp::detail
