#include "runtime/schedule/handover.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/tracker.hpp"

#include <algorithm>
#include <bit>

namespace oclpp::detail {
namespace {

bool held_after(const Tracker& tracker, std::span<const OperationPtr> earlier) {
    bool held = tracker.custody->held;
    for (const OperationPtr& step : earlier) {
        if (step->plan.handover != nullptr &&
            std::ranges::count(step->plan.uses, &tracker, &Use::tracker) != 0) {
            held = step->plan.handover->acquires;
        }
    }
    return held;
}

/// Keeps other threads' handovers away from a command's memory while it lives.
class Turn {
public:
    explicit Turn(const Operation& run) {
        const auto lock = lock_graph();
        check_custody(run, {});
        for (const Use& use : run.plan.uses) {
            if (use.tracker->custody->changing_hands) {
                refuse(CL_INVALID_OPERATION, use.tracker->custody->object,
                       " is being acquired or released by another thread");
            }
            trackers_.emplace_back(use.tracker);
        }
        for_each([](Custody& custody) { custody.changing_hands = true; });
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        const auto lock = lock_graph();
        for_each([](Custody& custody) { custody.changing_hands = false; });
    }

    [[nodiscard]] bool held() const {
        const auto lock = lock_graph();
        return trackers_.front()->custody->held;
    }

    /// Whether the acquire brought the owner's contents. If not, what is there must never replace them.
    [[nodiscard]] bool arrived() const {
        const auto lock = lock_graph();
        return std::ranges::none_of(trackers_, [](const Ref<Tracker>& tracker) {
            return tracker->custody->acquirer->failure && !tracker->custody->acquirer->skipped;
        });
    }

    /// Counts the memory as released, unless the driver has kept it. Waits for the commands that wrote it,
    /// acquire and release included, and gives them.
    [[nodiscard]] std::vector<Ref<Node>> wind_up() const {
        std::vector<Ref<Node>> writers;
        auto lock = lock_graph();
        for_each([&](Custody& custody) {
            custody.held = false;
            std::ranges::move(std::exchange(custody.writers, {}), std::back_inserter(writers));
        });
        for (const Ref<Node>& node : writers) {
            refuse_waiting_for_this_thread(*node);
            immortal<Graph>().changed.wait(lock, [&] { return node->stage != Stage::held; });
        }
        for_each([](Custody& custody) { custody.held = custody.with_driver; });
        lock.unlock();
        for (const Ref<Node>& node : writers) {
            wait_until_over(*node);
        }
        return writers;
    }

private:
    template <class Visit>
    void for_each(Visit visit) const {
        for (const Ref<Tracker>& tracker : trackers_) {
            visit(*tracker->custody);
        }
    }

    std::vector<Ref<Tracker>> trackers_;
};

/// Fails a release for a command before it that has failed unheard, since the memory lacks what that was to
/// write. Gives whether the release has succeeded.
bool settle(Node& release, std::span<const Ref<Node>> writers) {
    Aftermath after;
    const auto lock = lock_graph();
    for (const Ref<Node>& writer : writers) {
        if (!release.failure && writer->failure && !writer->failure->received) {
            writer->failure->received = true;
            mark_failed(release, error_of(*writer), after);
        }
    }
    return !release.failure;
}

} // namespace

void check_custody(const Operation& run, std::span<const OperationPtr> earlier) {
    const Plan& plan = run.plan;
    for (const Use& use : plan.uses) {
        if (!use.tracker->custody) {
            continue;
        }
        const Custody& custody = *use.tracker->custody;
        const bool held = held_after(*use.tracker, earlier);
        const bool acquires = plan.handover != nullptr && plan.handover->acquires;
        if (acquires && held) {
            refuse(CL_INVALID_OPERATION, custody.object,
                   " is already acquired; release it before acquiring it again");
        }
        if (!acquires && !held && plan.handover != nullptr) {
            refuse(CL_INVALID_OPERATION, custody.object, " is not acquired, so it cannot be released");
        }
        if (!acquires && !held) {
            refuse(CL_INVALID_OPERATION, plan.name, " uses ", custody.object,
                   ", which is not acquired; enqueue its ", custody.acquire_name, "() first");
        }
        if (plan.handover == nullptr && use.writes && custody.read_only) {
            refuse(CL_INVALID_OPERATION, plan.name, " writes ", custody.object,
                   ", which was wrapped as read_only; wrap it with write access");
        }
    }
}

void update_custody(const Plan& plan, const Ref<Node>& node) {
    for (const Use& use : plan.uses) {
        Custody* const custody = use.tracker->custody.get();
        if (custody == nullptr || !use.writes) {
            continue;
        }
        if (std::has_single_bit(custody->writers.size())) {
            std::erase_if(custody->writers, [](const Ref<Node>& old) {
                return old->stage == Stage::done && (!old->failure || old->failure->received);
            });
        }
        custody->writers.push_back(node);
        if (plan.handover != nullptr) {
            custody->held = plan.handover->acquires;
            custody->acquirer = custody->held ? node : custody->acquirer;
        }
    }
}

Ref<Node> send_handover(OperationPtr run, Delivery delivery) {
    const Ref<Handover> handover(run->plan.handover);
    check_sendable(*run, {});
    const Turn turn(*run);
    if (handover->acquires) {
        handover->begin();
    } else {
        refuse_waiting_on_own_queue(*state_of(run->queue).lane);
    }
    const bool throws = std::exchange(delivery.wait, false);
    Ref<Node> node;
    try {
        node = send_in_order(std::move(run), delivery);
    } catch (...) {
        if (handover->acquires || !turn.held()) {
            // The driver may have taken a part, and be using the owner's memory for it.
            reporting([&] {
                (void)turn.wind_up();
                handover->end(false);
            });
        }
        throw;
    }
    if (!handover->acquires) {
        handover->end(settle(*node, turn.wind_up()) && turn.arrived() && !handover->discards);
    }
    if (throws) {
        receive(*node, WaitMode::driver);
    }
    return node;
}

} // namespace oclpp::detail
