#include "base/registry.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/dispatch.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/trace/tracing.hpp"

#include <oclpp/runtime/marker.hpp>

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

struct FenceOp final : Cloneable<FenceOp> {
    FenceOp(const Queue& on, Plan::Fence fence_kind) : kind(fence_kind) { queue = on; }

    void prepare(QueueState& /*target*/) override {
        plan.name = kind == Plan::Fence::barrier ? "barrier" : "marker";
        plan.fence = kind;
    }
    void issue(Issue& issue) override { issue.fence(kind); }

    Plan::Fence kind;
};

void wait_for_held_commands(const QueueState& queue) {
    auto lock = lock_graph();
    const std::vector<Ref<Node>> held(queue.held.begin(), queue.held.end());
    for (const Ref<Node>& node : held) {
        refuse_waiting_for_this_thread(*node);
        immortal<Graph>().changed.wait(lock, [&] { return node->stage != Stage::held; });
    }
}

void throw_unreceived_failure(Lane& lane) {
    const auto lock = lock_graph();
    std::unordered_set<const Failure*> spoken_for;
    for (const Ref<Node>& node : lane.failed) {
        if (node->claimed) {
            spoken_for.insert(node->failure.get());
        }
    }
    std::exception_ptr first;
    std::erase_if(lane.failed, [&](const Ref<Node>& node) {
        if (!node->failure->received && spoken_for.contains(node->failure.get())) {
            return false;
        }
        if (!std::exchange(node->failure->received, true) && !first) {
            first = error_of(*node);
        }
        return true;
    });
    if (first) {
        std::rethrow_exception(first);
    }
}

} // namespace

Queue::Queue(Handle<cl_command_queue> handle)
    : state_(Registry<QueueState>::intern(handle.get(),
                                          [&] { return make_ref<QueueState>(std::move(handle)); })) {
    start_tracing_from_environment();
}

void Queue::flush(Site site) const {
    located(site, [&] { check(clFlush(require(state_).handle), "clFlush"); });
}

void Queue::finish(WaitMode mode, Site site) const {
    located(site, [&] {
        QueueState& queue = require(state_);
        refuse_waiting_on_own_queue(*queue.lane);
        wait_for_held_commands(queue);
        queue.drain(mode);
    });
    throw_unreceived_failure(*state_->lane);
}

MarkerCmd Queue::marker() const {
    require(state_);
    return MarkerCmd(new FenceOp(*this, Plan::Fence::marker));
}

MarkerCmd Queue::barrier() const {
    require(state_);
    return MarkerCmd(new FenceOp(*this, Plan::Fence::barrier));
}

Context Queue::context() const {
    return to_context(require(state_).context);
}

Device Queue::device() const {
    return require(state_).device().device;
}

bool Queue::is_profiling() const {
    return require(state_).lane->profiling;
}

bool Queue::is_out_of_order() const {
    return !require(state_).lane->in_order;
}

cl_command_queue Queue::handle() const noexcept {
    return state_ ? state_->handle : nullptr;
}

Queue QueueBuilder::build(Site site) const {
    return located(site, [&] {
        if (!context_) {
            refuse(CL_INVALID_CONTEXT, "a queue needs a context; give the builder one with .context(c)");
        }
        const ContextState& context = state_of(context_);
        const DeviceFacts& facts = context.devices[device_ ? context.index_of(device_) : 0];
        if (out_of_order_ && !facts.device.supports_out_of_order()) {
            throw Unsupported(
                cat("device '", facts.name, "' has no out-of-order queues; use several in-order ones"));
        }
        start_tracing_from_environment();
        cl_command_queue_properties properties = profiling_ || tracing() ? CL_QUEUE_PROFILING_ENABLE : 0;
        properties |= out_of_order_ ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0U;
        return Internals::make<Queue>(create("clCreateCommandQueue", clCreateCommandQueue,
                                             context.handle.get(), facts.device.handle(), properties));
    });
}

std::ostream& operator<<(std::ostream& out, const Queue& queue) {
    if (!queue) {
        return out << "Queue(empty)";
    }
    return out << cat("Queue(", state_of(queue).number, ", '", state_of(queue).device().name, "', ",
                      queue.is_out_of_order() ? "out of order" : "in order",
                      queue.is_profiling() ? ", profiling)" : ")");
}

} // namespace oclpp
