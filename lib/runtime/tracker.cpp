#include "runtime/tracker.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

bool touches(const Use& use) {
    return use.reads || use.writes;
}

bool conflict(const Use& a, const Use& b) {
    return a.begin < b.end && b.begin < a.end && touches(a) && touches(b) && (a.writes || b.writes);
}

bool covers(const Use& outer, const Use& inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// Whether all that would have to wait for `old` will have to wait for `use` too.
bool stands_for(const Use& use, const Use& old) {
    return covers(use, old) && (use.writes || (!old.writes && (use.reads || !old.reads)));
}

} // namespace

void Tracker::find_conflicts(const Use& use, std::vector<Edge>& edges) const {
    for (const auto& [old, node] : records_) {
        if (node->stage != Stage::done && conflict(use, old)) {
            // After a failure, new commands see the memory as it is.
            const bool feeds = old.writes && use.reads && !node->failure;
            edges.push_back({.from = node, .bond = feeds ? Bond::data : Bond::order});
        }
    }
}

void Tracker::record(const Use& use, Node& node, bool is_stand_in) {
    std::erase_if(records_, [&](const Record& old) {
        const bool follows = conflict(use, old.use) || (node.lane->in_order && old.node->lane == node.lane);
        return old.node->stage == Stage::done || (!is_stand_in && follows && stands_for(use, old.use));
    });
    if (is_stand_in) {
        for (Record& old : records_) {
            if (old.node.get() != &node) {
                continue;
            }
            if (stands_for(old.use, use)) {
                return;
            }
            // A stand-in never finishes while its queue runs solo, so past a few its ranges are merged.
            if (records_.size() >= few && old.use.writes == use.writes && old.use.reads == use.reads) {
                old.use.begin = std::min(old.use.begin, use.begin);
                old.use.end = std::max(old.use.end, use.end);
                return;
            }
        }
    }
    records_.push_back({use, Ref<Node>(&node)});
}

void Tracker::check_maps(const Use& use, const char* command,
                         const std::vector<const LiveMap*>& closed) const {
    for (const LiveMap* map : maps) {
        if (conflict(use, map->range) && std::ranges::find(closed, map) == closed.end()) {
            refuse(CL_INVALID_OPERATION, command, use.writes ? " writes" : " reads", " bytes ", use.begin,
                   " to ", use.end, " of a buffer whose bytes ", map->range.begin, " to ", map->range.end,
                   " are mapped for ", map->range.writes ? "writing" : "reading",
                   "; unmap or drop the MemMap first");
        }
    }
}

std::vector<Ref<Node>> Tracker::users() const {
    std::vector<Ref<Node>> nodes;
    for (const Record& record : records_) {
        if (record.node->stage != Stage::done) {
            nodes.push_back(record.node);
        }
    }
    return nodes;
}

std::vector<Ref<Node>> Tracker::due_for_polling() {
    polling_threshold_ = std::min(polling_threshold_, std::max(few, 2 * records_.size()));
    if (records_.size() < polling_threshold_) {
        return {};
    }
    polling_threshold_ = 2 * records_.size();
    return users();
}

} // namespace oclpp::detail
