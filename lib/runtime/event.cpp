#include "driver/query.hpp"
#include "runtime/event_times.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/watcher.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

Ref<Node> node_or_null(const Event& event) {
    const Ref<EventSlot>& slot = Internals::state(event);
    const auto lock = lock_graph();
    return slot ? slot->node : Ref<Node>();
}

Ref<Node> wrap_foreign(Handle<cl_event> handle) {
    if (!handle) {
        refuse(CL_INVALID_EVENT, "a null handle cannot be wrapped as an Event");
    }
    auto node = make_ref<Node>();
    const Context context =
        Context::retain(query<cl_context>(clGetEventInfo, handle.get(), CL_EVENT_CONTEXT));
    node->context = Internals::state(context);
    node->is_foreign = true;
    if (query<cl_command_type>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER) {
        node->name = "a user event";
        node->is_user_event = true;
        node->proxy = std::move(handle);
    } else {
        node->name = "a foreign command";
        node->lane = std::make_shared<Lane>();
        node->lane->profiling = true;
        // The queue of a finished command may be gone, and is not needed.
        if (query<cl_int>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) {
            node->lane->handle = Handle<cl_command_queue>::retain(
                query<cl_command_queue>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_QUEUE));
        }
        node->stage = Stage::sent;
        node->event = std::move(handle);
    }
    Aftermath after;
    poll(*node, after);
    return node;
}

} // namespace

Event detail::to_event(Ref<Node> node) {
    Event event;
    Internals::state(event)->node = std::move(node);
    return event;
}

Ref<Node> detail::node_of(const Event& event) {
    Ref<Node> node = node_or_null(event);
    if (!node) {
        refuse(CL_INVALID_EVENT,
               "this Event is empty; give it to a command with .enew(event) and enqueue that first");
    }
    return node;
}

EventTimes detail::device_times(const Node& node) {
    const double unit = node.context->devices.front().quirks.nanoseconds_per_tick;
    const auto time = [unit](const Handle<cl_event>& event, int name) {
        const auto ticks = query<cl_ulong>(clGetEventProfilingInfo, event.get(), name);
        // A double would round the times of a clock that counts from 1970.
        return std::chrono::nanoseconds(unit == 1 ? ticks
                                                  : static_cast<cl_ulong>(static_cast<double>(ticks) * unit));
    };
    const Handle<cl_event>& first = node.first ? node.first : node.event;
    // NVIDIA leaves some of a marker's times at zero.
    EventTimes times{};
    times.queued = time(first, CL_PROFILING_COMMAND_QUEUED);
    times.submitted = std::max(times.queued, time(first, CL_PROFILING_COMMAND_SUBMIT));
    times.started = std::max(times.submitted, time(first, CL_PROFILING_COMMAND_START));
    times.ended = std::max(times.started, time(node.event, CL_PROFILING_COMMAND_END));
    if (node.host_time) {
        times.started = times.ended;
        times.ended += *node.host_time;
    }
    return times;
}

Event::Event() : state_(make_ref<EventSlot>()) {}

Event::Event(Handle<cl_event> handle) : Event() {
    state_->node = wrap_foreign(std::move(handle));
}

void Event::wait(WaitMode mode, Site site) const {
    receive(*located(site, [&] { return node_of(*this); }), mode);
}

bool Event::wait_for(Timeout limit, Site site) const {
    return located(
        site, [&] { return wait_until_settled(*node_of(*this), WaitMode::sleep, deadline_after(limit)); });
}

EventStatus Event::status() const {
    const Ref<Node> node = node_or_null(*this);
    if (!node) {
        return EventStatus::empty;
    }
    Aftermath after;
    const cl_int driver_status = poll(*node, after);
    const auto lock = lock_graph();
    if (node->settled()) {
        return node->failure ? EventStatus::failed : EventStatus::complete;
    }
    if (node->stage == Stage::held) {
        return node->started ? EventStatus::running : EventStatus::held;
    }
    return driver_status == CL_RUNNING ? EventStatus::running : EventStatus::queued;
}

void Event::on_complete(Callback<void(const Event&)> closure, Site site) const {
    located(site, [&] {
        if (!closure) {
            refuse(CL_INVALID_VALUE, "on_complete was given an empty closure");
        }
        const Ref<Node> node = node_of(*this);
        when_settled(node, [closure = std::move(closure), node] { closure(to_event(node)); });
    });
}

void Event::on_complete(Callback<void()> closure, Site site) const {
    Callback<void(const Event&)> reporting_closure;
    if (closure) {
        reporting_closure = [closure = std::move(closure)](const Event& event) {
            const Ref<Node> node = node_of(event);
            {
                Aftermath after;
                const auto lock = lock_graph();
                report_unheard(*node, after);
            }
            closure();
        };
    }
    on_complete(std::move(reporting_closure), site);
}

EventTimes Event::times(Site site) const {
    const Ref<Node> node = located(site, [&] { return node_of(*this); });
    if (!node->lane || !node->lane->profiling) {
        throw Error(CL_PROFILING_INFO_NOT_AVAILABLE,
                    "this event has no times: only commands on a queue built with .profiling() do", site);
    }
    receive(*node, WaitMode::driver);
    return located(site, [&] { return device_times(*node); });
}

std::chrono::nanoseconds Event::duration(Site site) const {
    const EventTimes all = times(site);
    return all.ended - all.started;
}

cl_event Event::handle() const {
    const Ref<Node> node = node_or_null(*this);
    if (!node) {
        return nullptr;
    }
    const auto lock = lock_graph();
    // The driver event of a skipped command is a marker that succeeds, so it must not be handed out.
    if (!node->proxy && (!node->event || node->failure)) {
        if (!node->context) {
            throw Unsupported(
                "the event of a coroutine's Future belongs to no context, so it has no raw handle");
        }
        node->proxy = create("clCreateUserEvent", clCreateUserEvent, node->context->handle.get());
        if (node->settled()) {
            check(clSetUserEventStatus(node->proxy.get(), node->failure
                                                              ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                                              : CL_COMPLETE),
                  "clSetUserEventStatus");
        } else if (!node->dependants.empty() || !node->on_settled.empty()) {
            watch_if_outside(*node);
        }
    }
    return node->proxy ? node->proxy.get() : node->event.get();
}

Event::operator bool() const {
    return static_cast<bool>(node_or_null(*this));
}

bool Event::operator==(const Event& other) const {
    const Ref<Node> first = node_or_null(*this);
    const Ref<Node> second = node_or_null(other);
    if (!first || !second) {
        return state_ == other.state_;
    }
    const auto lock = lock_graph();
    return first == second || (first->event && first->event == second->event) ||
           (first->proxy && first->proxy == second->proxy);
}

std::ostream& operator<<(std::ostream& out, EventStatus status) {
    return out << std::array{"empty", "held", "queued", "running", "complete", "failed"}.at(
               static_cast<std::size_t>(status));
}

std::ostream& operator<<(std::ostream& out, const Event& event) {
    const Ref<Node> node = node_or_null(event);
    return out << "Event(" << (node ? cat(node->name, ", ") : "") << event.status() << ')';
}

} // namespace oclpp
