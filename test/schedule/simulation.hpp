#pragma once

// Drives the scheduler's core on one thread. In place of a driver, it notes what each command would run
// after.

#include "runtime/schedule/direct.hpp"
#include "runtime/schedule/ordering.hpp"

#include <doctest/doctest.h>

#include <bitset>

namespace oclpp::test {

using namespace detail;

class Simulation {
public:
    using Id = std::size_t;
    static constexpr std::size_t most_commands = 1024;

    /// Something that the driver has been given, or will be.
    struct Command {
        Ref<QueueCore> queue;
        std::vector<Use> uses = {};
        /// Null for a direct command.
        Ref<CommandNode> node = {};
        /// For a direct command, the generation in which it may be repeated.
        std::uint64_t generation = 0;
        bool is_sent = false;
        /// All that the driver will finish before it.
        std::bitset<most_commands> after = {};
    };

    Simulation() = default;
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation() {
        for (const Ref<Node>& gate : gates_) {
            open(gate);
        }
        for (Id id = 0; id < commands.size(); ++id) {
            CHECK(commands[id].is_sent);
            complete(id);
        }
        for (const Command& command : commands) {
            Consequences ignored;
            const Locked lock(graph_mutex);
            close(*command.queue, ignored);
        }
    }

    static Ref<QueueCore> make_queue(bool in_order = true) {
        return make_ref<QueueCore>(
            Handle<cl_command_queue>(),
            cl_command_queue_properties{in_order ? 0U : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE});
    }
    Ref<Node> make_gate() { return gates_.emplace_back(make_ref<Node>(Node::Kind::user_event, "a gate")); }

    /// Does what `submit` does.
    Id enqueue(const Ref<QueueCore>& on, const std::vector<Use>& uses, const Ref<Node>& gate = {},
               Plan::Fence fence = Plan::Fence::none) {
        QueueCore& queue = *on;
        if (const std::uint64_t generation =
                gate || fence != Plan::Fence::none ? 0 : DirectSender(queue).admit(uses)) {
            return send(add({.queue = on, .uses = uses, .generation = generation}));
        }
        const auto node = make_ref<CommandNode>(Node::Kind::command, "a command", queue);
        node->fence = fence;
        Placement placement{.uses = uses};
        if (gate) {
            placement.dependencies.push_back({.on = gate, .kind = DependencyKind::event});
        }
        Consequences then;
        {
            const Locked queue_lock(queue.mutex);
            const Locked lock(graph_mutex);
            add_command(*node, queue, std::move(placement), then);
            most_dependencies = std::max(most_dependencies, node->links.dependencies.size());
            if (unblock(*node)) {
                then.ready.push(node->work_job, *node);
            }
        }
        const Id id = ids_[node.get()] = add({.queue = on, .uses = uses, .node = node});
        carry_out(then);
        return id;
    }

    /// Does what a replay does.
    Id repeat(Id id) {
        const Command old = commands[id];
        if (old.generation == 0 || old.generation != old.queue->generation) {
            return enqueue(old.queue, old.uses);
        }
        ++replays;
        return send(add({.queue = old.queue, .uses = old.uses, .generation = old.generation}));
    }

    void open(const Ref<Node>& gate, bool fails = false) {
        Consequences then;
        {
            const Locked lock(graph_mutex);
            if (fails) {
                mark_failed(*gate, std::make_exception_ptr(Error(CL_INVALID_VALUE, "closed")), then);
            }
            mark_done(*gate, then);
        }
        carry_out(then);
    }

    /// The device gets as far as the end of this command, and the host sees that if it has an event.
    void complete(Id id) {
        const Command& command = commands[id];
        if (command.is_sent && command.node) {
            finished |= command.after;
            finished.set(id);
            Consequences then;
            const Locked lock(graph_mutex);
            command.queue->note_done(command.queue->in_order ? command.node->position : 0);
            mark_done(*command.node, then);
        }
    }

    [[nodiscard]] bool has_failed(Id id) const {
        const Locked lock(graph_mutex);
        return commands[id].node && commands[id].node->failed();
    }
    [[nodiscard]] bool follows(Id later, Id earlier) const { return commands[later].after[earlier]; }

    std::vector<Command> commands;
    std::bitset<most_commands> finished;
    std::size_t markers = 0;
    std::size_t replays = 0;
    std::size_t most_dependencies = 0;

private:
    Id add(Command command) {
        commands.push_back(std::move(command));
        return commands.size() - 1;
    }

    void put_after(Id id, Id earlier) {
        commands[id].after |= commands[earlier].after;
        commands[id].after.set(earlier);
    }

    Id send(Id id) {
        commands[id].is_sent = true;
        commands[id].after |= finished;
        const QueueCore* const queue = commands[id].queue.get();
        if (queue->in_order && last_sent_.contains(queue)) {
            put_after(id, last_sent_[queue]);
        }
        last_sent_[queue] = id;
        return id;
    }

    void carry_out(Consequences& then) {
        while (!then.markers.empty() || !then.ready.empty()) {
            const JobList::Taken taken = (then.markers.empty() ? then.ready : then.markers).pop();
            auto& node = taken.as<CommandNode>();
            if (!ids_.contains(&node)) {
                ++markers;
                ids_[&node] = add({.queue = node.queue, .node = Ref<CommandNode>(&node)});
            }
            QueueCore& queue = *node.queue;
            const Id id = send(ids_[&node]);
            const Locked queue_lock(queue.mutex);
            const Locked lock(graph_mutex);
            for (const Dependency& dependency : node.links.dependencies) {
                if (dependency.kind != DependencyKind::dropped && dependency.on->stage == Stage::sent) {
                    const CommandNode& earlier = as_command(*dependency.on);
                    put_after(id, ids_.at(&earlier));
                    queue.note_waited_for(*earlier.queue, earlier.queue->in_order ? earlier.position : 0);
                }
            }
            mark_sent(node, then);
        }
    }

    std::vector<Ref<Node>> gates_;
    std::map<const Node*, Id> ids_;
    std::map<const QueueCore*, Id> last_sent_;
};

} // namespace oclpp::test
