#include "runtime/schedule/wait.hpp"

#include "base/condition.hpp"
#include "base/immortal.hpp"
#include "driver/fork.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/driver_event.hpp"
#include "runtime/schedule/tracker.hpp"
#include "runtime/schedule/workers.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr auto no_deadline = Clock::time_point::max();

struct NodeChanged : Condition {};

/// Sleeps until `is_ready()`, which only a change of `node` can make true. False if `deadline` came first.
template <class Predicate>
bool sleep_until(Node& node, Clock::time_point deadline, Predicate is_ready) OCLPP_REQUIRES(graph_mutex) {
    while (!is_ready()) {
        refuse_in_forked_child("waiting");
        const auto now = Clock::now();
        if (now >= deadline) {
            return false;
        }
        if (workers_are_missing()) {
            const Unlocked unlocked(graph_mutex);
            do_work_of_missing_workers();
            continue;
        }
        const WaitingForHost waiting;
        node.listeners.sleeper = true;
        // The limit is for noticing that workers have gone missing.
        immortal<NodeChanged>().wait_until(graph_mutex,
                                           std::min(deadline, now + std::chrono::milliseconds(100)));
    }
    return true;
}

void refuse_waiting_for_this_thread(Node& node) OCLPP_REQUIRES(graph_mutex) {
    if (const QueueCore* own = queue_of_running_host_work(); own != nullptr && waits_for_queue(node, *own)) {
        refuse_waiting_on_own_queue(*own);
    }
}

/// False if `deadline` came before the node left the host or failed.
bool wait_on_host(Node& node, WaitMode mode, Clock::time_point deadline) {
    if (mode == WaitMode::driver) {
        spin_briefly([&] { return node.stage != Stage::held; });
    }
    DeferredActions then;
    const Locked lock(graph_mutex);
    if (node.settled()) {
        return true;
    }
    if (deadline == no_deadline) {
        refuse_waiting_for_this_thread(node);
    }
    watch_if_outside(node, then);
    {
        const Unlocked unlocked(graph_mutex);
        then.run();
    }
    return sleep_until(node, deadline, [&]() OCLPP_REQUIRES(graph_mutex) {
        return node.stage != Stage::held || node.failed();
    });
}

std::exception_ptr driver_failure(const Node& node, cl_int status) noexcept {
    return make_failure(status, node.site, [&] {
        return cat(step_prefix(node.step), node.name, " failed with ", status_name(status));
    });
}

/// Records the status that the driver's event of a node ended with.
void note_end(Node& node, cl_int status, Consequences& then) noexcept {
    const std::exception_ptr error = status < CL_COMPLETE ? driver_failure(node, status) : nullptr;
    const Locked lock(graph_mutex);
    if (error) {
        mark_failed(node, error, then);
    } else if (node.is_command() && as_command(node).queue->in_order) {
        // A driver may report a failure while earlier commands still run, so only success speaks for those.
        as_command(node).queue->note_done(as_command(node).position);
    }
    mark_done(node, then);
}

/// For a command that has been sent.
void wait_for_end(CommandNode& node, WaitMode mode, DeferredActions& then) {
    if (node.stage == Stage::sent) {
        refuse_in_forked_child("waiting");
        flush(node);
        note_end(node, final_status(node.events.last.get(), mode), then);
    }
}

bool wait_until_settled(Node& node, WaitMode mode, Clock::time_point deadline, DeferredActions& then) {
    if (node.is_user_event()) {
        poll(node, then);
        then.run();
    }
    if (node.stage == Stage::held &&
        !wait_on_host(node, deadline == no_deadline ? mode : WaitMode::sleep, deadline)) {
        return false;
    }
    if (node.stage != Stage::sent) {
        return true;
    }
    if (const Locked lock(graph_mutex); node.failed()) {
        return true;
    }
    if (deadline == no_deadline) {
        wait_for_end(as_command(node), mode, then);
        return true;
    }
    for (const auto start = Clock::now(); poll(node, then) > CL_COMPLETE;) {
        const auto now = Clock::now();
        if (now >= deadline) {
            return false;
        }
        nap(std::min(nap_after(start), deadline - now));
    }
    return true;
}

bool fail_held(std::span<const Ref<Node>> nodes, bool cancel) {
    const QueueCore* const own = queue_of_running_host_work();
    if (!cancel && own == nullptr) {
        return false;
    }
    bool cancelled = false;
    DeferredActions then;
    const Locked lock(graph_mutex);
    for (const Ref<Node>& node : nodes) {
        if (node->kind == Node::Kind::command && node->stage == Stage::held && !as_command(*node).started &&
            !node->failed() && (cancel || waits_for_queue(*node, *own))) {
            const auto text = [&] {
                return cat(step_prefix(node->step), node->name, " was cancelled: ",
                           cancel ? "an exception was thrown while it was still held"
                                  : "a host function cannot wait for its own stream, and this "
                                    "command waits for that");
            };
            node->failure.received = cancel;
            mark_failed(*node, make_failure(CL_INVALID_OPERATION, node->site, text), then);
            cancelled = true;
        }
    }
    return cancelled;
}

} // namespace

void flush(CommandNode& node) noexcept {
    const bool is_sent = node.stage != Stage::held;
    if (!node.flushed.load(std::memory_order_acquire) && clFlush(node.queue->handle.get()) == CL_SUCCESS &&
        is_sent) {
        node.flushed.store(true, std::memory_order_release);
    }
}

void fail_if_waiting_for_this_thread(std::span<const Ref<Node>> nodes) {
    fail_held(nodes, false);
}

cl_int poll(Node& node, Consequences& then) noexcept {
    cl_event event = nullptr;
    const Stage stage = node.stage;
    if (stage == Stage::sent) {
        event = as_command(node).events.last.get();
    } else if (stage == Stage::held && node.is_user_event()) {
        const Locked lock(graph_mutex);
        event = node.listeners.proxy.get();
    }
    if (event == nullptr) {
        return stage == Stage::done ? CL_COMPLETE : CL_QUEUED;
    }
    cl_int status = execution_status(event);
    if (status >= CL_SUBMITTED && stage == Stage::sent && !as_command(node).flushed) {
        flush(as_command(node));
        status = execution_status(event);
    }
    if (status <= CL_COMPLETE) {
        note_end(node, status, then);
    }
    return status;
}

void poll_queue(QueueCore& queue, Consequences& then) noexcept {
    const Locked lock(graph_mutex);
    const std::uint64_t last = queue.last_position;
    for (auto at = queue.nodes.unfinished.begin(); at != queue.nodes.unfinished.end() && at->first <= last;) {
        const Ref<CommandNode> node = at->second;
        bool is_over = false;
        if (node->stage == Stage::sent) {
            const Unlocked unlocked(graph_mutex);
            is_over = poll(*node, then) <= CL_COMPLETE;
        }
        if (!is_over && queue.in_order && node->kind == Node::Kind::command) {
            break;
        }
        at = queue.nodes.unfinished.upper_bound(node->position);
    }
    queue.nodes.poll_at = QueueNodes::few + (queue.nodes.unfinished.size() * 3 / 2);
}

bool wait_until_settled(Node& node, WaitMode mode, Clock::time_point deadline) {
    DeferredActions then;
    return wait_until_settled(node, mode, deadline, then);
}

void wait_until_sent(CommandNode& node) {
    const Locked lock(graph_mutex);
    refuse_waiting_for_this_thread(node);
    sleep_until(node, no_deadline, [&] { return node.stage != Stage::held; });
}

void wait_until_over(CommandNode& node) {
    if (node.stage == Stage::held) {
        wait_until_sent(node);
    }
    DeferredActions then;
    wait_for_end(node, WaitMode::driver, then);
}

void wait_until_retired(CommandNode& node) {
    if (!node.kept.empty()) {
        const Unlocked unlocked(graph_mutex);
        destroy_kept_things(node);
    }
    sleep_until(node, no_deadline, [&]() OCLPP_REQUIRES(graph_mutex) {
        return node.destroyer == nullptr || node.destroyer == this_thread_tag();
    });
}

void receive(Node& node, WaitMode mode) {
    {
        DeferredActions then;
        wait_until_settled(node, mode, no_deadline, then);
        // This thread is about to destroy the kept things itself, so no worker need be woken.
        if (!then.retired.empty()) {
            then.retired.pop();
        }
    }
    const Locked lock(graph_mutex);
    if (node.is_command()) {
        // What the command owned, such as a map, is gone when its caller goes on.
        wait_until_retired(as_command(node));
    }
    if (node.failed()) {
        node.cause().received = true;
        std::rethrow_exception(error_of(node));
    }
}

void cancel_held(std::span<const Ref<Node>> nodes) {
    fail_held(nodes, true);
}

void cancel_held(QueueCore& queue, std::span<Tracker* const> memory) {
    std::vector<Ref<Node>> nodes;
    {
        const Locked lock(graph_mutex);
        for (const auto& [position, node] : queue.nodes.unfinished) {
            nodes.emplace_back(node);
        }
        for (Tracker* tracker : memory) {
            for (const Position& user : tracker->users()) {
                const NodesByPosition& unfinished = user.queue->nodes.unfinished;
                if (const auto found = unfinished.find(user.index); found != unfinished.end()) {
                    nodes.emplace_back(found->second);
                }
            }
        }
    }
    cancel_held(nodes);
}

bool wait_for_host_memory(std::span<const Ref<Node>> nodes, bool cancel) {
    const bool cancelled = fail_held(nodes, cancel);
    for (const Ref<Node>& node : nodes) {
        wait_until_settled(*node, WaitMode::driver);
    }
    return cancelled;
}

bool resolve(Node& node, const std::exception_ptr& error) noexcept {
    DeferredActions then;
    const Locked lock(graph_mutex);
    if (node.settled()) {
        return false;
    }
    if (error) {
        mark_failed(node, error, then);
    }
    mark_done(node, then);
    return true;
}

void when_settled(Node& node, Callback<void()> closure) {
    refuse_in_forked_child("waiting");
    DeferredActions then;
    then.closures.push(std::move(closure));
    const Locked lock(graph_mutex);
    if (!node.settled()) {
        node.listeners.closures.append(then.closures);
        watch(node, then);
    }
}

void wake_sleepers() noexcept {
    if (!is_forked_child) {
        immortal<NodeChanged>().wake_all();
    }
}

const void* this_thread_tag() noexcept {
    thread_local const char tag = 0;
    return &tag;
}

Clock::time_point deadline_after(Timeout limit) {
    return Clock::now() + limit.value();
}

} // namespace oclpp::detail
