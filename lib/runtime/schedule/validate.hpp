#pragma once

// The checks of a command that depend on the state of its events and its memory.

#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/tracker.hpp"

namespace oclpp::detail {

/// What a command was found to wait for.
struct Awaited {
    std::vector<Dependency> events;
    /// Live maps that are in its way. That is allowed if it waits for the host, which may yet end them.
    std::vector<Ref<LiveMap>> maps;
};

/// Throws Error if the command can't be sent. `earlier` is null, unless it is a step of a chain that is being
/// checked as a whole. `after` is null, or an event that it waits for beside its own.
Awaited check_command(const Operation& run, const EarlierSteps* earlier, const Ref<Node>& after)
    OCLPP_REQUIRES(graph_mutex);

/// Throws Error if a map that the command was allowed to wait for has not ended.
void check_awaited_maps(const CommandNode& node);

} // namespace oclpp::detail
