#pragma once

#include "base/light_mutex.hpp"
#include "runtime/schedule/node.hpp"

#include <unordered_set>

namespace oclpp::detail {

/// A context's only queue, if it is in order, runs "solo": its commands get no events. Memory remembers
/// them through one shared stand-in node, which is sealed with a marker when a second queue appears.
struct QueueState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_COMMAND_QUEUE;
    static constexpr std::string_view type_name = "Queue";

    explicit QueueState(Handle<cl_command_queue> raw);
    ~QueueState() override;

    [[nodiscard]] const DeviceFacts& device() const { return context->devices[device_index]; }

    /// The stand-in, made if there is none. Needs `mutex`.
    const Ref<Node>& open_stand_in();
    /// Gives the stand-in its marker, so that others can wait for the commands that had no events.
    /// Needs `mutex`, and not the graph's lock.
    void seal();

    /// Blocks until the driver is done with all that it has been given.
    void drain(WaitMode mode);

    // These need the graph's lock.
    void add_held(Node& node, Plan::Fence kind);
    void forget_held(Node& node);
    /// Adds the edges that keep a new command in its place behind the held ones.
    void order_behind_held(Plan::Fence kind, std::vector<Edge>& edges);

    cl_command_queue handle;
    std::shared_ptr<Lane> lane;
    Ref<ContextState> context;
    std::size_t device_index = 0;
    /// Counts the queues of the process from 1.
    std::size_t number;

    /// Held through a submission. Taken before the graph's lock and before a kernel's.
    LightMutex mutex;
    /// Non-zero while the queue runs solo with nothing held. It changes whenever a command that was valid
    /// and in order may have stopped being so, and no two queues ever share a value.
    std::uint64_t token = 0;
    Ref<Node> stand_in;
    std::atomic<bool> solo = false;

    // Guarded by the graph's lock.
    std::unordered_set<Node*> held;
    /// The last held command that all later ones must follow.
    Node* held_fence = nullptr;
    /// The last barrier, while it is held or its failure is unheard. Later commands fail with it.
    Ref<Node> barrier;
    /// The held commands that no later marker or barrier waits for.
    std::unordered_set<Node*> held_in_front;
};

/// The commands that may still use `tracker`'s memory. Those that were sent without an event get one.
std::vector<Ref<Node>> users_with_events(const Tracker& tracker, ContextState& context);

} // namespace oclpp::detail
