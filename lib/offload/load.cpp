#include "offload/load.hpp"

#include "program/cache/cache.hpp"
#include "program/cache/saved_program.hpp"
#include "program/source/spirv.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

bool is_whole(const Signature& kernel) {
    return std::ranges::count(kernel.params, ParamKind::unknown, &Param::kind) == 0;
}

/// Null if a device doesn't take the module, or if arguments could then not be checked.
Ref<ProgramState> from_spirv(ContextState& context, const BundledProgram& bundled) {
    Ref<ProgramState> program;
    try {
        program = build_through_cache(
            context, spirv_unit(context, specialised_spirv(bundled.spirv, {}), bundled.source->options));
    } catch (const Error&) {
        return {};
    }
    for (const std::string& name : bundled.kernels) {
        const auto kernel = std::ranges::find(program->facts.kernels, name, &Signature::name);
        const Signature* known = bundled.signature(name);
        if (kernel == program->facts.kernels.end() ||
            (known != nullptr ? known->params.size() != kernel->params.size() : !is_whole(*kernel))) {
            return {};
        }
        if (known != nullptr) {
            kernel->params = known->params;
            kernel->can_split = known->can_split;
            kernel->lacks_signs = false;
        }
    }
    return program;
}

} // namespace

void require_types(const ContextState& context, const std::vector<std::string>& arguments,
                   const BuildError& error) {
    for (const DeviceFacts& facts : context.devices) {
        for (const std::string& argument : arguments) {
            if (const std::string_view needed = extension_for(argument);
                !needed.empty() && !facts.device.supports(needed)) {
                refuse_feature(facts.device, "arithmetic on ", argument, " (", needed,
                               "), which may be why the build failed:\n", error.log());
            }
        }
    }
}

Loaded load_bundled(ContextState& context, const BundledProgram& bundled, bool strict) {
    const Unit source{bundled.source};
    std::vector<std::string> refusals;
    for (const std::string& binary : bundled.binaries) {
        try {
            const Ref<ProgramState> program = load_program(context, read_saved(binary));
            program->recipe.units = {source};
            return {program, offload::Form::binary};
        } catch (const Error& error) {
            refusals.emplace_back(error.what());
        }
    }
    if (strict) {
        throw Unsupported(
            cat("strict mode refuses to compile at run time, and the bundle has no binary that device '",
                context.devices.front().name, "' takes; give that device to the device pass with --device",
                refusals.empty() ? "" : cat(" (", join(refusals, "; "), ')')));
    }
    if (!bundled.spirv.empty()) {
        if (const Ref<ProgramState> program = from_spirv(context, bundled)) {
            program->recipe.units = {source};
            return {program, offload::Form::spirv};
        }
    }
    try {
        return {build_through_cache(context, source), offload::Form::source};
    } catch (const BuildError& error) {
        // Only now, since a kernel may store halves on a device that cannot add them.
        require_types(context, bundled.arguments, error);
        throw;
    }
}

} // namespace oclpp::detail
