#include "base/immortal.hpp"
#include "base/registry.hpp"
#include "base/triple.hpp"
#include "driver/query.hpp"
#include "driver/quirks.hpp"
#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"
#include "program/source/code.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/completion.hpp"

#include <algorithm>
#include <ostream>
#include <set>

namespace oclpp {
using namespace detail;
namespace {

/// Events name their command long after the kernel may be gone.
const char* interned(const std::string& name) {
    struct Names {
        std::mutex mutex;
        std::set<std::string> all;
    };
    auto& names = immortal<Names>();
    const std::scoped_lock lock(names.mutex);
    return names.all.insert(name).first->c_str();
}

KernelLimits limits_on(cl_kernel kernel, const DeviceFacts& facts) {
    if (kernel == nullptr) {
        return {.work_group_size = facts.max_work_group_size};
    }
    cl_device_id device = facts.device.handle();
    return {query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
            query<std::array<std::size_t, 3>>(clGetKernelWorkGroupInfo, kernel, device,
                                              CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)};
}

Ref<KernelState> wrap_foreign(Handle<cl_kernel> handle) {
    const Program program =
        Program::retain(query<cl_program>(clGetKernelInfo, handle.get(), CL_KERNEL_PROGRAM));
    const auto name = query<std::string>(clGetKernelInfo, handle.get(), CL_KERNEL_FUNCTION_NAME);
    auto kernel = make_ref<KernelState>(std::move(handle), state_of(program),
                                        state_of(program).kernel(quirks::name_in_source(name)));
    KernelState& state = *kernel;
    const Locked lock(state.mutex);
    state.exposed = true;
    state.set_outside.flip();
    for (KernelLimits& limits : kernel->limits) {
        // The driver's figure includes local arguments that were set before.
        limits.local_bytes = 0;
    }
    return kernel;
}

/// False unless the argument is bound to a value of this type, which fits whatever it is.
OCLPP_INLINE bool replace_plain_word(KernelState& kernel, std::size_t index, const ArgType& type,
                                     std::uint64_t word) noexcept OCLPP_REQUIRES(kernel.mutex) {
    if (index >= LaunchSettings::counted_args || (kernel.bound_plain & LaunchSettings::bit_of(index)) == 0 ||
        kernel.bound[index].type != &type) [[unlikely]] {
        return false;
    }
    kernel.bound[index].word = word;
    kernel.note_edit(LaunchSettings::bit_of(index));
    return true;
}

} // namespace

KernelState::KernelState(Handle<cl_kernel> raw, ProgramState& of, const Signature& known)
    : handle(std::move(raw)), program(&of), signature(known), interned_name(interned(known.name)),
      bound(known.params.size()), set_outside(known.params.size()) {
    ++of.kernels_made;
    for (const DeviceFacts& device : of.context->devices) {
        limits.push_back(of.built_for->has(device.device) ? limits_on(handle.get(), device)
                                                          : KernelLimits{.is_built = false});
    }
    if (handle && of.context->quirks().kernels_must_outlive_launches) {
        launches = make_ref<Tracker>();
    }
}

KernelState::~KernelState() {
    Registry<KernelState>::remove(handle.get(), this);
    delete spare_command.load();
    for (const std::atomic<KernelOp*>& spare : more_spare_commands) {
        delete spare.load();
    }
    delete spare_launch.load();
    if (was_launched) {
        reporting([this]() OCLPP_UNCHECKED_LOCKING {
            spare_driver_kernels.push_back(std::move(handle));
            spare_driver_kernels.push_back(std::move(svm_kernel.handle));
            retire(std::move(spare_driver_kernels));
        });
    }
}

void KernelState::retire(std::vector<Handle<cl_kernel>> driver_kernels) const {
    if (was_launched) {
        retire_after(Completion::of(*launches),
                     lingering(std::make_shared<decltype(driver_kernels)>(std::move(driver_kernels))));
    }
}

Kernel::Kernel(Handle<cl_kernel> handle)
    : state_(Registry<KernelState>::intern(handle.get(), [&] {
                 return wrap_foreign(std::move(handle));
             }).get()) {}

void Kernel::bind(const ParamKey& key, Arg arg, Site site) const {
    located(site, [&] {
        KernelState& kernel = kernel_of(state_);
        if (kernel.substitute) {
            kernel.substitute->bind(key, std::move(arg));
            return;
        }
        const std::size_t index = param_index(kernel.signature, key);
        const bool plain = arg.type != nullptr &&
                           check_arg(kernel.signature, index, arg, *kernel.program->context).takes_any_value;
        const std::uint64_t bit = LaunchSettings::bit_of(index) & ~LaunchSettings::reshaped;
        const Locked lock(kernel.mutex);
        // Swapped, so that the old buffer is let go of outside the lock.
        std::swap(kernel.bound[index], arg);
        kernel.bound_plain = plain ? kernel.bound_plain | bit : kernel.bound_plain & ~bit;
        if (kernel.bound[index].type == arg.type) {
            kernel.note_edit(bit);
        } else {
            kernel.note_reshaping();
        }
    });
}

bool Kernel::replace_word(std::size_t index, const ArgType& type, std::uint64_t word) const noexcept {
    // It doesn't wait for the lock, since a call on the way would make it save registers.
    auto* const kernel = static_cast<KernelState*>(state_.get());
    if (kernel == nullptr || !kernel->mutex.try_lock()) [[unlikely]] {
        return false;
    }
    if (!replace_plain_word(*kernel, index, type, word)) [[unlikely]] {
        kernel->mutex.unlock();
        return false;
    }
    kernel->mutex.unlock();
    return true;
}

void Kernel::bind_word(const ParamKey& key, const ArgType& type, std::uint64_t word, Site site) const {
    if (auto* const kernel = static_cast<KernelState*>(state_.get());
        kernel != nullptr && !kernel->substitute) {
        const std::size_t index = located(site, [&] { return param_index(kernel->signature, key); });
        if (const Locked lock(kernel->mutex); replace_plain_word(*kernel, index, type, word)) {
            return;
        }
    }
    Arg arg;
    arg.type = &type;
    arg.word = word;
    bind(key, std::move(arg), site);
}

void Kernel::bind_reached(std::vector<Arg> targets) const {
    KernelState& kernel = kernel_of(state_);
    const Locked lock(kernel.mutex);
    kernel.reached.swap(targets);
    kernel.note_reshaping();
}

const Kernel& Kernel::set_default_size(Dims LaunchSettings::* field, const Dims& size, unsigned bit) const {
    KernelState& kernel = kernel_of(state_);
    const Locked lock(kernel.mutex);
    kernel.defaults.set(kernel.defaults.*field, size, bit,
                        field == &LaunchSettings::extent ? LaunchSettings::has_extent : 0);
    kernel.defaults.given &= size.rank() == 0 ? ~bit : ~0U;
    kernel.note_reshaping();
    return *this;
}

void Kernel::unset_arg(const ParamKey& key, Site site) const {
    bind(key, {}, site);
}

Kernel& Kernel::set_default_queue(Queue queue, Site site) & {
    located(site, [&] {
        const KernelState& kernel = kernel_of(state_);
        if (queue) {
            require_same_context(*kernel.program->context, "the kernel", *state_of(queue).context(),
                                 "the queue");
        }
    });
    default_queue_ = std::move(queue);
    return *this;
}

std::string Kernel::name() const {
    return kernel_of(state_).signature.name;
}

std::vector<Param> Kernel::params() const {
    return kernel_of(state_).signature.params;
}

std::string Kernel::signature() const {
    return to_string(kernel_of(state_).signature);
}

std::size_t Kernel::dimensions_used() const {
    const KernelState& kernel = kernel_of(state_);
    const Recipe& recipe = kernel.program->recipe;
    return recipe.units.empty()
               ? 0
               : detail::dimensions_used(Code(recipe.sources()), kernel.signature.name).value_or(0);
}

std::vector<std::string> Kernel::image_functions(const ParamKey& key, Site site) const {
    return located(site, [&] {
        const KernelState& kernel = kernel_of(state_);
        const std::set<std::string> found =
            detail::image_functions(Code(kernel.program->recipe.sources()), kernel.signature.name,
                                    param_index(kernel.signature, key));
        return std::vector(found.begin(), found.end());
    });
}

Program Kernel::program() const {
    return Internals::make<Program>(kernel_of(state_).program);
}

WorkGroupInfo Kernel::work_group_info(const Device& device, Site site) const {
    return located(site, [&] {
        const KernelState& kernel = kernel_of(state_);
        const ContextState& context = *kernel.program->context;
        const std::size_t usual = default_queue_
                                      ? state_of(default_queue_).device_index()
                                      : context.index_of(kernel.program->built_for->devices.front().device);
        const std::size_t index = device ? context.index_of(device) : usual;
        const KernelLimits& limits = kernel.limits[index];
        require_built(limits, context.devices[index]);
        if (kernel.substitute) {
            return WorkGroupInfo{limits.work_group_size, 1, {}, 0, 0};
        }
        cl_device_id id = context.devices[index].device.handle();
        return WorkGroupInfo{
            limits.work_group_size,
            std::max<std::size_t>(1, query<std::size_t>(clGetKernelWorkGroupInfo, kernel.handle.get(), id,
                                                        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
            first_of(limits.required, limits.required[0] != 0 ? 3 : 0), limits.local_bytes,
            query<cl_ulong>(clGetKernelWorkGroupInfo, kernel.handle.get(), id, CL_KERNEL_PRIVATE_MEM_SIZE)};
    });
}

cl_kernel Kernel::handle() const noexcept {
    if (!state_) {
        return nullptr;
    }
    auto& kernel = static_cast<KernelState&>(*state_);
    const Locked lock(kernel.mutex);
    if (!std::exchange(kernel.exposed, true)) {
        kernel.loaded = nullptr;
        kernel.note_reshaping();
    }
    return kernel.handle.get();
}

std::ostream& operator<<(std::ostream& out, const Kernel& kernel) {
    return out << "Kernel(" << (kernel ? kernel.signature() : "empty") << ')';
}

} // namespace oclpp
