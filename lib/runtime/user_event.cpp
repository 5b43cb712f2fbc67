#include "runtime/event_state.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <oclpp/runtime/user_event.hpp>

namespace oclpp {
using namespace detail;
namespace {

void finish_once(const Event& event, const std::exception_ptr& error, Site site) {
    if (!finish_user_event(*located(site, [&] { return node_of(event); }), error)) {
        throw Error(CL_INVALID_OPERATION, "this UserEvent is already finished; make a new one for each use",
                    site);
    }
}

Ref<Node> make_user_node(const Context& context, Site site) {
    return make_user_event(Ref<ContextState>(located(site, [&] { return &state_of(context); })), site);
}

} // namespace

struct detail::UserEventOwner final : Shared {
    explicit UserEventOwner(Ref<Node> owned) : node(std::move(owned)) {}
    ~UserEventOwner() override {
        if (!has_settled(*node)) {
            const auto text = [] { return "a UserEvent was dropped before complete() was called on it"; };
            finish_user_event(*node,
                              make_failure(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, node->site, text));
        }
    }

    Ref<Node> node;
};

UserEvent::UserEvent(const Context& context, Site site)
    : Event(to_event(make_user_node(context, site))), owner_(make_ref<UserEventOwner>(node_of(*this))) {}

UserEvent::UserEvent(const Event& foreign) : Event(foreign) {
    if (!node_of(foreign)->is_user_event()) {
        refuse(CL_INVALID_EVENT, "this handle is a command's event, not a user event; wrap it as an Event");
    }
}

UserEvent UserEvent::adopt(cl_event raw) {
    return UserEvent(Event::adopt(raw));
}

UserEvent UserEvent::retain(cl_event raw) {
    return UserEvent(Event::retain(raw));
}

void UserEvent::complete(Site site) const {
    finish_once(*this, nullptr, site);
}

void UserEvent::fail(std::string_view reason, Site site) const {
    const Error error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                      cat("a UserEvent failed", reason.empty() ? "" : ": ", reason), site);
    finish_once(*this, std::make_exception_ptr(error), site);
}

} // namespace oclpp
