#include "runtime/schedule/submit.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/watcher.hpp"

#include <oclpp/runtime/when_all.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

std::vector<Ref<Node>> sources_of(Node& node) {
    const auto lock = lock_graph();
    return unsettled_sources(node);
}

/// If the work behind `node` borrows memory, waits for all of it. Returns whether any of it was cancelled.
bool outlast_borrowing(Node& node, bool cancel) {
    {
        const auto lock = lock_graph();
        const auto borrows = [](const Ref<Node>& source) { return source->borrows; };
        if (!node.borrows && !(node.may_borrow && std::ranges::any_of(unsettled_sources(node), borrows))) {
            return false;
        }
    }
    bool cancelled = false;
    // In rounds, since a continuation that is running may add commands.
    do {
        std::vector<Ref<Node>> commands = sources_of(node);
        std::erase_if(commands, [](const Ref<Node>& source) { return !source->lane; });
        cancelled = wind_down(commands, cancel) || cancelled;
    } while (!wait_until_settled(node, WaitMode::sleep, deadline_after(std::chrono::milliseconds(1))));
    return cancelled && cancel;
}

} // namespace

Pending::Pending(Ref<Node> node, bool borrows)
    : node_(std::move(node)), exceptions_at_start_(std::uncaught_exceptions()) {
    const auto lock = lock_graph();
    node_->claimed = true;
    node_->borrows = borrows;
}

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
        const bool cancelled = outlast_borrowing(*node_, std::uncaught_exceptions() > exceptions_at_start_);
        Aftermath after;
        const auto lock = lock_graph();
        node_->claimed = false;
        if (cancelled && node_->failure) {
            node_->failure->received = true;
        } else if (node_->settled()) {
            report_unheard(*node_, after);
        } else {
            node_->abandoned = true;
            watch(*node_);
        }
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
    Pending whole = all->promise.pending();
    all->parts = std::move(parts);
    all->left = all->parts.size() + 1;
    for (const Pending& part : all->parts) {
        all->promise.follow(part);
        part.when_settled([all] { all->arrive(); });
    }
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
    // Waiting for the commands directly is quicker than leaving them to the monitor.
    const Ref<Node>& last = node(site);
    for (const Ref<Node>& source : sources_of(*last)) {
        if (source->lane) {
            wait_until_settled(*source, mode);
        }
    }
    receive(*last, mode);
}

bool Pending::wait_for(Timeout limit, Site site) const {
    return wait_until_settled(*node(site), WaitMode::sleep, deadline_after(limit));
}

Event Pending::event(Site site) const {
    return to_event(node(site));
}

void Pending::when_settled(Callback<void()> task) const {
    // A copy, since the task may destroy this object before the call below returns.
    const Ref<Node> watched = node({}); // NOLINT(performance-unnecessary-copy-initialization)
    detail::when_settled(watched, std::move(task));
}

Future<void> join(std::vector<Pending> parts) {
    return Internals::make<Future<void>>(Pending::all(std::move(parts)));
}

Promise::Promise() : node_(make_ref<Node>()) {
    node_->name = "future";
}

Promise::~Promise() {
    if (node_) {
        reporting([this] {
            settle(std::make_exception_ptr(
                Error(CL_INVALID_OPERATION, "the work behind this Future was dropped unfinished")));
        });
    }
}

Pending Promise::pending() const {
    return {node_, false};
}

void Promise::follow(const Pending& source, bool more_to_come) const {
    const Ref<Node>& from = source.node({});
    const auto lock = lock_graph();
    node_->follows.push_back(from);
    node_->borrows = node_->borrows || from->borrows;
    node_->may_borrow = node_->may_borrow || from->may_borrow || more_to_come;
    if (!node_->context) {
        node_->context = from->context;
    }
}

void Promise::settle(const std::exception_ptr& error) {
    if (const Ref<Node> node = std::move(node_)) {
        resolve(*node, error);
    }
}

} // namespace oclpp::detail
