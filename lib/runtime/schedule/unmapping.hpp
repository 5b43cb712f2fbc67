#pragma once

// A command that conflicts with a live map is accepted if it waits for the host, which may yet end the map.
// It is then in front of the unmap in every order, and still has to run after it. So such a map is ended
// early, on a queue of the library's, and the unmap command that follows has nothing left to do.

#include "runtime/schedule/graph.hpp"

#include <span>

namespace oclpp::detail {

/// `events` are those that the unmap waits for.
bool must_unmap_early(const LiveMap& map, std::span<const Dependency> events) OCLPP_REQUIRES(graph_mutex);
/// Blocks until the driver has unmapped the memory.
void unmap_early(Operation& unmap, const QueueCore& queue) OCLPP_EXCLUDES(graph_mutex);

/// Has the map's `unmap_event` end as `unmap` does.
void end_unmap_event_with(const LiveMap& map, CommandNode& unmap, Consequences& then)
    OCLPP_REQUIRES(graph_mutex);

} // namespace oclpp::detail
