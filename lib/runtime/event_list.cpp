#include "runtime/event_state.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;

EventList::EventList() : state_(make_ref<EventListState>()) {}

EventList::EventList(std::initializer_list<Event> events) : EventList(std::vector<Event>(events)) {}

EventList::EventList(std::vector<Event> events) : EventList() {
    EventListState& state = *state_;
    const Locked lock(state.mutex);
    state.list = std::move(events);
}

EventList EventList::adopt(const std::vector<cl_event>& raw) {
    // These release the caller's references, even if wrapping one of the events throws.
    std::vector<Handle<cl_event>> owned;
    owned.reserve(raw.size());
    for (cl_event event : raw) {
        owned.push_back(Handle<cl_event>::adopt(event));
    }
    return retain(raw);
}

EventList EventList::retain(const std::vector<cl_event>& raw) {
    EventList list;
    for (cl_event event : raw) {
        list.push_back(Event::retain(event));
    }
    return list;
}

void EventList::push_back(Event event) {
    require(state_).push_back(std::move(event));
}

void EventList::clear_completed() {
    // Asking the driver takes locks that come before the list's.
    const std::vector<Event> before = events();
    std::set<const EventSlot*> complete;
    for (const Event& event : before) {
        if (event.is_complete()) {
            complete.insert(Internals::state(event).get());
        }
    }
    EventListState& state = require(state_);
    const Locked lock(state.mutex);
    std::erase_if(state.list,
                  [&](const Event& event) { return complete.contains(Internals::state(event).get()); });
}

void EventList::clear() {
    std::vector<Event> dropped;
    EventListState& state = require(state_);
    const Locked lock(state.mutex);
    dropped.swap(state.list);
}

std::size_t EventList::len() const {
    if (!state_) {
        return 0;
    }
    EventListState& state = *state_;
    const Locked lock(state.mutex);
    return state.list.size();
}

Event EventList::operator[](std::size_t index) const {
    EventListState& state = require(state_);
    const Locked lock(state.mutex);
    if (index >= state.list.size()) {
        refuse(CL_INVALID_VALUE, "the EventList has ", counted(state.list.size(), "event"),
               ", so none at index ", index);
    }
    return state.list[index];
}

std::vector<Event> EventList::events() const {
    return state_ ? state_->events() : std::vector<Event>();
}

std::vector<cl_event> EventList::handles() const {
    std::vector<cl_event> raw;
    for (const Event& event : events()) {
        raw.push_back(event.handle());
    }
    return raw;
}

void EventList::wait(WaitMode mode, Site site) const {
    std::vector<Ref<Node>> nodes;
    for (const Event& event : events()) {
        nodes.push_back(located(site, [&] { return node_of(event); }));
    }
    for (const Ref<Node>& node : nodes) {
        wait_until_settled(*node, mode);
    }
    for (const Ref<Node>& node : nodes) {
        receive(*node, mode);
    }
}

bool EventList::operator==(const EventList& other) const {
    return events() == other.events();
}

std::ostream& operator<<(std::ostream& out, const EventList& list) {
    out << "EventList(";
    const char* separator = "";
    for (const Event& event : list.events()) {
        out << std::exchange(separator, ", ") << event;
    }
    return out << ')';
}

} // namespace oclpp
