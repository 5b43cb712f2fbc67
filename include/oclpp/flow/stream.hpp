#pragma once

#include <oclpp/runtime/command.hpp>

namespace oclpp {

class Stream;

/// Runs a function on the host in its queue's order: after the commands before it are complete, and before
/// those behind it start. It does not block. What the function throws is the command's failure.
class [[nodiscard]] HostFnCmd : public Command<HostFnCmd, detail::Operation> {
    friend Stream;
    explicit HostFnCmd(detail::Operation* operation) : Command(operation) {}
};

/// An in-order Queue, with the words of other GPU interfaces. It can be used wherever a Queue can.
class OCLPP_API Stream : public Queue {
public:
    Stream() = default;
    /// On the context's device at `device_index`.
    explicit Stream(const Context& context, std::size_t device_index = 0, Site site = Site::current());
    /// The same queue as a stream. Throws Error if it is out of order.
    explicit Stream(Queue queue, Site site = Site::current());

    /// Wraps a foreign in-order queue, as Queue's functions of the same names do.
    [[nodiscard]] static Stream adopt(cl_command_queue raw) { return Stream(Queue::adopt(raw), {}); }
    [[nodiscard]] static Stream retain(cl_command_queue raw) { return Stream(Queue::retain(raw), {}); }

    /// The position of its device in the context.
    [[nodiscard]] std::size_t device_index() const;
    [[nodiscard]] Backend backend() const;

    /// Blocks until all that was enqueued is over, and throws a failure that nobody else has received.
    void synchronize(WaitMode mode = WaitMode::driver, Site site = Site::current()) const {
        finish(mode, site);
    }
    /// An event that is complete when all that was enqueued so far is over.
    [[nodiscard]] Event record(Site site = Site::current()) const;
    /// Makes later commands wait for `event`, without blocking the caller. If the event fails, they are
    /// skipped until some call has thrown that failure.
    void wait(const Event& event, Site site = Site::current()) const;

    /// The function runs on one of the library's threads. It may enqueue, but not wait for this stream.
    [[nodiscard]] HostFnCmd host_fn(Callback<void()> function) const;
};

OCLPP_API std::ostream& operator<<(std::ostream& out, const Stream& stream);

} // namespace oclpp
