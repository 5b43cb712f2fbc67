#include "runtime/event_state.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

Ref<Node> node_or_null(const Event& event) {
    const Ref<EventSlot>& slot = Internals::state(event);
    return slot ? slot->node() : Ref<Node>();
}

} // namespace

void detail::check_fillable(const Event& event) {
    if (const Ref<Node> old = state_of(event).node(); old && old->is_user_event()) {
        refuse(CL_INVALID_EVENT, "enew cannot fill a UserEvent; give it an Event of its own");
    }
}

Event detail::to_event(Ref<Node> node) {
    Event event;
    Internals::state(event)->fill(std::move(node));
    return event;
}

Ref<Node> detail::node_of(const Event& event) {
    Ref<Node> node = node_or_null(event);
    if (!node) {
        refuse(CL_INVALID_EVENT,
               "this Event is empty; give it to a command with .enew(event) and enqueue that first");
    }
    return node;
}

Event::Event() : state_(make_ref<EventSlot>()) {}

Event::Event(Handle<cl_event> handle) : Event() {
    state_->fill(wrap_foreign_event(std::move(handle)));
}

void Event::wait(WaitMode mode, Site site) const {
    receive(*located(site, [&] { return node_of(*this); }), mode);
}

bool Event::wait_for(Timeout limit, Site site) const {
    return located(
        site, [&] { return wait_until_settled(*node_of(*this), WaitMode::sleep, deadline_after(limit)); });
}

EventStatus Event::status() const {
    const Ref<Node> node = node_or_null(*this);
    return node ? status_of(*node) : EventStatus::empty;
}

void Event::on_complete(Callback<void(const Event&)> closure, Site site) const {
    located(site, [&] {
        if (!closure) {
            refuse(CL_INVALID_VALUE, "on_complete was given an empty closure");
        }
        const Ref<Node> node = node_of(*this);
        when_settled(*node, [closure = std::move(closure), node] { closure(to_event(node)); });
    });
}

void Event::on_complete(Callback<void()> closure, Site site) const {
    Callback<void(const Event&)> reporting_closure;
    if (closure) {
        reporting_closure = [closure = std::move(closure)](const Event& event) {
            report_if_unknown(*node_of(event));
            closure();
        };
    }
    on_complete(std::move(reporting_closure), site);
}

EventTimes Event::times(Site site) const {
    const Ref<Node> node = located(site, [&] { return node_of(*this); });
    if (!has_times(*node)) {
        throw Error(CL_PROFILING_INFO_NOT_AVAILABLE,
                    "this event has no times: only commands on a queue built with .profiling() do", site);
    }
    receive(*node, WaitMode::driver);
    return located(site, [&] { return times_of(*node); });
}

std::chrono::nanoseconds Event::duration(Site site) const {
    const EventTimes all = times(site);
    return all.ended - all.started;
}

cl_event Event::handle() const {
    const Ref<Node> node = node_or_null(*this);
    return node ? raw_event_of(*node) : nullptr;
}

Event::operator bool() const {
    return static_cast<bool>(node_or_null(*this));
}

bool Event::operator==(const Event& other) const {
    const Ref<Node> first = node_or_null(*this);
    const Ref<Node> second = node_or_null(other);
    return first && second ? stand_for_same_command(*first, *second) : state_ == other.state_;
}

std::ostream& operator<<(std::ostream& out, EventStatus status) {
    return out << std::array{"empty", "held", "queued", "running", "complete", "failed"}.at(
               static_cast<std::size_t>(status));
}

std::ostream& operator<<(std::ostream& out, const Event& event) {
    const Ref<Node> node = node_or_null(event);
    return out << "Event(" << (node ? cat(node->name, ", ") : "") << event.status() << ')';
}

} // namespace oclpp
