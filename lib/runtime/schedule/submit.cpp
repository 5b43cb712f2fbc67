#include "runtime/schedule/submit.hpp"

#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/tracker.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/trace/tracing.hpp"

#include <oclpp/runtime/command_scope.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

template <class Visit>
void for_each_wait(const Operation& run, Visit visit) {
    if (run.extras) {
        std::ranges::for_each(run.extras->value.waits, visit);
        for (const EventList& list : run.extras->value.wait_lists) {
            std::ranges::for_each(state_of(list).events, visit);
        }
    }
}

bool fills(const Operation& run, const Event& event) {
    return run.extras && std::ranges::any_of(run.extras->value.fills, [&](const Event& filled) {
               return Internals::state(filled) == Internals::state(event);
           });
}

bool is_unordered(const Operation& run) {
    return run.extras && run.extras->value.unordered && run.plan.handover == nullptr;
}

void check_events(const Operation& run, std::span<const OperationPtr> earlier) {
    for_each_wait(run, [&](const Event& event) {
        if (std::ranges::any_of(earlier, [&](const OperationPtr& step) { return fills(*step, event); })) {
            return;
        }
        const Ref<Node>& node = state_of(event).node;
        if (!node) {
            refuse(
                CL_INVALID_EVENT_WAIT_LIST, run.plan.name,
                " waits for an Event that is still empty; enqueue the command that has it in .enew() first");
        }
        if (node->context && (node->lane || node->is_user_event)) {
            require_same_context(*node->context, "the event in ewait", *state_of(run.queue).context,
                                 "the queue");
        }
    });
    for (const Event& event : run.extras->value.fills) {
        if (state_of(event).node && state_of(event).node->is_user_event) {
            refuse(CL_INVALID_EVENT, "enew cannot fill a UserEvent; give it an Event of its own");
        }
    }
    std::ranges::for_each(run.extras->value.fill_lists, [](const EventList& list) { state_of(list); });
}

void check_maps(const Operation& run, std::span<const OperationPtr> earlier) {
    const Plan& plan = run.plan;
    const auto mapped = [](const Use& use) { return !use.tracker->maps.empty(); };
    if (plan.closes == nullptr && std::ranges::none_of(plan.uses, mapped)) {
        return;
    }
    std::vector<const LiveMap*> closed;
    for (const OperationPtr& step : earlier) {
        closed.push_back(step->plan.closes);
    }
    if (plan.closes != nullptr && (!plan.closes->live || std::ranges::count(closed, plan.closes) != 0)) {
        refuse(CL_INVALID_OPERATION, "this MemMap is already unmapped");
    }
    closed.push_back(plan.closes);
    for (const Use& use : plan.uses) {
        use.tracker->check_maps(use, plan.name, closed);
    }
    if (plan.opens != nullptr && plan.opens->exclusive) {
        const Use& range = plan.opens->range;
        if (std::ranges::any_of(range.tracker->maps,
                                [&](const LiveMap* map) { return overlap(map->range, range); })) {
            refuse(CL_INVALID_OPERATION, "coarse shared virtual memory can have only one map of an element "
                                         "at a time; unmap or drop the other MemMap first");
        }
    }
}

void check_locked(const Operation& run, std::span<const OperationPtr> earlier) {
    if (run.extras) {
        check_events(run, earlier);
    }
    if (std::ranges::any_of(run.plan.uses, [](const Use& use) { return use.tracker->custody != nullptr; })) {
        check_custody(run, earlier);
    }
    check_maps(run, earlier);
}

/// All that a command has to wait for, less what its queue's own order sees to.
std::vector<Edge> find_edges(const Operation& run, QueueState& queue, const Ref<Node>& after) {
    // Reused, because in the common case edges are found and all of them dropped.
    static auto& found = immortal<std::vector<Edge>>();
    found.clear();
    for_each_wait(run, [](const Event& event) {
        found.push_back({.from = state_of(event).node, .bond = Bond::event});
    });
    if (after) {
        found.push_back({.from = after, .bond = Bond::event});
    }
    if (run.plan.closes != nullptr) {
        found.push_back({.from = run.plan.closes->opener});
    }
    if (!is_unordered(run)) {
        for (const Use& use : run.plan.uses) {
            use.tracker->find_conflicts(use, found);
        }
    }
    if (run.plan.handover != nullptr) {
        // Also the unordered commands must be over before the memory changes hands.
        for (const Use& use : run.plan.uses) {
            for (Ref<Node>& user : use.tracker->users()) {
                found.push_back({.from = std::move(user)});
            }
        }
    }
    queue.order_behind_held(run.plan.fence, found);

    std::vector<Edge> edges;
    for (Edge& edge : found) {
        const Node& from = *edge.from;
        const bool implied = from.stage == Stage::done ||
                             (from.stage == Stage::sent && from.lane == queue.lane && queue.lane->in_order);
        if (!implied || (from.failure && edge.bond != Bond::order)) {
            edges.push_back(std::move(edge));
        }
    }
    found.clear();
    return edges;
}

void record_uses(const Operation& run, Node& node, bool is_stand_in) {
    for (const Use& use : run.plan.uses) {
        if (!is_unordered(run)) {
            use.tracker->record(use, node, is_stand_in);
        } else if (use.tracker->records_everything) {
            use.tracker->record({.tracker = use.tracker, .begin = use.begin, .end = use.end}, node,
                                is_stand_in);
        }
    }
}

void update_maps(const Plan& plan, const Ref<Node>& node) {
    if (plan.opens != nullptr) {
        plan.opens->range.tracker->maps.push_back(plan.opens);
        plan.opens->live = true;
        plan.opens->opener = node;
    }
    if (plan.closes != nullptr) {
        std::erase(plan.closes->range.tracker->maps, plan.closes);
        plan.closes->live = false;
        plan.closes->opener = {};
    }
}

void fill_events(const CommandExtras& extras, const Ref<Node>& node) {
    for (const Event& event : extras.fills) {
        state_of(event).node = node;
    }
    for (const EventList& list : extras.fill_lists) {
        state_of(list).events.push_back(to_event(node));
    }
}

bool needs_node(const Operation& run, const QueueState& queue, const Delivery& delivery) {
    const Plan& plan = run.plan;
    const bool gives_event =
        run.extras && !(run.extras->value.fills.empty() && run.extras->value.fill_lists.empty());
    return !queue.solo || delivery.tracked || gives_event || plan.on_host || plan.opens != nullptr ||
           plan.closes != nullptr || plan.handover != nullptr ||
           (plan.host == Plan::Host::owned && !delivery.wait) || tracing() ||
           (delivery.wait && std::ranges::any_of(plan.uses, &Tracker::keeps_calls_short, &Use::tracker));
}

/// Notes a command that gets no event, and gives the token under which it may be repeated.
std::uint64_t note_eventless(const Operation& run, QueueState& queue) {
    static std::uint64_t last_token = 0;
    record_uses(run, *queue.open_stand_in(), true);
    if (queue.token == 0) {
        queue.token = ++last_token;
    }
    return run.extras ? 0 : queue.token;
}

Ref<Node> add_node(OperationPtr run, QueueState& queue, std::vector<Edge> edges, const Delivery& delivery,
                   Aftermath& after) {
    auto node = make_ref<Node>();
    node->context = queue.context;
    node->lane = queue.lane;
    node->name = run->plan.name;
    node->step = delivery.step;
    node->site = delivery.site;
    node->queue = Ref<QueueState>(&queue);
    queue.token = 0;
    queue.add_held(*node, run->plan.fence);

    update_maps(run->plan, node);
    update_custody(run->plan, node);
    if (run->extras) {
        fill_events(run->extras->value, node);
    }
    node->operation = std::move(run);
    link(*node, std::move(edges), after);
    record_uses(*node->operation, *node, false);
    return node;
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

void check_sendable(const Operation& run, std::span<const OperationPtr> earlier) {
    const auto lock = lock_graph();
    check_locked(run, earlier);
}

Ref<Node> send(OperationPtr run, const Delivery& delivery) {
    return run->plan.handover != nullptr ? send_handover(std::move(run), delivery)
                                         : send_in_order(std::move(run), delivery);
}

Ref<Node> send_in_order(OperationPtr run, const Delivery& delivery) {
    QueueState& queue = state_of(run->queue);
    Ref<QueueState> keep_alive;
    if (delivery.wait) {
        refuse_waiting_on_own_queue(*queue.lane);
    }
    Ref<Node> node;
    {
        std::optional<Aftermath> aftermath;
        std::unique_lock queue_lock(queue.mutex);
        auto graph_lock = lock_graph();
        check_locked(*run, {});
        std::vector<Edge> edges = find_edges(*run, queue, delivery.after);

        if (edges.empty() && !needs_node(*run, queue, delivery)) {
            if (delivery.wait) {
                // A command that is over when this returns leaves nothing for others to wait for.
                const CountedCall counted(run->plan.uses);
                graph_lock.unlock();
                queue_lock.unlock();
                Issue issue(queue, {}, Issue::Wants::completion);
                run->issue(issue);
            } else {
                Issue issue(queue, {}, Issue::Wants::nothing, note_eventless(*run, queue));
                graph_lock.unlock();
                run->issue(issue);
            }
            return {};
        }

        Aftermath& after = aftermath.emplace();
        keep_alive = Ref<QueueState>(&queue);
        std::vector<Ref<Node>> stale;
        for (const Use& use : run->plan.uses) {
            std::ranges::move(use.tracker->due_for_polling(), std::back_inserter(stale));
        }
        const bool on_host = run->plan.on_host;
        const std::size_t ready_before = after.ready.size();
        node = add_node(std::move(run), queue, std::move(edges), delivery, after);
        const bool mine = node->released && after.ready.size() == ready_before;
        graph_lock.unlock();
        CommandScope::note(node);

        if (mine && on_host && !delivery.wait) {
            after.ready.push_back(node);
        } else if (mine) {
            if (on_host) {
                queue_lock.unlock();
            }
            dispatch(*node, WaitMode::driver, after);
        }
        for (const Ref<Node>& old : stale) {
            poll(*old, after);
        }
        graph_lock.lock();
        if (mine && !on_host && node->failure && !node->skipped) {
            node->failure->received = true;
            std::rethrow_exception(node->failure->error);
        }
    }
    if (delivery.wait) {
        wind_down({&node, 1}, false);
        receive(*node, WaitMode::driver);
    }
    return node;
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
        OperationPtr run = prepare(operation, {});
        const bool borrows = run->plan.host == Plan::Host::borrowed;
        const Queue queue = run->queue;
        Pending pending(send(std::move(run), {.site = site, .tracked = true}), borrows);
        clFlush(queue.handle());
        return pending;
    });
}

} // namespace oclpp::detail
