#include "runtime/schedule/use_index.hpp"

#include "runtime/schedule/ordering.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace oclpp::detail {
namespace {

constexpr std::size_t group_size = 16;

} // namespace

/// Uses of one kind, by commands of one queue.
struct UseIndex::Group {
    /// Whether a dependency on the group says just what dependencies on its members would.
    [[nodiscard]] bool serves(const ByteUse& use) const OCLPP_REQUIRES(graph_mutex) {
        return use.begin < earliest_end && latest_begin < use.end && !(node && node->failed());
    }

    [[nodiscard]] bool may_have_member_within(const ByteUse& use) const noexcept {
        return use.begin <= latest_begin && earliest_end <= use.end;
    }

    UseIndex members;
    std::size_t latest_begin = 0;
    std::size_t earliest_end = SIZE_MAX;
    /// 1 for a group of commands, 2 for a group of such groups, and so on.
    unsigned level = 1;
    Ref<Node> node;
};

UseIndex::UseIndex() = default;
UseIndex::~UseIndex() = default;

// NOLINTBEGIN(misc-no-recursion): the depth of groups grows with the logarithm of the number of uses

template <class Visit>
bool UseIndex::visit_overlapping(const ByteUse& use, Visit visit) {
    for (auto at = records_.begin(); at != records_.end();) {
        const unsigned width = at->first.first;
        const std::size_t longest =
            SIZE_MAX >> (std::numeric_limits<std::size_t>::digits - std::max(width, 1U));
        for (at = records_.lower_bound({width, use.begin - std::min(use.begin, longest)});
             at != records_.end() && at->first < std::pair(width, use.end);) {
            const Record& record = at->second;
            Next next = Next::erase;
            if (!record.position.is_known_done()) {
                next = record.use.overlaps(use) ? visit(at) : Next::keep;
            }
            if (next == Next::stop) {
                return false;
            }
            at = next == Next::erase ? records_.erase(at) : std::next(at);
        }
        at = records_.lower_bound({width + 1, 0});
    }
    return true;
}

UseIndex::Records::key_type UseIndex::key_of(const ByteUse& use) noexcept {
    return {static_cast<unsigned>(std::bit_width(use.end - use.begin)), use.begin};
}

void UseIndex::insert(Record record) {
    const Records::key_type key = key_of(record.use);
    records_.emplace(key, std::move(record));
}

void UseIndex::add(const NewUse& added) {
    insert({added.use, {Ref<QueueCore>(&added.queue), added.position}, nullptr});
}

bool UseIndex::erase_superseded(const NewUse& added) noexcept {
    const auto is_superseded = [&](const Record& old) {
        const bool is_own = old.position.queue.get() == &added.queue && old.position.index == added.position;
        return !is_own && added.supersedes(old.use, old.position);
    };
    if (!added.use.writes) {
        // It may overlap any number of reads that must stay. So it looks only for its own last repeat.
        auto at = records_.upper_bound(key_of(added.use));
        for (int looks = 0; looks < 4 && at != records_.begin(); ++looks) {
            if (is_superseded((--at)->second)) {
                records_.erase(at);
                return true;
            }
        }
        return false;
    }
    bool has_erased = false;
    visit_overlapping(added.use, [&](Records::iterator at) {
        const Record& old = at->second;
        if (!is_superseded(old)) {
            if (!old.group || !old.group->may_have_member_within(added.use) ||
                !old.group->members.erase_superseded(added)) {
                return Next::keep;
            }
            // The group's node would go on passing the failure of the member that has gone.
            records_.merge(old.group->members.records_);
        }
        has_erased = true;
        return Next::erase;
    });
    return has_erased;
}

void UseIndex::erase_finished() noexcept {
    std::erase_if(records_, [](const auto& entry) { return entry.second.position.is_known_done(); });
}

bool UseIndex::is_followed_by(const QueueCore& queue, const ByteUse& use) noexcept {
    // With more to look at, the command is left to the graph, which gathers them into groups.
    std::size_t looks = 4 * group_size;
    return visit_overlapping(use, [&](Records::iterator at) {
        queue.mutex.assert_locked();
        const Record& old = at->second;
        const bool is_followed =
            !use.conflicts_with(old.use) || queue.follows(*old.position.queue, old.position.index);
        return is_followed && looks-- != 0 ? Next::keep : Next::stop;
    });
}

void UseIndex::find_conflicts(const ByteUse& use, std::vector<Conflict>& found, Consequences& then) {
    std::vector<Records::iterator> met;
    visit_overlapping(use, [&](Records::iterator at) {
        graph_mutex.assert_locked();
        const Record& old = at->second;
        if (!use.conflicts_with(old.use)) {
            return Next::keep;
        }
        if (old.group && !old.group->serves(use)) {
            old.group->members.find_conflicts(use, found, then);
        } else {
            found.push_back(
                {old.position, use.is_fed_by(old.use), old.group ? old.group->node : Ref<Node>()});
            met.push_back(at);
        }
        return Next::keep;
    });
    // So the members of a group, which are never more, form no further one.
    if (met.size() > group_size) {
        form_groups(std::move(met), then);
    }
}

// NOLINTEND(misc-no-recursion)

void UseIndex::form_groups(std::vector<Records::iterator> records, Consequences& then) {
    const auto kind = [](Records::iterator at) {
        const Record& record = at->second;
        return std::tuple(record.position.queue->id, record.use.writes, record.use.order_only,
                          record.group ? record.group->level : 0);
    };
    std::ranges::sort(records, {},
                      [&](Records::iterator at) { return std::pair(kind(at), at->second.use.begin); });
    for (std::span rest(records); rest.size() >= group_size;) {
        const bool alike = kind(rest.front()) == kind(rest[group_size - 1]);
        if (alike) {
            form_group(rest.first(group_size), then);
        }
        rest = rest.subspan(alike ? group_size : 1);
    }
}

void UseIndex::form_group(std::span<const Records::iterator> members, Consequences& then) {
    Record whole{members.front()->second.use, {}, std::make_unique<Group>()};
    Group& group = *whole.group;
    std::vector<Conflict> parts;
    for (const auto at : members) {
        const Record& member = at->second;
        whole.use.begin = std::min(whole.use.begin, member.use.begin);
        whole.use.end = std::max(whole.use.end, member.use.end);
        group.latest_begin =
            std::max(group.latest_begin, member.group ? member.group->latest_begin : member.use.begin);
        group.earliest_end =
            std::min(group.earliest_end, member.group ? member.group->earliest_end : member.use.end);
        group.level = member.group ? member.group->level + 1 : 1;
        parts.push_back({member.position, member.use.writes && !member.use.order_only,
                         member.group ? member.group->node : Ref<Node>()});
    }
    Conflict joined = join_commands(parts, then);
    whole.position = std::move(joined.position);
    group.node = std::move(joined.group);
    insert(std::move(whole));
    for (const auto at : members) {
        group.members.records_.insert(records_.extract(at));
    }
}

void UseIndex::list(std::vector<Position>& positions) const { // NOLINT(misc-no-recursion): as above
    for (const auto& [key, record] : records_) {
        if (record.group) {
            record.group->members.list(positions);
        } else if (!record.position.is_known_done()) {
            positions.push_back(record.position);
        }
    }
}

} // namespace oclpp::detail
