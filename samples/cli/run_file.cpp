#include "arguments.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "numbers.hpp"

#include <fmt/format.h>

#include <set>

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
    Program program = builder.build(context, {});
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

/// The length that all the buffers share; any other guess could run a kernel out of bounds.
std::size_t common_len(const std::map<std::string, NamedBuffer>& buffers) {
    std::set<std::size_t> lens;
    for (const auto& [name, buffer] : buffers) {
        lens.insert(buffer.bytes.len() / buffer.type.size);
    }
    if (lens.size() != 1) {
        throw UsageError("give the work size with --for-each N or --global X,Y; the buffers have no one "
                         "length to take it from");
    }
    return *lens.begin();
}

KernelCmd sized(const Kernel& kernel, const Options& options,
                const std::map<std::string, NamedBuffer>& buffers) {
    KernelCmd command = kernel.cmd();
    if (options.global.empty() && options.local.empty()) {
        return command.for_each(options.for_each.empty() ? common_len(buffers)
                                                         : parse_dims(options.for_each, "--for-each"));
    }
    if (!options.local.empty()) {
        command.local_work_size(parse_dims(options.local, "--local"));
    }
    return command.global_work_size(options.global.empty() ? common_len(buffers)
                                                           : parse_dims(options.global, "--global"));
}

std::vector<NamedBuffer> outputs(const Options& options, const Kernel& kernel,
                                 const std::map<std::string, NamedBuffer>& buffers) {
    std::vector<NamedBuffer> chosen;
    for (const std::string& out : options.outs) {
        const auto [name, place] = split_assignment(out, "--out");
        if (!buffers.contains(name)) {
            throw UsageError(
                fmt::format("--out: there is no buffer '{}'; the kernel is {}", name, kernel.signature()));
        }
        if (place != "-") {
            throw UsageError(fmt::format(
                "--out {0}: only standard output can be written; use --out {0}=- and redirect it", name));
        }
        if (chosen.emplace_back(buffers.at(name)).type.scalar == Scalar::other) {
            throw UsageError(fmt::format("--out {}: structs cannot be printed", name));
        }
    }
    return chosen;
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
    const Queue queue = open_queue(options, true);
    const Program program = build(options, queue.context());
    const Kernel kernel =
        Kernel::builder().program(program).name(choose_kernel(options, program)).queue(queue).build({});
    const auto buffers = bind_arguments(kernel, options.args);
    const std::vector<NamedBuffer> printed = outputs(options, kernel, buffers);

    const Event done;
    sized(kernel, options, buffers).enew(done).enq({});
    const double seconds = std::chrono::duration<double>(done.duration({})).count();
    for (const NamedBuffer& buffer : printed) {
        print_values(buffer.bytes.read_vec({}, {}), buffer.type);
    }
    std::FILE* report = printed.empty() ? stdout : stderr;
    if (options.json) {
        print_json({{"kernel", kernel.name()}, {"device", queue.device().name()}, {"seconds", seconds}},
                   report);
    } else {
        fmt::print(report, "{} ran on {} in {:.3f} ms\n", kernel.name(), queue.device().name(),
                   seconds * 1e3);
    }
}

} // namespace oclpp::cli
