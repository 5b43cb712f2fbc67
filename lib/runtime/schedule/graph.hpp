#pragma once

// The changes of state in the graph. They call no driver, start no thread and run no user code: what they
// set off is only listed in a Consequences. Only `link` allocates.

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {

/// What has to be done, with no lock held, because the graph has changed.
struct Consequences {
    /// Late markers. The thread that made one sends it.
    JobList markers;
    /// Commands that nothing holds back any longer.
    JobList ready;
    /// Nodes that have settled and have a proxy.
    JobList proxies;
    /// Closures of nodes that have settled.
    JobList closures;
    /// Failed nodes for the error handler.
    JobList unreported;
    /// Commands that are done and have kept things.
    JobList retired;
    /// Nodes for the watcher.
    JobList to_watch;
    /// A closure waits for one of those.
    bool watch_closely = false;
    bool wakes_sleepers = false;
};

/// Makes the held `node` wait for `dependencies`, and fails it if one that passes failures on has failed.
/// It is also given one blocker for the caller to take away with `unblock`. If this throws, nothing has
/// changed.
void link(Node& node, std::vector<Dependency> dependencies, Consequences& then) OCLPP_REQUIRES(graph_mutex);
/// Takes the caller's blocker away. True if that was the last, so that the caller has to send the node.
bool unblock(Node& node) noexcept OCLPP_REQUIRES(graph_mutex);

/// Brings `takes_direct_commands` up to date.
void update_direct_access(QueueCore& queue) noexcept OCLPP_REQUIRES(graph_mutex);

void mark_sent(CommandNode& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);
/// Does nothing the second time.
void mark_done(Node& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);
/// Fails `node` with a new cause, and skips its held dependants. Does nothing if it has failed before.
void mark_failed(Node& node, std::exception_ptr error, Consequences& then) noexcept
    OCLPP_REQUIRES(graph_mutex);
/// Skips `node` if something that it depends on has failed.
void inherit_failure(Node& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);

/// Has the error handler told of `node`'s failure, unless it has none or someone knows of it.
void report_if_unknown(Node& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);
/// Has the watcher poll `node` until it is done, if there is a driver's event to poll.
void watch(Node& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);
/// Calls `watch` for a user event or a foreign command, which can end outside the library.
void watch_if_outside(Node& node, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);

/// For `finish`. Gives the queue's first failure that nobody has received and no live future stands for, if
/// there is one, and marks it as received. Failures with other causes go to the error handler.
Ref<CommandNode> take_failure(QueueCore& queue, Consequences& then) OCLPP_REQUIRES(graph_mutex);
/// From now on the queue's failures go to the error handler.
void close(QueueCore& queue, Consequences& then) noexcept OCLPP_REQUIRES(graph_mutex);

/// `node` and all the sources of its future, direct or not, as far as they are unsettled.
std::vector<Ref<Node>> unsettled_sources(Node& node) OCLPP_REQUIRES(graph_mutex);
/// `node`, and all that keep it on the host, however indirectly.
std::vector<Node*> all_holding_back(Node& node) OCLPP_REQUIRES(graph_mutex);
/// Whether `node` waits, however indirectly, for a held command of the in-order `queue`.
bool waits_for_queue(Node& node, const QueueCore& queue) OCLPP_REQUIRES(graph_mutex);

} // namespace oclpp::detail
