#pragma once

// The graph of commands and events. A command that waits for something on the host is held here, and
// reaches the driver only when all that it waits for has. So no driver ever sees an unfinished user event
// or a failed one, which is where drivers hang, abort or report success.

#include "runtime/context_state.hpp"

#include <oclpp/runtime/operation.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace oclpp::detail {

using Task = Callback<void()>;

/// The options that few commands use, kept apart so that the others don't pay for them.
struct CommandExtras {
    std::vector<Event> waits;
    std::vector<EventList> wait_lists;
    std::vector<Event> fills;
    std::vector<EventList> fill_lists;
    std::string label;
    bool unordered = false;
};

/// The cause of a failure, shared by the node where it arose and all that were skipped for it.
struct Failure {
    explicit Failure(std::exception_ptr cause) noexcept : error(std::move(cause)) {}
    Failure(const Failure&) = delete;
    Failure& operator=(const Failure&) = delete;
    ~Failure();

    std::exception_ptr error;
    /// It was thrown to a caller.
    bool received = false;
    /// It was given to the error handler.
    bool reported = false;
};

/// The part of a queue that its sent commands still need once the user has dropped it.
struct Lane {
    Handle<cl_command_queue> handle;
    bool in_order = false;
    bool profiling = false;

    // Guarded by the graph's lock.
    std::uint64_t sent_count = 0;
    /// Failed commands that `finish` has yet to account for.
    std::vector<Ref<Node>> failed;
    /// False once there is no Queue left to call `finish` on.
    bool open = false;
};

enum class Stage : std::uint8_t {
    /// On the host: not given to the driver, or, for an event of the host's, not finished.
    held,
    sent,
    done,
};

/// Why a node waits for another.
enum class Bond : std::uint8_t {
    /// To keep the order alone; a failure does not pass along it.
    order,
    /// It reads what the other writes, or the other is a barrier in front of it.
    data,
    /// The user said so.
    event,
    /// An `event` bond of a node that has failed, and so waits no longer.
    dropped,
};

struct Edge {
    Ref<Node> from;
    Bond bond = Bond::order;
    /// It keeps the node from being sent.
    bool blocking = false;
};

/// One run of a command, or an event.
///
/// Its outcome and its stage are separate. A held command that is skipped has failed at once, yet stays in
/// the graph and is sent as a marker in its turn, since later commands are ordered through it.
struct Node final : Shared {
    Node();
    ~Node() override;

    [[nodiscard]] bool settled() const noexcept { return stage == Stage::done || failure; }

    // Set before the node is shared.
    Ref<ContextState> context;
    std::shared_ptr<Lane> lane;
    const char* name = "event";
    /// Its position in a chain, from 1; else 0.
    std::size_t step = 0;
    Site site;
    bool is_user_event = false;
    /// It wraps a driver event that the library did not make.
    bool is_foreign = false;

    // The rest is guarded by the graph's lock.
    Stage stage = Stage::held;
    std::shared_ptr<Failure> failure;
    /// The failure arose elsewhere.
    bool skipped = false;
    /// Someone has the job of dispatching it.
    bool released = false;
    /// It is being given to the driver, and can't be cancelled any more.
    bool started = false;
    bool watched = false;
    /// Its queue has been flushed since it was sent.
    bool flushed = false;
    /// A live Future stands for it.
    bool claimed = false;
    /// Its Future was dropped unread.
    bool abandoned = false;
    /// Its position among the sent commands of its lane.
    std::uint64_t sequence = 0;

    /// The events of the first and the last driver call. `first` is null if there was only one.
    Handle<cl_event> first;
    Handle<cl_event> event;
    /// How long host work took after its marker. Drivers' times for markers can't be relied on for that.
    std::optional<std::chrono::nanoseconds> host_time;
    /// A driver's user event that mirrors this node for those who want a raw handle.
    Handle<cl_event> proxy;

    /// Kept until sent; until done if it owns host memory.
    OperationPtr operation;
    /// The thread that is letting go of the host memory that it owned, if one is.
    std::thread::id retirer;
    /// Kept until sent.
    Ref<QueueState> queue;
    std::vector<Edge> edges;
    std::size_t blockers = 0;
    /// The nodes that this one blocks, each with the index of its edge.
    std::vector<std::pair<Ref<Node>, std::size_t>> dependants;
    std::vector<Task> on_settled;
    /// For a future that is decided on the host: those that it waits for, until it has settled.
    std::vector<Ref<Node>> follows;
    /// It, or one that it follows, uses memory of the caller's; or a continuation may yet add one that does.
    bool borrows = false;
    bool may_borrow = false;
};

struct EventSlot final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_EVENT;
    static constexpr std::string_view type_name = "Event";

    /// Guarded by the graph's lock.
    Ref<Node> node;
};

struct EventListState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_EVENT_WAIT_LIST;
    static constexpr std::string_view type_name = "EventList";

    /// Guarded by the graph's lock.
    std::vector<Event> events;
};

/// One lock for all contexts, since futures tie them together. It is never held across a wait for the device.
struct Graph {
    std::mutex mutex;
    /// Signalled when a node is sent or settled.
    std::condition_variable changed;
};

[[nodiscard]] inline std::unique_lock<std::mutex> lock_graph() {
    return std::unique_lock(immortal<Graph>().mutex);
}

/// Collects what a change to the graph sets off, and does it when destroyed. Declare it before any lock:
/// it runs destructors that may enqueue.
struct Aftermath {
    Aftermath() = default;
    Aftermath(const Aftermath&) = delete;
    Aftermath& operator=(const Aftermath&) = delete;
    ~Aftermath();

    /// Commands that nothing holds back any longer.
    std::vector<Ref<Node>> ready;
    std::vector<Task> tasks;
    std::vector<std::exception_ptr> unheard;
    std::vector<std::pair<Handle<cl_event>, cl_int>> proxies;
    std::vector<OperationPtr> operations;
    /// Those whose `retirer` this thread is.
    std::vector<Ref<Node>> retiring;
    std::vector<Ref<QueueState>> queues;
    bool changed = false;
};

// These need the graph's lock.

/// Makes the held `node` wait for `edges`, and fails it if one of its events already has.
void link(Node& node, std::vector<Edge> edges, Aftermath& after);
void mark_sent(Node& node, Aftermath& after);
void mark_done(Node& node, Aftermath& after);
/// Fails `node` with a new cause, and skips its held dependants. Does nothing if it has failed before.
void mark_failed(Node& node, std::exception_ptr error, Aftermath& after);
/// Skips `node` if something that it depends on has failed.
void inherit_failure(Node& node, Aftermath& after);
/// Has the error handler told of `node`'s failure, unless someone knows of it.
void report_unheard(Node& node, Aftermath& after);
/// `node` and all that it follows, directly or not, as far as they are unsettled.
std::vector<Ref<Node>> unsettled_sources(Node& node);
/// What to throw for a failed node.
std::exception_ptr error_of(const Node& node);

// These take it.

/// Finishes an event of the host's, and returns false if it was finished before.
bool resolve(Node& node, const std::exception_ptr& error);
/// Runs `task` on a worker when `node` has settled.
void when_settled(const Ref<Node>& node, Task task);

Event to_event(Ref<Node> node);
/// The command in the slot now. Throws Error if there is none.
Ref<Node> node_of(const Event& event);

} // namespace oclpp::detail
