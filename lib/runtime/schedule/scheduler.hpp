#pragma once

// What the rest of the library asks of the scheduler. Every function here takes the locks that it needs.
// docs/scheduler.md explains how it works.

#include "runtime/schedule/node.hpp"

#include <set>
#include <span>

namespace oclpp::detail {

// Sending commands.

/// Takes a snapshot of a command, picks its queue and validates it. `shared_queue` is a chain's, or empty.
OperationPtr prepare(const Operation& operation, const Queue& shared_queue);

/// What the earlier steps of a chain will have done by the time a step is sent.
struct EarlierSteps {
    void add(const Operation& run);

    std::set<const Shared*> filled_events;
    std::set<const LiveMap*> closed_maps;
    std::map<const Tracker*, bool> acquired;
    /// One of them waits for an event that is still on the host.
    bool wait_for_host = false;
};

/// Throws Error if a prepared command can't be sent after those steps, for the state of its events or memory.
void check_sendable(const Operation& run, const EarlierSteps& earlier);

/// A command that has been sent or is held.
struct Sent {
    /// Its queue is null for a direct command that is not a step of a chain.
    Position position = {};
    /// Null for a direct command.
    Ref<Node> node = {};
};

struct SendOptions {
    Site site;
    /// Return only when the command is complete, and throw if it failed.
    bool wait = false;
    /// Give the command a node even if it could do without.
    bool needs_node = false;
    /// The caller will make a Pending of that node.
    bool has_future = false;
    /// In a chain, the step before this one, and this one's number, from 1.
    Sent after = {};
    std::size_t step = 0;
};

/// Orders a prepared command, then sends or holds it.
Sent send(OperationPtr run, const SendOptions& options);
/// Whether this kind of command can do without a node, if it has no events and nothing is in its way.
bool can_be_direct(const Plan& plan) noexcept;

/// For a map that is about to go, though it could not be unmapped.
void forget_map(LiveMap& map) noexcept;

/// "chain step 3: ", or nothing for step 0.
std::string step_prefix(std::size_t step);

// Waiting for nodes.

/// Blocks until `node` has completed or failed. False if `deadline` came first. With a deadline it sleeps,
/// whatever `mode` is.
bool wait_until_settled(Node& node, WaitMode mode, Clock::time_point deadline = Clock::time_point::max());
/// Waits, then throws the node's failure, if it has one, which thereby counts as received.
void receive(Node& node, WaitMode mode);
/// Waits until none of these commands is using host memory. First it fails those that are still held, if
/// `cancel`, and any that waits for this very thread. Returns whether it failed any.
bool wait_for_host_memory(std::span<const Ref<Node>> nodes, bool cancel);
/// Fails those of these commands that are still held, because of an exception.
void cancel_held(std::span<const Ref<Node>> nodes);
/// Fails the held commands of `queue`, and those that use any of `memory`.
void cancel_held(QueueCore& queue, std::span<Tracker* const> memory);
/// Runs `closure` on a worker when `node` has settled.
void when_settled(Node& node, Callback<void()> closure);
/// Flushes the queue of a command, and gives the claim on its outcome that a Future holds.
Pending claim(Ref<Node> command, bool borrows);
/// Whether the driver has the command, so that its end will mean the end of all that it follows.
bool is_with_driver(Node& command);

Clock::time_point deadline_after(Timeout limit);

// Events.

Ref<Node> make_user_event(const Ref<ContextState>& context, Site site);
/// An event that the library will finish on the host.
Ref<Node> make_host_event(const Ref<ContextState>& context, const char* name);
/// For an event that the library didn't make.
Ref<Node> wrap_foreign_event(Handle<cl_event> handle);
/// With a null `error` it succeeds. False if it was finished before.
bool finish_user_event(Node& node, const std::exception_ptr& error);
/// Whether the node is known to have completed or failed. This doesn't ask the driver.
bool has_settled(Node& node) noexcept;
EventStatus status_of(Node& node);
/// The driver's event, or else a user event that follows the node.
cl_event raw_event_of(Node& node);
bool stand_for_same_command(Node& a, Node& b);
/// Gives the node's failure to the error handler, unless it has none or someone knows of it.
void report_if_unknown(Node& node);
bool has_times(Node& node) noexcept;
/// For a command that has completed.
EventTimes times_of(Node& node);

// Queues.

/// Adds a new queue to its context's list.
void open(QueueCore& queue, const Ref<ContextState>& context, std::size_t device_index);
/// Blocks until the driver is done with all that it has been given.
void drain(QueueCore& queue, WaitMode mode);
/// Waits for every command so far, and throws the first failure that nobody has received.
void finish(QueueCore& queue, WaitMode mode, Site site);
/// Notes that the user has the queue's raw handle. It waits until the driver has the held commands, as far as
/// only the library holds them back.
void expose(QueueCore& queue) noexcept;
/// Call this when the user has dropped the queue.
void close(QueueCore& queue) noexcept;
/// Throws Error if this thread is running a host function of `queue`, since a wait for that queue would never
/// end.
void refuse_waiting_on_own_queue(const QueueCore& queue);
/// Whether every command on `memory` is known to be over.
bool is_idle(Tracker& memory);
/// Calls `action` at a moment when no thread is giving the driver a command on `memory`.
void between_commands(ContextState& context, Tracker& memory, const Callback<void()>& action);

} // namespace oclpp::detail
