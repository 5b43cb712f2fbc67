#include "runtime/schedule/tracker.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

namespace oclpp::detail {
namespace {

bool touches(const Use& use) {
    return use.reads || use.writes;
}

bool conflict(const Use& a, const Use& b) {
    return a.begin < b.end && b.begin < a.end && touches(a) && touches(b) && (a.writes || b.writes);
}

bool meet(const Use::Tile& a, const Use::Tile& b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

bool covers(const Use& outer, const Use& inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// Whether all that would have to wait for `old` will have to wait for `use` too.
bool stands_for(const Use& use, const Use& old) {
    return covers(use, old) && (use.writes || (!old.writes && (use.reads || !old.reads)));
}

Use widened(Use use) {
    use.begin = use.object_begin;
    use.end = use.object_end;
    return use;
}

} // namespace

template <class Visit>
void Tracker::visit_near(Index& index, const Use& use, Visit visit) {
    for (auto& [width, records] : index) {
        const std::size_t reach = SIZE_MAX >> (std::numeric_limits<std::size_t>::digits - width);
        for (auto at = records.lower_bound(use.begin - std::min(use.begin, reach));
             at != records.end() && at->first < use.end;) {
            if (at->second.node->stage == Stage::done || visit(at->second)) {
                at = records.erase(at);
                --indexed_;
            } else {
                ++at;
            }
        }
    }
}

void Tracker::find_conflicts(const Use& use, std::vector<Edge>& edges) {
    find_conflicts_of_bytes(use, edges);
    if (whole_objects_ || use.maps) {
        find_conflicts_of_objects(use, edges);
    }
}

void Tracker::find_conflicts_of_objects(const Use& use, std::vector<Edge>& edges) {
    const Use whole = widened(use);
    const std::size_t first = edges.size();
    if (whole_objects_) {
        whole_objects_->find_conflicts_of_bytes(whole, edges);
    }
    for (Edge& edge : std::span(edges).subspan(first)) {
        edge.bond = Bond::order;
    }
    if (!use.maps || crosses_devices) {
        return;
    }
    // The ordinary commands are recorded by their bytes alone, and a parent's may lie anywhere.
    const auto consider = [&](const Record& old) {
        if (!old.use.maps && conflict(whole, widened(old.use))) {
            edges.push_back({.from = old.node});
        }
        return false;
    };
    std::ranges::for_each(stand_ins_, consider);
    visit_near(writes_, {.end = SIZE_MAX}, consider);
    if (use.writes) {
        visit_near(reads_, {.end = SIZE_MAX}, consider);
    }
}

void Tracker::find_conflicts_of_bytes(const Use& use, std::vector<Edge>& edges) {
    const auto consider = [&](const Record& old) {
        if (conflict(use, old.use)) {
            // After a failure, new commands see the memory as it is.
            const bool feeds = old.use.writes && use.reads && !old.node->failure;
            edges.push_back({.from = old.node, .bond = feeds ? Bond::data : Bond::order});
        }
        return false;
    };
    std::erase_if(stand_ins_,
                  [&](const Record& old) { return old.node->stage == Stage::done || consider(old); });
    visit_near(writes_, use, consider);
    if (use.writes) {
        visit_near(reads_, use, consider);
    }
}

void Tracker::record(const Use& use, Node& node, bool is_stand_in) {
    record_bytes(use, node, is_stand_in);
    if ((use.maps || crosses_devices) && touches(use)) {
        if (!whole_objects_) {
            whole_objects_ = make_ref<Tracker>();
        }
        whole_objects_->record_bytes(widened(use), node, is_stand_in);
    }
}

void Tracker::record_bytes(const Use& use, Node& node, bool is_stand_in) {
    if (is_stand_in) {
        record_stand_in(use, node);
        return;
    }
    // A skipped command writes nothing, so readers must still find the write before it.
    const auto superseded = [&](const Record& old) {
        const bool follows = conflict(use, old.use) || (node.lane->in_order && old.node->lane == node.lane);
        return follows && stands_for(use, old.use) && !(node.failure && old.use.writes);
    };
    std::erase_if(stand_ins_, superseded);
    if (use.writes) {
        visit_near(writes_, use, superseded);
    }
    if (use.writes || node.lane->in_order) {
        visit_near(reads_, use, superseded);
    }
    const auto width = static_cast<unsigned>(std::bit_width(use.end - use.begin));
    (use.writes ? writes_ : reads_)[width].emplace(use.begin, Record{use, Ref<Node>(&node)});
    ++indexed_;
}

void Tracker::record_stand_in(const Use& use, Node& node) {
    std::erase_if(stand_ins_, [&](const Record& old) {
        return old.node->stage == Stage::done ||
               (old.node.get() != &node && old.node->lane == node.lane && stands_for(use, old.use));
    });
    for (Record& old : stand_ins_) {
        if (old.node.get() == &node && stands_for(old.use, use)) {
            return;
        }
        // A stand-in never finishes while its queue runs solo, so past a few the ranges are merged.
        if (stand_ins_.size() >= few && old.node->lane == node.lane && old.use.writes == use.writes &&
            old.use.reads == use.reads) {
            old.use.begin = std::min(old.use.begin, use.begin);
            old.use.end = std::max(old.use.end, use.end);
            old.use.object_begin = std::min(old.use.object_begin, use.object_begin);
            old.use.object_end = std::max(old.use.object_end, use.object_end);
            old.node = Ref<Node>(&node);
            return;
        }
    }
    stand_ins_.push_back({use, Ref<Node>(&node)});
}

void Tracker::check_maps(const Use& use, const char* command,
                         const std::vector<const LiveMap*>& closed) const {
    for (const LiveMap* map : maps) {
        if (conflict(use, map->range) && meet(use.tile, map->range.tile) &&
            std::ranges::find(closed, map) == closed.end()) {
            refuse(CL_INVALID_OPERATION, command, use.writes ? " writes" : " reads", " bytes ", use.begin,
                   " to ", use.end, " of memory whose bytes ", map->range.begin, " to ", map->range.end,
                   " are mapped for ", map->range.writes ? "writing" : "reading",
                   "; unmap or drop the map first");
        }
    }
}

std::vector<Ref<Node>> Tracker::users() const {
    std::vector<Ref<Node>> nodes;
    add_users(nodes);
    if (whole_objects_) {
        whole_objects_->add_users(nodes);
    }
    return nodes;
}

void Tracker::add_users(std::vector<Ref<Node>>& nodes) const {
    const auto add = [&](const Record& record) {
        if (record.node->stage != Stage::done) {
            nodes.push_back(record.node);
        }
    };
    std::ranges::for_each(stand_ins_, add);
    for (const Index* index : {&writes_, &reads_}) {
        for (const auto& [width, records] : *index) {
            std::ranges::for_each(records, add,
                                  [](const auto& entry) -> const Record& { return entry.second; });
        }
    }
}

void Tracker::drop_finished() {
    for (Index* index : {&writes_, &reads_}) {
        visit_near(*index, {.end = SIZE_MAX}, [](const Record&) { return false; });
    }
}

std::vector<Ref<Node>> Tracker::due_for_polling() {
    const auto count = [this] {
        return record_count() + (whole_objects_ ? whole_objects_->record_count() : 0);
    };
    if (count() < polling_threshold_) {
        return {};
    }
    drop_finished();
    if (whole_objects_) {
        whole_objects_->drop_finished();
    }
    polling_threshold_ = few + (count() * 3 / 2);
    return users();
}

} // namespace oclpp::detail
