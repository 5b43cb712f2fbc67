#pragma once

#include "runtime/schedule/node.hpp"

#include <map>

namespace oclpp::detail {

/// Whether memory that someone else owns may be used.
struct Custody {
    /// For messages.
    std::string object;
    const char* acquire_name;
    bool read_only;
    /// From the enqueueing of an acquire to that of a release.
    bool held = false;
    /// On the shared path: the driver has accepted an acquire, and no release since.
    bool with_driver = false;
    /// A thread is in the middle of an acquire or a release.
    bool changing_hands = false;
    /// The commands that have written it since, unless they are known to have gone well.
    std::vector<Ref<Node>> writers = {};
    /// The last acquire.
    Ref<Node> acquirer = {};
};

/// The unfinished commands that touch one allocation, and so all its sub-buffers and views.
///
/// Commands conflict by their bytes. But a driver may move a whole memory object for a map, for an unmap, or
/// from one device to another. Such uses are also ordered against all others of that object, with no failure
/// passing between them. Everything here needs the graph's lock.
struct Tracker final : Shared {
    /// Adds an edge to each command that `use` has to wait for.
    void find_conflicts(const Use& use, std::vector<Edge>& edges);
    /// Remembers that `node` makes `use`. It must have edges to all its conflicts, unless it is a stand-in.
    void record(const Use& use, Node& node, bool is_stand_in);
    /// Throws Error if `use` conflicts with a live map other than those `closed`.
    void check_maps(const Use& use, const char* command, const std::vector<const LiveMap*>& closed) const;
    /// The commands that may still be using the memory.
    [[nodiscard]] std::vector<Ref<Node>> users() const;
    /// If the records have grown by half since last time, gives the commands to poll so that finished ones
    /// can go.
    [[nodiscard]] std::vector<Ref<Node>> due_for_polling();

    std::vector<const LiveMap*> maps;
    /// Null for the library's own memory.
    std::unique_ptr<Custody> custody;
    /// Whether `unordered` commands are recorded too, for an owner that must know when the memory is idle.
    bool records_everything = false;
    /// Its context has several devices, so that any command may move a whole object.
    bool crosses_devices = false;
    /// The threads that are giving the driver a command on this memory, but for those that hold a solo
    /// queue's lock. It rises only under the graph's lock.
    std::atomic<unsigned> driver_calls = 0;
    /// Set by an owner that waits for that count to fall: commands then block outside their driver call.
    bool keeps_calls_short = false;

private:
    struct Record {
        Use use;
        Ref<Node> node;
    };

    /// Records of writes, or of the rest, by the bit width of their length and then by their start. So those
    /// near a range are found without a look at the others.
    using Index = std::map<unsigned, std::multimap<std::size_t, Record>>;

    /// Calls `visit` for the unfinished records that may overlap `use`, and erases those for which it is
    /// true.
    template <class Visit>
    void visit_near(Index& index, const Use& use, Visit visit);
    void record_stand_in(const Use& use, Node& node);
    void find_conflicts_of_bytes(const Use& use, std::vector<Edge>& edges);
    void find_conflicts_of_objects(const Use& use, std::vector<Edge>& edges);
    void record_bytes(const Use& use, Node& node, bool is_stand_in);
    void drop_finished();
    void add_users(std::vector<Ref<Node>>& nodes) const;
    [[nodiscard]] std::size_t record_count() const noexcept { return indexed_ + stand_ins_.size(); }

    static constexpr std::size_t few = 16;
    Index writes_;
    Index reads_;
    std::size_t indexed_ = 0;
    /// Of commands that had no event. They are kept few by merging.
    std::vector<Record> stand_ins_;
    std::size_t polling_threshold_ = few;
    /// Has the uses that take a whole object, widened to that. It is null until there is one.
    Ref<Tracker> whole_objects_;
};

/// Counts a command in the `driver_calls` of its memory. Make it under the graph's lock.
class CountedCall {
public:
    explicit CountedCall(const Uses& uses) noexcept : uses_(uses) {
        for (const Use& use : uses_) {
            use.tracker->driver_calls.fetch_add(1, std::memory_order_relaxed);
        }
    }
    CountedCall(const CountedCall&) = delete;
    CountedCall& operator=(const CountedCall&) = delete;
    ~CountedCall() {
        for (const Use& use : uses_) {
            use.tracker->driver_calls.fetch_sub(1, std::memory_order_release);
        }
    }

private:
    const Uses& uses_;
};

} // namespace oclpp::detail
