#pragma once

// Gives a command its place in the graph. Like graph.hpp, this calls no driver and starts no thread.

#include "runtime/schedule/tracker.hpp"

namespace oclpp::detail {

/// What decides a command's place.
struct Placement {
    std::span<const Use> uses = {};
    /// Its memory has no part in its order.
    bool unordered = false;
    /// It follows every command on its memory, even unordered ones, as an acquire or a release does.
    bool follows_all_users = false;
    /// A command to follow in any case. Its queue is null if there is none.
    Position after = {};
    /// The events that it waits for.
    std::vector<Dependency> dependencies = {};
};

/// Gives `node` the next position of `queue`, links it to all that it must wait for, and records its uses.
/// It is left with the caller's blocker. If memory runs out, it throws; the node then has a position only if
/// it got so far into the graph that the caller must fail it and send it all the same.
void add_command(CommandNode& node, QueueCore& queue, Placement placement, Consequences& then)
    OCLPP_REQUIRES(graph_mutex, queue.mutex);

/// The node of the command at `position`. For a direct command, it is the next node of its queue, or else a
/// late marker that is made now. Null if the command is known to be done.
CommandNode* node_covering(const Position& position, Consequences& then) OCLPP_REQUIRES(graph_mutex);

/// The last position of the queue that isn't held. On an out-of-order queue, earlier ones may be.
std::uint64_t last_sent_position(const QueueCore& queue) noexcept OCLPP_REQUIRES(graph_mutex);

/// One conflict that stands for several with commands of one queue.
Conflict join_commands(std::span<const Conflict> parts, Consequences& then) OCLPP_REQUIRES(graph_mutex);

} // namespace oclpp::detail
