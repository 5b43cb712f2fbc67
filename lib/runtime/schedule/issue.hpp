#pragma once

#include "runtime/queue_state.hpp"

#include <span>

namespace oclpp::detail {

/// Makes the driver calls of one command: it supplies the queue, the wait list and the event, and keeps
/// several calls in order.
class Issue {
public:
    enum class Wants : std::uint8_t {
        nothing,
        event,
        /// The caller waits, and needs no event, so calls that can block should.
        completion,
    };

    Issue(QueueState& queue, std::span<const cl_event> waits, Wants wants, std::uint64_t token = 0)
        : queue_(queue), waits_(waits), wants_(wants), token_(token) {}

    /// Calls `function(queue, args..., wait count, wait list, event)`. Throws Error if it fails.
    template <class Function, class... Args>
    void call(std::string_view name, Function function, Args... args) {
        cl_event previous = last_.get();
        const std::span<const cl_event> waits =
            called_ ? std::span(&previous, previous != nullptr ? 1U : 0U) : waits_;
        cl_event event = nullptr;
        check(function(queue_.handle, args..., static_cast<cl_uint>(waits.size()),
                       waits.empty() ? nullptr : waits.data(), wants_ == Wants::event ? &event : nullptr),
              name);
        keep(event);
    }

    /// A marker or barrier behind everything on the queue.
    void fence(Plan::Fence kind);
    /// A marker behind the wait list and, on an in-order queue, the earlier commands.
    void marker();

    [[nodiscard]] QueueState& queue() const noexcept { return queue_; }
    /// For the calls that have a blocking flag.
    [[nodiscard]] cl_bool blocking() const noexcept {
        return wants_ == Wants::completion ? CL_TRUE : CL_FALSE;
    }
    /// Non-zero if the same command may skip the submit path for as long as the queue has this token.
    [[nodiscard]] std::uint64_t token() const noexcept { return token_; }
    [[nodiscard]] bool called() const noexcept { return called_; }
    [[nodiscard]] const Handle<cl_event>& first() const noexcept { return first_; }
    [[nodiscard]] const Handle<cl_event>& last() const noexcept { return last_; }

private:
    void keep(cl_event event) noexcept;

    QueueState& queue_;
    std::span<const cl_event> waits_;
    Wants wants_;
    std::uint64_t token_;
    bool called_ = false;
    Handle<cl_event> first_;
    Handle<cl_event> last_;
};

} // namespace oclpp::detail
