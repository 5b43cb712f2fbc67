#pragma once

// The library's threads. A pool starts with as many as there are cores, grows slowly while those are blocked,
// and shrinks to nothing when idle.

#include "runtime/schedule/job.hpp"

namespace oclpp::detail {

enum class Pool : std::uint8_t {
    /// Continuations, host functions, destructors and the error handler. They may block, even on each other.
    user,
    /// The watcher, sending held commands, and transfers. None of these waits for user code.
    service,
};

/// Takes all of `jobs`. What one throws goes to the error handler. With `first`, they go ahead of the others.
void post(Pool pool, JobList& jobs, bool first = false) noexcept;
/// For the user's pool.
void post(Callback<void()> closure);

[[nodiscard]] bool is_service_thread() noexcept;

/// Whether jobs wait in a pool that has no thread, because the system refused to start one.
[[nodiscard]] bool workers_are_missing() noexcept;
/// Tries to start one again, and otherwise runs those jobs on this thread.
void do_work_of_missing_workers() noexcept;

/// While it lives, this thread waits for something that may be one of the jobs. If all of a pool's threads
/// do, the pool grows even beyond its limit.
class WaitingForHost {
public:
    WaitingForHost() noexcept;
    WaitingForHost(const WaitingForHost&) = delete;
    WaitingForHost& operator=(const WaitingForHost&) = delete;
    ~WaitingForHost();
};

/// Whether no job is waiting or running, but for the one that asks.
[[nodiscard]] bool workers_are_idle() noexcept;

} // namespace oclpp::detail
