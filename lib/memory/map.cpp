#include "memory/pinned_block.hpp"
#include "memory/range.hpp"
#include "runtime/issue.hpp"

#include <oclpp/memory/map.hpp>

namespace oclpp::detail {
namespace {

struct MapState final : LiveMap {
    Ref<MemoryHead> memory;
    Queue queue;
    std::optional<PinnedRange> pinned;
};

MapState& map_of(const Ref<LiveMap>& map) {
    if (!map) {
        throw_empty(CL_INVALID_VALUE, "MemMap");
    }
    return static_cast<MapState&>(*map);
}

struct BufferMapOp final : Cloneable<BufferMapOp, MapOp> {
    void prepare(QueueState& target) override {
        plan.name = "map";
        const MemoryState& buffer = memory_on(memory, target);
        flags = flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE;
        const bool writes = flags != CL_MAP_READ;
        check_host_access(buffer, (flags & CL_MAP_READ) != 0, writes);
        range = resolve_range(buffer, element_size, offset, len, plan.name);

        MapState& state = map_of(map);
        state.memory = memory;
        state.queue = queue;
        state.range = buffer.use(range.begin, range.length, flags != CL_MAP_WRITE_INVALIDATE_REGION, writes);
        if (range.length != 0) {
            plan.uses = {state.range};
        }
        plan.bytes = range.length;
        plan.blocks = true;
        plan.opens = &state;
    }

    void issue(Issue& issue) override {
        if (range.length == 0) {
            return;
        }
        const MemoryState& buffer = memory_of(memory);
        MapState& state = map_of(map);
        issue.call("clEnqueueMapBuffer", [&](cl_command_queue raw, cl_uint count, const cl_event* waits,
                                             cl_event* event) {
            cl_int status = CL_SUCCESS;
            state.data = clEnqueueMapBuffer(raw, buffer.handle.get(), issue.blocking(), flags, range.begin,
                                            range.length, count, waits, event, &status);
            return status;
        });
        if (has_any(buffer.flags, MemFlags::alloc_host_ptr)) {
            state.pinned.emplace(std::span(static_cast<const std::byte*>(state.data), range.length));
        }
    }

    Ref<LiveMap> map;
    ByteRange range;
};

struct UnmapOp final : Cloneable<UnmapOp> {
    explicit UnmapOp(Ref<LiveMap> of) : map(std::move(of)) { queue = map_of(map).queue; }

    void prepare(QueueState& target) override {
        plan.name = "unmap";
        memory_on(map_of(map).memory, target);
        if (map->range.begin != map->range.end) {
            Use use = map->range;
            use.reads = !use.writes;
            plan.uses = {use};
        }
        plan.closes = map.get();
    }

    void issue(Issue& issue) override {
        MapState& state = map_of(map);
        state.pinned.reset();
        if (state.data != nullptr) {
            issue.call("clEnqueueUnmapMemObject", clEnqueueUnmapMemObject,
                       memory_of(state.memory).handle.get(), state.data);
        }
    }

    Ref<LiveMap> map;
};

} // namespace

MapOp* make_map(const Memory& buffer, std::size_t element_size) {
    return make_range_op<BufferMapOp>(buffer, element_size);
}

Ref<LiveMap> new_live_map() {
    return Ref<LiveMap>::adopt(new MapState);
}

OperationPtr bind_map(const MapOp& operation, const Ref<LiveMap>& map) {
    OperationPtr bound(operation.clone());
    static_cast<BufferMapOp&>(*bound).map = map;
    return bound;
}

Operation* make_unmap(const Ref<LiveMap>& map) {
    return new UnmapOp(map);
}

void unmap_if_live(const Ref<LiveMap>& map) noexcept {
    if (map && map->live) {
        reporting([&] {
            const UnmapOp unmap(map);
            submit(unmap, {});
            unmap.queue.flush({});
        });
    }
}

void refuse_map_index(std::size_t index, std::size_t len) {
    refuse(CL_INVALID_VALUE, "index ", index, " is past the end of a MemMap of ", counted(len, "element"),
           len == 0 ? "; it may have been unmapped or moved from" : "");
}

} // namespace oclpp::detail
