#include "runtime/schedule/submit.hpp"

#include "driver/fork.hpp"
#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/direct.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/ordering.hpp"
#include "runtime/schedule/unmapping.hpp"
#include "runtime/schedule/validate.hpp"
#include "runtime/schedule/wait.hpp"

#include <oclpp/runtime/command_scope.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Whether the order of `queue` is all that a step of a chain needs to follow the step before.
bool is_in_front(const Sent& earlier, const QueueCore& queue) {
    if (!earlier.position.queue) {
        return true;
    }
    return earlier.position.queue.get() == &queue && (!earlier.node || is_with_driver(*earlier.node));
}

/// The driver call blocks, and so is made without the queue's lock.
bool send_directly_and_wait(Operation& run, QueueCore& queue, Sent& sent) {
    const bool only_reads = std::ranges::none_of(run.plan.uses, &Use::writes);
    const CallOnMemory call(run.plan.uses);
    std::uint64_t position = 0;
    std::uint64_t generation = 0;
    {
        DirectSender sender(queue);
        generation = sender.admit(run.plan.uses, is_unordered(run), &call);
        if (generation == 0) {
            return false;
        }
        position = queue.last_position.load(std::memory_order_relaxed);
        if (only_reads) {
            // The commands so far are about to count as done, so none may be repeated under its old position.
            queue.generation.store(0, std::memory_order_release);
        }
    }
    Issue issue(queue, {}, Issue::Wants::completion);
    run.issue(issue);
    if (only_reads && issue.called()) {
        queue.note_done(position);
    } else if (!only_reads && queue.generation.load(std::memory_order_acquire) != generation) {
        // Another thread's event may have got in front of the write, and yet stands for its position.
        issue.wait_for_calls();
    }
    sent.position.index = position;
    return true;
}

/// Gives the command's position in `sent`, without the queue.
bool send_directly(Operation& run, QueueCore& queue, const SendOptions& options, Sent& sent) {
    if (options.needs_node || !can_be_direct(run.plan) || (run.extras && run.extras->value.has_events()) ||
        !may_send_directly(queue) || !is_in_front(options.after, queue)) {
        return false;
    }
    if (options.wait) {
        return send_directly_and_wait(run, queue, sent);
    }
    if (run.plan.host == Plan::Host::owned) {
        return false;
    }
    DirectSender sender(queue);
    if (sender.admit(run.plan.uses, is_unordered(run)) == 0) {
        return false;
    }
    sender.issue(run);
    sent.position.index = queue.last_position.load(std::memory_order_relaxed);
    return true;
}

void note_for_owners(const Plan& plan, CommandNode& node) OCLPP_REQUIRES(graph_mutex) {
    for (const Use& use : plan.uses) {
        Ownership* const ownership = use.tracker->ownership.get();
        if (ownership == nullptr || !use.writes) {
            continue;
        }
        if (ownership->writers.size() == ownership->writers.capacity()) {
            std::erase_if(ownership->writers, [](const Ref<Node>& old) OCLPP_REQUIRES(graph_mutex) {
                return old->stage == Stage::done && (!old->failed() || old->cause().received);
            });
            ownership->writers.reserve(2 * ownership->writers.size());
        }
        ownership->writers.emplace_back(&node);
    }
}

/// Lets events, maps and owners know of a new command. What may throw comes before what can't be undone.
void publish(const Operation& run, CommandNode& command, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    const Plan& plan = run.plan;
    const Ref<Node> node(&command);
    CommandScope::note(node);
    note_for_owners(plan, command);
    if (plan.opens != nullptr) {
        plan.opens->range.tracker->reserve_map();
    }
    if (plan.closes != nullptr && plan.closes->unmap_event) {
        end_unmap_event_with(*plan.closes, command, then);
    }
    if (run.extras) {
        for (const EventList& list : run.extras->value.fill_lists) {
            state_of(list).push_back(to_event(node));
        }
        for (const Event& event : run.extras->value.fills) {
            state_of(event).fill(node);
        }
    }
    if (plan.opens != nullptr) {
        plan.opens->range.tracker->add_map(*plan.opens);
        plan.opens->live = true;
        plan.opens->opener = node;
    }
    if (plan.closes != nullptr) {
        plan.closes->range.tracker->remove_map(*plan.closes);
        plan.closes->live = false;
        plan.closes->opener = {};
    }
    if (plan.handover != nullptr) {
        for (const Use& use : plan.uses) {
            Ownership& ownership = *use.tracker->ownership;
            ownership.acquired = plan.handover->acquires;
            if (plan.handover->acquires) {
                ownership.acquirer = node;
            }
        }
    }
    for (const Ref<LiveMap>& map : command.to_dispatch.awaited_maps) {
        map->is_awaited = true;
    }
}

/// Enters the command in the graph. If memory runs out after it has got a position, it is failed instead, and
/// the exception is returned.
std::exception_ptr enter(OperationPtr& run, CommandNode& node, QueueCore& queue,
                         std::vector<Dependency> events, const SendOptions& options, Consequences& then)
    OCLPP_REQUIRES(graph_mutex, queue.mutex) {
    const Plan& plan = run->plan;
    Placement placement{.uses = plan.uses,
                        .unordered = is_unordered(*run) && plan.handover == nullptr,
                        .follows_all_users = plan.handover != nullptr,
                        .after = options.after.node ? Position() : options.after.position,
                        .dependencies = std::move(events)};
    if (plan.closes != nullptr) {
        placement.dependencies.push_back({.on = plan.closes->opener});
        if (plan.closes->unmapped_early) {
            placement.uses = {};
        }
    }
    node.fence = plan.fence;
    node.on_host = plan.on_host;
    node.is_host_function = plan.on_host && plan.host == Plan::Host::none;
    try {
        add_command(node, queue, std::move(placement), then);
        publish(*run, node, then);
    } catch (...) {
        if (node.position == 0) {
            throw;
        }
        // It goes to the driver as a marker. Nothing knows of it but as a predecessor.
        node.on_host = false;
        node.failure.received = true;
        mark_failed(node, std::current_exception(), then);
        return std::current_exception();
    }
    node.fills_its_future = plan.fills_its_future;
    node.listeners.claim = options.has_future ? Listeners::Claim::live_future : Listeners::Claim::none;
    node.borrows = plan.host == Plan::Host::borrowed;
    node.to_dispatch.operation = std::move(run);
    return nullptr;
}

/// Gives what `enq` has to throw, if anything. An unmap whose map must first be ended early is not entered,
/// which leaves the node with no position.
std::exception_ptr enter_and_dispatch(OperationPtr& run, CommandNode& node, QueueCore& queue,
                                      const SendOptions& options) {
    DeferredActions then;
    std::exception_ptr error;
    bool needs_polling = false;
    {
        const Locked queue_lock(queue.mutex);
        bool is_free = false;
        {
            const Locked lock(graph_mutex);
            Awaited awaited = check_command(*run, nullptr, options.after.node);
            node.to_dispatch.awaited_maps = std::move(awaited.maps);
            if (run->plan.closes != nullptr && must_unmap_early(*run->plan.closes, awaited.events)) {
                return nullptr;
            }
            error = enter(run, node, queue, std::move(awaited.events), options, then);
            if (!then.markers.empty()) {
                // No thread holds the locks of two queues.
                const Unlocked graph_unlocked(graph_mutex);
                const Unlocked queue_unlocked(queue.mutex);
                then.send_markers();
            }
            is_free = unblock(node);
            needs_polling = queue.nodes.unfinished.size() >= queue.nodes.poll_at;
        }
        if (is_free && !options.wait && !is_quick_to_dispatch(node)) {
            then.ready.push(node.work_job, node);
        } else if (is_free) {
            const std::exception_ptr refusal =
                dispatch(node, queue, options.wait ? WaitMode::driver : WaitMode::sleep, then);
            if (refusal && !error) {
                const Locked lock(graph_mutex);
                node.cause().received = true;
                error = refusal;
            }
        }
    }
    if (needs_polling) {
        poll_queue(queue, then);
    }
    return error;
}

void prepare_snapshot(Operation& run, const Queue& shared_queue) {
    if (!run.own_queue && shared_queue) {
        run.queue = shared_queue;
    }
    if (!run.own_queue && !run.queue) {
        run.check_handles();
        refuse(CL_INVALID_COMMAND_QUEUE,
               "the command has no queue: give it one with .queue(q), or give its buffer or kernel a default "
               "queue, in the builder or with set_default_queue(q)");
    }
    run.prepare(state_of(run.queue));
}

} // namespace

OperationPtr prepare(const Operation& operation, const Queue& shared_queue) {
    OperationPtr run(operation.snapshot());
    prepare_snapshot(*run, shared_queue);
    return run;
}

bool can_be_direct(const Plan& plan) noexcept {
    return !plan.on_host && plan.opens == nullptr && plan.closes == nullptr && plan.handover == nullptr;
}

Ref<Node> send_through_graph(OperationPtr run, const SendOptions& options) {
    refuse_in_forked_child(run->plan.name);
    const auto node = make_ref<CommandNode>(Node::Kind::command, run->plan.name, *state_of(run->queue).core);
    QueueCore& queue = *node->queue;
    node->site = options.site;
    node->step = options.step;
    std::exception_ptr error = enter_and_dispatch(run, *node, queue, options);
    if (node->position == 0) {
        unmap_early(*run, queue);
        error = enter_and_dispatch(run, *node, queue, options);
    }
    if (error) {
        std::rethrow_exception(error);
    }
    if (node->on_host && !node->is_host_function && !options.wait && queue.exposed) {
        // The transfer must have its place in the driver's queue before any raw work gets one.
        expose(queue);
    }
    Ref<Node> sent = node;
    if (options.wait) {
        fail_if_waiting_for_this_thread({&sent, 1});
        receive(*node, WaitMode::driver);
    }
    return sent;
}

Sent send(OperationPtr run, const SendOptions& options) {
    QueueCore& queue = *state_of(run->queue).core;
    if (options.wait) {
        refuse_waiting_on_own_queue(queue);
    }
    Sent sent;
    if (send_directly(*run, queue, options, sent)) {
        // Only a chain has a use for it.
        sent.position.queue = options.step != 0 ? Ref<QueueCore>(&queue) : Ref<QueueCore>();
        return sent;
    }
    sent.node = run->plan.handover != nullptr ? send_handover(std::move(run), options)
                                              : send_through_graph(std::move(run), options);
    sent.position = {as_command(*sent.node).queue, as_command(*sent.node).position};
    return sent;
}

void submit(const Operation& operation, Site site) {
    submit(located(site, [&] { return OperationPtr(operation.snapshot()); }), site);
}

void submit(OperationPtr run, Site site) {
    located(site, [&] {
        prepare_snapshot(*run, {});
        const bool blocks = run->plan.blocks;
        send(std::move(run), {.site = site, .wait = blocks});
    });
}

Pending submit_async(const Operation& operation, Site site) {
    return located(site, [&] {
        Ref<Node> node =
            send(prepare(operation, {}), {.site = site, .needs_node = true, .has_future = true}).node;
        flush(as_command(*node));
        return Pending(std::move(node));
    });
}

} // namespace oclpp::detail
