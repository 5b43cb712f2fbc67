#pragma once

#include <oclpp/runtime/event_list.hpp>
#include <oclpp/runtime/pending.hpp>
#include <oclpp/runtime/queue.hpp>
#include <oclpp/runtime/uses.hpp>

#include <optional>

namespace oclpp::detail {

class Issue;
class Operation;
class Replay;

struct CommandExtras;
struct Handover;

/// A range that the host has mapped. Commands that conflict with it are refused.
struct LiveMap : Shared {
    Use range;
    void* data = nullptr;
    /// From the enqueueing of the map to that of its unmap.
    bool live = false;
    /// The map may overlap no other, not even where both only read.
    bool exclusive = false;
    /// A command that conflicts with the map was accepted, because that command waits for the host.
    bool is_awaited = false;
    /// For the sake of such commands, the driver has unmapped it ahead of the unmap command.
    std::atomic<bool> unmapped_early = false;
    /// The command that made it, which its unmap must follow.
    Ref<Node> opener;
    /// If the user has asked for one, an event that ends with its unmap.
    Ref<Node> unmap_event;
};

/// What the submit path needs to know about one run of a command. `Operation::prepare` fills it in.
struct Plan {
    enum class Host : std::uint8_t { none, borrowed, owned };
    /// A marker waits for all earlier commands of its queue. All later ones also wait for a barrier.
    enum class Fence : std::uint8_t { none, marker, barrier };

    /// For messages and traces; a string that is never freed.
    const char* name = "command";
    Uses uses;
    /// The bytes moved, for traces.
    std::size_t bytes = 0;
    Host host = Host::none;
    Fence fence = Fence::none;
    /// `enq()` waits for the command.
    bool blocks = false;
    /// `run_on_host` does the work, not `issue`.
    bool on_host = false;
    /// The host memory that the command owns is the value of its future.
    bool fills_its_future = false;
    /// For a map and for an unmap.
    LiveMap* opens = nullptr;
    LiveMap* closes = nullptr;
    /// For an acquire or a release of all the memory in `uses`.
    Handover* handover = nullptr;
};

/// The sole owner of an operation, which it hands to `dispose` in the end.
template <class Op>
class Owned {
public:
    Owned() = default;
    OCLPP_INLINE explicit Owned(Op* operation) noexcept : operation_(operation) {}
    OCLPP_INLINE Owned(Owned&& other) noexcept : operation_(other.release()) {}
    Owned& operator=(Owned other) noexcept {
        std::swap(operation_, other.operation_);
        return *this;
    }
    OCLPP_INLINE ~Owned() {
        if (operation_ != nullptr) {
            operation_->dispose();
        }
    }

    OCLPP_INLINE Op* release() noexcept { return std::exchange(operation_, nullptr); }
    [[nodiscard]] Op* get() const noexcept { return operation_; }
    OCLPP_INLINE Op* operator->() const noexcept { return operation_; }
    OCLPP_INLINE Op& operator*() const noexcept { return *operation_; }
    OCLPP_INLINE explicit operator bool() const noexcept { return operation_ != nullptr; }

private:
    Op* operation_ = nullptr;
};
using OperationPtr = Owned<Operation>;

/// The untyped body of a command. Enqueueing never changes it: each run works on a snapshot.
class OCLPP_API Operation {
public:
    Operation() noexcept;
    Operation(const Operation& other);
    Operation& operator=(const Operation&) = delete;
    virtual ~Operation();

    /// A copy, as a value.
    [[nodiscard]] virtual Operation* clone() const = 0;
    /// A copy for one run, with whatever is read at `enq` time.
    [[nodiscard]] virtual Operation* snapshot() const { return clone(); }
    virtual void dispose() noexcept { delete this; }

    /// Throws Error if the object that made the command is an empty handle, which explains a missing queue.
    virtual void check_handles() const {}
    /// Checks everything that can be checked, throwing Error, and fills in `plan`. Sends nothing.
    /// This and the next two are called on the snapshot. A chain that runs again keeps its snapshots, and
    /// calls `prepare` and `issue` on them again, so neither may use up a member. Of `plan`, only `uses` and
    /// `on_host` are reset in between.
    virtual void prepare(QueueState& /*target*/) {}
    /// Makes the driver calls, each through `Issue::call`. It may make none.
    virtual void issue(Issue& /*issue*/) {}
    /// Does the work on this thread, once everything that the command waits for is complete.
    virtual void run_on_host(QueueState& /*target*/) {}
    /// A new Replay for this very command, if it has a kind of its own.
    [[nodiscard]] virtual Replay* make_replay() const { return nullptr; }
    /// Sends the command through a Replay that it keeps. False if it has to go through `submit`.
    [[nodiscard]] virtual bool try_send_directly(Site /*site*/) const { return false; }
    /// Whether a temporary command may serve as its own snapshot. An operation whose `snapshot` is more than
    /// a copy declares this again, as false.
    static constexpr bool can_be_its_snapshot = true;

    void wait_for(const Event& event);
    void wait_for(const EventList& list);
    void fill(const Event& event);
    void fill(const EventList& list);
    void set_unordered();
    void set_label(std::string_view text);

    /// The command's own queue if `own_queue`, else the default queue of the object that made it.
    Queue queue;
    bool own_queue = false;
    /// Null unless one of the functions above was called.
    Boxed<CommandExtras> extras;
    Plan plan;
};

/// Gives an operation the `clone` that its copy constructor makes.
template <class Derived, class Base = Operation>
class Cloneable : public Base {
public:
    [[nodiscard]] Operation* clone() const override {
        return new Derived(static_cast<const Derived&>(*this));
    }
};

/// The one way in: picks the queue, validates, orders, calls the driver, keeps alive what is needed, traces.
OCLPP_API void submit(const Operation& operation, Site site);
/// The same for an operation that nobody will use again, and that so serves as its own snapshot.
OCLPP_API void submit(OperationPtr run, Site site);
OCLPP_API Pending submit_async(const Operation& operation, Site site);

[[noreturn]] OCLPP_API void throw_moved_from_command();

} // namespace oclpp::detail
