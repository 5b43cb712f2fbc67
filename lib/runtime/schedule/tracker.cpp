#include "runtime/schedule/tracker.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t most_recent_uses = 16;

/// A marker that is made late also waits for unrelated commands. So when that has happened to some memory,
/// the command that waits for the marker and the next four get events. The next command from another queue
/// can wait for one of those.
constexpr unsigned events_after_late_marker = 5;

ByteUse bytes_used(const Use& use) {
    return {use.begin, use.end, use.reads, use.writes};
}

bool meet(const Use::Tile& a, const Use::Tile& b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

} // namespace

ByteUse Tracker::widest(const Use& use) const noexcept {
    return use.maps || crosses_devices.load(std::memory_order_relaxed)
               ? ByteUse{use.object_begin, use.object_end, use.reads, use.writes, true}
               : bytes_used(use);
}

bool Tracker::is_in_the_way(const LiveMap& map, const Use& use) noexcept {
    return bytes_used(use).conflicts_with(bytes_used(map.range)) && meet(use.tile, map.range.tile);
}

bool Tracker::allows(const Use& use) const noexcept {
    return (!ownership || (ownership->acquired && !(use.writes && ownership->read_only))) &&
           std::ranges::none_of(maps_, [&](const LiveMap* map) { return is_in_the_way(*map, use); });
}

bool Tracker::is_followed_by(const QueueCore& queue, const ByteUse& use) noexcept {
    for (const Recent& old : recent_) {
        if (old.position.queue.get() != &queue && use.conflicts_with(old.use) &&
            !old.position.is_known_done() && !queue.follows(*old.position.queue, old.position.index)) {
            return false;
        }
    }
    for (const Call& call : calls_) {
        if (call.queue != &queue && use.conflicts_with(call.use)) {
            return false;
        }
    }
    return (writes_.empty() || writes_.is_followed_by(queue, use)) &&
           (reads_.empty() || !use.writes || reads_.is_followed_by(queue, use));
}

bool Tracker::admit_direct(const Use& use, QueueCore& queue, bool unordered, const void* call) {
    const Locked lock(mutex_);
    const ByteUse whole = unordered ? ByteUse() : widest(use);
    if (admitting_node.load(std::memory_order_acquire) || events_wanted_ != 0 || !allows(use) ||
        !is_followed_by(queue, whole)) {
        return false;
    }
    if (call != nullptr) {
        calls_.push_back({call, whole, &queue, {}});
    }
    // A blocking read is over when it returns. A blocking write need only have taken its data by then.
    if (call == nullptr || use.writes) {
        remember(use, {{}, queue, queue.last_position.load(std::memory_order_relaxed)}, unordered, false);
    }
    return true;
}

void Tracker::begin_call(const void* call) {
    const Locked lock(mutex_);
    calls_.push_back({call, {}, nullptr, {}});
}

Ref<Node> Tracker::end_call(const void* call) noexcept {
    const Locked lock(mutex_);
    const auto found = std::ranges::find(calls_, call, &Call::id);
    if (found == calls_.end()) {
        return {};
    }
    Ref<Node> ended = std::move(found->ended);
    calls_.erase(found);
    return ended;
}

bool Tracker::has_calls() noexcept {
    const Locked lock(mutex_);
    if (!calls_.empty()) {
        events_wanted_ = events_after_late_marker;
    }
    return !calls_.empty();
}

void Tracker::find_conflicts(const Use& use, const QueueCore& queue, std::vector<Conflict>& found,
                             std::vector<Dependency>& calls, Consequences& then) {
    const Locked lock(mutex_);
    const ByteUse exact = bytes_used(use);
    const ByteUse whole = widest(use);
    const std::size_t found_before = found.size();
    for (const Recent& old : recent_) {
        const bool is_own = old.position.queue.get() == &queue;
        if (!is_own && whole.conflicts_with(old.use) && !old.position.is_known_done()) {
            found.push_back({old.position, exact.overlaps(old.use) && exact.is_fed_by(old.use)});
        }
    }
    writes_.find_conflicts(whole, found, then);
    if (whole.order_only && use.reads) {
        writes_.find_conflicts(exact, found, then);
    }
    if (use.writes) {
        reads_.find_conflicts(whole, found, then);
    }
    for (const Conflict& conflict : std::span(found).subspan(found_before)) {
        const auto& [other, index] = conflict.position;
        if (other->in_order && index < other->last_position && !queue.follows(*other, index)) {
            events_wanted_ = events_after_late_marker;
        }
    }
    for (Call& call : calls_) {
        if (call.queue != &queue && whole.conflicts_with(call.use)) {
            if (!call.ended) {
                call.ended = make_ref<Node>(Node::Kind::host_event, "a blocking call");
            }
            calls.push_back({.on = call.ended});
        }
    }
}

void Tracker::record(const Use& use, CommandNode& node, bool unordered) {
    const Locked lock(mutex_);
    events_wanted_ -= events_wanted_ != 0 ? 1 : 0;
    // A false conflict with a held command could wait for a user event for ever.
    const bool exactly = node.links.blockers > 1 || node.on_host || !node.queue->in_order;
    remember(use, {{}, *node.queue, node.position, node.failed()}, unordered, exactly);
}

void Tracker::remember(const Use& use, NewUse added, bool unordered, bool exactly) {
    added.use = unordered ? ByteUse{use.begin, use.end} : bytes_used(use);
    if (!unordered || records_everything.load(std::memory_order_relaxed)) {
        remember(added, exactly);
    }
    added.use = widest(use);
    if (!unordered && added.use.order_only) {
        remember(added, exactly);
    }
}

void Tracker::remember(const NewUse& added, bool exactly) {
    const ByteUse& use = added.use;
    // The new record comes first, so that none is lost if there is no memory for it.
    std::size_t own = recent_.size();
    if (exactly) {
        (use.writes ? writes_ : reads_).add(added);
        if (writes_.size() + reads_.size() >= sweep_at_) {
            writes_.erase_finished();
            reads_.erase_finished();
            sweep_at_ = most_recent_uses + (2 * (writes_.size() + reads_.size()));
        }
    } else {
        const bool merges = recent_.size() >= most_recent_uses;
        const auto alike = std::ranges::find_if(recent_, [&](const Recent& old) {
            return old.position.queue.get() == &added.queue && old.use.reads == use.reads &&
                   old.use.writes == use.writes && old.use.order_only == use.order_only &&
                   (merges || use.replaces(old.use));
        });
        if (alike == recent_.end()) {
            recent_.push_back({use, {Ref<QueueCore>(&added.queue), added.position}});
        } else {
            own = static_cast<std::size_t>(alike - recent_.begin());
            alike->use.begin = std::min(alike->use.begin, use.begin);
            alike->use.end = std::max(alike->use.end, use.end);
            alike->position.index = added.position;
        }
    }
    for (std::size_t index = recent_.size(); index-- != 0;) {
        const Recent& old = recent_[index];
        if (index != own && (old.position.is_known_done() || added.supersedes(old.use, old.position))) {
            recent_.erase(recent_.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
    if (use.writes && !writes_.empty()) {
        writes_.erase_superseded(added);
    }
    if ((use.writes || added.queue.in_order) && !reads_.empty()) {
        reads_.erase_superseded(added);
    }
}

std::vector<Position> Tracker::users() {
    const Locked lock(mutex_);
    std::vector<Position> positions;
    for (const Recent& old : recent_) {
        if (!old.position.is_known_done()) {
            positions.push_back(old.position);
        }
    }
    writes_.list(positions);
    reads_.list(positions);
    return positions;
}

void Tracker::reserve_map() {
    const Locked lock(mutex_);
    if (maps_.size() == maps_.capacity()) {
        maps_.reserve((2 * maps_.size()) + 1);
    }
}

void Tracker::add_map(LiveMap& map) noexcept {
    const Locked lock(mutex_);
    maps_.push_back(&map);
    // A launch that is repeated doesn't look at the maps, and an unordered map takes no event from its queue.
    for (const Recent& old : recent_) {
        old.position.queue->generation = 0;
    }
}

void Tracker::remove_map(const LiveMap& map) noexcept {
    const Locked lock(mutex_);
    std::erase(maps_, &map);
}

std::vector<Ref<LiveMap>> Tracker::live_maps() {
    const Locked lock(mutex_);
    return {maps_.begin(), maps_.end()};
}

} // namespace oclpp::detail
