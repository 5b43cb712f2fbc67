#pragma once

// Sleeping on an atomic. Where libstdc++ 12 has no futex, as with mingw, `std::atomic::wait` looks at the
// value before it takes its lock, and so can miss a wake-up.

#include <atomic>

namespace oclpp::detail {

/// Returns once `word` differs from `old`, provided that whoever changes it calls a function below.
void sleep_while(const std::atomic<unsigned>& word, unsigned old) noexcept;
void wake_one(std::atomic<unsigned>& word) noexcept;
void wake_all(std::atomic<unsigned>& word) noexcept;

} // namespace oclpp::detail
