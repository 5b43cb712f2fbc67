#pragma once

#include "runtime/schedule/use_index.hpp"

namespace oclpp::detail {

/// Whether memory that someone else owns may be used.
struct Ownership {
    /// For messages.
    std::string object;
    const char* acquire_name = nullptr;
    bool read_only = false;
    /// From the enqueueing of an acquire to that of a release.
    std::atomic<bool> acquired = false;
    /// The driver has accepted an acquire, and no release since.
    std::atomic<bool> with_driver = false;
    /// The driver has accepted all the calls of the last acquire, so the owner may get the contents back.
    std::atomic<bool> is_loaded = false;

    /// A thread is in the middle of an acquire or a release.
    bool changing_hands OCLPP_GUARDED_BY(graph_mutex) = false;
    /// The last acquire, and the nodes that have written the memory since, unless they are known to have gone
    /// well.
    Ref<Node> acquirer OCLPP_GUARDED_BY(graph_mutex);
    std::vector<Ref<Node>> writers OCLPP_GUARDED_BY(graph_mutex);
};

/// What checked mode knows of a buffer that it has poisoned.
struct Poisoned {
    cl_mem handle = nullptr;
    std::size_t bytes = 0;
    std::size_t element_size = 0;
    /// Memory counts as unwritten in runs of so many bytes, since a kernel may leave out an element's
    /// padding. It is 0 once all of the buffer has been written.
    std::atomic<std::size_t> granule = 0;
};

/// Remembers the queue and the position of the last commands that used one allocation, and so its
/// sub-buffers and views. Only the scheduler calls its functions.
///
/// Commands conflict by their bytes. But a driver may move a whole memory object for a map, for an unmap, or
/// from one device to another. Such a command is also ordered as a use of that object.
class Tracker final : public Shared {
public:
    /// Records a direct command, which has the last position of `queue`. False, with nothing recorded, if the
    /// command needs the graph. With `call`, it is one that blocks its thread, and `end_call` must follow.
    bool admit_direct(const Use& use, QueueCore& queue, bool unordered, const void* call)
        OCLPP_REQUIRES(queue.mutex);

    /// Notes that a thread uses the memory in a driver call without its queue's lock. Others aren't ordered
    /// by it.
    void begin_call(const void* call);
    /// Gives a node to finish, if commands have come to wait for the call.
    Ref<Node> end_call(const void* call) noexcept;
    /// Whether any such call is under way. If so, the next few commands on the memory are not direct, so that
    /// a thread that waits for the calls to end is not overtaken by new ones.
    bool has_calls() noexcept;

    /// Finds what a command of `queue` must follow.
    void find_conflicts(const Use& use, const QueueCore& queue, std::vector<Conflict>& found,
                        std::vector<Dependency>& calls, Consequences& then)
        OCLPP_REQUIRES(graph_mutex, queue.mutex);
    /// Remembers a command that depends on all its conflicts.
    void record(const Use& use, CommandNode& node, bool unordered) OCLPP_REQUIRES(graph_mutex);
    /// The commands that may still be using the memory.
    [[nodiscard]] std::vector<Position> users();

    /// Makes room, so that `add_map` needs no memory.
    void reserve_map();
    void add_map(LiveMap& map) noexcept;
    void remove_map(const LiveMap& map) noexcept;
    [[nodiscard]] std::vector<Ref<LiveMap>> live_maps();
    /// Whether the host, through `map`, and a command that makes `use` would be in each other's way.
    [[nodiscard]] static bool is_in_the_way(const LiveMap& map, const Use& use) noexcept;

    /// Null for the library's own memory. It is set before the memory is shared.
    std::unique_ptr<Ownership> ownership;
    /// Null outside checked mode, and set at the same time.
    std::unique_ptr<Poisoned> poisoned;
    /// Whether `unordered` commands are recorded too, for an owner that must know when the memory is idle.
    std::atomic<bool> records_everything = false;
    /// Its context has several devices, so that any command may move a whole object.
    std::atomic<bool> crosses_devices = false;
    /// Set from before a node's conflicts are found until it is recorded. No direct command gets in between.
    std::atomic<bool> admitting_node = false;

private:
    struct Recent {
        ByteUse use;
        Position position;
    };
    struct Call {
        const void* id;
        ByteUse use;
        const QueueCore* queue;
        Ref<Node> ended;
    };

    [[nodiscard]] bool allows(const Use& use) const noexcept OCLPP_REQUIRES(mutex_);
    [[nodiscard]] bool is_followed_by(const QueueCore& queue, const ByteUse& use) noexcept
        OCLPP_REQUIRES(mutex_, queue.mutex);
    /// The widest range for which a command that makes `use` is ordered.
    [[nodiscard]] ByteUse widest(const Use& use) const noexcept;
    /// Records a use, and also its widest range if that differs. With `exactly`, no ranges are merged.
    void remember(const Use& use, NewUse added, bool unordered, bool exactly) OCLPP_REQUIRES(mutex_);
    void remember(const NewUse& added, bool exactly) OCLPP_REQUIRES(mutex_);

    LightMutex mutex_;
    /// Commands that an in-order queue has passed on to the driver. Beyond a few, their ranges are merged.
    std::vector<Recent> recent_ OCLPP_GUARDED_BY(mutex_);
    /// The other commands, with their exact ranges.
    UseIndex writes_ OCLPP_GUARDED_BY(mutex_);
    UseIndex reads_ OCLPP_GUARDED_BY(mutex_);
    std::size_t sweep_at_ OCLPP_GUARDED_BY(mutex_) = 0;
    std::vector<Call> calls_ OCLPP_GUARDED_BY(mutex_);
    std::vector<LiveMap*> maps_ OCLPP_GUARDED_BY(mutex_);
    /// So many of the next commands get an event of their own.
    unsigned events_wanted_ OCLPP_GUARDED_BY(mutex_) = 0;
};

} // namespace oclpp::detail
