#include "runtime/schedule/node.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/watcher.hpp"
#include "runtime/schedule/workers.hpp"

#include <algorithm>
#include <bit>

namespace oclpp::detail {
namespace {

bool passes_failure(Bond bond) {
    return bond == Bond::data || bond == Bond::event;
}

bool is_error(const std::exception_ptr& exception) noexcept {
    try {
        std::rethrow_exception(exception);
    } catch (const Error&) {
        return true;
    } catch (...) {
        return false;
    }
}

void unblock(Node& node, Edge& edge, Aftermath& after) {
    if (std::exchange(edge.blocking, false) && --node.blockers == 0 && !std::exchange(node.released, true)) {
        after.ready.emplace_back(&node);
    }
}

void release_dependants(Node& node, Aftermath& after) {
    for (auto& [dependant, index] : std::exchange(node.dependants, {})) {
        if (index < dependant->edges.size()) {
            unblock(*dependant, dependant->edges[index], after);
        }
    }
}

void drop_operation(Node& node, Aftermath& after) {
    if (node.operation) {
        if (node.operation->plan.host == Plan::Host::owned) {
            after.retiring.emplace_back(&node);
            node.retirer = std::this_thread::get_id();
        }
        after.operations.push_back(std::move(node.operation));
    }
}

void announce(Node& node, Aftermath& after) {
    for (Task& task : std::exchange(node.on_settled, {})) {
        after.tasks.push_back(std::move(task));
    }
    node.follows.clear();
    if (node.proxy) {
        after.proxies.emplace_back(node.proxy,
                                   node.failure ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
    }
    after.changed = true;
}

void note_for_finish(Node& node) {
    if (node.lane && node.lane->open) {
        auto& failed = node.lane->failed;
        if (std::has_single_bit(failed.size())) {
            std::erase_if(failed, [](const Ref<Node>& old) { return old->failure->received; });
        }
        failed.emplace_back(&node);
    }
}

/// A barrier that is skipped for a failure in front of it still holds later commands for its own events.
void stop_waiting_for_events(Node& node, Aftermath& after) {
    const bool keeps_waiting =
        node.skipped && node.operation && node.operation->plan.fence == Plan::Fence::barrier &&
        std::ranges::none_of(node.edges,
                             [](const Edge& edge) { return edge.bond == Bond::event && edge.from->failure; });
    for (Edge& edge : node.edges) {
        if (edge.bond == Bond::event) {
            edge.bond = keeps_waiting ? Bond::order : Bond::dropped;
        }
        if (edge.bond == Bond::dropped) {
            unblock(node, edge, after);
        }
    }
}

void spread_failure(Node& origin, const std::shared_ptr<Failure>& failure, bool skipped, Aftermath& after) {
    origin.failure = failure;
    origin.skipped = skipped;
    std::vector<Ref<Node>> work{Ref<Node>(&origin)};
    while (!work.empty()) {
        const Ref<Node> node = std::move(work.back());
        work.pop_back();
        announce(*node, after);
        note_for_finish(*node);
        if (node->abandoned) {
            report_unheard(*node, after);
        }
        stop_waiting_for_events(*node, after);
        for (auto& [dependant, index] : node->dependants) {
            if (!dependant->failure && passes_failure(dependant->edges[index].bond)) {
                dependant->failure = failure;
                dependant->skipped = true;
                work.push_back(dependant);
            }
        }
    }
}

/// A foreign command may sit behind a user event that fails, which the driver must not see happen to ours.
bool holds_back(const Node& from, const Node& node) {
    return from.stage == Stage::held ||
           (from.stage == Stage::sent && from.is_foreign && from.lane->handle != node.lane->handle);
}

} // namespace

Failure::~Failure() {
    if (!is_error(error)) {
        // The graph may be locked, and a user's exception may hold a handle whose destructor needs it.
        reporting([this] { post([kept = std::move(error)] {}); });
    }
}

Node::Node() = default;
Node::~Node() = default;

Aftermath::~Aftermath() {
    // Host memory is let go of first, so that whoever is woken below finds it gone.
    operations.clear();
    if (!retiring.empty()) {
        const auto lock = lock_graph();
        for (const Ref<Node>& node : retiring) {
            node->retirer = {};
        }
        changed = true;
    }
    for (const auto& [proxy, status] : proxies) {
        // This is refused, harmlessly, where the user finished the event through its raw handle.
        clSetUserEventStatus(proxy.get(), status);
    }
    for (const std::exception_ptr& error : unheard) {
        report(error);
    }
    if (changed) {
        immortal<Graph>().changed.notify_all();
    }
    reporting([&] {
        for (Ref<Node>& node : ready) {
            dispatch_later(std::move(node));
        }
        for (Task& task : tasks) {
            post(std::move(task));
        }
    });
}

void link(Node& node, std::vector<Edge> edges, Aftermath& after) {
    node.edges = std::move(edges);
    for (std::size_t index = 0; index < node.edges.size(); ++index) {
        Edge& edge = node.edges[index];
        if (holds_back(*edge.from, node)) {
            edge.blocking = true;
            ++node.blockers;
            edge.from->dependants.emplace_back(Ref<Node>(&node), index);
            watch_if_outside(*edge.from);
        }
    }
    node.released = node.blockers == 0;
    inherit_failure(node, after);
}

void inherit_failure(Node& node, Aftermath& after) {
    const auto failed = std::ranges::find_if(
        node.edges, [](const Edge& edge) { return passes_failure(edge.bond) && edge.from->failure; });
    if (!node.failure && failed != node.edges.end()) {
        // Whoever heard of the cause before can't have known of this command, so it is news again.
        const std::shared_ptr<Failure>& cause = failed->from->failure;
        spread_failure(node,
                       cause->received || cause->reported ? std::make_shared<Failure>(cause->error) : cause,
                       true, after);
    }
}

void mark_sent(Node& node, Aftermath& after) {
    node.stage = Stage::sent;
    node.sequence = ++node.lane->sent_count;
    node.edges.clear();
    node.queue->forget_held(node);
    after.queues.push_back(std::move(node.queue));
    after.changed = true;
    release_dependants(node, after);
    const bool owns_memory = node.operation && node.operation->plan.host == Plan::Host::owned;
    if (!owns_memory) {
        drop_operation(node, after);
    }
    if (!node.event) {
        mark_done(node, after);
    } else if (owns_memory || node.proxy || node.abandoned || !node.on_settled.empty()) {
        watch(node);
    }
}

void mark_done(Node& node, Aftermath& after) {
    if (std::exchange(node.stage, Stage::done) != Stage::done) {
        if (!node.failure) {
            announce(node, after);
        }
        release_dependants(node, after);
        drop_operation(node, after);
    }
}

void mark_failed(Node& node, std::exception_ptr error, Aftermath& after) {
    if (!node.failure) {
        spread_failure(node, std::make_shared<Failure>(std::move(error)), false, after);
    }
}

void report_unheard(Node& node, Aftermath& after) {
    if (node.failure && !node.failure->received && !std::exchange(node.failure->reported, true)) {
        after.unheard.push_back(error_of(node));
    }
}

std::vector<Ref<Node>> unsettled_sources(Node& node) {
    std::vector<Ref<Node>> found;
    if (!node.settled()) {
        found.emplace_back(&node);
    }
    // Each future is taken by one follower, so this is a tree.
    for (std::size_t next = 0; next < found.size(); ++next) {
        const Node& follower = *found[next];
        std::ranges::copy_if(follower.follows, std::back_inserter(found),
                             [](const Ref<Node>& source) { return !source->settled(); });
    }
    return found;
}

std::exception_ptr error_of(const Node& node) {
    if (!node.skipped) {
        return node.failure->error;
    }
    return std::make_exception_ptr(
        Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
              cat(step_prefix(node.step), node.name, " was skipped, because what it depends on failed:\n  ",
                  as_error(node.failure->error).what()),
              node.site));
}

bool resolve(Node& node, const std::exception_ptr& error) {
    Aftermath after;
    const auto lock = lock_graph();
    if (node.settled()) {
        return false;
    }
    if (error) {
        mark_failed(node, error, after);
    }
    mark_done(node, after);
    return true;
}

void when_settled(const Ref<Node>& node, Task task) {
    Aftermath after;
    const auto lock = lock_graph();
    if (node->settled()) {
        after.tasks.push_back(std::move(task));
    } else {
        node->on_settled.push_back(std::move(task));
        watch(*node);
    }
}

} // namespace oclpp::detail
