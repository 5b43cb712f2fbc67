#include "runtime/schedule/graph.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace oclpp::detail {
namespace {

bool passes_failure(DependencyKind kind) {
    return kind == DependencyKind::data || kind == DependencyKind::event;
}

bool is_foreign_command(Node& node) {
    return node.is_command() && as_command(node).queue->is_foreign;
}

/// A foreign command may sit behind a user event that fails, which the driver must not see happen to ours.
bool holds_back(Node& earlier, Node& node) {
    return earlier.stage == Stage::held ||
           (earlier.stage == Stage::sent && is_foreign_command(earlier) &&
            as_command(earlier).queue->handle != as_command(node).queue->handle);
}

// NOLINTBEGIN(misc-no-recursion): the node of a group ends with its last member, and groups nest a few deep
void remove_blocker(Node& node, Dependency& dependency, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    if (!std::exchange(dependency.blocking, false) || !unblock(node)) {
        return;
    }
    if (node.is_command()) {
        then.ready.push(as_command(node).work_job, node);
    } else {
        mark_done(node, then);
    }
}

void release_dependants(Node& node, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    for (auto& [dependant, index] : std::exchange(node.links.dependants, {})) {
        // One that has failed may have been sent without waiting for this node.
        if (index < dependant->links.dependencies.size()) {
            remove_blocker(*dependant, dependant->links.dependencies[index], then);
        }
    }
}
// NOLINTEND(misc-no-recursion)

void tell_listeners(Node& node, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    then.closures.append(node.listeners.closures);
    if (node.listeners.proxy) {
        then.proxies.push(node.settle_job, node);
    }
    then.wakes_sleepers = then.wakes_sleepers || node.listeners.sleeper;
    if (node.kind == Node::Kind::future) {
        as_future(node).sources.clear();
    }
}

/// A barrier that is skipped for a failure in front of it still holds later commands for its own events.
void stop_waiting_for_events(Node& node, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    bool keeps_waiting =
        node.failure.skipped && node.is_command() && as_command(node).fence == Plan::Fence::barrier;
    for (const Dependency& dependency : node.links.dependencies) {
        keeps_waiting =
            keeps_waiting && (dependency.kind != DependencyKind::event || !dependency.on->failed());
    }
    for (Dependency& dependency : node.links.dependencies) {
        if (dependency.kind == DependencyKind::event) {
            dependency.kind = keeps_waiting ? DependencyKind::order : DependencyKind::dropped;
        }
        if (dependency.kind == DependencyKind::dropped) {
            remove_blocker(node, dependency, then);
        }
    }
}

/// Whether neither a `finish` nor a future is left to throw a failure of `node`.
bool has_no_receiver(Node& node) OCLPP_REQUIRES(graph_mutex) {
    return node.listeners.claim == Listeners::Claim::dropped_future ||
           (node.listeners.claim == Listeners::Claim::none && node.is_command() &&
            as_command(node).queue->nodes.closed);
}

/// `first` has just been given its failure.
void spread_failure(Node& first, Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    const Ref<Node> origin = first.failure.origin ? first.failure.origin : Ref<Node>(&first);
    JobList failed;
    failed.push(first.settle_job, first);
    while (!failed.empty()) {
        const JobList::Taken taken = failed.pop();
        auto& node = taken.as<Node>();
        tell_listeners(node, then);
        if (has_no_receiver(node)) {
            report_if_unknown(node, then);
        }
        stop_waiting_for_events(node, then);
        for (auto& [dependant, index] : node.links.dependants) {
            if (!dependant->failed() && passes_failure(dependant->links.dependencies[index].kind)) {
                dependant->failure = {.origin = origin, .error = first.failure.error, .skipped = true};
                failed.push(dependant->settle_job, *dependant);
            }
        }
    }
}

/// Of the failures that the error handler has had, `finish` can throw only the first.
void forget_known_failures(NodesByPosition& failed) OCLPP_REQUIRES(graph_mutex) {
    bool has_reported = false;
    for (auto at = failed.begin(); at != failed.end();) {
        const Failure& cause = at->second->cause();
        at = cause.received || (cause.reported && std::exchange(has_reported, true)) ? failed.erase(at)
                                                                                     : std::next(at);
    }
}

void leave_queue(CommandNode& node) OCLPP_REQUIRES(graph_mutex) {
    QueueCore& queue = *node.queue;
    QueueNodes& nodes = queue.nodes;
    auto entry = nodes.unfinished.extract(node.position);
    OCLPP_ASSERT(entry && entry.mapped().get() == &node);
    if (!queue.in_order) {
        queue.note_done(nodes.unfinished.empty() ? queue.last_position.load()
                                                 : nodes.unfinished.begin()->first - 1);
    }
    if (node.failed() && !nodes.closed) {
        if (nodes.failed.size() >= nodes.forget_at) {
            forget_known_failures(nodes.failed);
            nodes.forget_at = 2 * nodes.failed.size();
        }
        // A late marker may have the position of an earlier node that failed. That one then speaks for both.
        nodes.failed.insert(std::move(entry));
    }
}

/// Whether someone would miss the end of this command if nobody waited for it.
bool needs_watching(CommandNode& node) OCLPP_REQUIRES(graph_mutex) {
    const Listeners& listeners = node.listeners;
    const bool may_keep =
        node.fills_its_future && listeners.claim == Listeners::Claim::live_future && node.kept.others.empty();
    return (!node.kept.empty() && !may_keep) || listeners.proxy || !listeners.closures.empty() ||
           has_no_receiver(node);
}

/// The failed commands of a queue, in order.
std::vector<Ref<CommandNode>> failed_commands(const QueueNodes& nodes) OCLPP_REQUIRES(graph_mutex) {
    std::vector<Ref<CommandNode>> failed;
    for (const NodesByPosition* list : {&nodes.failed, &nodes.unfinished}) {
        for (const auto& [position, node] : *list) {
            if (node->failed()) {
                failed.push_back(node);
            }
        }
    }
    return failed;
}

} // namespace

void link(Node& node, std::vector<Dependency> dependencies, Consequences& then) {
    OCLPP_ASSERT(node.stage == Stage::held && node.links.blockers == 0);
    std::size_t linked = 0;
    try {
        for (; linked < dependencies.size(); ++linked) {
            Dependency& dependency = dependencies[linked];
            dependency.blocking = holds_back(*dependency.on, node);
            if (dependency.blocking) {
                dependency.on->links.dependants.emplace_back(Ref<Node>(&node), linked);
            }
        }
    } catch (...) {
        for (const Dependency& dependency : std::span(dependencies).first(linked)) {
            if (dependency.blocking) {
                dependency.on->links.dependants.pop_back();
            }
        }
        throw;
    }
    node.links.blockers = 1;
    for (const Dependency& dependency : dependencies) {
        if (dependency.blocking) {
            ++node.links.blockers;
            watch_if_outside(*dependency.on, then);
        }
    }
    node.links.dependencies = std::move(dependencies);
    inherit_failure(node, then);
}

bool unblock(Node& node) noexcept {
    OCLPP_ASSERT(node.links.blockers != 0);
    return --node.links.blockers == 0;
}

void inherit_failure(Node& node, Consequences& then) noexcept {
    for (const Dependency& dependency : node.links.dependencies) {
        if (!node.failed() && passes_failure(dependency.kind) && dependency.on->failed()) {
            Node& earlier = *dependency.on;
            node.failure = {.origin = {}, .error = earlier.failure.error, .skipped = true};
            // Whoever heard of the cause before can't have known of this command, so its failure counts as a
            // new one.
            if (!earlier.cause().received && !earlier.cause().reported) {
                node.failure.origin = earlier.failure.origin ? earlier.failure.origin : dependency.on;
            }
            spread_failure(node, then);
            return;
        }
    }
}

void update_direct_access(QueueCore& queue) noexcept {
    queue.takes_direct_commands.store(queue.in_order && queue.nodes.held_count == 0 && !queue.nodes.barrier,
                                      std::memory_order_release);
}

void mark_sent(CommandNode& node, Consequences& then) noexcept {
    OCLPP_ASSERT(node.stage == Stage::held && node.links.blockers == 0);
    node.stage.store(Stage::sent, std::memory_order_release);
    node.links.dependencies.clear();
    if (node.kind == Node::Kind::command) {
        QueueNodes& nodes = node.queue->nodes;
        OCLPP_ASSERT(nodes.held_count != 0);
        OCLPP_ASSERT(!node.queue->in_order || nodes.last_sent < node.position);
        --nodes.held_count;
        nodes.last_sent = node.position;
        if (nodes.barrier.get() == &node && !node.failed()) {
            nodes.barrier = {};
        }
        update_direct_access(*node.queue);
    }
    then.wakes_sleepers = then.wakes_sleepers || node.listeners.sleeper;
    release_dependants(node, then);
    if (needs_watching(node)) {
        watch(node, then);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): see `remove_blocker`
void mark_done(Node& node, Consequences& then) noexcept {
    if (node.stage == Stage::done) {
        return;
    }
    OCLPP_ASSERT(node.stage == (node.is_command() ? Stage::sent : Stage::held));
    node.stage.store(Stage::done, std::memory_order_release);
    node.links.dependencies.clear();
    if (!node.failed()) {
        tell_listeners(node, then);
    }
    release_dependants(node, then);
    if (node.is_command() && !is_foreign_command(node)) {
        CommandNode& command = as_command(node);
        if (!command.kept.empty()) {
            then.retired.push(command.work_job, command);
        }
        leave_queue(command);
    }
}

void mark_failed(Node& node, std::exception_ptr error, Consequences& then) noexcept {
    OCLPP_ASSERT(error != nullptr);
    if (!node.settled()) {
        node.failure.error = std::move(error);
        spread_failure(node, then);
    }
}

void report_if_unknown(Node& node, Consequences& then) noexcept {
    if (node.failed() && !node.cause().received && !std::exchange(node.cause().reported, true)) {
        then.unreported.push(node.report_job, node);
    }
}

void watch(Node& node, Consequences& then) noexcept {
    const bool has_event = node.is_command()
                               ? node.stage == Stage::sent && as_command(node).events.last
                               : node.is_user_event() && node.stage == Stage::held && node.listeners.proxy;
    if (has_event && !std::exchange(node.listeners.watcher, true)) {
        then.to_watch.push(node.watch_job, node);
        then.watch_closely = then.watch_closely || !node.listeners.closures.empty();
    }
}

void watch_if_outside(Node& node, Consequences& then) noexcept {
    if (node.is_user_event() || is_foreign_command(node)) {
        watch(node, then);
    }
}

Ref<CommandNode> take_failure(QueueCore& queue, Consequences& then) {
    const std::vector<Ref<CommandNode>> failed = failed_commands(queue.nodes);
    std::set<const Failure*> claimed;
    for (const Ref<CommandNode>& node : failed) {
        if (node->listeners.claim == Listeners::Claim::live_future && !node->cause().received) {
            claimed.insert(&node->cause());
        }
    }
    Ref<CommandNode> first;
    for (const Ref<CommandNode>& node : failed) {
        Failure& cause = node->cause();
        if (claimed.contains(&cause)) {
            continue;
        }
        if (!cause.received && (!first || cause.error == first->failure.error)) {
            first = first ? first : node;
            cause.received = true;
        }
        report_if_unknown(*node, then);
        queue.nodes.failed.erase(node->position);
    }
    return first;
}

void close(QueueCore& queue, Consequences& then) noexcept {
    QueueNodes& nodes = queue.nodes;
    nodes.closed = true;
    nodes.barrier = {};
    for (const NodesByPosition* list : {&nodes.failed, &nodes.unfinished}) {
        for (const auto& [position, node] : *list) {
            if (has_no_receiver(*node)) {
                report_if_unknown(*node, then);
            }
        }
    }
    nodes.failed.clear();
}

std::vector<Ref<Node>> unsettled_sources(Node& node) {
    std::vector<Ref<Node>> found;
    if (!node.settled()) {
        found.emplace_back(&node);
    }
    // Each future is taken by one follower, so this is a tree.
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (Node& follower = *found[next]; follower.kind == Node::Kind::future) {
            for (const Ref<Node>& source : as_future(follower).sources) {
                if (!source->settled()) {
                    found.push_back(source);
                }
            }
        }
    }
    return found;
}

std::vector<Node*> all_holding_back(Node& node) {
    std::vector<Node*> found{&node};
    std::set<const Node*> seen{&node};
    const auto add = [&](const Ref<Node>& other) {
        if (seen.insert(other.get()).second) {
            found.push_back(other.get());
        }
    };
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
    for (std::size_t next = 0; next < found.size(); ++next) {
        Node& held = *found[next];
        for (const Dependency& dependency : held.links.dependencies) {
            if (dependency.blocking) {
                add(dependency.on);
            }
        }
        if (held.kind == Node::Kind::future) {
            for (const Ref<Node>& source : as_future(held).sources) {
                if (!source->settled()) {
                    add(source);
                }
            }
        }
    }
    return found;
}

bool waits_for_queue(Node& node, const QueueCore& queue) {
    return std::ranges::any_of(all_holding_back(node), [&](Node* other) {
        return other->stage == Stage::held && other->kind == Node::Kind::command &&
               as_command(*other).queue.get() == &queue;
    });
}

} // namespace oclpp::detail
