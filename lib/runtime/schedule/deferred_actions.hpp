#pragma once

#include "runtime/schedule/graph.hpp"

namespace oclpp::detail {

/// Carries out the consequences of changes to the graph when it is destroyed. Declare it before any lock: it
/// calls the driver, and runs destructors that may enqueue.
struct DeferredActions : Consequences {
    DeferredActions() = default;
    DeferredActions(const DeferredActions&) = delete;
    DeferredActions& operator=(const DeferredActions&) = delete;
    ~DeferredActions() { run(); }

    void send_markers() noexcept OCLPP_EXCLUDES(graph_mutex);
    /// Does it all now.
    void run() noexcept OCLPP_EXCLUDES(graph_mutex);

    /// What a command that has been sent no longer needs.
    OperationPtr spent;
    std::vector<Ref<LiveMap>> spent_maps;
};

/// Destroys what a command that is done has kept, unless another thread has begun to.
void destroy_kept_things(CommandNode& node) noexcept OCLPP_EXCLUDES(graph_mutex);

/// What to throw for a failed node.
std::exception_ptr error_of(const Node& node) noexcept OCLPP_REQUIRES(graph_mutex);

} // namespace oclpp::detail
