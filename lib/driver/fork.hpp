#pragma once

// A child of `fork` has none of the drivers' threads, so a command there would never run.

#include "base/check.hpp"

#include <atomic>

namespace oclpp::detail {

inline constinit std::atomic<bool> is_forked_child = false;

/// Call this before a driver starts its threads. In a child of `fork`, driver calls fail from then on.
void guard_against_fork();

/// Has `before` run ahead of each `fork`, and then one of the others in each of the two processes.
void at_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) noexcept;

inline void refuse_in_forked_child(std::string_view action) {
    if (is_forked_child.load(std::memory_order_relaxed)) {
        throw_driver_error(status_after_fork, action);
    }
}

} // namespace oclpp::detail
