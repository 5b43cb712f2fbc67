#include "runtime/queue_state.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/submit.hpp"
#include "runtime/schedule/wait.hpp"

#include <oclpp/flow/chain.hpp>

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

template <class Body>
void in_step(std::size_t step, Body body) {
    try {
        body();
    } catch (Error& error) {
        if (!std::string_view(error.what()).starts_with(step_prefix(step))) {
            error.prefix(step_prefix(step));
        }
        throw;
    }
}

bool borrows(const OperationPtr& run) {
    return run->plan.host == Plan::Host::borrowed;
}

std::vector<OperationPtr> prepare_all(const std::vector<OperationPtr>& steps, const Queue& queue) {
    std::vector<OperationPtr> runs;
    runs.reserve(steps.size());
    for (const OperationPtr& step : steps) {
        in_step(runs.size() + 1, [&] {
            OperationPtr run = prepare(*step, queue);
            if (!runs.empty()) {
                require_same_context(*state_of(run->queue).context, "its queue",
                                     *state_of(runs.front()->queue).context, "that of step 1");
            }
            check_sendable(*run, runs);
            runs.push_back(std::move(run));
        });
    }
    return runs;
}

/// Of a chain that was cut short, sends the releases that were still to come, so that it can run again.
void hand_back(std::vector<OperationPtr>& runs, std::span<const Ref<Node>> sent, Site site) {
    for (OperationPtr& run : runs) {
        if (run && run->plan.handover != nullptr && !run->plan.handover->acquires) {
            cancel_held(sent);
            run->plan.handover->discards = true;
            run->extras.reset();
            try {
                send(std::move(run), {.site = site});
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): its acquire was not reached either
            }
        }
    }
}

/// Gives the nodes that a caller has to wait for, in order. With `track_end`, the last step has one.
std::vector<Ref<Node>> send_all(std::vector<OperationPtr> runs, bool track_end, Site site) {
    std::vector<Ref<Node>> nodes;
    std::vector<Ref<Node>> borrowing;
    try {
        for (std::size_t step = 1; step <= runs.size(); ++step) {
            in_step(step, [&] {
                const bool borrower = borrows(runs[step - 1]);
                const Delivery delivery{.site = site,
                                        .tracked = borrower || (track_end && step == runs.size()),
                                        .after = nodes.empty() ? Ref<Node>() : nodes.back(),
                                        .step = step};
                if (Ref<Node> node = send(std::move(runs[step - 1]), delivery)) {
                    if (borrower) {
                        borrowing.push_back(node);
                    }
                    nodes.push_back(std::move(node));
                }
            });
        }
    } catch (...) {
        wind_down(borrowing, true);
        hand_back(runs, nodes, site);
        throw;
    }
    return nodes;
}

} // namespace

Chain::Chain() = default;
Chain::Chain(Chain&& other) noexcept = default;
Chain::~Chain() = default;

Chain::Chain(Queue queue) : queue_(std::move(queue)) {}

Chain::Chain(const Chain& other) : queue_(other.queue_) {
    append(other, {});
}

Chain& Chain::operator=(Chain other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(steps_, other.steps_);
    return *this;
}

void Chain::append(const Operation& step) {
    OperationPtr copy(step.clone());
    steps_.push_back(std::move(copy));
}

void Chain::append(const Chain& other, const Queue& its_queue) {
    // By index and to a fixed count, since `other` may be this chain.
    const std::size_t count = other.steps_.size();
    for (std::size_t index = 0; index < count; ++index) {
        OperationPtr step(other.steps_[index]->clone());
        if (its_queue && !std::exchange(step->own_queue, true)) {
            step->queue = its_queue;
        }
        steps_.push_back(std::move(step));
    }
}

void Chain::enq(Site site) const {
    std::vector<Ref<Node>> nodes;
    const bool waits = located(site, [&] {
        std::vector<OperationPtr> runs = prepare_all(steps_, queue_);
        const bool borrowing = std::ranges::any_of(runs, borrows);
        for (const OperationPtr& run : std::span(runs).first(borrowing ? runs.size() : 0)) {
            refuse_waiting_on_own_queue(*state_of(run->queue).lane);
        }
        nodes = send_all(std::move(runs), borrowing, site);
        return borrowing;
    });
    if (waits) {
        // The last first: then the others are over, unless it was skipped while they were still running.
        std::ranges::reverse(nodes);
        wind_down(nodes, false);
        std::ranges::reverse(nodes);
        for (const Ref<Node>& node : nodes) {
            receive(*node, WaitMode::driver);
        }
    }
}

Future<void> Chain::enq_async(Site site) const {
    return located(site, [&] {
        std::vector<OperationPtr> runs = prepare_all(steps_, queue_);
        const bool borrowing = std::ranges::any_of(runs, borrows);
        std::vector<Pending> parts;
        for (Ref<Node>& node : send_all(std::move(runs), true, site)) {
            clFlush(node->lane->handle.get());
            parts.emplace_back(std::move(node), borrowing);
        }
        return Internals::make<Future<void>>(parts.size() == 1 ? std::move(parts.front())
                                                               : Pending::all(std::move(parts)));
    });
}

} // namespace oclpp
