#include "base/builder_settings.hpp"
#include "runtime/queue_state.hpp"

#include <oclpp/program/pro_que.hpp>

#include <ostream>

namespace oclpp {
using namespace detail;

ProQue::ProQue(Queue queue, Program program, Dims dims, Site site)
    : queue_(std::move(queue)), program_(std::move(program)), dims_(dims) {
    located(site, [&] {
        require_same_context(*state_of(queue_).context(), "the queue", state_of(program_.context()),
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

Memory ProQue::create_untyped(const ElementType& element, Site site) const {
    if (dims_.rank() == 0) {
        throw Error(CL_INVALID_BUFFER_SIZE,
                    "create_buffer needs a size; give the ProQue one with .dims(n) or set_dims(n)", site);
    }
    UntypedBuilder builder;
    builder.queue(queue_);
    builder.len(dims_.len());
    builder.fill_val(std::vector<std::byte>(element.size));
    return builder.build_buffer(element, 1, site);
}

struct ProQueBuilder::Spec {
    ProgramBuilder program;
    Dims dims;
    Device device;
    Context context;
    bool profiling = false;
};

ProQueBuilder& ProQueBuilder::src(std::string_view text) & {
    edit(spec_).program.src(text);
    return *this;
}

ProQueBuilder& ProQueBuilder::src_file(const Path& file) & {
    edit(spec_).program.src_file(file);
    return *this;
}

ProQueBuilder& ProQueBuilder::program(const ProgramBuilder& builder) & {
    edit(spec_).program = builder;
    return *this;
}

ProQueBuilder& ProQueBuilder::dims(const Dims& dims) & {
    edit(spec_).dims = dims;
    return *this;
}

ProQueBuilder& ProQueBuilder::device(const Device& device) & {
    edit(spec_).device = device;
    return *this;
}

ProQueBuilder& ProQueBuilder::context(const Context& context) & {
    edit(spec_).context = context;
    return *this;
}

ProQueBuilder& ProQueBuilder::profiling(bool on) & {
    edit(spec_).profiling = on;
    return *this;
}

ProQue ProQueBuilder::build(Site site) const {
    const Spec& spec = settings_of(spec_);
    const Context context =
        spec.context
            ? spec.context
            : Context::builder().device(spec.device ? spec.device : Device::select(site)).build(site);
    return {Queue::builder().context(context).device(spec.device).profiling(spec.profiling).build(site),
            spec.program.build(context, site), spec.dims, site};
}

std::ostream& operator<<(std::ostream& out, const ProQue& pro_que) {
    return out << "ProQue(" << pro_que.queue() << ", " << pro_que.program() << ", dims " << pro_que.dims()
               << ')';
}

} // namespace oclpp
