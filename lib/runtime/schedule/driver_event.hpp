#pragma once

// Looking at, and waiting for, a bare event of the driver's.

#include "driver/entries.hpp"

#include <oclpp/runtime/event.hpp>

namespace oclpp::detail {

/// CL_COMPLETE or below once the command is over. If even the query keeps failing, it gives that status.
cl_int execution_status(cl_event event) noexcept;
/// Blocks until the command is over, and gives the status that it ended with. Its queue must have been
/// flushed.
cl_int final_status(cl_event event, WaitMode mode) noexcept;
/// Flushes `queue` and waits for its `event`. Throws Error if that failed.
void wait_for_driver(cl_command_queue queue, cl_event event, WaitMode mode);

} // namespace oclpp::detail
