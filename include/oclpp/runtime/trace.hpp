#pragma once

#include <oclpp/base/error.hpp>
#include <oclpp/base/path.hpp>

namespace oclpp {

namespace detail {
class Recording;
} // namespace detail

/// Records every command of the process while it lives, and writes them as Chrome trace JSON, which Perfetto
/// opens. `OCLPP_TRACE=FILE` does the same for a whole run.
///
/// Queues built while a trace is on, and profiling queues, give the device's own times. For others a
/// command spans the time in which the host saw it to be outstanding.
class OCLPP_API Trace {
public:
    /// Records for `json` and `summary` alone.
    Trace();
    /// Also writes to `file` at `stop` or destruction. Throws Error at once if it can't be written.
    explicit Trace(const Path& file, Site site = Site::current());
    Trace(Trace&&) noexcept = default;
    Trace& operator=(Trace&&) = delete;
    ~Trace();

    /// Stops recording, waits for the recorded commands, and writes the file. Later calls do nothing.
    void stop(Site site = Site::current());

    /// Both wait for the commands recorded so far.
    [[nodiscard]] std::string json() const;
    /// A table with the count, the time and the rate of each command name.
    [[nodiscard]] std::string summary() const;

private:
    detail::Ref<detail::Recording> recording_;
    Path file_;
};

} // namespace oclpp
