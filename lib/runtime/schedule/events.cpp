// What an Event asks of its node.

#include "driver/query.hpp"
#include "runtime/schedule/wait.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

Ref<Node> wrap_foreign_command(Handle<cl_event> handle) {
    // The queue of a finished command may be gone, and is not needed.
    const bool is_over =
        query<cl_int>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
    const auto queue = make_ref<QueueCore>(
        Handle<cl_command_queue>::retain(
            is_over ? nullptr
                    : query<cl_command_queue>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_QUEUE)),
        cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE});
    queue->is_foreign = true;
    const auto node = make_ref<CommandNode>(Node::Kind::command, "a foreign command", *queue);
    node->events.last = std::move(handle);
    node->stage = Stage::sent;
    return node;
}

Ref<Node> make_event(Node::Kind kind, const char* name, const Ref<ContextState>& context) {
    auto node = make_ref<Node>(kind, name);
    const Locked lock(graph_mutex);
    node->context = context;
    return node;
}

cl_event driver_event_of(Node& node) {
    return node.is_command() && node.stage != Stage::held ? as_command(node).events.last.get() : nullptr;
}

} // namespace

Ref<Node> make_user_event(const Ref<ContextState>& context, Site site) {
    Ref<Node> node = make_event(Node::Kind::user_event, "a user event", context);
    node->site = site;
    return node;
}

Ref<Node> make_host_event(const Ref<ContextState>& context, const char* name) {
    return make_event(Node::Kind::host_event, name, context);
}

Ref<Node> wrap_foreign_event(Handle<cl_event> handle) {
    if (!handle) {
        refuse(CL_INVALID_EVENT, "a null handle cannot be wrapped as an Event");
    }
    const Context context =
        Context::retain(query<cl_context>(clGetEventInfo, handle.get(), CL_EVENT_CONTEXT));
    const bool of_user =
        query<cl_command_type>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_TYPE) == CL_COMMAND_USER;
    Ref<Node> node = of_user ? make_user_event({}, {}) : wrap_foreign_command(handle);
    {
        const Locked lock(graph_mutex);
        node->context = Internals::state(context);
        if (of_user) {
            node->listeners.proxy = std::move(handle);
        }
    }
    DeferredActions then;
    poll(*node, then);
    return node;
}

bool finish_user_event(Node& node, const std::exception_ptr& error) {
    {
        // This takes in what was done to the event through its raw handle.
        DeferredActions then;
        poll(node, then);
    }
    return resolve(node, error);
}

bool has_settled(Node& node) noexcept {
    const Locked lock(graph_mutex);
    return node.settled();
}

EventStatus status_of(Node& node) {
    DeferredActions then;
    const cl_int driver_status = poll(node, then);
    const Locked lock(graph_mutex);
    if (node.settled()) {
        return node.failed() ? EventStatus::failed : EventStatus::complete;
    }
    if (node.stage == Stage::held) {
        return node.is_command() && as_command(node).started ? EventStatus::running : EventStatus::held;
    }
    return driver_status == CL_RUNNING ? EventStatus::running : EventStatus::queued;
}

bool is_with_driver(Node& command) {
    const Locked lock(graph_mutex);
    return command.stage != Stage::held && !command.failed();
}

cl_event raw_event_of(Node& node) {
    DeferredActions then;
    const Locked lock(graph_mutex);
    Listeners& listeners = node.listeners;
    // The driver event of a skipped command is a marker that succeeds, so it must not be handed out.
    if (!listeners.proxy && (driver_event_of(node) == nullptr || node.failed())) {
        if (!node.context) {
            throw Unsupported(
                "the event of a coroutine's Future belongs to no context, so it has no raw handle");
        }
        listeners.proxy = create("clCreateUserEvent", clCreateUserEvent, node.context->handle.get());
        if (node.settled()) {
            check(clSetUserEventStatus(listeners.proxy.get(),
                                       node.failed() ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                                     : CL_COMPLETE),
                  "clSetUserEventStatus");
        } else if (!node.links.dependants.empty() || !listeners.closures.empty() || listeners.sleeper) {
            watch_if_outside(node, then);
        }
    }
    return listeners.proxy ? listeners.proxy.get() : driver_event_of(node);
}

bool stand_for_same_command(Node& a, Node& b) {
    const Locked lock(graph_mutex);
    return &a == &b || (driver_event_of(a) != nullptr && driver_event_of(a) == driver_event_of(b)) ||
           (a.listeners.proxy && a.listeners.proxy == b.listeners.proxy);
}

void report_if_unknown(Node& node) {
    DeferredActions then;
    const Locked lock(graph_mutex);
    report_if_unknown(node, then);
}

bool has_times(Node& node) noexcept {
    return node.is_command() && as_command(node).queue->profiling;
}

EventTimes times_of(Node& node) {
    double unit = 1;
    {
        const Locked lock(graph_mutex);
        unit = node.context->quirks().nanoseconds_per_tick;
    }
    const auto time = [unit](const Handle<cl_event>& event, int name) {
        const auto ticks = query<cl_ulong>(clGetEventProfilingInfo, event.get(), name);
        // A double would round the times of a clock that counts from 1970.
        return std::chrono::nanoseconds(unit == 1 ? ticks
                                                  : static_cast<cl_ulong>(static_cast<double>(ticks) * unit));
    };
    const DriverEvents& events = as_command(node).events;
    const Handle<cl_event>& first = events.earlier.empty() ? events.last : events.earlier.front();
    // NVIDIA leaves some of a marker's times at zero.
    EventTimes times{};
    times.queued = time(first, CL_PROFILING_COMMAND_QUEUED);
    times.submitted = std::max(times.queued, time(first, CL_PROFILING_COMMAND_SUBMIT));
    times.started = std::max(times.submitted, time(first, CL_PROFILING_COMMAND_START));
    times.ended = std::max(times.started, time(events.last, CL_PROFILING_COMMAND_END));
    // Between two launches a driver may compile for the second, which is no part of the command's time.
    for (std::size_t call = 0; call < events.earlier.size(); ++call) {
        const Handle<cl_event>& next =
            call + 1 < events.earlier.size() ? events.earlier[call + 1] : events.last;
        const auto ended = time(events.earlier[call], CL_PROFILING_COMMAND_END);
        const auto pause =
            ended < times.queued ? decltype(ended){} : time(next, CL_PROFILING_COMMAND_START) - ended;
        times.started = std::clamp(times.started + pause, times.started, times.ended);
    }
    if (events.host_time) {
        times.started = times.ended;
        times.ended += *events.host_time;
    }
    return times;
}

} // namespace oclpp::detail
