#pragma once

#include "runtime/schedule/scheduler.hpp"

namespace oclpp::detail {

class Recording;

extern std::atomic<bool> tracing_is_on;

inline bool tracing() noexcept {
    return tracing_is_on.load(std::memory_order_relaxed);
}

/// Starts the trace that OCLPP_TRACE asks for, the first time it is called.
void start_tracing_from_environment();

/// One command on its way into the traces that are on.
class TraceEntry {
public:
    TraceEntry() : start_(tracing() ? Clock::now() : Clock::time_point()) {}

    /// Whether a trace was on when this was made.
    explicit operator bool() const noexcept { return start_ != Clock::time_point(); }
    /// Call it just before the node counts as sent.
    void record(const Ref<Node>& node, const Operation& run) const noexcept;

private:
    Clock::time_point start_;
};

} // namespace oclpp::detail
