#pragma once

// A direct command goes to the driver at once, with no event and no node. It needs no lock but its queue's
// and its memory's. That is possible if its queue is in order and holds nothing back, and the queue's own
// order puts the command behind all that it conflicts with.

#include "runtime/schedule/tracker.hpp"

namespace oclpp::detail {

/// How many things in the process may want nodes for all commands: traces, command scopes,
/// checked contexts, and a fork.
inline constinit std::atomic<unsigned> demands_for_nodes = 0;

/// Whether one of those things applies to this queue and this thread.
bool are_nodes_demanded(const QueueCore& queue) noexcept;

OCLPP_INLINE bool may_send_directly(const QueueCore& queue) noexcept {
    return demands_for_nodes.load(std::memory_order_relaxed) == 0 || !are_nodes_demanded(queue);
}

/// While it lives, this thread alone gives commands to a queue. Ask `may_send_directly` first.
class DirectSender {
public:
    // The lock is a member's, which the analysis doesn't follow.
    OCLPP_INLINE explicit DirectSender(QueueCore& queue) noexcept OCLPP_UNCHECKED_LOCKING : queue_(queue) {
        queue.mutex.lock();
    }
    DirectSender(const DirectSender&) = delete;
    DirectSender& operator=(const DirectSender&) = delete;
    OCLPP_INLINE ~DirectSender() OCLPP_UNCHECKED_LOCKING { queue_.mutex.unlock(); }

    /// Orders a command that makes `uses`, which the caller then gives to the driver. Gives the generation in
    /// which it may be repeated, or 0 if it needs the graph. `call` is as for `Tracker::admit_direct`.
    std::uint64_t admit(std::span<const Use> uses, bool unordered = false, const void* call = nullptr);

    [[nodiscard]] OCLPP_INLINE std::uint64_t generation() const noexcept {
        return queue_.generation.load(std::memory_order_acquire);
    }
    /// Whether the queue takes direct commands now.
    [[nodiscard]] bool is_possible() const noexcept { return queue_.takes_direct_commands; }
    [[nodiscard]] OCLPP_INLINE QueueCore& queue() const noexcept { return queue_; }
    /// The last command that was admitted.
    [[nodiscard]] Position last() const noexcept {
        const std::uint64_t index = queue_.last_position;
        return {Ref<QueueCore>(&queue_), index};
    }

    /// Makes the driver calls of a prepared command that has been admitted. If that throws, the driver no
    /// longer touches the command's host memory.
    void issue(Operation& run);

private:
    QueueCore& queue_;
};

/// Sends a command directly, and keeps what it found out, so that the next run needs little or no checking.
/// It is the one shortcut round `submit`. It serves a plain launch from its first run on, and the steps of a
/// chain that runs again. The lock of its queue guards it.
class Replay {
public:
    Replay() = default;
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    virtual ~Replay() = default;

    /// Validates whatever has changed, and admits the command unless it still is admitted. False if it must
    /// go through `submit`, which also is what reports a mistake.
    virtual bool validate(DirectSender& sender) noexcept = 0;
    /// Call it after `validate`. False, with nothing sent, if the command must go through `submit` after all.
    virtual bool send(DirectSender& sender) = 0;
};

/// A replay for a command of any kind that is to run on `queue`.
std::unique_ptr<Replay> make_replay(const Operation& command, const Queue& queue);

/// Ends the call, as `Tracker::end_call` does, on all the memory in `uses` when it is destroyed.
class CallOnMemory {
public:
    explicit CallOnMemory(std::span<const Use> uses) noexcept : uses_(uses) {}
    CallOnMemory(const CallOnMemory&) = delete;
    CallOnMemory& operator=(const CallOnMemory&) = delete;
    ~CallOnMemory();

private:
    std::span<const Use> uses_;
};

} // namespace oclpp::detail
