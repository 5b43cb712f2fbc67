#include "runtime/schedule/unmapping.hpp"

#include "runtime/event_state.hpp"
#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/driver_event.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/tracker.hpp"
#include "runtime/schedule/wait.hpp"

#include <algorithm>

namespace oclpp::detail {

bool must_unmap_early(const LiveMap& map, std::span<const Dependency> events) {
    if (!map.is_awaited || map.unmapped_early) {
        return false;
    }
    // Those who wait for the unmap's own event would wait for ever. The others get an error in their turn.
    return map.unmap_event ||
           (map.opener->stage != Stage::held && std::ranges::none_of(events, [](const Dependency& event) {
                return event.on->stage == Stage::held;
            }));
}

void unmap_early(Operation& unmap, const QueueCore& queue) {
    LiveMap& map = *unmap.plan.closes;
    try {
        wait_until_over(as_command(*map.opener));
        for (const Event& event : unmap.extras ? unmap.extras->value.all_waits() : std::vector<Event>()) {
            wait_until_settled(*node_of(event), WaitMode::driver);
        }
        // The driver may move the whole object.
        Completion::of(*map.range.tracker).wait();
        QueueCore own(Handle<cl_command_queue>::retain(queue.context->private_queue(queue.device_index)), 0);
        own.context = queue.context;
        own.device_index = queue.device_index;
        Issue issue(own, {}, Issue::Wants::event);
        unmap.issue(issue);
        map.unmapped_early = true;
        if (issue.called()) {
            wait_for_driver(own.handle.get(), issue.last().get(), WaitMode::driver);
        }
    } catch (...) {
        if (map.unmap_event) {
            resolve(*map.unmap_event, std::current_exception());
        }
        throw;
    }
    if (map.unmap_event) {
        resolve(*map.unmap_event, nullptr);
    }
}

void forget_map(LiveMap& map) noexcept {
    {
        const Locked lock(graph_mutex);
        map.range.tracker->remove_map(map);
        map.live = false;
    }
    if (map.unmap_event) {
        resolve(*map.unmap_event, make_failure(CL_INVALID_OPERATION, {}, [] {
            return "a map was dropped, and its unmap was refused";
        }));
    }
}

void end_unmap_event_with(const LiveMap& map, CommandNode& unmap, Consequences& then) {
    (unmap.failed() ? then.closures : unmap.listeners.closures)
        .push([event = map.unmap_event, command = Ref<Node>(&unmap)] {
            std::exception_ptr error;
            if (const Locked lock(graph_mutex); command->failed()) {
                error = error_of(*command);
            }
            resolve(*event, error);
        });
}

} // namespace oclpp::detail
