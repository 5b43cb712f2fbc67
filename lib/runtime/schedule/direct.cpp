#include "runtime/schedule/direct.hpp"

#include "driver/fork.hpp"
#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/trace/tracing.hpp"

#include <oclpp/runtime/command_scope.hpp>

namespace oclpp::detail {
namespace {

/// Keeps the snapshot of a command that is not a launch.
class SnapshotReplay final : public Replay {
public:
    SnapshotReplay(const Operation& command, Queue queue)
        : run_(command.snapshot()), queue_(std::move(queue)) {}

    bool validate(DirectSender& sender) noexcept override {
        try {
            Plan& plan = run_->plan;
            // A transfer is prepared at every run, since its container may have moved or grown.
            if (!is_prepared_ || plan.host != Plan::Host::none) {
                is_prepared_ = false;
                // `prepare` adds to these two fields of the plan. Any other that it sets, it overwrites.
                plan.uses.clear();
                plan.on_host = false;
                run_->prepare(state_of(queue_));
                is_prepared_ = true;
            }
            return can_be_direct(plan) && sender.admit(plan.uses, is_unordered(*run_)) != 0;
        } catch (...) {
            return false;
        }
    }

    bool send(DirectSender& sender) override {
        sender.issue(*run_);
        return true;
    }

private:
    OperationPtr run_;
    Queue queue_;
    bool is_prepared_ = false;
};

} // namespace

bool are_nodes_demanded(const QueueCore& queue) noexcept {
    return is_forked_child || tracing() || queue.context->checker || CommandScope::needs_nodes_on(queue);
}

std::uint64_t DirectSender::admit(std::span<const Use> uses, bool unordered, const void* call) {
    queue_.mutex.assert_locked();
    const std::uint64_t admitted_in = queue_.begin_direct_command();
    for (const Use& use : uses) {
        if (admitted_in == 0 || !use.tracker->admit_direct(use, queue_, unordered, call)) {
            return 0;
        }
    }
    return admitted_in;
}

void DirectSender::issue(Operation& run) {
    Issue issue(queue_, {}, Issue::Wants::nothing);
    try {
        run.issue(issue);
    } catch (...) {
        if (issue.called() && run.plan.host != Plan::Host::none) {
            issue.wait_for_calls();
        }
        throw;
    }
}

std::unique_ptr<Replay> make_replay(const Operation& command, const Queue& queue) {
    std::unique_ptr<Replay> own(command.make_replay());
    return own ? std::move(own) : std::make_unique<SnapshotReplay>(command, queue);
}

CallOnMemory::~CallOnMemory() {
    for (const Use& use : uses_) {
        if (const Ref<Node> ended = use.tracker->end_call(this)) {
            resolve(*ended, nullptr);
        }
    }
}

} // namespace oclpp::detail
