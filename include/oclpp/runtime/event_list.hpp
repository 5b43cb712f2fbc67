#pragma once

#include <oclpp/runtime/event.hpp>

#include <initializer_list>

namespace oclpp {

namespace detail {
struct EventListState;
} // namespace detail

/// A list of events that its copies share. `enew` appends to it, and `ewait` reads it when the command is
/// enqueued.
class OCLPP_API EventList {
public:
    EventList();
    EventList(std::initializer_list<Event> events);
    EventList(std::vector<Event> events);

    /// Wraps foreign handles, as Event's functions of the same names do.
    [[nodiscard]] static EventList adopt(const std::vector<cl_event>& raw);
    [[nodiscard]] static EventList retain(const std::vector<cl_event>& raw);

    void push_back(Event event);
    void clear();
    /// Removes the events that are complete, and doesn't block. Those that have failed stay, so that `wait`
    /// and `ewait` still see them.
    void clear_completed();
    [[nodiscard]] std::size_t len() const;
    [[nodiscard]] std::size_t size() const { return len(); }
    [[nodiscard]] bool empty() const { return len() == 0; }
    /// Throws Error if `index` is past the end.
    [[nodiscard]] Event operator[](std::size_t index) const;
    /// The events as they are now.
    [[nodiscard]] std::vector<Event> events() const;
    [[nodiscard]] std::vector<cl_event> handles() const;

    /// Waits for every event, then throws the first failure among them, if any.
    void wait(WaitMode mode = WaitMode::driver, Site site = Site::current()) const;

    bool operator==(const EventList& other) const;

private:
    friend detail::Internals;
    detail::Ref<detail::EventListState> state_;
};

OCLPP_API std::ostream& operator<<(std::ostream& out, const EventList& list);

} // namespace oclpp
