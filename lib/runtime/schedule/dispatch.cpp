#include "runtime/schedule/dispatch.hpp"

#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/tracker.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"
#include "runtime/trace/tracing.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

thread_local const Lane* lane_of_running_host_work = nullptr;

/// What `node` waits for that is with the driver and not known to be over.
std::vector<Ref<Node>> unfinished_predecessors(const Node& node) {
    std::vector<Ref<Node>> list;
    for (const Edge& edge : node.edges) {
        const bool implied = edge.bond != Bond::event && node.lane->in_order && edge.from->lane == node.lane;
        if (edge.bond != Bond::dropped && !implied && edge.from->stage == Stage::sent && edge.from->event) {
            list.push_back(edge.from);
        }
    }
    const auto address = [](const Ref<Node>& ref) { return ref.get(); };
    std::ranges::sort(list, {}, address);
    list.erase(std::ranges::unique(list).begin(), list.end());
    return list;
}

/// The wait list for the driver. Polling flushes the other queues, and keeps failed events out.
std::vector<cl_event> wait_list(const std::vector<Ref<Node>>& predecessors, Aftermath& after) {
    std::vector<cl_event> waits;
    for (const Ref<Node>& predecessor : predecessors) {
        if (poll(*predecessor, after) > CL_COMPLETE) {
            waits.push_back(predecessor->event.get());
        }
    }
    return waits;
}

/// Passes the point of no return. False if the command is to be skipped.
bool start(Node& node, std::optional<CountedCall>& counted, Aftermath& after) {
    const auto lock = lock_graph();
    counted.emplace(node.operation->plan.uses);
    inherit_failure(node, after);
    node.started = true;
    return !node.failure;
}

void run_host_work(Node& node, Issue& issue, WaitMode mode, Aftermath& after) {
    QueueState& queue = issue.queue();
    issue.marker();
    wait_for_driver(queue.handle, issue.last().get(), mode);
    std::optional<CountedCall> counted;
    if (!start(node, counted, after)) {
        return;
    }
    struct Running {
        const Lane* outer;
        ~Running() { lane_of_running_host_work = outer; }
    } const running{std::exchange(lane_of_running_host_work, node.lane.get())};
    const auto began = Clock::now();
    node.operation->run_on_host(queue);
    node.host_time = Clock::now() - began;
}

void fail_with_current_exception(Node& node, Aftermath& after) {
    try {
        throw;
    } catch (Error& error) {
        error.prefix(step_prefix(node.step));
        error.locate(node.site);
    } catch (...) { // NOLINT(bugprone-empty-catch): other exceptions are passed on as they are
    }
    const auto lock = lock_graph();
    mark_failed(node, std::current_exception(), after);
}

} // namespace

void dispatch(Node& node, WaitMode mode, Aftermath& after) {
    auto lock = lock_graph();
    const std::vector<Ref<Node>> predecessors = unfinished_predecessors(node);
    const bool on_host = node.operation->plan.on_host && !node.failure;
    lock.unlock();

    std::vector<cl_event> waits;
    {
        // What follows from a predecessor's end must not wait for host work, which may be waiting for that.
        Aftermath at_once;
        waits = wait_list(predecessors, on_host ? at_once : after);
    }
    Issue issue(*node.queue, waits, Issue::Wants::event);
    const Plan& plan = node.operation->plan;
    const TraceEntry traced;
    try {
        if (on_host) {
            run_host_work(node, issue, mode, after);
        } else if (std::optional<CountedCall> counted;
                   start(node, counted, after) || plan.closes != nullptr || plan.handover != nullptr) {
            // Even if skipped, an unmap, an acquire or a release goes ahead: it counts as done since its enq.
            node.operation->issue(issue);
        }
        if (!issue.called()) {
            issue.marker();
        }
    } catch (...) {
        fail_with_current_exception(node, after);
        if (!issue.called()) {
            reporting([&] { issue.marker(); });
        }
    }

    lock.lock();
    node.first = issue.first();
    node.event = issue.last();
    traced.sent(node);
    mark_sent(node, after);
    if (on_host) {
        mark_done(node, after);
    }
}

void dispatch_later(Ref<Node> node) {
    post_urgent([next = std::move(node)]() mutable {
        while (next) {
            Aftermath after;
            const Ref<Node> current = std::exchange(next, {});
            dispatch(*current, WaitMode::sleep, after);
            if (after.ready.empty() || after.ready.back()->lane != current->lane ||
                after.ready.back()->operation->plan.on_host) {
                // Whoever enqueued it may have flushed while it was still held.
                clFlush(current->lane->handle.get());
            }
            if (!after.ready.empty()) {
                next = std::move(after.ready.back());
                after.ready.pop_back();
            }
        }
    });
}

void refuse_waiting_on_own_queue(const Lane& lane) {
    if (lane_of_running_host_work == &lane) {
        refuse(CL_INVALID_OPERATION,
               "a host function cannot wait for its own stream, or for a command that waits for that, since "
               "the stream is waiting for the function; use enq_async()");
    }
}

bool waits_for_this_thread(const Node& node) {
    if (lane_of_running_host_work == nullptr) {
        return false;
    }
    std::vector<const Node*> work{&node};
    std::unordered_set<const Node*> seen;
    while (!work.empty()) {
        const Node* next = work.back();
        work.pop_back();
        if (next->stage != Stage::held || !seen.insert(next).second) {
            continue;
        }
        if (next->lane.get() == lane_of_running_host_work && lane_of_running_host_work->in_order) {
            return true;
        }
        for (const Edge& edge : next->edges) {
            if (edge.blocking) {
                work.push_back(edge.from.get());
            }
        }
        for (const Ref<Node>& source : next->follows) {
            if (!source->settled()) {
                work.push_back(source.get());
            }
        }
    }
    return false;
}

void refuse_waiting_for_this_thread(const Node& node) {
    if (waits_for_this_thread(node)) {
        refuse_waiting_on_own_queue(*lane_of_running_host_work);
    }
}

std::string step_prefix(std::size_t step) {
    return step == 0 ? "" : cat("chain step ", step, ": ");
}

} // namespace oclpp::detail
