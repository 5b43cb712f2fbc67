#pragma once

#include <oclpp/base/callback.hpp>

namespace oclpp::detail {

/// Runs `task` on one of the library's threads. Tasks may block, even on each other: the pool grows when it
/// stalls, and shrinks to nothing when idle. What a task throws goes to the error handler.
void post(Callback<void()> task);

/// The same, ahead of the tasks that wait: for the library's own, which those may depend on.
void post_urgent(Callback<void()> task);

/// For a process that is exiting: gives the tasks a short time to end, before the drivers are torn down under
/// them.
void drain_tasks();

/// Whether the process has begun to exit.
bool exiting() noexcept;

} // namespace oclpp::detail
