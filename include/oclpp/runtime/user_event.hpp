#pragma once

#include <oclpp/runtime/event.hpp>

namespace oclpp {

namespace detail {
struct UserEventOwner;
} // namespace detail

/// An event that the host finishes. Commands that wait for it are held by the library until then.
/// It fails when its last UserEvent handle is dropped unfinished; plain Event copies don't keep it open.
class OCLPP_API UserEvent : public Event {
public:
    explicit UserEvent(const Context& context, Site site = Site::current());

    /// Wraps a foreign user event, as Event's functions of the same names do. Its maker still answers for
    /// it, so dropping the wrapper does not fail it.
    [[nodiscard]] static UserEvent adopt(cl_event raw);
    [[nodiscard]] static UserEvent retain(cl_event raw);

    /// Lets the commands behind it run. Throws Error if it is already finished.
    void complete(Site site = Site::current()) const;
    /// Skips the commands that depend on it, which then report `reason`. Throws Error if already finished.
    void fail(std::string_view reason = {}, Site site = Site::current()) const;

private:
    explicit UserEvent(const Event& foreign);

    detail::Ref<detail::UserEventOwner> owner_;
};

} // namespace oclpp
