#include "runtime/schedule/dispatch.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/schedule/direct.hpp"
#include "runtime/schedule/driver_event.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/validate.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"
#include "runtime/trace/tracing.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

thread_local const CommandNode* running_host_work = nullptr;

/// While it lives, the thread is doing work that `node` waits for.
class RunningOnHost {
public:
    explicit RunningOnHost(const CommandNode& node) : outer_(std::exchange(running_host_work, &node)) {}
    RunningOnHost(const RunningOnHost&) = delete;
    RunningOnHost& operator=(const RunningOnHost&) = delete;
    ~RunningOnHost() { running_host_work = outer_; }

private:
    const CommandNode* outer_;
};

/// The command that `dependency` has `node` wait for in the driver, if any.
CommandNode* awaited_in_driver(const CommandNode& node, const Dependency& dependency) {
    if (dependency.kind == DependencyKind::dropped || dependency.on->stage != Stage::sent) {
        return nullptr;
    }
    CommandNode& earlier = as_command(*dependency.on);
    return node.queue->in_order && earlier.queue == node.queue ? nullptr : &earlier;
}

/// Polling flushes the other queues, and keeps failed events out of the list.
void fill_wait_list(CommandNode& node, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    std::vector<cl_event>& events = node.to_dispatch.wait_list;
    for (const Dependency& dependency : node.links.dependencies) {
        if (CommandNode* const earlier = awaited_in_driver(node, dependency)) {
            const Unlocked unlocked(graph_mutex);
            if (poll(*earlier, then) > CL_COMPLETE) {
                events.push_back(earlier->events.last.get());
            }
        }
    }
    std::ranges::sort(events);
    events.erase(std::ranges::unique(events).begin(), events.end());
}

/// Passes the point of no return. False if the command is to be skipped.
bool start(CommandNode& node, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    inherit_failure(node, then);
    node.started = true;
    return !node.failed();
}

/// Call it in a `catch` block. Gives the exception, or null if the node had failed before.
std::exception_ptr fail_with_current_exception(CommandNode& node, Consequences& then) noexcept {
    try {
        try {
            throw;
        } catch (Error& error) {
            error.prefix(step_prefix(node.step));
            error.locate(node.site);
        }
    } catch (...) { // NOLINT(bugprone-empty-catch): other exceptions are passed on as they are
    }
    const Locked lock(graph_mutex);
    const bool is_first = !node.failed();
    mark_failed(node, std::current_exception(), then);
    return is_first ? std::current_exception() : nullptr;
}

/// Does the work of a command whose predecessors are all complete.
void work_on_host(CommandNode& node, Operation& run) {
    const CallOnMemory call(run.plan.uses);
    {
        const Locked lock(node.queue->mutex);
        for (const Use& use : run.plan.uses) {
            use.tracker->begin_call(&call);
        }
    }
    const RunningOnHost running(node);
    run.run_on_host(state_of(run.queue));
}

/// Waits for all that the command follows, and does its work on this thread. It stays held meanwhile.
// NOLINTNEXTLINE(misc-no-recursion): see DeferredActions::send_markers
void run_host_work(CommandNode& node, QueueCore& queue, Issue& issue, WaitMode mode, DeferredActions& then)
    OCLPP_REQUIRES(queue.mutex) {
    issue.marker();
    const Unlocked unlocked(queue.mutex);
    // What follows from a predecessor's end must not wait for this work, which may be waiting for that.
    then.run();
    wait_for_driver(queue.handle.get(), issue.last().get(), mode);
    if (const Locked lock(graph_mutex); !start(node, then)) {
        return;
    }
    check_awaited_maps(node);
    const auto began = Clock::now();
    work_on_host(node, *node.to_dispatch.operation);
    node.events.host_time = Clock::now() - began;
}

/// In checked mode, waits for all that the command follows and calls the checker. It stays held meanwhile.
// NOLINTNEXTLINE(misc-no-recursion): see DeferredActions::send_markers
void show_to_checker(CommandNode& node, QueueCore& queue, Issue& issue, DeferredActions& then)
    OCLPP_REQUIRES(queue.mutex) {
    const Operation* const run = node.to_dispatch.operation.get();
    Checker* const checker = run != nullptr ? queue.context->checker.get() : nullptr;
    if (checker == nullptr || !checker->watches(run->plan)) {
        return;
    }
    issue.marker();
    const Unlocked unlocked(queue.mutex);
    then.run();
    wait_for_driver(queue.handle.get(), issue.last().get(), WaitMode::driver);
    const RunningOnHost running(node);
    checker->before(run->plan, queue.device_index, node.site);
}

/// Raw commands can't be held. So on a queue that may get some, a transfer on the host keeps its place with a
/// marker that waits for a user event, which is completed whatever becomes of the transfer.
void send_placeholder(CommandNode& node, Issue& issue, JobList& transfer) {
    const auto done = create("clCreateUserEvent", clCreateUserEvent, node.queue->context->handle.get());
    issue.marker();
    // The job can't do this: a driver may keep the queue locked during a raw call that waits for the job.
    check(clFlush(node.queue->handle.get()), "clFlush");
    Operation& run = *node.to_dispatch.operation;
    JobList job;
    job.push([owner = Ref<CommandNode>(&node), &run, begun = issue.last(), done] {
        DeferredActions then;
        try {
            // Until `done` is complete the node isn't, and so it keeps the operation.
            check(final_status(begun.get(), WaitMode::sleep), "a command on the device");
            work_on_host(*owner, run);
        } catch (...) {
            (void)fail_with_current_exception(*owner, then);
        }
        // The queue would hang for ever after a transient failure here.
        for (int tries = 0; tries < 20 && clSetUserEventStatus(done.get(), CL_COMPLETE) != CL_SUCCESS;
             ++tries) {
        }
    });
    issue.call("clEnqueueMarkerWithWaitList",
               [raw = done.get()](cl_command_queue queue, cl_uint, const cl_event*, cl_event* event) {
                   return clEnqueueMarkerWithWaitList(queue, 1, &raw, event);
               });
    transfer.append(job);
}

void give_to_driver(CommandNode& node, bool goes_ahead, Issue& issue, JobList& transfer) {
    Operation& run = *node.to_dispatch.operation;
    if (goes_ahead) {
        check_awaited_maps(node);
        if (node.on_host) {
            send_placeholder(node, issue, transfer);
        } else {
            run.issue(issue);
        }
    } else if (run.plan.closes != nullptr || run.plan.handover != nullptr) {
        // Even if skipped, an unmap, an acquire or a release goes ahead: it counts as done since its enq.
        run.issue(issue);
    }
}

/// Later commands are ordered through this one, so the driver must have something in its place, or else all
/// that it follows must be over. If neither can be had, this fails the node and gives false.
bool keep_place(CommandNode& node, Issue& issue, std::exception_ptr& error, Consequences& then) noexcept {
    try {
        try {
            if (!issue.called()) {
                issue.marker();
            }
        } catch (const std::exception&) {
            issue.wait_instead();
        }
        return true;
    } catch (...) {
        const std::exception_ptr own = fail_with_current_exception(node, then);
        error = error ? error : own;
        return false;
    }
}

void note_sent(CommandNode& node, QueueCore& queue, const Issue& issue, DeferredActions& then)
    OCLPP_REQUIRES(queue.mutex, graph_mutex) {
    for (const Dependency& dependency : node.links.dependencies) {
        const CommandNode* const earlier = awaited_in_driver(node, dependency);
        if (earlier != nullptr && earlier->queue->in_order && issue.called()) {
            queue.note_waited_for(*earlier->queue, earlier->position);
        }
    }
    if (OperationPtr& run = node.to_dispatch.operation) {
        const bool is_kept = node.on_host || run->plan.host == Plan::Host::owned;
        (is_kept ? node.kept.operation : then.spent) = std::move(run);
    }
    then.spent_maps = std::move(node.to_dispatch.awaited_maps);
    mark_sent(node, then);
}

/// A worker's job: dispatches a command, and goes on with those of its queue that become ready.
void send_in_turn(Shared& first) {
    for (Ref<CommandNode> next(&static_cast<CommandNode&>(first)); next;) {
        const Ref<CommandNode> node = std::exchange(next, {});
        QueueCore& queue = *node->queue;
        DeferredActions then;
        {
            const Locked lock(queue.mutex);
            (void)dispatch(*node, queue, WaitMode::sleep, then);
        }
        while (!then.ready.empty()) {
            const JobList::Taken taken = then.ready.pop();
            auto& ready = taken.as<CommandNode>();
            // The error handler may be slow, or may wait for that command.
            if (!next && !ready.on_host && ready.queue == node->queue && then.unreported.empty()) {
                next = Ref<CommandNode>(&ready);
            } else {
                dispatch_later(ready);
            }
        }
        if (!next) {
            // Whoever enqueued it may have flushed while it was still held.
            clFlush(queue.handle.get());
        }
    }
}

} // namespace

bool is_quick_to_dispatch(const CommandNode& node) noexcept {
    return !node.on_host || (node.queue->exposed && !node.is_host_function &&
                             !node.queue->device().quirks.serves_one_thread_at_a_time);
}

// NOLINTNEXTLINE(misc-no-recursion): see DeferredActions::send_markers
std::exception_ptr dispatch(CommandNode& node, QueueCore& queue, WaitMode mode,
                            DeferredActions& then) noexcept {
    OCLPP_ASSERT(node.stage == Stage::held && node.queue.get() == &queue && !then.spent);
    bool runs_here = node.on_host && (mode == WaitMode::driver || !is_quick_to_dispatch(node));
    bool goes_ahead = false;
    {
        const Locked lock(graph_mutex);
        fill_wait_list(node, then);
        runs_here = runs_here && !node.failed();
        goes_ahead = !runs_here && start(node, then);
    }
    Operation* const run = node.to_dispatch.operation.get();
    Issue issue(queue, node.to_dispatch.wait_list, Issue::Wants::event);
    const bool is_traced = run != nullptr && tracing();
    const auto began = is_traced ? Clock::now() : Clock::time_point();
    JobList transfer;
    std::exception_ptr error;
    try {
        if (goes_ahead || runs_here) {
            show_to_checker(node, queue, issue, then);
        }
        if (runs_here) {
            run_host_work(node, queue, issue, mode, then);
        } else if (run != nullptr) {
            give_to_driver(node, goes_ahead, issue, transfer);
        }
    } catch (...) {
        if (issue.called() && run->plan.host != Plan::Host::none) {
            // Whoever hears of the failure may free the host memory at once.
            issue.wait_for_calls();
        }
        error = fail_with_current_exception(node, then);
    }
    const bool is_place_kept = keep_place(node, issue, error, then);
    issue.move_events_to(node.events.earlier, node.events.last);
    if (is_traced) {
        add_to_traces(Ref<Node>(&node), *run, began);
    }
    {
        const Locked lock(graph_mutex);
        note_sent(node, queue, issue, then);
        const bool has_worked = runs_here && node.events.host_time;
        if (has_worked || !node.events.last) {
            queue.note_done(queue.in_order && is_place_kept ? node.position : 0);
            mark_done(node, then);
        }
    }
    if (!transfer.empty()) {
        const Unlocked unlocked(queue.mutex);
        post(Pool::service, transfer);
    }
    return error;
}

// NOLINTNEXTLINE(misc-no-recursion): see DeferredActions::send_markers
void dispatch_marker(CommandNode& node) noexcept {
    QueueCore& queue = *node.queue;
    DeferredActions then;
    {
        const Locked lock(queue.mutex);
        (void)dispatch(node, queue, WaitMode::driver, then);
    }
    const Locked lock(graph_mutex);
    if (queue.nodes.unfinished.size() >= queue.nodes.poll_at) {
        const Unlocked unlocked(graph_mutex);
        poll_queue(queue, then);
    }
}

void dispatch_later(CommandNode& node) noexcept {
    JobList job;
    const Pool pool = node.is_host_function ? Pool::user : Pool::service;
    const bool is_quick = is_quick_to_dispatch(node);
    job.push(node.work_job, node, send_in_turn);
    post(pool, job, is_quick);
}

const QueueCore* queue_of_running_host_work() noexcept {
    return running_host_work != nullptr && running_host_work->queue->in_order ? running_host_work->queue.get()
                                                                              : nullptr;
}

Site site_of_running_host_work() noexcept {
    return running_host_work->site;
}

void refuse_waiting_on_own_queue(const QueueCore& queue) {
    if (queue_of_running_host_work() == &queue) {
        refuse(CL_INVALID_OPERATION,
               "a host function cannot wait for its own stream, or for a command that waits for that, since "
               "the stream is waiting for the function; use enq_async()");
    }
}

std::string step_prefix(std::size_t step) {
    return step == 0 ? "" : cat("chain step ", step, ": ");
}

} // namespace oclpp::detail
