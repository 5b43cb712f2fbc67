#include "runtime/schedule/wait.hpp"

#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/watcher.hpp"

#include <algorithm>
#include <thread>

namespace oclpp::detail {
namespace {

/// Blocks in the driver, and gives the status that the event ended with.
cl_int final_status(cl_event event) {
    const cl_int waited = clWaitForEvents(1, &event);
    const cl_int status = execution_status(event);
    if (status > CL_COMPLETE && waited != CL_SUCCESS) {
        // The wait itself failed. The device may still be using host memory, so the caller must not go yet.
        const auto start = Clock::now();
        cl_int latest = status;
        for (; latest > CL_COMPLETE; latest = execution_status(event)) {
            nap(nap_after(start));
        }
        return latest;
    }
    return status < CL_COMPLETE ? status : waited;
}

void conclude(Node& node, cl_int status, Aftermath& after) {
    const auto lock = lock_graph();
    if (status < CL_COMPLETE && node.stage != Stage::done) {
        const Error error(
            status, cat(step_prefix(node.step), node.name, " failed with ", status_name(status)), node.site);
        mark_failed(node, std::make_exception_ptr(error), after);
    }
    mark_done(node, after);
}

} // namespace

cl_int execution_status(cl_event event) {
    // Taking a passing fault for the command's end would free host memory that the device still uses.
    constexpr int tries = 20;
    for (int tried = 1;; ++tried) {
        cl_int status = CL_QUEUED;
        const cl_int asked =
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        if (asked == CL_SUCCESS || tried == tries) {
            return asked == CL_SUCCESS ? status : asked;
        }
        nap(std::chrono::milliseconds(1));
    }
}

cl_int poll(Node& node, Aftermath& after) {
    auto lock = lock_graph();
    if (node.stage == Stage::done) {
        return CL_COMPLETE;
    }
    cl_event event = node.is_user_event ? node.proxy.get() : node.event.get();
    const bool needs_flush = node.lane && !node.flushed;
    lock.unlock();
    if (event == nullptr) {
        return CL_QUEUED;
    }
    cl_int status = execution_status(event);
    if (status >= CL_SUBMITTED && needs_flush && clFlush(node.lane->handle.get()) == CL_SUCCESS) {
        lock.lock();
        node.flushed = true;
        lock.unlock();
        status = execution_status(event);
    }
    if (status <= CL_COMPLETE) {
        conclude(node, status, after);
    }
    return status;
}

bool wait_until_settled(Node& node, WaitMode mode, Clock::time_point deadline) {
    const bool timed = deadline != Clock::time_point::max();
    Aftermath after;
    if (node.is_user_event) {
        poll(node, after);
    }
    auto lock = lock_graph();
    const auto left_the_host = [&] { return node.settled() || node.stage != Stage::held; };
    if (!left_the_host()) {
        if (!timed) {
            refuse_waiting_for_this_thread(node);
        }
        watch_if_outside(node);
        if (!timed) {
            immortal<Graph>().changed.wait(lock, left_the_host);
        } else if (!immortal<Graph>().changed.wait_until(lock, deadline, left_the_host)) {
            return false;
        }
    }
    if (node.settled()) {
        return true;
    }
    lock.unlock();

    if (mode == WaitMode::driver && !timed) {
        wait_until_over(node);
        return true;
    }
    for (const auto start = Clock::now(); poll(node, after) > CL_COMPLETE;) {
        const auto now = Clock::now();
        if (now >= deadline) {
            return false;
        }
        nap(std::min(nap_after(start), deadline - now));
    }
    return true;
}

void wait_until_over(Node& node) {
    Aftermath after;
    auto lock = lock_graph();
    if (node.stage == Stage::sent) {
        lock.unlock();
        clFlush(node.lane->handle.get());
        conclude(node, final_status(node.event.get()), after);
    }
}

void receive(Node& node, WaitMode mode) {
    wait_until_settled(node, mode);
    auto lock = lock_graph();
    // What the command owned, such as a map, is gone when its caller goes on.
    immortal<Graph>().changed.wait(lock, [&] {
        return node.retirer == std::thread::id() || node.retirer == std::this_thread::get_id();
    });
    if (node.failure) {
        node.failure->received = true;
        std::rethrow_exception(error_of(node));
    }
}

namespace {

bool fail_held(std::span<const Ref<Node>> nodes, bool cancel) {
    bool cancelled = false;
    Aftermath after;
    const auto lock = lock_graph();
    for (const Ref<Node>& node : nodes) {
        if (node->stage == Stage::held && !node->started && !node->failure &&
            (cancel || waits_for_this_thread(*node))) {
            node->abandoned = false;
            const Error error(CL_INVALID_OPERATION,
                              cat(step_prefix(node->step), node->name, " was cancelled: ",
                                  cancel ? "an exception was thrown while it was still held"
                                         : "a host function cannot wait for its own stream, and this "
                                           "command waits for that"),
                              node->site);
            mark_failed(*node, std::make_exception_ptr(error), after);
            node->failure->received = cancel;
            cancelled = true;
        }
    }
    return cancelled;
}

} // namespace

void cancel_held(std::span<const Ref<Node>> nodes) {
    fail_held(nodes, true);
}

bool wind_down(std::span<const Ref<Node>> nodes, bool cancel) {
    const bool cancelled = fail_held(nodes, cancel);
    for (const Ref<Node>& node : nodes) {
        wait_until_settled(*node, WaitMode::driver);
    }
    return cancelled;
}

void wait_for_driver(cl_command_queue queue, cl_event event, WaitMode mode) {
    clFlush(queue);
    if (mode == WaitMode::sleep) {
        for (const auto start = Clock::now(); execution_status(event) > CL_COMPLETE;) {
            nap(nap_after(start));
        }
    }
    check(final_status(event), "a command on the device");
}

Clock::time_point deadline_after(Timeout limit) {
    return Clock::now() + limit.value();
}

Clock::duration nap_after(Clock::time_point start) {
    using std::chrono::microseconds;
    // So the wait overshoots the work by a sixteenth at most.
    return std::clamp<Clock::duration>((Clock::now() - start) / 16, microseconds(10), microseconds(1000));
}

} // namespace oclpp::detail
