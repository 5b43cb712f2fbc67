#include "program/compile.hpp"

#include "driver/quirks.hpp"
#include "program/arguments/type_probe.hpp"
#include "program/source/options.hpp"
#include "program/source/spirv.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// `verb` is what failed: "build", "compile" or "link".
[[noreturn]] void throw_build_error(const Attempt& attempt, const ContextState& context, const Source& source,
                                    std::string_view verb) {
    std::string log = log_of(attempt, context, source);
    if (log.empty()) {
        log = cat("the driver gave ", status_name(attempt.status), " and no log",
                  attempt.status == CL_LINK_PROGRAM_FAILURE
                      ? "; look for a function that no object defines, or that two do"
                      : "");
    }
    const bool bad_options = attempt.status == CL_INVALID_BUILD_OPTIONS ||
                             attempt.status == CL_INVALID_COMPILER_OPTIONS ||
                             attempt.status == CL_INVALID_LINKER_OPTIONS;
    throw BuildError(attempt.status,
                     bad_options
                         ? cat("the driver refused the ", verb, " options '", source.options, '\'')
                         : cat("the program failed to ", verb, " for '", context.devices.front().name, '\''),
                     std::move(log));
}

bool broken_by_arg_info(const Attempt& attempt, const ContextState& context) {
    return !attempt && context.quirks().arg_info_needs_parameters &&
           quirks::may_be_broken_by_arg_info(attempt.status, log_of(attempt, context, {}));
}

/// For a program that could only be built without argument information because of its parameterless
/// kernels: takes the signatures from a second build in which those have a parameter.
void borrow_signatures(const ContextState& context, const Recipe& recipe, std::vector<Signature>& kernels) {
    std::string macros;
    for (const Signature& kernel : kernels) {
        if (kernel.params.empty() && kernel.refusal == CL_SUCCESS) {
            macros += cat("#define ", kernel.name, "(unused) ", kernel.name, "(int oclpp_unused)\n");
        }
    }
    const Attempt second = recipe.make(context, {.before = macros, .options = arg_info_option});
    if (!second) {
        return;
    }
    for (Signature& found : read_signatures(second.program.get())) {
        const auto kernel = std::ranges::find(kernels, found.name, &Signature::name);
        if (kernel != kernels.end() && kernel->params.size() == found.params.size()) {
            kernel->params = std::move(found.params);
        }
    }
}

/// Adds what the driver doesn't say of a kernel, from the code and the options.
void add_details(const Recipe& recipe, const Code& code, std::vector<Signature>& kernels) {
    std::uint64_t private_bytes_of_modules = 0;
    bool non_uniform = true;
    bool has_spirv = false;
    for (const Unit& unit : recipe.units) {
        private_bytes_of_modules += unit.spirv ? private_bytes_of_spirv(*unit.spirv) : 0;
        non_uniform = non_uniform && allows_non_uniform_groups(unit.source->options, unit.spirv != nullptr);
        has_spirv = has_spirv || unit.spirv;
    }
    for (Signature& kernel : kernels) {
        kernel.can_split = can_be_split(code, kernel.name);
        kernel.private_bytes = private_bytes_of_modules + estimate_private_bytes(code, kernel.name);
        kernel.allows_non_uniform_groups = non_uniform;
        kernel.lacks_signs =
            has_spirv && std::ranges::none_of(code.kernels(), [&](const KernelHeading& heading) {
                return heading.name == kernel.name;
            });
    }
}

/// Makes the program, with argument information unless that breaks the driver. Gives whether it has that.
bool try_build(const ContextState& context, Recipe& recipe, Attempt& attempt) {
    attempt = recipe.links() ? recipe.link(context)
                             : recipe.make(context, {.after = recipe.appended, .options = arg_info_option});
    if (!broken_by_arg_info(attempt, context)) {
        return true;
    }
    if (recipe.links()) {
        for (Unit& unit : recipe.units) {
            unit.object = compile_unit(context, unit, {}).program;
        }
        attempt = recipe.link(context);
    } else {
        attempt = recipe.make(context, {.after = recipe.appended});
    }
    return false;
}

} // namespace

Ref<ProgramState> build(ContextState& context, Recipe recipe) {
    const Source of_link{.options = recipe.link_options};
    const Source& source = recipe.links() ? of_link : *recipe.units.front().source;
    const Code code(recipe.sources());
    TypeProbe types(context, recipe, code);
    recipe.appended = types.text();
    Attempt attempt;
    bool has_arg_info = try_build(context, recipe, attempt);
    if (!attempt && !recipe.appended.empty()) {
        // The probe may be at fault, and must not be in the log.
        recipe.appended.clear();
        has_arg_info = try_build(context, recipe, attempt);
    }
    if (!attempt) {
        throw_build_error(attempt, context, source, recipe.links() ? "link" : "build");
    }

    ProgramFacts facts{.options = cat(source.options, has_arg_info ? arg_info_option : ""),
                       .log = log_of(attempt, context, source),
                       .kernels = read_signatures(attempt.program.get())};
    if (!has_arg_info) {
        borrow_signatures(context, recipe, facts.kernels);
    }
    if (!recipe.appended.empty()) {
        types.read(attempt.program.get());
    }
    types.resolve(facts.kernels);
    add_details(recipe, code, facts.kernels);
    return make_program(std::move(attempt.program), context, std::move(facts), std::move(recipe));
}

Ref<ObjectState> compile(ContextState& context, Unit unit) {
    for (const DeviceFacts& facts : context.devices) {
        if (!facts.device.supports_linking()) {
            refuse_feature(facts.device, "linker; give all the sources to one builder, and use build()");
        }
    }
    Attempt attempt = compile_unit(context, unit, {.options = arg_info_option});
    if (broken_by_arg_info(attempt, context)) {
        attempt = compile_unit(context, unit, {});
    }
    if (!attempt) {
        throw_build_error(attempt, context, *unit.source, "compile");
    }
    auto object = make_ref<ObjectState>();
    object->context = Ref<ContextState>(&context);
    object->log = log_of(attempt, context, *unit.source);
    object->unit = std::move(unit);
    object->unit.object = attempt.program;
    return object;
}

} // namespace oclpp::detail
