#include "runtime/schedule/wait.hpp"

#include <oclpp/runtime/user_event.hpp>

namespace oclpp {
using namespace detail;
namespace {

std::exception_ptr user_failure(std::string message, Site site) {
    return std::make_exception_ptr(
        Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, std::move(message), site));
}

/// Takes in what was done to the event through its raw handle, then finishes it if it still needs that.
bool finish(Node& node, const std::exception_ptr& error) {
    {
        Aftermath after;
        poll(node, after);
    }
    return resolve(node, error);
}

void finish_once(const Event& event, const std::exception_ptr& error, Site site) {
    if (!finish(*located(site, [&] { return node_of(event); }), error)) {
        throw Error(CL_INVALID_OPERATION, "this UserEvent is already finished; make a new one for each use",
                    site);
    }
}

Ref<Node> make_user_node(const Context& context, Site site) {
    auto node = make_ref<Node>();
    node->context = Ref<ContextState>(located(site, [&] { return &state_of(context); }));
    node->name = "a user event";
    node->site = site;
    node->is_user_event = true;
    return node;
}

} // namespace

struct detail::UserEventOwner final : Shared {
    explicit UserEventOwner(Ref<Node> owned) : node(std::move(owned)) {}
    ~UserEventOwner() override {
        reporting([this] {
            finish(*node,
                   user_failure("a UserEvent was dropped before complete() was called on it", node->site));
        });
    }

    Ref<Node> node;
};

UserEvent::UserEvent(const Context& context, Site site)
    : Event(to_event(make_user_node(context, site))), owner_(make_ref<UserEventOwner>(node_of(*this))) {}

UserEvent::UserEvent(const Event& foreign) : Event(foreign) {
    if (!node_of(foreign)->is_user_event) {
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
    finish_once(*this, user_failure(cat("a UserEvent failed", reason.empty() ? "" : ": ", reason), site),
                site);
}

} // namespace oclpp
