#include "runtime/queue_state.hpp"

#include <oclpp/flow/stream.hpp>
#include <oclpp/runtime/marker.hpp>

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

struct HostFnOp final : Cloneable<HostFnOp> {
    HostFnOp(const Queue& on, Callback<void()> to_run) : function(std::move(to_run)) { queue = on; }

    void prepare(QueueState& target) override {
        if (!function) {
            refuse(CL_INVALID_VALUE, "host_fn was given an empty function");
        }
        if (!target.core->in_order) {
            refuse(CL_INVALID_COMMAND_QUEUE,
                   "a host function needs an in-order queue, to have a place in its order");
        }
        plan.name = "host function";
        plan.on_host = true;
    }
    void run_on_host(QueueState& /*target*/) override { function(); }

    Callback<void()> function;
};

} // namespace

Stream::Stream(const Context& context, std::size_t device_index, Site site)
    : Queue(Queue::builder().context(context).device(context.device(device_index, site)).build(site)) {}

Stream::Stream(Queue queue, Site site) : Queue(std::move(queue)) {
    if (located(site, [&] { return is_out_of_order(); })) {
        throw Error(CL_INVALID_COMMAND_QUEUE,
                    "a Stream is in order, and this queue is out of order; use it as a Queue", site);
    }
}

std::size_t Stream::device_index() const {
    return state_of<Queue>(*this).device_index();
}

Backend Stream::backend() const {
    return device().platform().backend();
}

Event Stream::record(Site site) const {
    Event event;
    marker().label("record").enew(event).enq(site);
    return event;
}

void Stream::wait(const Event& event, Site site) const {
    barrier().label("wait").ewait(event).enq(site);
}

HostFnCmd Stream::host_fn(Callback<void()> function) const {
    state_of<Queue>(*this);
    return HostFnCmd(new HostFnOp(*this, std::move(function)));
}

std::ostream& operator<<(std::ostream& out, const Stream& stream) {
    if (!stream) {
        return out << "Stream(empty)";
    }
    return out << cat("Stream(device ", stream.device_index(), " '", stream.device().name(), "', ",
                      stream.backend(), ')');
}

} // namespace oclpp
