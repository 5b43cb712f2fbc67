#pragma once

// The nodes of the graph. Only what the host holds back or watches has one. docs/scheduler.md explains.

#include "runtime/schedule/job.hpp"
#include "runtime/schedule/queue_core.hpp"

#include <oclpp/runtime/operation.hpp>

#include <chrono>

namespace oclpp::detail {

enum class Stage : std::uint8_t {
    /// On the host: a command that the driver doesn't have yet, or an event that the host has yet to finish.
    held,
    sent,
    done,
};

enum class DependencyKind : std::uint8_t {
    /// The node runs after the other, and doesn't fail with it.
    order,
    /// The node reads what the other writes, or the other is a barrier in front of it.
    data,
    /// The user asked for it, with `ewait` or by the order of a chain.
    event,
    /// It was an `event`, but the node has failed and waits for it no longer.
    dropped,
};

struct Dependency {
    Ref<Node> on;
    DependencyKind kind = DependencyKind::order;
    /// The other node keeps this one from being sent.
    bool blocking = false;
};

/// A node's place among the others.
struct Links {
    /// Kept until the node is sent.
    std::vector<Dependency> dependencies;
    /// How many of those are blocking.
    std::size_t blockers = 0;
    /// The nodes that this one blocks, each with the index of its dependency.
    std::vector<std::pair<Ref<Node>, std::size_t>> dependants;
};

struct Failure {
    /// The node that keeps `received` and `reported` for this one, if that is another.
    Ref<Node> origin;
    /// Null unless the node has failed.
    std::exception_ptr error;
    /// The error arose in another node.
    bool skipped = false;
    /// The error was thrown to a caller.
    bool received = false;
    /// The error was given to the error handler.
    bool reported = false;
};

/// Those who want to hear how a node ends.
struct Listeners {
    enum class Claim : std::uint8_t { none, live_future, dropped_future };

    /// Whether a Future stands for the node, or once did.
    Claim claim = Claim::none;
    /// A thread sleeps, or has slept, until this node changes.
    bool sleeper = false;
    /// The watcher has been given the node.
    bool watcher = false;
    /// Each runs on a worker once the node has settled.
    JobList closures;
    /// A driver's user event that mirrors the node, for those who want a raw handle.
    Handle<cl_event> proxy;
};

/// Something that will succeed or fail, and that others can wait for.
///
/// Its outcome and its stage are separate. A held command that is skipped has failed at once. Yet it stays
/// in the graph and is sent as a marker in its turn, since later commands are ordered through it.
struct Node : Shared {
    enum class Kind : std::uint8_t {
        /// A CommandNode.
        command,
        /// A CommandNode that gives an event to the direct commands in front of it. It is sent at once, ahead
        /// of its queue's held commands.
        late_marker,
        user_event,
        /// A FutureNode.
        future,
        /// It stands for a call that blocks a thread, or for a coming unmap.
        host_event,
        /// It ends when some held commands have been sent, and fails if one of them does.
        group,
    };

    Node(Kind of_kind, const char* called) noexcept : kind(of_kind), name(called) {}
    ~Node() override;

    [[nodiscard]] bool is_command() const noexcept { return kind <= Kind::late_marker; }
    [[nodiscard]] bool is_user_event() const noexcept { return kind == Kind::user_event; }
    [[nodiscard]] bool failed() const noexcept OCLPP_REQUIRES(graph_mutex) {
        return failure.error != nullptr;
    }
    [[nodiscard]] bool settled() const noexcept OCLPP_REQUIRES(graph_mutex) {
        return stage == Stage::done || failed();
    }
    /// The record that all the nodes which failed for one cause share.
    [[nodiscard]] Failure& cause() noexcept OCLPP_REQUIRES(graph_mutex) {
        return failure.origin ? failure.origin->failure : failure;
    }

    // These are set before the node is shared.
    const Kind kind;
    const char* const name;
    Site site;
    /// Its place in a chain, from 1; else 0.
    std::size_t step = 0;

    /// Anyone may read it, but only the holder of the graph's lock changes it.
    std::atomic<Stage> stage = Stage::held;
    /// A future has none until it follows something that has.
    Ref<ContextState> context OCLPP_GUARDED_BY(graph_mutex);
    Links links OCLPP_GUARDED_BY(graph_mutex);
    Failure failure OCLPP_GUARDED_BY(graph_mutex);
    Listeners listeners OCLPP_GUARDED_BY(graph_mutex);
    /// The node uses memory of the caller's, so a Future that stands for it must wait in its destructor.
    bool borrows OCLPP_GUARDED_BY(graph_mutex) = false;

    // A node enters the list for each of these at most once.
    Job settle_job;
    Job report_job;
    Job watch_job;
};

/// What the driver gave for a command.
struct DriverEvents {
    /// On a queue that profiles, those of all its calls but the last.
    std::vector<Handle<cl_event>> earlier;
    Handle<cl_event> last;
    /// How long its work on the host took, if it had any. A marker's times can't be relied on for that.
    std::optional<std::chrono::nanoseconds> host_time;
};

/// What lives until the device is done with a command.
struct KeptThings {
    [[nodiscard]] bool empty() const noexcept { return !operation && others.empty(); }

    OperationPtr operation;
    std::vector<std::shared_ptr<const void>> others;
};

/// What only the thread that sends a command to the driver touches.
struct DispatchState {
    /// Null for a marker of the library's own.
    OperationPtr operation;
    /// The list has room for every dependency, so that sending needs no memory.
    std::vector<cl_event> wait_list;
    /// Maps that were in the way at `enq`, and that must have ended by the time the command is sent.
    std::vector<Ref<LiveMap>> awaited_maps;
};

/// One run of a command.
struct CommandNode final : Node {
    CommandNode(Kind of_kind, const char* called, QueueCore& on) noexcept
        : Node(of_kind, called), queue(&on) {}

    const Ref<QueueCore> queue;
    // These are set before the node is shared.
    std::uint64_t position = 0;
    Plan::Fence fence = Plan::Fence::none;
    /// Its work is done by a thread of the host's.
    bool on_host = false;
    /// That work is the user's code.
    bool is_host_function = false;

    DispatchState to_dispatch;
    /// Set before the stage is `sent`, and never changed after that.
    DriverEvents events;
    /// Its queue has been flushed since it was sent.
    std::atomic<bool> flushed = false;

    /// The command is being given to the driver, and can't be cancelled any more.
    bool started OCLPP_GUARDED_BY(graph_mutex) = false;
    KeptThings kept OCLPP_GUARDED_BY(graph_mutex);
    /// Its future owns the host memory that it writes, so there is no hurry to let go of that.
    bool fills_its_future OCLPP_GUARDED_BY(graph_mutex) = false;
    /// Tells which thread is destroying the kept things, if one is.
    const void* destroyer OCLPP_GUARDED_BY(graph_mutex) = nullptr;

    /// First for sending it, and later for destroying the kept things.
    Job work_job;
};

/// The outcome of a continuation, a coroutine or a `when_all`.
struct FutureNode final : Node {
    FutureNode() noexcept : Node(Kind::future, "future") {}

    /// What it waits for, until it has settled.
    std::vector<Ref<Node>> sources OCLPP_GUARDED_BY(graph_mutex);
    /// A source that borrows may yet join it, or one of its sources.
    bool may_borrow OCLPP_GUARDED_BY(graph_mutex) = false;
};

inline CommandNode& as_command(Node& node) noexcept {
    OCLPP_ASSERT(node.is_command());
    return static_cast<CommandNode&>(node);
}

inline FutureNode& as_future(Node& node) noexcept {
    OCLPP_ASSERT(node.kind == Node::Kind::future);
    return static_cast<FutureNode&>(node);
}

} // namespace oclpp::detail
