#pragma once

#include "runtime/node.hpp"

#include <map>

namespace oclpp::detail {

/// The unfinished commands that touch one allocation, and so all its sub-buffers and views.
/// Everything here needs the graph's lock.
struct Tracker final : Shared {
    /// Adds an edge to each command that `use` has to wait for.
    void find_conflicts(const Use& use, std::vector<Edge>& edges);
    /// Remembers that `node` makes `use`. It must have edges to all its conflicts, unless it is a stand-in.
    void record(const Use& use, Node& node, bool is_stand_in);
    /// Throws Error if `use` conflicts with a live map other than those `closed`.
    void check_maps(const Use& use, const char* command, const std::vector<const LiveMap*>& closed) const;
    /// The commands that may still be using the memory.
    [[nodiscard]] std::vector<Ref<Node>> users() const;
    /// If the records have doubled since last time, gives the commands to poll so that finished ones can go.
    [[nodiscard]] std::vector<Ref<Node>> due_for_polling();

    std::vector<const LiveMap*> maps;
    /// Whether `unordered` commands are recorded too, for an owner that must know when the memory is idle.
    bool records_everything = false;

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

    static constexpr std::size_t few = 16;
    Index writes_;
    Index reads_;
    std::size_t indexed_ = 0;
    /// Of commands that had no event. They are kept few by merging.
    std::vector<Record> stand_ins_;
    std::size_t polling_threshold_ = few;
};

} // namespace oclpp::detail
