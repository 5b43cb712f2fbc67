#pragma once

#include "runtime/schedule/queue_core.hpp"

#include <oclpp/runtime/operation.hpp>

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

    Issue(const QueueCore& queue, std::span<const cl_event> waits, Wants wants) noexcept
        : queue_(queue), waits_(waits), wants_(wants) {}

    /// Calls `function(queue, args..., wait count, wait list, event)`. Throws Error if it fails.
    template <class Function, class... Args>
    void call(std::string_view name, Function function, Args... args) {
        cl_event previous = last_.get();
        const std::span<const cl_event> waits =
            called_ ? std::span(&previous, previous != nullptr ? 1U : 0U) : waits_;
        if (last_ && queue_.profiling) {
            earlier_.push_back(last_);
        }
        cl_event event = nullptr;
        check(function(queue_.handle.get(), args..., static_cast<cl_uint>(waits.size()),
                       waits.empty() ? nullptr : waits.data(), wants_ == Wants::event ? &event : nullptr),
              name);
        last_ = Handle<cl_event>::adopt(event);
        called_ = true;
    }

    /// The same for a function of the table of entry points, which knows its own name.
    template <class Name, class Pointer, class... Args>
    void call(EntryPoint<Name, Pointer> function, Args... args) {
        call(Name::text, function, args...);
    }

    /// A marker or barrier behind everything on the queue.
    void fence(Plan::Fence kind);
    /// A marker behind the wait list and, on an in-order queue, the earlier commands.
    void marker();

    /// Blocks until the calls so far are over, however they end.
    void wait_for_calls() const noexcept;
    /// Blocks until what a marker would wait for is over. Throws Error if that fails too.
    void wait_instead() const;

    [[nodiscard]] const DeviceFacts& device() const { return queue_.device(); }
    /// For the calls that have a blocking flag.
    [[nodiscard]] cl_bool blocking() const noexcept {
        return wants_ == Wants::completion ? CL_TRUE : CL_FALSE;
    }
    [[nodiscard]] bool called() const noexcept { return called_; }
    /// The events of the earlier calls are kept only on a queue that profiles.
    void move_events_to(std::vector<Handle<cl_event>>& earlier, Handle<cl_event>& last) noexcept {
        earlier = std::move(earlier_);
        last = std::move(last_);
    }
    [[nodiscard]] const Handle<cl_event>& last() const noexcept { return last_; }

private:
    const QueueCore& queue_;
    std::span<const cl_event> waits_;
    Wants wants_;
    bool called_ = false;
    std::vector<Handle<cl_event>> earlier_;
    Handle<cl_event> last_;
};

} // namespace oclpp::detail
