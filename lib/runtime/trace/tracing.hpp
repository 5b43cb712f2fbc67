#pragma once

#include "runtime/schedule/scheduler.hpp"

namespace oclpp::detail {

extern std::atomic<bool> tracing_is_on;

inline bool tracing() noexcept {
    return tracing_is_on.load(std::memory_order_relaxed);
}

/// Starts the trace that OCLPP_TRACE asks for, the first time it is called.
void start_tracing_from_environment();

/// Adds a command to the traces that are on. Call it just before the node counts as sent. `start` is when its
/// dispatch began.
void add_to_traces(const Ref<Node>& node, const Operation& run, Clock::time_point start) noexcept;

} // namespace oclpp::detail
