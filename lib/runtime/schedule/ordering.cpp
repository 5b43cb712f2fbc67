#include "runtime/schedule/ordering.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr const char* name_of_markers = "an earlier command";

CommandNode* node_at(const QueueCore& queue, std::uint64_t position) OCLPP_REQUIRES(graph_mutex) {
    const auto found = queue.nodes.unfinished.find(position);
    return found != queue.nodes.unfinished.end() ? found->second.get() : nullptr;
}

/// After a failure, new commands see the memory as it is.
DependencyKind kind_for(const Conflict& conflict, const Node& earlier) OCLPP_REQUIRES(graph_mutex) {
    return conflict.feeds && !earlier.failed() ? DependencyKind::data : DependencyKind::order;
}

/// Adds what passes a failure of the conflict's held commands on.
void depend_for_failure(const Conflict& conflict, std::vector<Dependency>& dependencies)
    OCLPP_REQUIRES(graph_mutex) {
    Node* const earlier =
        conflict.group ? conflict.group.get() : node_at(*conflict.position.queue, conflict.position.index);
    if (earlier != nullptr && earlier->stage == Stage::held &&
        kind_for(conflict, *earlier) == DependencyKind::data) {
        dependencies.push_back({.on = Ref<Node>(earlier), .kind = DependencyKind::data});
    }
}

void depend_on(const Conflict& conflict, const QueueCore& queue, std::vector<Dependency>& dependencies,
               Consequences& then) OCLPP_REQUIRES(graph_mutex) {
    const bool is_in_front = queue.in_order && conflict.position.queue.get() == &queue;
    if (is_in_front || conflict.group) {
        depend_for_failure(conflict, dependencies);
    }
    if (CommandNode* const earlier = is_in_front ? nullptr : node_covering(conflict.position, then)) {
        const bool is_exact = earlier->position == conflict.position.index;
        dependencies.push_back({.on = Ref<Node>(earlier),
                                .kind = is_exact ? kind_for(conflict, *earlier) : DependencyKind::order});
    }
}

/// Keeps a new command in its place behind the held ones of its queue.
void depend_on_held(QueueCore& queue, Plan::Fence fence, std::vector<Dependency>& dependencies)
    OCLPP_REQUIRES(graph_mutex) {
    QueueNodes& nodes = queue.nodes;
    if (nodes.barrier && nodes.barrier->failed() &&
        (nodes.barrier->cause().received || nodes.barrier->cause().reported)) {
        nodes.barrier = {};
    }
    if (nodes.barrier) {
        dependencies.push_back({.on = nodes.barrier, .kind = DependencyKind::data});
    }
    const auto follow_if_held = [&](CommandNode* node) {
        if (node != nullptr && node->stage == Stage::held) {
            dependencies.push_back({.on = Ref<Node>(node)});
        }
    };
    if (nodes.held_count == 0) {
        return;
    }
    if (queue.in_order || fence == Plan::Fence::none) {
        follow_if_held(node_at(queue, queue.in_order ? queue.last_position.load() : nodes.last_barrier));
        return;
    }
    for (auto at = nodes.unfinished.lower_bound(nodes.last_fence); at != nodes.unfinished.end(); ++at) {
        follow_if_held(at->second.get());
    }
}

/// Enters a node at the end of its queue, with the caller's blocker. If this throws, nothing has changed.
void append(CommandNode& node, std::vector<Dependency> dependencies, Consequences& then)
    OCLPP_REQUIRES(graph_mutex) {
    QueueCore& queue = *node.queue;
    QueueNodes& nodes = queue.nodes;
    const std::uint64_t position = queue.last_position.load(std::memory_order_relaxed) + 1;
    node.context = queue.context;
    node.to_dispatch.wait_list.reserve(dependencies.size());
    const auto entry =
        nodes.unfinished.emplace_hint(nodes.unfinished.end(), position, Ref<CommandNode>(&node));
    try {
        link(node, std::move(dependencies), then);
    } catch (...) {
        nodes.unfinished.erase(entry);
        throw;
    }
    node.position = position;
    queue.last_position.store(position, std::memory_order_release);
    queue.generation.store(0, std::memory_order_release);
    if (nodes.held_count++ == 0) {
        nodes.last_sent = position - 1;
    }
    if (node.fence != Plan::Fence::none) {
        nodes.last_fence = position;
    }
    if (node.fence == Plan::Fence::barrier) {
        nodes.last_barrier = position;
        nodes.barrier = Ref<CommandNode>(&node);
    }
    update_direct_access(queue);
}

/// Keeps direct commands off some memory while it lives.
class AdmittingNode {
public:
    explicit AdmittingNode(std::span<const Use> uses) noexcept : uses_(uses) { set(true); }
    AdmittingNode(const AdmittingNode&) = delete;
    AdmittingNode& operator=(const AdmittingNode&) = delete;
    ~AdmittingNode() { set(false); }

private:
    void set(bool value) const noexcept {
        for (const Use& use : uses_) {
            use.tracker->admitting_node.store(value, std::memory_order_release);
        }
    }

    std::span<const Use> uses_;
};

} // namespace

void add_command(CommandNode& node, QueueCore& queue, Placement placement, Consequences& then) {
    OCLPP_ASSERT(node.queue.get() == &queue && node.position == 0);
    const AdmittingNode admitting(placement.uses);
    std::vector<Dependency>& dependencies = placement.dependencies;
    std::vector<Conflict> conflicts;
    for (const Use& use : placement.uses) {
        if (!placement.unordered) {
            use.tracker->find_conflicts(use, queue, conflicts, dependencies, then);
        }
        if (placement.follows_all_users) {
            for (Position& user : use.tracker->users()) {
                conflicts.push_back({std::move(user)});
            }
        }
    }
    if (placement.after.queue) {
        conflicts.push_back({std::move(placement.after)});
    }
    for (const Conflict& conflict : conflicts) {
        depend_on(conflict, queue, dependencies, then);
    }
    depend_on_held(queue, node.fence, dependencies);

    append(node, std::move(dependencies), then);
    for (const Use& use : placement.uses) {
        use.tracker->record(use, node, placement.unordered);
    }
}

std::uint64_t last_sent_position(const QueueCore& queue) noexcept {
    return queue.in_order && queue.nodes.held_count != 0 ? queue.nodes.last_sent : queue.last_position.load();
}

CommandNode* node_covering(const Position& position, Consequences& then) {
    QueueCore& queue = *position.queue;
    if (position.is_known_done()) {
        return nullptr;
    }
    if (!queue.in_order) {
        return node_at(queue, position.index);
    }
    // A held command behind the one that is wanted may wait for anything, even for the caller.
    const std::uint64_t last_sent = last_sent_position(queue);
    if (const auto next = queue.nodes.unfinished.lower_bound(position.index);
        next != queue.nodes.unfinished.end() && (next->first == position.index || next->first <= last_sent)) {
        return next->second.get();
    }
    OCLPP_ASSERT(position.index <= last_sent);
    const auto marker = make_ref<CommandNode>(Node::Kind::late_marker, name_of_markers, queue);
    marker->position = last_sent;
    marker->context = queue.context;
    queue.nodes.unfinished.emplace(last_sent, marker);
    // A launch that was repeated from now on would come after the marker.
    queue.generation = 0;
    then.markers.push(marker->work_job, *marker);
    return marker.get();
}

Conflict join_commands(std::span<const Conflict> parts, Consequences& then) {
    const Ref<QueueCore> queue = parts.front().position.queue;
    std::vector<Dependency> dependencies;
    if (!queue->in_order) {
        // Only a marker can stand for commands that end in any order.
        for (const Conflict& part : parts) {
            depend_on(part, *queue, dependencies, then);
        }
        const auto marker = make_ref<CommandNode>(Node::Kind::command, name_of_markers, *queue);
        append(*marker, std::move(dependencies), then);
        if (unblock(*marker)) {
            then.markers.push(marker->work_job, *marker);
        }
        return {.position = {queue, marker->position}, .group = marker};
    }
    Conflict joined{.position = {queue, 0}};
    for (const Conflict& part : parts) {
        joined.position.index = std::max(joined.position.index, part.position.index);
        depend_for_failure(part, dependencies);
    }
    if (!dependencies.empty()) {
        joined.group = make_ref<Node>(Node::Kind::group, name_of_markers);
        link(*joined.group, std::move(dependencies), then);
        const bool is_free = unblock(*joined.group);
        OCLPP_ASSERT(!is_free);
    }
    return joined;
}

} // namespace oclpp::detail
