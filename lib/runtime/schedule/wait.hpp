#pragma once

// The scheduler's own ways to wait. scheduler.hpp declares those that others use.

#include "runtime/schedule/deferred_actions.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace oclpp::detail {

/// Asks the driver about a node and brings the graph up to date; flushes its queue once, if it hasn't
/// started. Gives its execution status: CL_COMPLETE or below once it needs no more waiting for.
cl_int poll(Node& node, Consequences& then) noexcept OCLPP_EXCLUDES(graph_mutex);
/// Polls the queue's nodes from the oldest on, for as long as that may find one that is over.
void poll_queue(QueueCore& queue, Consequences& then) noexcept OCLPP_EXCLUDES(graph_mutex);

/// Blocks until the command has been given to the driver, or has run on the host.
void wait_until_sent(CommandNode& node) OCLPP_EXCLUDES(graph_mutex);
/// Blocks until the driver is done with the command, even one that is known to have failed.
void wait_until_over(CommandNode& node) OCLPP_EXCLUDES(graph_mutex);
/// For a command that is done: destroys what it has kept, or waits for the thread that is doing so.
void wait_until_retired(CommandNode& node) OCLPP_REQUIRES(graph_mutex);

/// Has the driver start on the command's queue.
void flush(CommandNode& node) noexcept;
/// Fails those of these commands that wait for the host function which this thread is running.
void fail_if_waiting_for_this_thread(std::span<const Ref<Node>> nodes);

/// Has the threads that wait for some node look again.
void wake_sleepers() noexcept;
/// An address that no other living thread gets.
const void* this_thread_tag() noexcept;

/// Finishes a node that is no command, and returns false if it was finished before.
bool resolve(Node& node, const std::exception_ptr& error) noexcept OCLPP_EXCLUDES(graph_mutex);

} // namespace oclpp::detail
