#pragma once

// Notices that commands have finished when no thread is waiting for them. It polls, because drivers'
// callbacks can't be relied on: some never fire on failure, one reports failure as success, Wine has none.
// It runs no code and no destructor of the user's.

#include "base/sleep.hpp"
#include "runtime/schedule/job.hpp"

#include <memory>

namespace oclpp::detail {

/// Takes all of `nodes`, and polls each until it is done. With `closely`, it doesn't sleep at first.
void give_to_watcher(JobList& nodes, bool closely) noexcept;

/// Lets go of `driver_object` at that time, which is no earlier than that of the call before.
void release_at(Clock::time_point time, std::shared_ptr<const void> driver_object);

} // namespace oclpp::detail
