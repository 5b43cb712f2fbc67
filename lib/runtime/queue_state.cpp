#include "runtime/queue_state.hpp"

#include "base/registry.hpp"
#include "driver/query.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/shutdown.hpp"

namespace oclpp::detail {
namespace {

constinit std::atomic<std::size_t> last_queue_number = 0;

} // namespace

QueueState::QueueState(Handle<cl_command_queue> raw) : number(++last_queue_number) {
    cl_command_queue handle = raw.get();
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    const Context owner = Context::retain(query<cl_context>(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT));
    const Ref<ContextState>& shared = Internals::state(owner);
    Device own = Device::retain(query<cl_device_id>(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE));
    // For a foreign context, one driver lists a sub-device's parent.
    while (!shared->has(own) && own.parent()) {
        own = own.parent();
    }
    const std::size_t index = shared->index_of(own);
    core = make_ref<QueueCore>(std::move(raw), properties);
    open(*core, shared, index);
    prepare_shutdown();
}

QueueState::~QueueState() {
    Registry<QueueState>::remove(core->handle.get(), this);
    close(*core);
}

} // namespace oclpp::detail
