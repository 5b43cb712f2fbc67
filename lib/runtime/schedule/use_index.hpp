#pragma once

#include "runtime/schedule/graph.hpp"

#include <span>

namespace oclpp::detail {

/// What a command does to a range of bytes, as far as order goes.
struct ByteUse {
    [[nodiscard]] bool overlaps(const ByteUse& other) const noexcept {
        return begin < other.end && other.begin < end;
    }
    [[nodiscard]] bool conflicts_with(const ByteUse& other) const noexcept {
        return overlaps(other) && ((writes && (other.reads || other.writes)) || (reads && other.writes));
    }
    /// Whether this use reads what `earlier` writes, so that a failure passes from that to this.
    [[nodiscard]] bool is_fed_by(const ByteUse& earlier) const noexcept {
        return reads && earlier.writes && !order_only && !earlier.order_only;
    }
    /// Whether all that would have to wait for `earlier` will have to wait for this use too, in the same way.
    [[nodiscard]] bool replaces(const ByteUse& earlier) const noexcept {
        return begin <= earlier.begin && earlier.end <= end && (!order_only || earlier.order_only) &&
               (writes || (!earlier.writes && (reads || !earlier.reads)));
    }

    std::size_t begin = 0;
    std::size_t end = 0;
    bool reads = false;
    bool writes = false;
    /// The command doesn't touch all these bytes, but the driver may move them.
    bool order_only = false;
};

/// An earlier command, or a group of them, that a new one must follow.
struct Conflict {
    Position position;
    /// The new command reads what that writes.
    bool feeds = false;
    /// For a group that has held commands, a node that fails if one of those does.
    Ref<Node> group = {};
};

/// A command's use of memory, as that is being remembered.
struct NewUse {
    /// Whether the command is ordered after the earlier one, and can take its place in the records.
    [[nodiscard]] bool supersedes(const ByteUse& earlier, const Position& at) const noexcept {
        // A skipped command writes nothing, so readers must still find the write before it.
        return use.replaces(earlier) && !(skipped && earlier.writes) &&
               (use.conflicts_with(earlier) || (queue.in_order && at.queue.get() == &queue));
    }

    ByteUse use;
    QueueCore& queue;
    std::uint64_t position;
    bool skipped = false;
};

/// Any number of uses of one allocation. Finding those near a range takes no look at the others.
///
/// A command that meets very many uses, as a read of a matrix meets the writes of its rows, gathers
/// neighbours into groups, and a later command gathers the groups. So each command has few dependencies.
class UseIndex {
public:
    UseIndex();
    UseIndex(const UseIndex&) = delete;
    UseIndex& operator=(const UseIndex&) = delete;
    ~UseIndex();

    [[nodiscard]] bool empty() const noexcept { return records_.empty(); }
    [[nodiscard]] std::size_t size() const noexcept { return records_.size(); }

    void add(const NewUse& added);
    /// Gives whether it erased a record.
    bool erase_superseded(const NewUse& added) noexcept;
    void erase_finished() noexcept;

    /// Whether `queue`'s own order puts its next command behind all that conflict with `use`.
    [[nodiscard]] bool is_followed_by(const QueueCore& queue, const ByteUse& use) noexcept
        OCLPP_REQUIRES(queue.mutex);
    void find_conflicts(const ByteUse& use, std::vector<Conflict>& found, Consequences& then)
        OCLPP_REQUIRES(graph_mutex);
    void list(std::vector<Position>& positions) const;

private:
    struct Group;
    struct Record {
        /// For a group, the range that spans its members'.
        ByteUse use;
        Position position;
        std::unique_ptr<Group> group;
    };
    /// By the bit width of their length, and then by their start.
    using Records = std::multimap<std::pair<unsigned, std::size_t>, Record>;

    enum class Next : std::uint8_t { keep, erase, stop };

    /// Calls `visit` for the unfinished records that overlap `use`. False if that has said to stop.
    template <class Visit>
    bool visit_overlapping(const ByteUse& use, Visit visit);
    static Records::key_type key_of(const ByteUse& use) noexcept;
    void insert(Record record);
    void form_groups(std::vector<Records::iterator> records, Consequences& then) OCLPP_REQUIRES(graph_mutex);
    void form_group(std::span<const Records::iterator> members, Consequences& then)
        OCLPP_REQUIRES(graph_mutex);

    Records records_;
};

} // namespace oclpp::detail
