#include "flow/chain_run.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/handover.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

void name_step(Error& error, std::size_t step) {
    if (!std::string_view(error.what()).starts_with(step_prefix(step))) {
        error.prefix(step_prefix(step));
    }
}

bool borrows(const OperationPtr& run) {
    return run->plan.host == Plan::Host::borrowed;
}

/// One run of a chain that has steps.
class ChainRun {
public:
    ChainRun(const ChainParts& chain, Site site)
        : steps_(chain.steps), queue_(chain.queue), events_(chain.events), cache_(chain.cache), site_(site) {}

    void send_and_wait_if_borrowing() {
        undoing_on_error([this] { send_all(); });
        if (!borrows_) {
            return;
        }
        // The last first: then the others are over, unless it was skipped while they were still running.
        std::ranges::reverse(nodes_);
        wait_for_host_memory(nodes_, false);
        std::ranges::reverse(nodes_);
        wait_for_direct_steps();
        for (const Ref<Node>& node : nodes_) {
            receive(*node, WaitMode::driver);
        }
    }

    Pending send_for_future() {
        has_future_ = true;
        Pending whole;
        undoing_on_error([&] {
            send_all();
            whole = claim_all();
        });
        return whole;
    }

private:
    /// If `body` throws, no step touches borrowed memory any longer.
    template <class Body>
    void undoing_on_error(Body body) {
        try {
            body();
        } catch (...) {
            wait_for_host_memory(borrowing_nodes_, true);
            reporting([this] { wait_for_direct_steps(); });
            send_remaining_releases();
            throw;
        }
    }

    void send_all() {
        replay_first_steps();
        prepare_rest();
        while (sent_ < steps_.size()) {
            send_next();
        }
    }

    [[nodiscard]] Pending claim_all() const {
        std::vector<Pending> parts;
        if (borrows_ && last_direct_.queue && !is_with_driver(*nodes_.back())) {
            // The last step may yet be skipped, and so can't speak for the direct ones.
            for (const Completion direct = Completion::of({&last_direct_, 1});
                 const Ref<Node>& marker : direct.nodes()) {
                // Another future may have the claim on the marker.
                Promise promise;
                parts.push_back(promise.pending());
                when_settled(*marker, [promise = std::move(promise)]() mutable { promise.settle(); });
            }
        }
        if (parts.empty() && nodes_.size() == 1) {
            return claim(nodes_.front(), borrows_);
        }
        for (const Ref<Node>& node : nodes_) {
            parts.push_back(claim(node, borrows_));
        }
        return Pending::all(std::move(parts));
    }

    void wait_for_direct_steps() const {
        if (borrows_ && last_direct_.queue && !last_direct_.is_known_done()) {
            drain(*last_direct_.queue, WaitMode::driver);
        }
    }

    /// Sends as many steps as can do without `submit`, if all of them are still valid.
    void replay_first_steps() {
        if (!cache_.is_filled.load(std::memory_order_acquire) || !cache_.queue || events_.has_waits()) {
            return;
        }
        QueueCore& queue = *state_of(cache_.queue).core;
        if (!may_send_directly(queue)) {
            return;
        }
        borrows_ = cache_.borrows;
        const bool keeps_last = borrows_ || has_future_ || events_.has_fills();
        const std::size_t count = steps_.size() - (keeps_last ? 1 : 0);
        if (keeps_last && !prepare_last(queue)) {
            return;
        }
        DirectSender sender(queue);
        std::vector<std::unique_ptr<Replay>>& replays = cache_.replays;
        while (replays.size() < count) {
            replays.push_back(make_replay(*steps_[replays.size()], cache_.queue));
        }
        const std::span<const std::unique_ptr<Replay>> wanted(replays.data(), count);
        for (const std::unique_ptr<Replay>& replay : wanted) {
            if (!replay->validate(sender)) {
                last_ = {};
                return;
            }
        }
        if (keeps_last && count != 0) {
            previous_.position = last_direct_ = sender.last();
        }
        try {
            for (const std::unique_ptr<Replay>& replay : wanted) {
                if (!replay->send(sender)) {
                    break;
                }
                ++sent_;
            }
        } catch (Error& error) {
            name_step(error, sent_ + 1);
            throw;
        }
    }

    /// False if it isn't valid. An earlier step may not be either, and then that is the one to report.
    bool prepare_last(const QueueCore& queue) {
        try {
            if (borrows_ && !has_future_) {
                refuse_waiting_on_own_queue(queue);
            }
            last_ = prepared(steps_.size() - 1);
            check_sendable(*last_, {});
            return true;
        } catch (const Error&) {
            last_ = {};
            return false;
        }
    }

    [[nodiscard]] OperationPtr prepared(std::size_t index) const {
        OperationPtr run = prepare(*steps_[index], queue_);
        if (index == 0) {
            add_waits(*run, events_);
        }
        if (index + 1 == steps_.size()) {
            add_fills(*run, events_);
        }
        return run;
    }

    /// Checks every step that is left before any of them is sent.
    void prepare_rest() {
        const std::size_t end = steps_.size() - (last_ ? 1 : 0);
        if (sent_ == end) {
            return;
        }
        runs_.resize(end);
        EarlierSteps earlier;
        for (std::size_t index = sent_; index < end; ++index) {
            try {
                const OperationPtr& run = runs_[index] = prepared(index);
                require_same_context(*state_of(run->queue).context(), "its queue",
                                     *state_of(runs_[sent_]->queue).context(), "that of step 1");
                check_sendable(*run, earlier);
                earlier.add(*run);
                borrows_ = borrows_ || borrows(run);
            } catch (Error& error) {
                runs_.clear();
                name_step(error, index + 1);
                throw;
            }
        }
        if (borrows_ && !has_future_) {
            for (const OperationPtr& run : std::span(runs_).subspan(sent_)) {
                refuse_waiting_on_own_queue(*state_of(run->queue).core);
            }
        }
        if (!cache_.has_run.exchange(true)) {
            fill_cache();
        }
    }

    void fill_cache() {
        const Queue& queue = runs_.front()->queue;
        const auto has_events = [](const OperationPtr& step) {
            return step->extras && step->extras->value.has_events();
        };
        const auto is_direct = [&](const OperationPtr& run) {
            return run->queue == queue && can_be_direct(run->plan) && run->plan.host != Plan::Host::owned;
        };
        if (std::ranges::none_of(steps_, has_events) && std::ranges::all_of(runs_, is_direct)) {
            cache_.queue = queue;
        }
        cache_.borrows = borrows_;
        cache_.is_filled.store(true, std::memory_order_release);
    }

    void send_next() {
        const bool is_last = sent_ + 1 == steps_.size();
        OperationPtr run = std::move(is_last && last_ ? last_ : runs_[sent_]);
        const bool is_borrower = borrows(run);
        // A blocking read at the end is the cheapest way to wait, if no earlier step has a failure to throw.
        const bool blocks =
            is_last && !has_future_ && is_borrower && nodes_.empty() && run->plan.handover == nullptr;
        if (!blocks) {
            // A step that has been sent must not be forgotten for lack of memory.
            nodes_.reserve(steps_.size());
            borrowing_nodes_.reserve(borrows_ ? steps_.size() : 0);
        }
        ++sent_;
        try {
            previous_ = send(std::move(run), {.site = site_,
                                              .wait = blocks,
                                              .needs_node = is_last && !blocks && (has_future_ || borrows_),
                                              .after = previous_,
                                              .step = sent_});
        } catch (Error& error) {
            name_step(error, sent_);
            throw;
        }
        if (!previous_.node) {
            last_direct_ = previous_.position;
        }
        if (!previous_.node || blocks) {
            return;
        }
        nodes_.push_back(previous_.node);
        if (is_borrower) {
            borrowing_nodes_.push_back(previous_.node);
        }
    }

    /// Of a chain that was cut short, sends the releases that were still to come, so that it can run again.
    void send_remaining_releases() {
        if (sent_ == 0) {
            return;
        }
        for (OperationPtr& run : runs_) {
            if (run && run->plan.handover != nullptr && !run->plan.handover->acquires) {
                cancel_held(nodes_);
                run->plan.handover->discards = true;
                run->extras.reset();
                try {
                    send(std::move(run), {.site = site_});
                } catch (const Error&) { // NOLINT(bugprone-empty-catch): its acquire was not reached either
                }
            }
        }
    }

    std::span<const OperationPtr> steps_;
    const Queue& queue_;
    const CommandExtras& events_;
    ChainCache& cache_;
    Site site_;
    bool has_future_ = false;
    bool borrows_ = false;

    /// The snapshots of the steps that go through `submit`, by index. The last may be apart.
    std::vector<OperationPtr> runs_;
    OperationPtr last_;
    std::size_t sent_ = 0;
    Sent previous_;
    /// The last step that got no node. Each step follows the one before, so it stands for all such steps.
    Position last_direct_;
    std::vector<Ref<Node>> nodes_;
    std::vector<Ref<Node>> borrowing_nodes_;
};

} // namespace

void run_chain(const ChainParts& chain, Site site) {
    ChainRun(chain, site).send_and_wait_if_borrowing();
}

Pending run_chain_async(const ChainParts& chain, Site site) {
    return ChainRun(chain, site).send_for_future();
}

void add_waits(Operation& step, const CommandExtras& from) {
    std::ranges::for_each(from.waits, [&](const Event& event) { step.wait_for(event); });
    std::ranges::for_each(from.wait_lists, [&](const EventList& list) { step.wait_for(list); });
}

void add_fills(Operation& step, const CommandExtras& from) {
    std::ranges::for_each(from.fills, [&](const Event& event) { step.fill(event); });
    std::ranges::for_each(from.fill_lists, [&](const EventList& list) { step.fill(list); });
}

} // namespace oclpp::detail
