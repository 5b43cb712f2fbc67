#include "arguments/kernel_file.hpp"

#include "arguments/numbers.hpp"
#include "results/progress.hpp"

#include <oclpp/program/kernel.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace oclpp::cli {

ProgramBuilder file_builder(const Options& options) {
    ProgramBuilder builder = Program::builder().src_file(options.target);
    for (const std::string& folder : options.include_dirs) {
        builder.include_dir(folder);
    }
    for (const std::string& define : options.defines) {
        const auto [name, value] =
            split_assignment(define.find('=') == std::string::npos ? define + "=1" : define, "-D");
        builder.define(name, value);
    }
    for (const std::string& option : options.build_options) {
        builder.option(option);
    }
    return builder;
}

namespace {

/// `more` is source that follows the file's.
Program build_with(const Options& options, const Context& context, const std::string& more) {
    ProgramBuilder builder = file_builder(options);
    if (!more.empty()) {
        builder.src(more);
    }
    const Progress progress("building " + options.target);
    return builder.build(context, {});
}

} // namespace

Program build_file(const Options& options, const Context& context) {
    Program program = build_with(options, context, "");
    if (const std::string log = program.build_log(); !log.empty()) {
        fmt::print(stderr, "{}\n", log);
    }
    return program;
}

std::vector<Kernel> chosen_kernels(const Options& options, const Queue& queue) {
    const Program program = build_file(options, queue.context());
    const std::vector<std::string> names = program.kernel_names();
    if (names.empty()) {
        throw std::runtime_error(fmt::format("'{}' has no kernels", options.target));
    }
    std::vector<Kernel> kernels;
    for (const std::string& name : options.kernels.empty() ? names : options.kernels) {
        if (options.kernels.empty() ? names.size() != 1 : std::ranges::count(names, name) == 0) {
            throw UsageError(fmt::format("{}name one of the kernels of '{}': {}",
                                         options.kernels.empty() ? "" : "there is no '" + name + "'; ",
                                         options.target, fmt::join(names, ", ")));
        }
        kernels.push_back(Kernel::builder().program(program).name(name).queue(queue).build({}));
    }
    return kernels;
}

std::int64_t constant_of_file(const Options& options, const Queue& queue, std::string_view name,
                              std::string_view what) {
    try {
        const Program program = build_with(
            options, queue.context(),
            fmt::format("kernel void oclpp_constant(global long* oclpp_value) {{ *oclpp_value = {}; }}",
                        name));
        const auto value = Buffer<std::int64_t>::with_capacity(queue, 1, {});
        Kernel::builder()
            .program(program)
            .name("oclpp_constant")
            .queue(queue)
            .arg(value)
            .build({})
            .cmd()
            .for_each(1)
            .enq({});
        return value.read_at(0);
    } catch (const BuildError&) {
        throw UsageError(
            fmt::format("{}: '{}' is neither an integer nor a constant of '{}'", what, name, options.target));
    }
}

} // namespace oclpp::cli
