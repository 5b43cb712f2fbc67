#include "runtime/schedule/validate.hpp"

#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/handover.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

void check_events(const Operation& run, const EarlierSteps* earlier, std::vector<Dependency>& found)
    OCLPP_REQUIRES(graph_mutex) {
    const CommandExtras& extras = run.extras->value;
    for (const Event& event : extras.all_waits()) {
        if (earlier != nullptr && earlier->filled_events.contains(&state_of(event))) {
            continue;
        }
        Ref<Node> node = state_of(event).node();
        if (!node) {
            refuse(
                CL_INVALID_EVENT_WAIT_LIST, run.plan.name,
                " waits for an Event that is still empty; enqueue the command that has it in .enew() first");
        }
        if (node->kind != Node::Kind::future) {
            require_same_context(*node->context, "the event in ewait", *state_of(run.queue).context(),
                                 "the queue");
        }
        found.push_back({.on = std::move(node), .kind = DependencyKind::event});
    }
    std::ranges::for_each(extras.fills, check_fillable);
    std::ranges::for_each(extras.fill_lists, [](const EventList& list) { state_of(list); });
}

void check_ownership(const Plan& plan, const Use& use, const EarlierSteps* earlier) {
    const Ownership& ownership = *use.tracker->ownership;
    const bool changes = earlier != nullptr && earlier->acquired.contains(use.tracker);
    const bool acquired = changes ? earlier->acquired.at(use.tracker) : ownership.acquired.load();
    const bool acquires = plan.handover != nullptr && plan.handover->acquires;
    if (acquires && acquired) {
        refuse(CL_INVALID_OPERATION, ownership.object,
               " is already acquired; release it before acquiring it again");
    }
    if (!acquires && !acquired && plan.handover != nullptr) {
        refuse(CL_INVALID_OPERATION, ownership.object, " is not acquired, so it cannot be released");
    }
    if (!acquires && !acquired) {
        refuse(CL_INVALID_OPERATION, plan.name, " uses ", ownership.object,
               ", which is not acquired; enqueue its ", ownership.acquire_name, "() first");
    }
    if (plan.handover == nullptr && use.writes && ownership.read_only) {
        refuse(CL_INVALID_OPERATION, plan.name, " writes ", ownership.object,
               ", which was wrapped as read_only; wrap it with write access");
    }
}

[[noreturn]] void refuse_mapped(const Plan& plan, const Use& use, const LiveMap& map,
                                std::string_view remedy) {
    refuse(CL_INVALID_OPERATION, plan.name, use.writes ? " writes" : " reads", " bytes ", use.begin, " to ",
           use.end, " of memory whose bytes ", map.range.begin, " to ", map.range.end, " are mapped for ",
           map.range.writes ? "writing" : "reading", "; unmap or drop the map ", remedy);
}

/// With `awaited`, maps that are in the way go there.
void check_maps(const Plan& plan, const Use& use, const EarlierSteps* earlier,
                std::vector<Ref<LiveMap>>* awaited) {
    for (Ref<LiveMap>& map : use.tracker->live_maps()) {
        if (map.get() == plan.closes || (earlier != nullptr && earlier->closed_maps.contains(map.get()))) {
            continue;
        }
        if (Tracker::is_in_the_way(*map, use)) {
            if (awaited == nullptr) {
                refuse_mapped(plan, use, *map, "first");
            }
            awaited->push_back(std::move(map));
        } else if (plan.opens != nullptr && plan.opens->exclusive && overlap(map->range, use)) {
            refuse(CL_INVALID_OPERATION, "coarse shared virtual memory can have only one map of an element "
                                         "at a time; unmap or drop the other MemMap first");
        }
    }
}

bool waits_for_host(std::span<const Dependency> events) {
    return std::ranges::any_of(events,
                               [](const Dependency& event) { return event.on->stage == Stage::held; });
}

} // namespace

Awaited check_command(const Operation& run, const EarlierSteps* earlier, const Ref<Node>& after) {
    const Plan& plan = run.plan;
    Awaited awaited;
    if (after) {
        awaited.events.push_back({.on = after, .kind = DependencyKind::event});
    }
    if (run.extras) {
        check_events(run, earlier, awaited.events);
    }
    if (plan.closes != nullptr &&
        (!plan.closes->live || (earlier != nullptr && earlier->closed_maps.contains(plan.closes)))) {
        refuse(CL_INVALID_OPERATION, "this MemMap is already unmapped");
    }
    // A second map, an unmap and a handover take effect at `enq`, so they can't wait for a map to end.
    const bool may_await_maps =
        plan.opens == nullptr && plan.closes == nullptr && plan.handover == nullptr &&
        (waits_for_host(awaited.events) || (earlier != nullptr && earlier->wait_for_host));
    for (const Use& use : plan.uses) {
        if (use.tracker->ownership) {
            check_ownership(plan, use, earlier);
        }
        check_maps(plan, use, earlier, may_await_maps ? &awaited.maps : nullptr);
    }
    return awaited;
}

void check_awaited_maps(const CommandNode& node) {
    const Plan& plan = node.to_dispatch.operation->plan;
    for (const Ref<LiveMap>& map : node.to_dispatch.awaited_maps) {
        for (const Use& use : plan.uses) {
            if (!map->unmapped_early && use.tracker == map->range.tracker &&
                Tracker::is_in_the_way(*map, use)) {
                refuse_mapped(plan, use, *map, "before the events that the command waits for are complete");
            }
        }
    }
}

void check_sendable(const Operation& run, const EarlierSteps& earlier) {
    const Locked lock(graph_mutex);
    (void)check_command(run, &earlier, {});
}

void EarlierSteps::add(const Operation& run) {
    if (run.extras) {
        for (const Event& event : run.extras->value.all_waits()) {
            const Ref<Node> node = state_of(event).node();
            wait_for_host = wait_for_host || (node && node->stage == Stage::held);
        }
        for (const Event& event : run.extras->value.fills) {
            filled_events.insert(&state_of(event));
        }
    }
    if (run.plan.closes != nullptr) {
        closed_maps.insert(run.plan.closes);
    }
    if (run.plan.handover != nullptr) {
        for (const Use& use : run.plan.uses) {
            acquired[use.tracker] = run.plan.handover->acquires;
        }
    }
}

} // namespace oclpp::detail
