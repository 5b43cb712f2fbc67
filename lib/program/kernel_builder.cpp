#include "base/builder_settings.hpp"
#include "base/registry.hpp"
#include "driver/quirks.hpp"
#include "program/kernel_state.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

Ref<KernelState> make_kernel(Handle<cl_kernel> handle, ProgramState& program, const Signature& signature) {
    return Registry<KernelState>::intern(
        handle.get(), [&] { return make_ref<KernelState>(std::move(handle), program, signature); });
}

/// With the arguments that only the driver knows.
Handle<cl_kernel> clone_in_driver(const KernelState& kernel) {
    const Device& device = kernel.program->context->devices.front().device;
    if (!clCloneKernel.exists() || !device.version_at_least(2, 1)) {
        refuse_feature(device, "way to clone a foreign kernel's arguments, which needs OpenCL 2.1; bind them "
                               "all with set_arg first");
    }
    return create("clCloneKernel", clCloneKernel, kernel.handle.get());
}

Ref<KernelState> copy_of(KernelState& original) {
    const Locked lock(original.mutex);
    std::vector<bool> set_outside = original.set_outside;
    for (std::size_t index = 0; index < set_outside.size(); ++index) {
        set_outside[index] = set_outside[index] && original.bound[index].type == nullptr;
    }
    const bool exposed = std::count(set_outside.begin(), set_outside.end(), true) != 0;
    Ref<KernelState> state;
    if (original.substitute) {
        state = original.substitute->clone();
    } else {
        state = make_kernel(exposed ? clone_in_driver(original)
                                    : create_kernel(*original.program, original.signature.name),
                            *original.program, original.signature);
    }
    KernelState& copy = *state;
    const Locked copy_lock(copy.mutex);
    copy.limits = original.limits;
    copy.defaults = original.defaults;
    copy.bound = original.bound;
    copy.reached = original.reached;
    copy.bound_plain = original.bound_plain;
    copy.set_outside = std::move(set_outside);
    copy.exposed = exposed;
    return state;
}

} // namespace

Handle<cl_kernel> detail::create_kernel(const ProgramState& program, const std::string& name) {
    try {
        return create("clCreateKernel", clCreateKernel, program.handle.get(), name.c_str());
    } catch (const Error& error) {
        if (error.status() != CL_INVALID_KERNEL_NAME) {
            throw;
        }
    }
    return create("clCreateKernel", clCreateKernel, program.handle.get(),
                  cat(quirks::builtin_prefix, name).c_str());
}

Kernel Kernel::clone(Site site) const {
    return located(site, [&] {
        Kernel copy(Ref<KernelHead>(copy_of(kernel_of(state_)).get()));
        copy.default_queue_ = default_queue_;
        return copy;
    });
}

struct KernelBuilder::Spec {
    struct Keyed {
        std::optional<std::string> name;
        std::size_t index;
        Arg arg;
    };

    Program program;
    std::string name;
    Queue queue;
    ArgList positional;
    std::vector<Keyed> keyed;
    LaunchSettings settings;
};

KernelBuilder& KernelBuilder::program(const Program& program) & {
    edit(spec_).program = program;
    return *this;
}

KernelBuilder& KernelBuilder::name(std::string_view name) & {
    edit(spec_).name = name;
    return *this;
}

KernelBuilder& KernelBuilder::queue(const Queue& queue) & {
    edit(spec_).queue = queue;
    return *this;
}

LaunchSettings& KernelBuilder::settings() {
    return edit(spec_).settings;
}

ArgList& KernelBuilder::positional() {
    return edit(spec_).positional;
}

void KernelBuilder::add_keyed(const ParamKey& key, const Arg& arg) {
    edit(spec_).keyed.push_back(
        {key.by_name() ? std::optional<std::string>(key.name()) : std::nullopt, key.index(), arg});
}

Kernel KernelBuilder::build(Site site) const {
    return located(site, [&] {
        const Spec& spec = settings_of(spec_);
        if (!spec.program || spec.name.empty()) {
            refuse(CL_INVALID_VALUE, "a kernel needs a program and a name; give the builder ",
                   spec.program ? ".name(n)" : ".program(p)");
        }
        ProgramState& program = state_of(spec.program);
        const Signature& signature = program.kernel(spec.name);
        const Ref<KernelState> state = make_kernel(create_kernel(program, spec.name), program, signature);
        {
            KernelState& made = *state;
            const Locked lock(made.mutex);
            made.defaults = spec.settings;
        }
        program.context->note_made(state->made_at, site);
        Kernel kernel(Ref<KernelHead>(state.get()));
        kernel.set_default_queue(spec.queue, site);
        std::size_t position = 0;
        for (const Arg& arg : spec.positional.flattened()) {
            kernel.bind(position++, arg, site);
        }
        for (const auto& [name, index, arg] : spec.keyed) {
            kernel.bind(name ? ParamKey(*name) : ParamKey(index), arg, site);
        }
        return kernel;
    });
}

} // namespace oclpp
