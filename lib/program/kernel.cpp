#include "base/query.hpp"
#include "base/registry.hpp"
#include "program/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/quirks.hpp"

#include <ostream>
#include <set>

namespace oclpp {
using namespace detail;
namespace {

/// Events name their command long after the kernel may be gone.
const char* lasting(const std::string& name) {
    struct Names {
        std::mutex mutex;
        std::set<std::string> all;
    };
    auto& names = immortal<Names>();
    const std::scoped_lock lock(names.mutex);
    return names.all.insert(name).first->c_str();
}

KernelLimits limits_on(cl_kernel kernel, const DeviceFacts& facts) {
    cl_device_id device = facts.device.handle();
    return {query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
            query<std::array<std::size_t, 3>>(clGetKernelWorkGroupInfo, kernel, device,
                                              CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)};
}

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name) {
    try {
        return create("clCreateKernel", clCreateKernel, program, name.c_str());
    } catch (const Error& error) {
        if (error.status() != CL_INVALID_KERNEL_NAME) {
            throw;
        }
    }
    return create("clCreateKernel", clCreateKernel, program, cat(quirks::builtin_prefix, name).c_str());
}

Ref<KernelState> wrap_foreign(Handle<cl_kernel> handle) {
    const Program program =
        Program::retain(query<cl_program>(clGetKernelInfo, handle.get(), CL_KERNEL_PROGRAM));
    const auto name = query<std::string>(clGetKernelInfo, handle.get(), CL_KERNEL_FUNCTION_NAME);
    auto kernel = make_ref<KernelState>(std::move(handle), state_of(program),
                                        state_of(program).kernel(quirks::name_in_source(name)));
    kernel->exposed = true;
    kernel->left_to_maker.flip();
    for (KernelLimits& limits : kernel->limits) {
        // The driver's figure includes local arguments that were set before.
        limits.local_bytes = 0;
    }
    return kernel;
}

} // namespace

KernelState::KernelState(Handle<cl_kernel> raw, ProgramState& of, const Signature& known)
    : handle(std::move(raw)), program(&of), signature(known), lasting_name(lasting(known.name)),
      bound(known.params.size()), left_to_maker(known.params.size()) {
    for (const DeviceFacts& device : of.context->devices) {
        limits.push_back(limits_on(handle.get(), device));
    }
}

KernelState::~KernelState() {
    Registry<KernelState>::remove(handle.get(), this);
    delete spare_command.load();
    delete spare_launch.load();
}

Kernel::Kernel(Handle<cl_kernel> handle)
    : state_(Registry<KernelState>::intern(handle.get(), [&] { return wrap_foreign(std::move(handle)); })) {}

void Kernel::bind(const ParamKey& key, Arg arg, Site site) const {
    located(site, [&] {
        KernelState& kernel = require(state_);
        const std::size_t index = param_index(kernel.signature, key);
        const bool plain = arg.type != nullptr &&
                           check_arg(kernel.signature, index, arg, *kernel.program->context).takes_any_value;
        const std::uint64_t bit = LaunchSettings::bit_of(index) & ~LaunchSettings::reshaped;
        const std::scoped_lock lock(kernel.mutex);
        // Swapped, so that the old buffer is let go of outside the lock.
        std::swap(kernel.bound[index], arg);
        kernel.bound_plain = plain ? kernel.bound_plain | bit : kernel.bound_plain & ~bit;
        kernel.approval.operation = nullptr;
        ++kernel.ticket;
    });
}

void Kernel::bind_word(const ParamKey& key, const ArgType& type, std::uint64_t word, Site site) const {
    if (KernelState* kernel = state_.get()) [[likely]] {
        const std::size_t index =
            key.by_name() ? located(site, [&] { return param_index(kernel->signature, key); }) : key.index();
        const std::scoped_lock lock(kernel->mutex);
        if (index < 63 && ((kernel->bound_plain >> index) & 1U) != 0 && kernel->bound[index].type == &type)
            [[likely]] {
            kernel->bound[index].word = word;
            kernel->bound_changed |= std::uint64_t{1} << index;
            return;
        }
    }
    bind(key, {.type = &type, .word = word, .memory = {}, .bytes = {}}, site);
}

Kernel& Kernel::set_default_queue(Queue queue, Site site) & {
    located(site, [&] {
        const KernelState& kernel = require(state_);
        if (queue) {
            require_same_context(*kernel.program->context, "the kernel", *state_of(queue).context,
                                 "the queue");
        }
    });
    default_queue_ = std::move(queue);
    return *this;
}

std::string Kernel::name() const {
    return require(state_).signature.name;
}

std::vector<Param> Kernel::params() const {
    return require(state_).signature.params;
}

std::string Kernel::signature() const {
    return to_string(require(state_).signature);
}

Program Kernel::program() const {
    return Internals::make<Program>(require(state_).program);
}

cl_kernel Kernel::handle() const noexcept {
    if (!state_) {
        return nullptr;
    }
    const std::scoped_lock lock(state_->mutex);
    state_->exposed = true;
    state_->approval.operation = nullptr;
    return state_->handle.get();
}

Kernel KernelBuilder::build(Site site) const {
    return located(site, [&] {
        if (!program_ || name_.empty()) {
            refuse(CL_INVALID_VALUE, "a kernel needs a program and a name; give the builder ",
                   program_ ? ".name(n)" : ".program(p)");
        }
        ProgramState& program = state_of(program_);
        const Signature& signature = program.kernel(name_);
        auto handle = create_kernel(program.handle.get(), name_);
        Kernel kernel(Registry<KernelState>::intern(
            handle.get(), [&] { return make_ref<KernelState>(std::move(handle), program, signature); }));
        kernel.state_->defaults = settings_;
        kernel.set_default_queue(queue_, site);
        for (std::size_t index = 0; index < positional_.size(); ++index) {
            kernel.bind(index, positional_[index], site);
        }
        for (const Keyed& keyed : keyed_) {
            kernel.bind(keyed.by_name ? ParamKey(keyed.name) : ParamKey(keyed.index), keyed.arg, site);
        }
        return kernel;
    });
}

std::ostream& operator<<(std::ostream& out, const Kernel& kernel) {
    return out << "Kernel(" << (kernel ? kernel.signature() : "empty") << ')';
}

} // namespace oclpp
