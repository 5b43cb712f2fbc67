#pragma once

#include <oclpp/runtime/future.hpp>
#include <oclpp/runtime/operation.hpp>

namespace oclpp {

class UserEvent;

/// The options and the `enq` that all commands share.
///
/// A command is a value: it can be stored, copied and enqueued any number of times, and it keeps the
/// objects that it refers to alive. A setter changes a named command in place, and returns a temporary one
/// by value.
template <class Derived, class Op>
class Command {
public:
    /// The queue to run on, in place of the chain's or the object's default.
    OCLPP_INLINE Derived& queue(Queue queue) & {
        Op& operation = op();
        operation.queue = std::move(queue);
        operation.own_queue = true;
        return self();
    }
    OCLPP_INLINE Derived queue(Queue queue) && { return std::move(this->queue(std::move(queue))); }

    /// Adds to what the command waits for. It is read at `enq`. If it fails, the command is skipped.
    Derived& ewait(const Event& event) & {
        op().wait_for(event);
        return self();
    }
    Derived ewait(const Event& event) && { return std::move(ewait(event)); }
    Derived& ewait(const EventList& list) & {
        op().wait_for(list);
        return self();
    }
    Derived ewait(const EventList& list) && { return std::move(ewait(list)); }

    /// Has `enq` fill `event` with this command, or append its event to `list`.
    Derived& enew(const Event& event) & {
        op().fill(event);
        return self();
    }
    Derived enew(const Event& event) && { return std::move(enew(event)); }
    Derived& enew(const EventList& list) & {
        op().fill(list);
        return self();
    }
    Derived enew(const EventList& list) && { return std::move(enew(list)); }
    /// Only the host finishes a UserEvent.
    void enew(const UserEvent&) & = delete;
    void enew(const UserEvent&) && = delete;
    /// These would append to a temporary EventList.
    void enew(const std::vector<Event>&) & = delete;
    void enew(const std::vector<Event>&) && = delete;
    void enew(std::initializer_list<Event>) & = delete;
    void enew(std::initializer_list<Event>) && = delete;

    /// Leaves automatic ordering out: the command neither waits for others that touch its memory, nor is
    /// waited for. The order of an in-order queue and `ewait` still hold.
    Derived& unordered() & {
        op().set_unordered();
        return self();
    }
    Derived unordered() && { return std::move(unordered()); }

    /// The command's name in a trace.
    Derived& label(std::string_view text) & {
        op().set_label(text);
        return self();
    }
    Derived label(std::string_view text) && { return std::move(label(text)); }

    /// Checks the command and sends it. Reads, writes and maps block; the rest return at once.
    /// Throws Error, with nothing sent, if the command is not valid.
    OCLPP_INLINE void enq(Site site = Site::current()) const& {
        const Op& operation = op();
        if (!operation.try_send_directly(site)) {
            detail::submit(operation, site);
        }
    }

    /// A temporary or moved command is used up, which spares a copy.
    OCLPP_INLINE void enq(Site site = Site::current()) && {
        if constexpr (Op::can_be_its_snapshot) {
            (void)op();
            detail::submit(detail::OperationPtr(state_.release()), site);
        } else {
            enq(site);
        }
    }

    /// The same without blocking. A command that is not valid throws here; later failures reach the future.
    Future<void> enq_async(Site site = Site::current()) const {
        return detail::Internals::make<Future<void>>(detail::submit_async(op(), site));
    }

protected:
    OCLPP_INLINE explicit Command(Op* operation) noexcept : state_(operation) {}
    Command(const Command& other) : state_(static_cast<Op*>(other.op().clone())) {}
    OCLPP_INLINE Command(Command&&) noexcept = default;
    Command& operator=(const Command& other) {
        if (this != &other) {
            *this = Command(other);
        }
        return *this;
    }
    Command& operator=(Command&&) noexcept = default;
    OCLPP_INLINE ~Command() = default;

    [[nodiscard]] OCLPP_INLINE Op& op() const {
        if (!state_) [[unlikely]] {
            detail::throw_moved_from_command();
        }
        return *state_;
    }
    OCLPP_INLINE Derived& self() noexcept { return static_cast<Derived&>(*this); }

private:
    friend detail::Internals;

    detail::Owned<Op> state_;
};

} // namespace oclpp
