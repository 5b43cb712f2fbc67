#pragma once

#include "runtime/schedule/deferred_actions.hpp"

namespace oclpp::detail {

/// Gives a command that nothing holds back to the driver, or runs it here if it is host work. A failure goes
/// into the node, and is returned too if it arose here. `mode` is `driver` if this thread is to wait for the
/// command anyway. The queue's lock is let go of while host work runs.
std::exception_ptr dispatch(CommandNode& node, QueueCore& queue, WaitMode mode,
                            DeferredActions& then) noexcept OCLPP_REQUIRES(queue.mutex)
    OCLPP_EXCLUDES(graph_mutex);
/// Dispatches a marker of the library's own. The calling thread must hold no lock.
void dispatch_marker(CommandNode& node) noexcept;
/// Has a worker dispatch the command, and then those that it held back.
void dispatch_later(CommandNode& node) noexcept;

/// Whether `dispatch` returns at once for this command, if it is given WaitMode::sleep.
bool is_quick_to_dispatch(const CommandNode& node) noexcept;

/// The in-order queue whose host work this thread is running, if any.
const QueueCore* queue_of_running_host_work() noexcept;
/// Where that command was enqueued. Call it only from `Operation::run_on_host`.
Site site_of_running_host_work() noexcept;

} // namespace oclpp::detail
