// What the scheduler does with a queue as a whole.

#include "driver/fork.hpp"
#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/direct.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/driver_event.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/ordering.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/shutdown.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// The first held command behind `position`, up to `last`.
Ref<CommandNode> next_held(const QueueCore& queue, std::uint64_t position, std::uint64_t last)
    OCLPP_REQUIRES(graph_mutex) {
    const NodesByPosition& nodes = queue.nodes.unfinished;
    for (auto at = nodes.upper_bound(position);
         queue.nodes.held_count != 0 && at != nodes.end() && at->first <= last; ++at) {
        if (at->second->stage == Stage::held) {
            return at->second;
        }
    }
    return {};
}

/// Waits for the held commands so far, from the oldest on, until `is_worth_it` is false for one.
template <class Predicate>
void wait_for_held_commands(QueueCore& queue, Predicate is_worth_it) {
    const std::uint64_t last = queue.last_position;
    const Locked lock(graph_mutex);
    for (Ref<CommandNode> node = next_held(queue, 0, last); node && is_worth_it(*node);
         node = next_held(queue, node->position, last)) {
        const Unlocked unlocked(graph_mutex);
        wait_until_sent(*node);
    }
}

/// What the user's code or events hold back may be waiting for this very thread.
bool needs_only_the_library(CommandNode& node) OCLPP_REQUIRES(graph_mutex) {
    return std::ranges::all_of(all_holding_back(node), [](Node* held) {
        return held->is_command()
                   ? !as_command(*held).is_host_function && !as_command(*held).queue->is_foreign
                   : held->kind == Node::Kind::group;
    });
}

/// A queue and its nodes keep each other alive until each node is seen to end, and nobody polls a closed
/// queue. A Completion won't do for this, since it leaves out a node whose end is known from a later one's.
void watch_last_commands(QueueCore& queue) {
    DeferredActions then;
    const Locked lock(graph_mutex);
    for (const auto& [position, node] : queue.nodes.unfinished) {
        watch(*node, then);
    }
}

// The handlers of a fork are three calls, between which the lock is held.
void lock_before_fork() OCLPP_UNCHECKED_LOCKING {
    graph_mutex.lock();
}
void unlock_after_fork() OCLPP_UNCHECKED_LOCKING {
    graph_mutex.unlock();
}

} // namespace

void open(QueueCore& queue, const Ref<ContextState>& context, std::size_t device_index) {
    static constinit std::atomic<bool> is_first = true;
    if (is_first.exchange(false)) {
        guard_against_fork();
        at_fork(lock_before_fork, unlock_after_fork, [] {
            unlock_after_fork();
            ++demands_for_nodes;
        });
    }
    queue.context = context;
    queue.device_index = device_index;
    const std::scoped_lock lock(context->queues_mutex);
    context->queues.insert(&queue);
}

void drain(QueueCore& queue, WaitMode mode) {
    std::uint64_t position = 0;
    {
        const Locked queue_lock(queue.mutex);
        const Locked lock(graph_mutex);
        position = last_sent_position(queue);
        // These commands are about to count as done, so none may be repeated under its old position.
        queue.generation = 0;
    }
    if (mode == WaitMode::sleep || queue.device().quirks.finish_misses_flushed_work) {
        Issue issue(queue, {}, Issue::Wants::event);
        issue.fence(Plan::Fence::marker);
        wait_for_driver(queue.handle.get(), issue.last().get(), mode);
    }
    check(clFinish(queue.handle.get()), "clFinish");
    queue.note_done(queue.in_order ? position : 0);
}

void finish(QueueCore& queue, WaitMode mode, Site site) {
    located(site, [&] {
        refuse_in_forked_child("finish");
        refuse_waiting_on_own_queue(queue);
        if (!queue.takes_direct_commands) {
            wait_for_held_commands(queue, [](CommandNode&) { return true; });
        }
        drain(queue, mode);
    });
    DeferredActions then;
    // clFinish may succeed though a command has failed, which only its event tells.
    poll_queue(queue, then);
    const Locked lock(graph_mutex);
    if (const Ref<CommandNode> failed = take_failure(queue, then)) {
        std::rethrow_exception(error_of(*failed));
    }
}

void expose(QueueCore& queue) noexcept {
    queue.exposed.store(true, std::memory_order_relaxed);
    if (!queue.takes_direct_commands && queue_of_running_host_work() == nullptr) {
        reporting([&] { wait_for_held_commands(queue, needs_only_the_library); });
    }
}

void close(QueueCore& queue) noexcept {
    if (is_forked_child) {
        return;
    }
    {
        const std::scoped_lock lock(queue.context->queues_mutex);
        queue.context->queues.erase(&queue);
    }
    {
        DeferredActions then;
        poll_queue(queue, then);
        const Locked lock(graph_mutex);
        close(queue, then);
    }
    if (!has_shut_down()) {
        watch_last_commands(queue);
        reporting([&] {
            // This gives its last direct commands a node too, so that memory can forget them.
            std::shared_ptr<const void> kept = std::make_shared<Ref<QueueCore>>(&queue);
            const bool lingers = !queue.in_order && queue.device().quirks.queues_must_outlive_commands;
            retire_after(Completion::of(queue), lingers ? lingering(std::move(kept)) : std::move(kept));
            finish_before_exit(queue);
        });
    }
    clFlush(queue.handle.get());
}

bool is_idle(Tracker& memory) {
    const Locked lock(graph_mutex);
    return std::ranges::none_of(memory.users(), [](const Position& user) OCLPP_REQUIRES(graph_mutex) {
        return user.queue->in_order || user.queue->nodes.unfinished.contains(user.index);
    });
}

// The number of locks is known only at run time. No other code holds those of two queues.
void between_commands(ContextState& context, Tracker& memory,
                      const Callback<void()>& action) OCLPP_UNCHECKED_LOCKING {
    for (const auto start = Clock::now();; nap(nap_after(start))) {
        const std::scoped_lock all_queues(context.queues_mutex);
        std::vector<std::unique_lock<LightMutex>> locks;
        locks.reserve(context.queues.size());
        for (QueueCore* queue : context.queues) {
            locks.emplace_back(queue->mutex);
        }
        if (!memory.has_calls()) {
            action();
            return;
        }
    }
}

} // namespace oclpp::detail
