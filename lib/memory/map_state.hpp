#pragma once

#include "memory/memory_state.hpp"
#include "memory/transfer/pinned_block.hpp"

#include <oclpp/memory/map_command.hpp>

namespace oclpp::detail {

struct MapState final : LiveView {
    Ref<MemoryHead> memory;
    Queue queue;
    std::vector<Event> unmap_waits;
    /// What the driver mapped; null for shared virtual memory.
    cl_mem mapped = nullptr;
    std::optional<PinnedRange> pinned;
};

/// Checks a map of `range` of `memory`, whose `reads` and `writes` it sets, and fills in the plan of
/// `operation`.
MapState& prepare_map(Operation& operation, MapOpener& request, MemoryState& memory, Use range);

void* map_bytes(Issue& issue, cl_mem buffer, cl_map_flags flags, std::size_t offset, std::size_t bytes);

inline MapState& map_of(const MapOpener& request) {
    return static_cast<MapState&>(*request.map);
}

} // namespace oclpp::detail
