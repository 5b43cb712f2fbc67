// Memory that someone else owns can be used only between an acquire and a release.

#include "runtime/schedule/handover.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/submit.hpp"
#include "runtime/schedule/validate.hpp"
#include "runtime/schedule/wait.hpp"

namespace oclpp::detail {
namespace {

/// Keeps other threads' handovers away from a command's memory while it lives.
class HandoverLock {
public:
    explicit HandoverLock(const Operation& run) {
        const Locked lock(graph_mutex);
        (void)check_command(run, nullptr, {});
        for (const Use& use : run.plan.uses) {
            if (use.tracker->ownership->changing_hands) {
                refuse(CL_INVALID_OPERATION, use.tracker->ownership->object,
                       " is being acquired or released by another thread");
            }
            trackers_.emplace_back(use.tracker);
        }
        set_changing_hands(true);
    }
    HandoverLock(const HandoverLock&) = delete;
    HandoverLock& operator=(const HandoverLock&) = delete;
    ~HandoverLock() {
        const Locked lock(graph_mutex);
        set_changing_hands(false);
    }

    [[nodiscard]] bool is_acquired() const { return trackers_.front()->ownership->acquired; }

    /// Whether the acquire brought the owner's contents. If not, what is there must never replace them.
    [[nodiscard]] bool has_owners_contents() const {
        const Locked lock(graph_mutex);
        bool all = true;
        for (const Ref<Tracker>& tracker : trackers_) {
            const Node& acquirer = *tracker->ownership->acquirer;
            all = all && (!acquirer.failed() || acquirer.failure.skipped);
        }
        return all;
    }

    /// Counts the memory as released, unless the driver has kept it. Waits for the commands that wrote it,
    /// acquire and release included, and gives them.
    [[nodiscard]] std::vector<Ref<Node>> wait_for_writers() const {
        std::vector<Ref<Node>> writers;
        for (const Ref<Tracker>& tracker : trackers_) {
            const Locked lock(graph_mutex);
            tracker->ownership->acquired = false;
            std::ranges::move(std::exchange(tracker->ownership->writers, {}), std::back_inserter(writers));
        }
        for (const Ref<Node>& node : writers) {
            wait_until_sent(as_command(*node));
        }
        for (const Ref<Tracker>& tracker : trackers_) {
            tracker->ownership->acquired = tracker->ownership->with_driver.load();
        }
        for (const Ref<Node>& node : writers) {
            wait_until_over(as_command(*node));
        }
        // An acquire keeps its objects. Without this, one that is dropped now could not be wrapped again at
        // once.
        for (const Ref<Tracker>& tracker : trackers_) {
            const Locked lock(graph_mutex);
            if (const Ref<Node> acquirer = tracker->ownership->acquirer) {
                wait_until_retired(as_command(*acquirer));
            }
        }
        return writers;
    }

private:
    void set_changing_hands(bool value) const OCLPP_REQUIRES(graph_mutex) {
        for (const Ref<Tracker>& tracker : trackers_) {
            tracker->ownership->changing_hands = value;
        }
    }

    std::vector<Ref<Tracker>> trackers_;
};

/// If a command that wrote the memory failed, and no call has thrown that error, the release fails with it.
/// Gives whether the release has succeeded.
bool pass_failure_on(CommandNode& release, std::span<const Ref<Node>> writers) {
    const Locked lock(graph_mutex);
    for (const Ref<Node>& writer : writers) {
        if (!release.failed() && writer->failed() && !writer->cause().received) {
            // The release is done, so nothing waits for it that could be skipped.
            release.queue->nodes.failed.emplace(release.position, Ref<CommandNode>(&release));
            release.failure.error = error_of(*writer);
            writer->cause().received = true;
        }
    }
    return !release.failed();
}

} // namespace

Ref<Node> send_handover(OperationPtr run, SendOptions options) {
    const Ref<Handover> handover(run->plan.handover);
    const Queue queue = run->queue;
    const HandoverLock lock(*run);
    if (handover->acquires) {
        handover->begin();
    } else {
        refuse_waiting_on_own_queue(*state_of(queue).core);
    }
    const bool throws = std::exchange(options.wait, false);
    Ref<Node> node;
    try {
        node = send_through_graph(std::move(run), options);
    } catch (...) {
        if (handover->acquires || !lock.is_acquired()) {
            // The driver may have taken a part, and be using the owner's memory for it.
            reporting([&] {
                (void)lock.wait_for_writers();
                handover->end(false);
            });
        }
        throw;
    }
    if (!handover->acquires) {
        handover->end(pass_failure_on(as_command(*node), lock.wait_for_writers()) &&
                      lock.has_owners_contents() && !handover->discards);
    }
    if (throws) {
        receive(*node, WaitMode::driver);
    }
    return node;
}

} // namespace oclpp::detail
