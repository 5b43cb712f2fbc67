#include "runtime/queue_state.hpp"

#include <oclpp/program/pro_que.hpp>

#include <ostream>

namespace oclpp {
using namespace detail;

ProQue::ProQue(Queue queue, Program program, Dims dims, Site site)
    : queue_(std::move(queue)), program_(std::move(program)), dims_(dims) {
    located(site, [&] {
        require_same_context(*state_of(queue_).context, "the queue", state_of(program_.context()),
                             "the program");
    });
}

KernelBuilder ProQue::kernel_builder(std::string_view name) const {
    KernelBuilder builder = Kernel::builder().program(program_).name(name).queue(queue_);
    if (dims_.rank() != 0) {
        builder.global_work_size(dims_);
    }
    return builder;
}

std::size_t ProQue::required_len(Site site) const {
    if (dims_.rank() == 0) {
        throw Error(CL_INVALID_BUFFER_SIZE,
                    "create_buffer needs a size; give the ProQue one with .dims(n) or set_dims(n)", site);
    }
    return dims_.len();
}

ProQue ProQueBuilder::build(Site site) const {
    const Context context =
        context_ ? context_ : Context::builder().device(device_ ? device_ : Device::select(site)).build(site);
    return {Queue::builder().context(context).device(device_).profiling(profiling_).build(site),
            program_.build(context, site), dims_, site};
}

std::ostream& operator<<(std::ostream& out, const ProQue& pro_que) {
    return out << "ProQue(" << pro_que.queue() << ", " << pro_que.program() << ", dims " << pro_que.dims()
               << ')';
}

} // namespace oclpp
