#include "program/compile.hpp"

#include "base/query.hpp"
#include "runtime/quirks.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::string_view arg_info_option = " -cl-kernel-arg-info";

/// Each distinct log once, under its device's name if they differ.
std::string log_of(const Attempt& attempt, const ContextState& context, const Source& source) {
    std::vector<std::string> logs;
    std::vector<std::string> named;
    for (const DeviceFacts& device : context.devices) {
        std::string log = map_log(query<std::string>(clGetProgramBuildInfo, attempt.program.get(),
                                                     device.device.handle(), CL_PROGRAM_BUILD_LOG),
                                  source);
        if (!log.empty() && std::ranges::find(logs, log) == logs.end()) {
            named.push_back(cat("on device '", device.name, "':\n", log));
            logs.push_back(std::move(log));
        }
    }
    return join(logs.size() > 1 ? named : logs, "\n");
}

[[noreturn]] void throw_build_error(const Attempt& attempt, const ContextState& context,
                                    const Source& source) {
    std::string log = log_of(attempt, context, source);
    if (log.empty()) {
        log = cat("the driver gave ", status_name(attempt.status), " and no log");
    }
    throw BuildError(attempt.status,
                     attempt.status == CL_INVALID_BUILD_OPTIONS
                         ? cat("the driver refused the build options '", source.options, '\'')
                         : cat("the program failed to build for '", context.devices.front().name, '\''),
                     std::move(log));
}

/// For a program that could only be built without argument information because of its parameterless
/// kernels: takes the signatures from a twin in which those have a parameter.
void borrow_signatures(const ContextState& context, const Source& source, std::vector<Signature>& kernels) {
    std::string macros;
    for (const Signature& kernel : kernels) {
        if (kernel.params.empty()) {
            macros += cat("#define ", kernel.name, "(unused) ", kernel.name, "(int oclpp_unused)\n");
        }
    }
    const Attempt twin = try_build(context, macros + source.text, cat(source.options, arg_info_option));
    if (twin.status != CL_SUCCESS) {
        return;
    }
    for (Signature& found : read_signatures(twin.program.get())) {
        const auto kernel = std::ranges::find(kernels, found.name, &Signature::name);
        if (kernel != kernels.end() && kernel->params.size() == found.params.size()) {
            kernel->params = std::move(found.params);
        }
    }
}

} // namespace

Attempt try_build(const ContextState& context, const std::string& text, const std::string& options) {
    const char* start = text.c_str();
    const std::size_t length = text.size();
    Attempt attempt{create("clCreateProgramWithSource", clCreateProgramWithSource, context.handle.get(), 1U,
                           &start, &length)};
    attempt.status = clBuildProgram(attempt.program.get(), 0, nullptr, options.c_str(), nullptr, nullptr);
    return attempt;
}

Ref<ProgramState> compile(ContextState& context, const Source& source) {
    ProgramFacts facts;
    facts.options = cat(source.options, arg_info_option);
    Attempt attempt = try_build(context, source.text, facts.options);
    const bool without_arg_info =
        attempt.status != CL_SUCCESS &&
        quirks::arg_info_broke_the_build(context.devices.front().backend, log_of(attempt, context, source));
    if (without_arg_info) {
        facts.options = source.options;
        attempt = try_build(context, source.text, facts.options);
    }
    if (attempt.status != CL_SUCCESS) {
        throw_build_error(attempt, context, source);
    }

    facts.log = log_of(attempt, context, source);
    facts.kernels = read_signatures(attempt.program.get());
    if (without_arg_info) {
        borrow_signatures(context, source, facts.kernels);
    }
    resolve_type_names(context, source, facts.kernels);
    std::vector<std::string> names;
    std::ranges::transform(facts.kernels, std::back_inserter(names), &Signature::name);
    const std::vector<bool> splittable = can_be_split(source, names);
    for (std::size_t i = 0; i < names.size(); ++i) {
        facts.kernels[i].can_split = splittable[i];
    }
    return make_program(std::move(attempt.program), context, std::move(facts));
}

} // namespace oclpp::detail
