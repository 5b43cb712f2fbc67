#include "base/registry.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/issue.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/trace/tracing.hpp"

#include <oclpp/runtime/marker.hpp>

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

Ref<QueueState> intern_queue(Handle<cl_command_queue> handle) {
    return Registry<QueueState>::intern(handle.get(),
                                        [&] { return make_ref<QueueState>(std::move(handle)); });
}

} // namespace

Queue::Queue(Handle<cl_command_queue> handle) : state_(intern_queue(std::move(handle))) {
    start_tracing_from_environment();
    expose(*state_->core);
}

void Queue::flush(Site site) const {
    located(site, [&] { check(clFlush(require(state_).core->handle.get()), "clFlush"); });
}

void Queue::finish(WaitMode mode, Site site) const {
    QueueCore& queue = *located(site, [&] { return require(state_).core.get(); });
    detail::finish(queue, mode, site);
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
    return to_context(require(state_).context());
}

Device Queue::device() const {
    return require(state_).device().device;
}

bool Queue::is_profiling() const {
    return require(state_).core->profiling;
}

bool Queue::is_out_of_order() const {
    return !require(state_).core->in_order;
}

cl_command_queue Queue::handle() const noexcept {
    if (!state_) {
        return nullptr;
    }
    expose(*state_->core);
    return state_->core->handle.get();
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
        const Ref<QueueState> made =
            intern_queue(create("clCreateCommandQueue", clCreateCommandQueue, context.handle.get(),
                                facts.device.handle(), properties));
        context.note_made(made->made_at, site);
        return Internals::make<Queue>(made);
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
