#pragma once

#include <oclpp/runtime/event.hpp>

namespace oclpp {

class MarkerCmd;
class QueueBuilder;
namespace detail {
struct QueueState;
} // namespace detail

/// Where commands go to run on one device. Dropping it loses no work.
class OCLPP_API Queue : public detail::Wrapper<Queue, cl_command_queue> {
public:
    Queue() = default;
    [[nodiscard]] static QueueBuilder builder();

    /// Has the driver start on what it was given. Does not block.
    void flush(Site site = Site::current()) const;
    /// Blocks until every command enqueued so far is over. Then throws the first failure among the queue's
    /// commands that nobody has received and no live Future stands for; the queue works afterwards. Failures
    /// with other causes go to the error handler.
    void finish(WaitMode mode = WaitMode::driver, Site site = Site::current()) const;

    /// A command that is complete when all before it on the queue, and its `ewait` events, are.
    [[nodiscard]] MarkerCmd marker() const;
    /// A marker that also holds back all later commands, which matters on an out-of-order queue.
    [[nodiscard]] MarkerCmd barrier() const;

    [[nodiscard]] Context context() const;
    [[nodiscard]] Device device() const;
    [[nodiscard]] bool is_profiling() const;
    [[nodiscard]] bool is_out_of_order() const;

    /// Raw commands on it don't overtake a staged transfer, for which the first call may wait. They do
    /// overtake commands that are held for a user event, a host function or another queue.
    [[nodiscard]] cl_command_queue handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Queue& a, const Queue& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    explicit Queue(detail::Handle<cl_command_queue> handle);
    explicit Queue(detail::Ref<detail::QueueState> state) : state_(std::move(state)) {}

    detail::Ref<detail::QueueState> state_;
};

class [[nodiscard]] OCLPP_API QueueBuilder {
public:
    /// Required.
    QueueBuilder& context(Context context) & {
        context_ = std::move(context);
        return *this;
    }
    QueueBuilder context(Context context) && { return std::move(this->context(std::move(context))); }

    /// One of the context's devices; the first by default.
    QueueBuilder& device(Device device) & {
        device_ = std::move(device);
        return *this;
    }
    QueueBuilder device(Device device) && { return std::move(this->device(std::move(device))); }

    /// Lets events give their times.
    QueueBuilder& profiling(bool on = true) & {
        profiling_ = on;
        return *this;
    }
    QueueBuilder profiling(bool on = true) && { return std::move(profiling(on)); }

    /// Lets commands that share no memory overtake each other. `build` throws Unsupported if the device
    /// can't.
    QueueBuilder& out_of_order(bool on = true) & {
        out_of_order_ = on;
        return *this;
    }
    QueueBuilder out_of_order(bool on = true) && { return std::move(out_of_order(on)); }

    [[nodiscard]] Queue build(Site site = Site::current()) const;

private:
    Context context_;
    Device device_;
    bool profiling_ = false;
    bool out_of_order_ = false;
};

inline QueueBuilder Queue::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const Queue& queue);

} // namespace oclpp
