#include "runtime/event_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/direct.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <oclpp/runtime/command_scope.hpp>
#include <oclpp/runtime/marker.hpp>

namespace oclpp::detail {
namespace {

thread_local CommandScope* innermost = nullptr;

} // namespace

CommandScope::CommandScope(Queue queue) : queue_(std::move(queue)), outer_(innermost) {
    state_of(queue_);
    innermost = this;
    ++demands_for_nodes;
}

CommandScope::~CommandScope() {
    if (open_) {
        leave();
        reporting([this] {
            wait_for_host_memory(nodes_, true);
            drain(*state_of(queue_).core, WaitMode::driver);
        });
    }
}

void CommandScope::leave() noexcept {
    innermost = outer_;
    open_ = false;
    --demands_for_nodes;
}

Future<void> CommandScope::close(Site site) {
    MarkerCmd marker = queue_.marker();
    for (const Ref<Node>& node : nodes_) {
        const Locked lock(graph_mutex);
        if (node->context == state_of(queue_).context() && !(node->failed() && node->cause().received)) {
            marker.ewait(to_event(node));
        }
    }
    leave();
    return marker.enq_async(site);
}

void CommandScope::note(const Ref<Node>& node) {
    for (CommandScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
        scope->nodes_.push_back(node);
    }
}

bool CommandScope::needs_nodes_on(const QueueCore& queue) noexcept {
    for (const CommandScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
        if (Internals::state(scope->queue_)->core.get() != &queue) {
            return true;
        }
    }
    return false;
}

} // namespace oclpp::detail
