#pragma once

#include "base/check.hpp"
#include "base/light_mutex.hpp"

#include <oclpp/runtime/operation.hpp>

namespace oclpp::detail {

class EventSlot final : public Shared {
public:
    static constexpr cl_int invalid_status = CL_INVALID_EVENT;
    static constexpr std::string_view type_name = "Event";

    /// Null while the slot is empty.
    [[nodiscard]] Ref<Node> node() noexcept {
        const Locked lock(mutex_);
        return node_;
    }
    void fill(Ref<Node> node) noexcept {
        const Locked lock(mutex_);
        std::swap(node_, node);
    }

private:
    LightMutex mutex_;
    Ref<Node> node_ OCLPP_GUARDED_BY(mutex_);
};

struct EventListState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_EVENT_WAIT_LIST;
    static constexpr std::string_view type_name = "EventList";

    [[nodiscard]] std::vector<Event> events() {
        const Locked lock(mutex);
        return list;
    }
    void push_back(Event event) {
        const Locked lock(mutex);
        list.push_back(std::move(event));
    }

    LightMutex mutex;
    std::vector<Event> list OCLPP_GUARDED_BY(mutex);
};

/// The options that few commands use, kept apart so that the others don't pay for them.
struct CommandExtras {
    [[nodiscard]] bool has_waits() const noexcept { return !waits.empty() || !wait_lists.empty(); }
    [[nodiscard]] bool has_fills() const noexcept { return !fills.empty() || !fill_lists.empty(); }
    [[nodiscard]] bool has_events() const noexcept { return has_waits() || has_fills(); }
    /// With those that the lists hold now.
    [[nodiscard]] std::vector<Event> all_waits() const;

    std::vector<Event> waits;
    std::vector<EventList> wait_lists;
    std::vector<Event> fills;
    std::vector<EventList> fill_lists;
    std::string label;
    bool unordered = false;
};

inline bool is_unordered(const Operation& run) noexcept {
    return run.extras && run.extras->value.unordered;
}

/// Throws Error if `enew` may not fill the event.
void check_fillable(const Event& event);
Event to_event(Ref<Node> node);
/// The command in the slot now. Throws Error if there is none.
Ref<Node> node_of(const Event& event);

} // namespace oclpp::detail
