#include "runtime/queue_state.hpp"
#include "runtime/schedule/submit.hpp"

#include <oclpp/runtime/command_scope.hpp>
#include <oclpp/runtime/marker.hpp>

namespace oclpp::detail {
namespace {

thread_local CommandScope* innermost = nullptr;

} // namespace

CommandScope::CommandScope(Queue queue) : queue_(std::move(queue)), outer_(innermost) {
    state_of(queue_);
    innermost = this;
}

CommandScope::~CommandScope() {
    if (open_) {
        innermost = outer_;
        reporting([this] {
            wind_down(nodes_, true);
            state_of(queue_).drain(WaitMode::driver);
        });
    }
}

Future<void> CommandScope::close(Site site) {
    innermost = outer_;
    open_ = false;
    MarkerCmd marker = queue_.marker();
    {
        const auto lock = lock_graph();
        for (const Ref<Node>& node : nodes_) {
            if (node->context == state_of(queue_).context && !(node->failure && node->failure->received)) {
                marker.ewait(to_event(node));
            }
        }
    }
    return marker.enq_async(site);
}

void CommandScope::note(const Ref<Node>& node) {
    for (CommandScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
        scope->nodes_.push_back(node);
    }
}

} // namespace oclpp::detail
