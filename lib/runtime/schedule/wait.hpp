#pragma once

#include "base/sleep.hpp"
#include "runtime/schedule/node.hpp"

#include <oclpp/base/durations.hpp>

#include <chrono>
#include <span>

namespace oclpp::detail {

using Clock = std::chrono::steady_clock;

/// Asks the driver about a node and brings the graph up to date; flushes its queue once, if it hasn't
/// started. Gives its execution status: CL_COMPLETE or below once it needs no more waiting for.
cl_int poll(Node& node, Aftermath& after);

/// Blocks until `node` has completed or failed. False if `deadline` came first; one implies sleeping.
bool wait_until_settled(Node& node, WaitMode mode, Clock::time_point deadline = Clock::time_point::max());
/// Blocks until the driver is done with a node that has been sent, even one that is known to have failed.
void wait_until_over(Node& node);
/// Waits, then throws the node's failure, if any, which thereby counts as received.
void receive(Node& node, WaitMode mode);

/// Fails those of these commands that are still held, because of an exception.
void cancel_held(std::span<const Ref<Node>> nodes);
/// Waits until none of these commands is using host memory. First it fails those that are still held, if
/// `cancel`, and any that waits for this very thread. Returns whether it failed any.
bool wind_down(std::span<const Ref<Node>> nodes, bool cancel);

/// If even the query keeps failing, its status stands for the command's.
cl_int execution_status(cl_event event);
/// Waits for a bare driver event of `queue`. Throws Error if it failed.
void wait_for_driver(cl_command_queue queue, cl_event event, WaitMode mode);

Clock::time_point deadline_after(Timeout limit);
/// How long to sleep between looks at work that has been waited for since `start`.
Clock::duration nap_after(Clock::time_point start);

} // namespace oclpp::detail
