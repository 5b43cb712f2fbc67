#include "runtime/schedule/completion.hpp"

#include "driver/fork.hpp"
#include "runtime/schedule/ordering.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/watcher.hpp"

#include <algorithm>

namespace oclpp::detail {

Completion Completion::of(std::span<const Position> commands) {
    Completion completion;
    if (std::ranges::all_of(commands, &Position::is_known_done) || is_forked_child) {
        return completion;
    }
    DeferredActions then;
    const Locked lock(graph_mutex);
    std::vector<Position> left(commands.begin(), commands.end());
    std::set<const CommandNode*> seen;
    while (!left.empty()) {
        CommandNode* const node = node_covering(left.back(), then);
        left.pop_back();
        if (node == nullptr || !seen.insert(node).second) {
            continue;
        }
        if (node->stage != Stage::held || node->kind == Node::Kind::late_marker) {
            completion.nodes_.emplace_back(node);
            continue;
        }
        // A held command may have taken the place of those that it follows in a tracker's records.
        left.push_back({node->queue, node->queue->in_order ? last_sent_position(*node->queue) : 0});
        for (const Dependency& dependency : node->links.dependencies) {
            if (dependency.on->is_command() && !as_command(*dependency.on).queue->is_foreign) {
                left.push_back({as_command(*dependency.on).queue, as_command(*dependency.on).position});
            }
        }
    }
    return completion;
}

Completion Completion::of(Tracker& memory) {
    return of(memory.users());
}

Completion Completion::of(QueueCore& queue) {
    std::vector<Position> commands;
    {
        const Locked lock(graph_mutex);
        for (const auto& [position, node] : queue.nodes.unfinished) {
            commands.push_back({node->queue, position});
        }
        commands.push_back({Ref<QueueCore>(&queue), last_sent_position(queue)});
    }
    return of(commands);
}

bool Completion::is_over() {
    DeferredActions then;
    while (!nodes_.empty() && poll(*nodes_.back(), then) <= CL_COMPLETE) {
        nodes_.pop_back();
    }
    return nodes_.empty();
}

void Completion::wait() {
    for (; !nodes_.empty(); nodes_.pop_back()) {
        wait_until_over(as_command(*nodes_.back()));
    }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's share has to end here
void retire_after(Completion completion, std::shared_ptr<const void> thing) {
    if (completion.is_over()) {
        return;
    }
    try {
        DeferredActions then;
        const Locked lock(graph_mutex);
        for (const Ref<Node>& node : completion.nodes()) {
            if (node->stage != Stage::done) {
                as_command(*node).kept.others.push_back(thing);
                watch(*node, then);
            }
        }
    } catch (const std::bad_alloc&) {
        completion.wait();
    }
}

std::shared_ptr<const void> lingering(std::shared_ptr<const void> driver_object) {
    struct Lingering {
        explicit Lingering(std::shared_ptr<const void> object) : kept(std::move(object)) {}
        Lingering(const Lingering&) = delete;
        Lingering& operator=(const Lingering&) = delete;
        ~Lingering() {
            reporting([this] { release_at(Clock::now() + std::chrono::milliseconds(20), std::move(kept)); });
        }

        std::shared_ptr<const void> kept;
    };
    return std::make_shared<Lingering>(std::move(driver_object));
}

} // namespace oclpp::detail
