#include "memory/map_state.hpp"

#include "memory/range.hpp"
#include "memory/svm/svm.hpp"
#include "runtime/event_state.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace oclpp::detail {
namespace {

struct UnmapOp final : Cloneable<UnmapOp> {
    explicit UnmapOp(const Ref<LiveView>& of) : map(static_cast<MapState*>(of.get())) {
        if (!map) {
            throw_empty(CL_INVALID_VALUE, "MemMap");
        }
        queue = map->queue;
        for (const Event& event : map->unmap_waits) {
            wait_for(event);
        }
    }

    void prepare(QueueState& target) override {
        plan.name = "unmap";
        checked_memory(map->memory, target, "the mapped memory");
        if (map->range.begin != map->range.end) {
            Use use = map->range;
            use.reads = !use.writes;
            plan.uses = {use};
        }
        plan.closes = map.get();
    }

    void issue(Issue& issue) override {
        if (map->unmapped_early) {
            return;
        }
        map->pinned.reset();
        if (map->data != nullptr && map->mapped == nullptr) {
            unmap_svm(issue, map->data);
        } else if (map->data != nullptr) {
            if (issue.device().quirks.unmaps_only_finished_maps) {
                issue.marker();
                issue.wait_for_calls();
            }
            issue.call(clEnqueueUnmapMemObject, map->mapped, map->data);
        }
    }

    Ref<MapState> map;
};

} // namespace

MapState& prepare_map(Operation& operation, MapOpener& request, MemoryState& memory, Use range) {
    request.flags = request.flags != 0 ? request.flags : CL_MAP_READ | CL_MAP_WRITE;
    range.reads = request.flags != CL_MAP_WRITE_INVALIDATE_REGION;
    range.writes = request.flags != CL_MAP_READ;
    range.maps = !memory.svm || memory.svm->grain == SvmGrain::coarse;
    check_host_access(memory, (request.flags & CL_MAP_READ) != 0, range.writes);

    MapState& state = map_of(request);
    state.memory = Ref<MemoryHead>(&memory);
    state.queue = operation.queue;
    state.unmap_waits = request.unmap_waits;
    for (const Event& event : request.unmap_fills) {
        check_fillable(event);
    }
    state.mapped = memory.handle.get();
    state.range = range;
    // Drivers don't count these maps, so the first unmap would end the other too.
    state.exclusive = memory.svm && memory.svm->grain == SvmGrain::coarse;
    if (range.begin != range.end) {
        operation.plan.uses = {range};
    }
    operation.plan.blocks = true;
    operation.plan.opens = &state;
    return state;
}

void* map_bytes(Issue& issue, cl_mem buffer, cl_map_flags flags, std::size_t offset, std::size_t bytes) {
    void* data = nullptr;
    issue.call("clEnqueueMapBuffer",
               [&](cl_command_queue raw, cl_uint count, const cl_event* waits, cl_event* event) {
                   cl_int status = CL_SUCCESS;
                   data = clEnqueueMapBuffer(raw, buffer, issue.blocking(), flags, offset, bytes, count,
                                             waits, event, &status);
                   return status;
               });
    return data;
}

Ref<LiveView> new_live_map() {
    return Ref<LiveView>::adopt(new MapState);
}

void fill_unmap_events(LiveView& map, const std::vector<Event>& events) {
    if (!events.empty()) {
        map.unmap_event = make_host_event(state_of(static_cast<MapState&>(map).queue).context(), "unmap");
    }
    for (const Event& event : events) {
        state_of(event).fill(map.unmap_event);
    }
}

Operation* make_unmap(const Ref<LiveView>& map) {
    return new UnmapOp(map);
}

void unmap_if_live(const Ref<LiveView>& map) noexcept {
    // If the events of `ewait_unmap` are refused, the second try goes without them.
    for (int tries = 0; tries < 2 && map && map->live; ++tries) {
        reporting([&] {
            const UnmapOp unmap(map);
            static_cast<MapState&>(*map).unmap_waits.clear();
            submit(unmap, {});
            unmap.queue.flush({});
        });
    }
    if (map && map->live) {
        forget_map(*map);
    }
}

} // namespace oclpp::detail
