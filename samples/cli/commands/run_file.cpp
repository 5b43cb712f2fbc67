#include "arguments/arguments.hpp"
#include "arguments/numbers.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "results/outputs.hpp"
#include "results/progress.hpp"
#include "results/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace oclpp::cli {
namespace {

Program build(const Options& options, const Context& context) {
    ProgramBuilder builder = Program::builder().src_file(options.target);
    for (const std::string& folder : options.include_dirs) {
        builder.include_dir(folder);
    }
    for (const std::string& define : options.defines) {
        const auto [name, value] =
            split_assignment(define.find('=') == std::string::npos ? define + "=1" : define, "-D");
        builder.define(name, value);
    }
    Program program = [&] {
        const Progress progress("building " + options.target);
        return builder.build(context, {});
    }();
    if (const std::string log = program.build_log(); !log.empty()) {
        fmt::print(stderr, "{}\n", log);
    }
    return program;
}

std::string choose_kernel(const Options& options, const Program& program) {
    const std::vector<std::string> names = program.kernel_names();
    if (names.empty()) {
        throw std::runtime_error(fmt::format("'{}' has no kernels", options.target));
    }
    if (options.kernel.empty() ? names.size() != 1
                               : std::ranges::find(names, options.kernel) == names.end()) {
        throw UsageError(
            fmt::format("name one of the kernels of '{}': {}", options.target, fmt::join(names, ", ")));
    }
    return options.kernel.empty() ? names.front() : options.kernel;
}

/// The extent that all the images share or, without any, the length that all the buffers share. Any other
/// guess could run a kernel out of bounds.
Dims common_size(const DeviceArrays& arrays, const Kernel& kernel) {
    std::vector<Dims> extents;
    std::vector<Dims> lens;
    for (const auto& [name, array] : arrays) {
        if (array.layout) {
            extents.push_back(array.layout->extent);
        } else {
            lens.emplace_back(array.len());
        }
    }
    const std::vector<Dims>& sizes = extents.empty() ? lens : extents;
    if (sizes.empty() || std::ranges::count(sizes, sizes.front()) != std::ssize(sizes)) {
        throw UsageError(
            fmt::format("give the work size with --for-each N or --global X,Y; the {} to take it from",
                        extents.empty() ? "buffers have no one length" : "images have no one size"));
    }
    if (extents.empty() && kernel.dimensions_used() != 1) {
        throw UsageError(
            "give the work size with --for-each X,Y or --global X,Y; the kernel has several dimensions");
    }
    return sizes.front();
}

Dims work_size(const Kernel& kernel, const Options& options, const DeviceArrays& arrays) {
    if (!options.for_each.empty()) {
        return parse_dims(options.for_each, "--for-each");
    }
    return options.global.empty() ? common_size(arrays, kernel) : parse_dims(options.global, "--global");
}

bool is_for_each(const Options& options) {
    return options.global.empty() && options.local.empty();
}

KernelCmd sized(const Kernel& kernel, const Options& options, const Dims& size) {
    KernelCmd command = kernel.cmd();
    if (!options.local.empty()) {
        command.local_work_size(parse_dims(options.local, "--local"));
    }
    return is_for_each(options) ? command.for_each(size) : command.global_work_size(size);
}

Outputs outputs_of(const Options& options, const Kernel& kernel, const DeviceArrays& arrays) {
    Outputs outputs;
    for (const std::string& out : options.outs) {
        const auto [name, place] = split_assignment(out, "--out");
        if (!arrays.contains(name)) {
            throw UsageError(
                fmt::format("--out: there is no buffer '{}'; the kernel is {}", name, kernel.signature()));
        }
        outputs.add(name, place);
        outputs.check(arrays.at(name));
    }
    return outputs;
}

/// Room for a copy of all that a run may change and the next may read.
DeviceArrays backups_of(const Kernel& kernel, const DeviceArrays& arrays) {
    DeviceArrays backups;
    for (const Param& param : kernel.params()) {
        if (arrays.contains(param.name) && !param.is_const && !param.is_write_only) {
            backups.emplace(param.name, arrays.at(param.name).alike(param.name));
        }
    }
    return backups;
}

Timing time_runs(const Kernel& kernel, KernelCmd command, std::size_t runs, const DeviceArrays& arrays,
                 DeviceArrays backups) {
    for (auto& [name, backup] : backups) {
        backup.allocate(kernel.default_queue());
        arrays.at(name).copy_to(backup);
    }
    Progress progress("running " + kernel.name(), runs == 1 ? 0 : runs);
    const Event done;
    command.enew(done);
    std::vector<double> seconds;
    for (std::size_t run = 0; run < runs; ++run, progress.advance()) {
        for (const auto& [name, backup] : backups) {
            backup.copy_to(arrays.at(name));
        }
        command.enq({});
        seconds.push_back(std::chrono::duration<double>(done.duration({})).count());
    }
    return Timing(std::move(seconds));
}

} // namespace

void check(const Options& options) {
    const Program program = build(options, open_queue(options).context());
    for (const std::string& name : program.kernel_names()) {
        fmt::print("{}\n", Kernel::builder().program(program).name(name).build({}).signature());
    }
    if (program.kernel_names().empty()) {
        fmt::print(stderr, "'{}' builds, and has no kernels\n", options.target);
    }
}

void run_file(const Options& options) {
    if (!options.n.empty()) {
        throw UsageError("--n is for samples; give a file's work size with --for-each");
    }
    if (!options.ins.empty()) {
        throw UsageError("--in is for samples; give a kernel its data with --arg NAME=FILE");
    }
    if (!options.tuning.empty() || !options.types.empty()) {
        throw UsageError("--tuning and --type are for samples");
    }
    const std::size_t runs = options.repeat.empty() ? 1 : parse_count(options.repeat, "--repeat");
    if (runs == 0) {
        throw UsageError("--repeat: it takes at least one run");
    }
    Timeline timeline(options);
    const Queue queue = open_queue(options, true);
    const Program program = build(options, queue.context());
    const Kernel kernel =
        Kernel::builder().program(program).name(choose_kernel(options, program)).queue(queue).build({});

    DeviceArrays arrays = read_arguments(kernel, options);
    const Outputs outputs = outputs_of(options, kernel, arrays);
    if (is_for_each(options) && std::ranges::count(kernel.params(), ParamKind::local, &Param::kind) != 0) {
        throw UsageError("a kernel with local memory needs --local X,Y or --global X,Y, not --for-each");
    }
    const Dims size = work_size(kernel, options, arrays);
    const KernelCmd command = sized(kernel, options, size);
    const DeviceArrays backups = runs == 1 ? DeviceArrays() : backups_of(kernel, arrays);
    check_room(queue.device(), {&arrays, &backups});

    bind_arrays(kernel, arrays);
    KernelReport report{
        kernel.name(), queue.device().name(), size, time_runs(kernel, command, runs, arrays, backups), {}};
    outputs.write(arrays);
    timeline.save();
    for (const auto& [name, array] : arrays) {
        if (array.layout) {
            report.images.emplace_back(name, to_string(array.layout->format));
        }
    }
    print_report(report, options.json, outputs.report_stream());
}

} // namespace oclpp::cli
