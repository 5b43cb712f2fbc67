#include "base/registry.hpp"
#include "driver/query.hpp"
#include "program/cache/cache.hpp"
#include "program/cache/saved_program.hpp"
#include "program/compile.hpp"
#include "program/source/options.hpp"

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

std::vector<std::string> names_of(const ProgramState& program) {
    std::vector<std::string> names;
    std::ranges::transform(program.facts.kernels, std::back_inserter(names), &Signature::name);
    return names;
}

Ref<ProgramState> wrap_foreign(Handle<cl_program> handle) {
    cl_program raw = handle.get();
    const Context context = Context::retain(query<cl_context>(clGetProgramInfo, raw, CL_PROGRAM_CONTEXT));
    auto devices = query<std::vector<cl_device_id>>(clGetProgramInfo, raw, CL_PROGRAM_DEVICES);
    std::erase_if(devices, [&](cl_device_id device) {
        return query<cl_build_status>(clGetProgramBuildInfo, raw, device, CL_PROGRAM_BUILD_STATUS) !=
               CL_BUILD_SUCCESS;
    });
    if (devices.empty()) {
        refuse(CL_INVALID_PROGRAM_EXECUTABLE,
               "this program is not built; call clBuildProgram before wrapping it");
    }
    ProgramFacts facts{
        .options = query<std::string>(clGetProgramBuildInfo, raw, devices.front(), CL_PROGRAM_BUILD_OPTIONS),
        .log = query<std::string>(clGetProgramBuildInfo, raw, devices.front(), CL_PROGRAM_BUILD_LOG),
        .kernels = read_signatures(raw)};
    std::size_t il_bytes = 0;
    const bool from_spirv = context.device().supports_il() &&
                            clGetProgramInfo(raw, CL_PROGRAM_IL, 0, nullptr, &il_bytes) == CL_SUCCESS &&
                            il_bytes != 0;
    for (Signature& kernel : facts.kernels) {
        kernel.lacks_signs = from_spirv;
        kernel.allows_non_uniform_groups = allows_non_uniform_groups(facts.options, from_spirv);
    }
    std::vector<Device> built_for = context.devices();
    std::erase_if(built_for,
                  [&](const Device& device) { return std::ranges::count(devices, device.handle()) == 0; });
    return make_ref<ProgramState>(std::move(handle), *state_of(context).part(built_for), std::move(facts));
}

} // namespace

bool ProgramFacts::has_refusal() const {
    return std::ranges::any_of(kernels, [](const Signature& kernel) { return kernel.refusal != CL_SUCCESS; });
}

ProgramState::~ProgramState() {
    store_if_deferred(*this);
    Registry<ProgramState>::remove(handle.get(), this);
}

const Signature& ProgramState::kernel(std::string_view name) const {
    const auto found = std::ranges::find(facts.kernels, name, &Signature::name);
    if (found == facts.kernels.end()) {
        refuse(CL_INVALID_KERNEL_NAME, "the program has no kernel '", name, "'; it has ",
               facts.kernels.empty() ? "none at all" : join(names_of(*this), ", "));
    }
    if (found->refusal != CL_SUCCESS) {
        refuse(found->refusal, "the program has built, but its kernel '", name,
               "' cannot be used: clCreateKernel failed with ", status_name(found->refusal));
    }
    return *found;
}

Ref<ProgramState> detail::make_program(Handle<cl_program> handle, ContextState& context, ProgramFacts facts,
                                       Recipe recipe) {
    return Registry<ProgramState>::intern(handle.get(), [&] {
        auto program = make_ref<ProgramState>(std::move(handle), context, std::move(facts));
        program->recipe = std::move(recipe);
        return program;
    });
}

Program::Program(Handle<cl_program> handle)
    : state_(Registry<ProgramState>::intern(handle.get(), [&] { return wrap_foreign(std::move(handle)); })) {}

std::vector<std::string> Program::kernel_names() const {
    return names_of(require(state_));
}

std::string Program::build_log() const {
    return require(state_).facts.log;
}

std::vector<std::byte> Program::binary(Site site) const {
    const std::string saved = located(site, [&] { return save_program(require(state_)); });
    const auto bytes = std::as_bytes(std::span(saved));
    return {bytes.begin(), bytes.end()};
}

bool Program::from_cache() const {
    return require(state_).from_cache;
}

Context Program::context() const {
    return to_context(require(state_).context);
}

std::vector<Device> Program::devices() const {
    return to_context(require(state_).built_for).devices();
}

cl_program Program::handle() const noexcept {
    return state_ ? state_->handle.get() : nullptr;
}

std::ostream& operator<<(std::ostream& out, const Program& program) {
    return out << "Program(" << (program ? join(program.kernel_names(), ", ") : "empty") << ')';
}

} // namespace oclpp
