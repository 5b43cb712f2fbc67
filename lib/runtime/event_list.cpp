#include "runtime/schedule/wait.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;

EventList::EventList() : state_(make_ref<EventListState>()) {}

EventList::EventList(std::initializer_list<Event> events) : EventList(std::vector<Event>(events)) {}

EventList::EventList(std::vector<Event> events) : EventList() {
    state_->events = std::move(events);
}

EventList EventList::adopt(const std::vector<cl_event>& raw) {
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
    const auto lock = lock_graph();
    require(state_).events.push_back(std::move(event));
}

void EventList::clear() {
    std::vector<Event> dropped;
    const auto lock = lock_graph();
    dropped.swap(require(state_).events);
}

std::size_t EventList::len() const {
    const auto lock = lock_graph();
    return state_ ? state_->events.size() : 0;
}

Event EventList::operator[](std::size_t index) const {
    const auto lock = lock_graph();
    const std::vector<Event>& all = require(state_).events;
    if (index >= all.size()) {
        refuse(CL_INVALID_VALUE, "the EventList has ", counted(all.size(), "event"), ", so none at index ",
               index);
    }
    return all[index];
}

std::vector<Event> EventList::events() const {
    const auto lock = lock_graph();
    return state_ ? state_->events : std::vector<Event>();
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
