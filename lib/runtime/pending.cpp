#include "runtime/monitor.hpp"
#include "runtime/submit.hpp"
#include "runtime/wait.hpp"

#include <oclpp/runtime/when_all.hpp>

namespace oclpp::detail {

Pending::Pending(Ref<Node> node, bool borrows)
    : node_(std::move(node)), borrows_(borrows), exceptions_at_start_(std::uncaught_exceptions()) {
    const auto lock = lock_graph();
    node_->claimed = true;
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
        sources_ = std::move(other.sources_);
        borrows_ = other.borrows_;
        exceptions_at_start_ = other.exceptions_at_start_;
    }
    return *this;
}

void Pending::abandon() noexcept {
    if (!node_) {
        return;
    }
    reporting([this] {
        bool cancelled = false;
        if (borrows_) {
            sources_.push_back(node_);
            cancelled = wind_down(sources_, std::uncaught_exceptions() > exceptions_at_start_);
        }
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

void Pending::follow(const Pending& source) {
    borrows_ = borrows_ || source.borrows_;
    if (source.node_->lane) {
        sources_.push_back(source.node_);
    }
    sources_.insert(sources_.end(), source.sources_.begin(), source.sources_.end());
    const auto lock = lock_graph();
    if (!node_->context) {
        node_->context = source.node_->context;
    }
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
        whole.follow(part);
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
    for (const Ref<Node>& source : sources_) {
        wait_until_settled(*source, mode);
    }
    receive(*last, mode);
}

bool Pending::wait_for(std::chrono::nanoseconds limit, Site site) const {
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

void Promise::settle(const std::exception_ptr& error) {
    if (const Ref<Node> node = std::move(node_)) {
        resolve(*node, error);
    }
}

} // namespace oclpp::detail
