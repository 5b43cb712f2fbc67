#pragma once

#include <oclpp/base/callback.hpp>
#include <oclpp/base/durations.hpp>
#include <oclpp/runtime/context.hpp>

namespace oclpp {

namespace detail {
class EventSlot;
} // namespace detail

/// How a thread waits for the device.
enum class WaitMode : std::uint8_t {
    /// The driver's own wait. It returns soonest, and on NVIDIA it keeps a core busy.
    driver,
    /// Sleeps between looks, at most a millisecond each time.
    sleep,
};

enum class EventStatus : std::uint8_t {
    /// No command has filled the event yet.
    empty,
    /// Waiting on the host: an unfinished UserEvent, or a command that the library holds back.
    held,
    /// With the driver, and not started.
    queued,
    running,
    complete,
    failed,
};

/// A command's times on the device's clock. If it takes several calls of the driver, as a `for_each` may,
/// `started` is later by the pauses between them.
struct EventTimes {
    std::chrono::nanoseconds queued;
    std::chrono::nanoseconds submitted;
    std::chrono::nanoseconds started;
    std::chrono::nanoseconds ended;
};

/// A slot that stands for a command. `enew` fills it when the command is enqueued, and fills it anew each
/// time; copies share the slot, so one made before the command was enqueued sees it too.
class OCLPP_API Event : public detail::Wrapper<Event, cl_event> {
public:
    /// An empty slot.
    Event();

    /// Blocks until the command is complete. Throws Error if it failed or was skipped, or the slot is empty.
    void wait(WaitMode mode = WaitMode::driver, Site site = Site::current()) const;
    /// Sleeps until the command has completed or failed, and returns false if `limit` passes first.
    [[nodiscard]] bool wait_for(Timeout limit, Site site = Site::current()) const;
    /// Never blocks. It flushes the command's queue, so a loop over it ends.
    [[nodiscard]] EventStatus status() const;
    [[nodiscard]] bool is_complete() const { return status() == EventStatus::complete; }
    [[nodiscard]] bool is_empty() const { return !*this; }

    /// Calls `closure` once, on one of the library's threads, when the command has completed or failed.
    /// The closure may enqueue, block and drop handles; what it throws goes to the error handler.
    /// Its argument stands for that command, even if this slot has been filled again since.
    void on_complete(Callback<void(const Event&)> closure, Site site = Site::current()) const;
    /// The same for a closure with no parameter, which could not tell failure from success: if the command
    /// fails, it is still called, and the failure goes to the error handler unless someone has received it.
    void on_complete(Callback<void()> closure, Site site = Site::current()) const;

    /// Waits, then gives the times. Throws Error unless the queue was built with `profiling()`.
    [[nodiscard]] EventTimes times(Site site = Site::current()) const;
    /// `ended - started`.
    [[nodiscard]] std::chrono::nanoseconds duration(Site site = Site::current()) const;

    /// Null if the slot is empty. For a command that has no driver event yet, a user event that follows it.
    [[nodiscard]] cl_event handle() const;
    explicit operator bool() const;
    /// Whether both are one slot, or stand for one command.
    bool operator==(const Event& other) const;

protected:
    explicit Event(detail::Ref<detail::EventSlot> state) : state_(std::move(state)) {}

private:
    friend detail::Internals;
    explicit Event(detail::Handle<cl_event> handle);

    detail::Ref<detail::EventSlot> state_;
};

OCLPP_API std::ostream& operator<<(std::ostream& out, EventStatus status);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Event& event);

} // namespace oclpp
