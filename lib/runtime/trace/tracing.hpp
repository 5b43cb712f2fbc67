#pragma once

#include "runtime/schedule/wait.hpp"

namespace oclpp::detail {

class Recording;

extern std::atomic<bool> tracing_is_on;

inline bool tracing() noexcept {
    return tracing_is_on.load(std::memory_order_relaxed);
}

/// Starts the trace that OCLPP_TRACE asks for, the first time it is called.
void start_tracing_from_environment();

/// One command on its way into the traces that are on. It does nothing if none is.
class TraceEntry {
public:
    TraceEntry() : start_(tracing() ? Clock::now() : Clock::time_point()) {}

    /// Needs the graph's lock, and the node's operation and queue.
    void sent(Node& node) const {
        if (start_ != Clock::time_point()) {
            record(node);
        }
    }

private:
    void record(Node& node) const;

    Clock::time_point start_;
};

} // namespace oclpp::detail
