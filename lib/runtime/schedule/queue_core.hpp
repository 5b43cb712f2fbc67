#pragma once

#include "base/light_mutex.hpp"
#include "runtime/context_state.hpp"

#include <map>

namespace oclpp::detail {

struct CommandNode;

/// The lock of the graph: of all nodes, and of what queues know of theirs. There is one for all contexts,
/// since futures tie them together. It is taken after a queue's lock and before a tracker's, and is never
/// held while the driver is given a command or user code runs.
inline constinit LightMutex graph_mutex;

/// The nodes of one queue, by position.
using NodesByPosition = std::map<std::uint64_t, Ref<CommandNode>>;

/// What the graph knows of one queue.
struct QueueNodes {
    /// The nodes that are held, or that the driver is not known to be done with.
    NodesByPosition unfinished;
    /// The nodes that have ended in a failure, which `finish` has yet to throw or report.
    NodesByPosition failed;
    /// When `failed` has grown to this, the failures that were received or reported are dropped.
    std::size_t forget_at = 0;
    std::size_t held_count = 0;
    /// While an in-order queue has held commands, the position in front of the first.
    std::uint64_t last_sent = 0;
    /// The positions of the last marker or barrier, and of the last barrier.
    std::uint64_t last_fence = 0;
    std::uint64_t last_barrier = 0;
    /// The last barrier, while it is held or its failure is unreported. Later commands fail with it.
    Ref<CommandNode> barrier;
    static constexpr std::size_t few = 16;
    /// When `unfinished` has grown to this, the driver is asked which of them are over.
    std::size_t poll_at = few;
    /// No Queue is left to call `finish` on.
    bool closed = false;
};

/// A driver's queue, and the numbering of its commands. It outlives the user's Queue for as long as a
/// command or a memory object refers to it.
struct QueueCore final : Shared {
    QueueCore(Handle<cl_command_queue> raw, cl_command_queue_properties properties);
    ~QueueCore() override;

    [[nodiscard]] const DeviceFacts& device() const { return context->devices[device_index]; }

    /// Notes that every command up to `position` is over.
    void note_done(std::uint64_t position) noexcept;

    /// Notes that a command of this in-order queue has been sent to wait for `position` of `other`.
    void note_waited_for(const QueueCore& other, std::uint64_t position) noexcept OCLPP_REQUIRES(mutex) {
        waited_for_[other.id % waited_for_.size()] = {other.id, position};
    }
    /// Whether the driver will run the next command of this queue only after `position` of `other`.
    [[nodiscard]] bool follows(const QueueCore& other, std::uint64_t position) const noexcept
        OCLPP_REQUIRES(mutex) {
        const auto& [queue, reached] = waited_for_[other.id % waited_for_.size()];
        return &other == this ? in_order : queue == other.id && position <= reached;
    }

    /// Gives a position to a command that is to go to the driver with no node, and gives the generation.
    /// Gives 0 if the queue can't take such a command now.
    std::uint64_t begin_direct_command() noexcept OCLPP_REQUIRES(mutex);

    const Handle<cl_command_queue> handle;
    const bool in_order;
    const bool profiling;
    /// No two queues of the process have the same. Unlike `QueueState::number`, users never see it.
    const std::uint64_t id;
    // These three are set before the queue is shared.
    Ref<ContextState> context;
    std::size_t device_index = 0;
    /// It stands for the queue of a foreign event. The library gives it no commands.
    bool is_foreign = false;

    /// Held from the moment a command gets its position until it has been given to the driver or is held.
    LightMutex mutex;
    /// Commands count from 1. On an in-order queue, only the holder of `mutex` changes this.
    std::atomic<std::uint64_t> last_position = 0;
    /// Every command up to here is over.
    std::atomic<std::uint64_t> done_position = 0;
    /// The queue is in order, and has no held command and no failed barrier.
    std::atomic<bool> takes_direct_commands;
    /// Names the present run of direct commands, which no event has followed yet. One of them may be repeated
    /// with no new position while this is unchanged. Anyone may end the run by storing 0. No two runs of the
    /// process have the same number.
    std::atomic<std::uint64_t> generation = 0;
    /// The user has the raw handle, and may give the driver commands that the library doesn't see.
    std::atomic<bool> exposed = false;

    QueueNodes nodes OCLPP_GUARDED_BY(graph_mutex);

private:
    std::uint64_t last_generation_ OCLPP_GUARDED_BY(mutex) = 0;
    /// A few other queues' ids, each with a position. To forget one costs only a needless wait.
    std::array<std::pair<std::uint64_t, std::uint64_t>, 8> waited_for_ OCLPP_GUARDED_BY(mutex) = {};
};

/// Names one command, whether or not it has a node.
struct Position {
    /// False may only mean that nobody has looked.
    [[nodiscard]] bool is_known_done() const noexcept {
        return index <= queue->done_position.load(std::memory_order_acquire);
    }

    Ref<QueueCore> queue;
    std::uint64_t index = 0;
};

} // namespace oclpp::detail
