#include "runtime/event_state.hpp"
#include "runtime/schedule/wait.hpp"

#include <oclpp/runtime/when_all.hpp>

namespace oclpp::detail {
namespace {

/// The unsettled commands behind a future.
std::vector<Ref<Node>> commands_behind(Node& node) {
    const Locked lock(graph_mutex);
    std::vector<Ref<Node>> sources = unsettled_sources(node);
    std::erase_if(sources, [](const Ref<Node>& source) { return !source->is_command(); });
    return sources;
}

bool may_borrow(Node& node) OCLPP_REQUIRES(graph_mutex) {
    return node.kind == Node::Kind::future && as_future(node).may_borrow;
}

/// The outermost of the nodes behind a future that borrow memory.
std::vector<Ref<Node>> borrowers_behind(Node& node) OCLPP_REQUIRES(graph_mutex) {
    std::vector<Ref<Node>> found;
    if (!node.settled() && node.borrows) {
        found.emplace_back(&node);
    } else if (may_borrow(node)) {
        for (Ref<Node>& source : unsettled_sources(node)) {
            if (source->borrows) {
                found.push_back(std::move(source));
            }
        }
    }
    return found;
}

/// Waits for all the work behind `node`. Returns whether any of it was cancelled.
bool wait_for_all_behind(Node& node, bool cancel) {
    bool cancelled = false;
    // This goes in rounds, since a continuation that is running may add commands.
    do {
        cancelled = wait_for_host_memory(commands_behind(node), cancel) || cancelled;
    } while (!wait_until_settled(node, WaitMode::sleep, deadline_after(std::chrono::milliseconds(1))));
    return cancelled && cancel;
}

void add_source(FutureNode& future, const Ref<Node>& source) OCLPP_REQUIRES(graph_mutex) {
    future.sources.push_back(source);
    future.may_borrow = future.may_borrow || may_borrow(*source);
    if (!future.context) {
        future.context = source->context;
    }
}

} // namespace

Pending claim(Ref<Node> command, bool borrows) {
    flush(as_command(*command));
    const Locked lock(graph_mutex);
    command->listeners.claim = Listeners::Claim::live_future;
    command->borrows = borrows;
    return Pending(std::move(command));
}

Pending::Pending(Ref<Node> node) noexcept
    : node_(std::move(node)), exceptions_at_start_(std::uncaught_exceptions()) {}

Pending::Pending() noexcept = default;
Pending::Pending(Pending&& other) noexcept = default;

Pending::~Pending() {
    abandon();
}

Pending& Pending::operator=(Pending&& other) noexcept {
    if (this != &other) {
        abandon();
        node_ = std::move(other.node_);
        exceptions_at_start_ = other.exceptions_at_start_;
    }
    return *this;
}

void Pending::abandon() noexcept {
    if (!node_) {
        return;
    }
    reporting([this] {
        DeferredActions then;
        const Locked lock(graph_mutex);
        bool cancelled = false;
        try {
            for (const Ref<Node>& borrower : borrowers_behind(*node_)) {
                const Unlocked unlocked(graph_mutex);
                cancelled =
                    wait_for_all_behind(*borrower, std::uncaught_exceptions() > exceptions_at_start_) ||
                    cancelled;
            }
        } catch (const std::bad_alloc&) {
            // The borrowed memory is about to go, so this has to wait in any case.
            const Unlocked unlocked(graph_mutex);
            wait_until_settled(*node_, WaitMode::driver);
        }
        node_->listeners.claim = Listeners::Claim::dropped_future;
        if (cancelled) {
            // The exception that is on its way speaks for this failure, which may have yet to arrive.
            node_->cause().received = true;
        }
        report_if_unknown(*node_, then);
        watch(*node_, then);
    });
    node_ = {};
}

Pending Pending::all(std::vector<Pending> parts) {
    struct Join {
        void arrive() {
            if (--left != 0) {
                return;
            }
            std::exception_ptr first;
            for (const Pending& part : std::exchange(parts, {})) {
                try {
                    receive(*part.node_, WaitMode::driver);
                } catch (...) {
                    first = first ? first : std::current_exception();
                }
            }
            promise.settle(first);
        }

        Promise promise;
        std::vector<Pending> parts;
        std::atomic<std::size_t> left;
    };

    for (const Pending& part : parts) {
        (void)part.node({});
    }
    const auto all = std::make_shared<Join>();
    all->parts = std::move(parts);
    all->left = all->parts.size() + 1;
    for (const Pending& part : all->parts) {
        all->promise.follow(part);
    }
    for (const Pending& part : all->parts) {
        part.when_settled([all] { all->arrive(); });
    }
    Pending whole = all->promise.pending();
    all->arrive();
    return whole;
}

const Ref<Node>& Pending::node(Site site) const {
    if (!node_) {
        throw Error(CL_INVALID_OPERATION,
                    "this Future is empty: get(), then(), co_await and moves take its result, once", site);
    }
    return node_;
}

bool Pending::ready(Site site) const {
    return wait_for({}, site);
}

void Pending::wait(WaitMode mode, Site site) const {
    Node& last = *node(site);
    if (!last.is_command() && last.stage == Stage::held) {
        // Waiting for the commands directly is quicker than leaving them to the watcher.
        for (const Ref<Node>& command : commands_behind(last)) {
            wait_until_settled(*command, mode);
        }
    }
    receive(last, mode);
}

bool Pending::wait_for(Timeout limit, Site site) const {
    return wait_until_settled(*node(site), WaitMode::sleep, deadline_after(limit));
}

Event Pending::event(Site site) const {
    return to_event(node(site));
}

void Pending::check_continuation(bool is_empty, Site site) const {
    (void)node(site);
    if (is_empty) {
        throw Error(CL_INVALID_VALUE, "then() was given an empty function", site);
    }
}

void Pending::when_settled(Callback<void()> task) const {
    // A copy, since the task may destroy this object before the call below returns.
    const Ref<Node> watched = node({}); // NOLINT(performance-unnecessary-copy-initialization)
    detail::when_settled(*watched, std::move(task));
}

Future<void> future_of_all(std::vector<Pending> parts) {
    return Internals::make<Future<void>>(Pending::all(std::move(parts)));
}

Promise::Promise() : node_(make_ref<FutureNode>()) {}

Promise::~Promise() {
    if (node_) {
        settle(make_failure(CL_INVALID_OPERATION, {},
                            [] { return "the work behind this Future was dropped unfinished"; }));
    }
}

Pending Promise::pending() const {
    const Locked lock(graph_mutex);
    node_->listeners.claim = Listeners::Claim::live_future;
    return Pending(node_);
}

void Promise::follow(const Pending& source, bool more_to_come) const {
    const Ref<Node>& from = source.node({});
    FutureNode& future = as_future(*node_);
    const Locked lock(graph_mutex);
    add_source(future, from);
    future.borrows = future.borrows || from->borrows;
    future.may_borrow = future.may_borrow || more_to_come;
}

void Promise::await(const Pending& source) const {
    const Ref<Node>& from = source.node({});
    FutureNode& future = as_future(*node_);
    const Locked lock(graph_mutex);
    future.sources.clear();
    add_source(future, from);
    future.may_borrow = true;
}

void Promise::settle(const std::exception_ptr& error) {
    if (const Ref<Node> node = std::move(node_)) {
        resolve(*node, error);
    }
}

} // namespace oclpp::detail
