#include "base/registry.hpp"
#include "program/kernel_state.hpp"
#include "runtime/quirks.hpp"

namespace oclpp {
using namespace detail;
namespace {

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

} // namespace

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
        auto handle = create_kernel(program.handle.get(), spec.name);
        const Ref<KernelState> state = Registry<KernelState>::intern(
            handle.get(), [&] { return make_ref<KernelState>(std::move(handle), program, signature); });
        state->defaults = spec.settings;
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
