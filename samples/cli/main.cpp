#include "commands/commands.hpp"
#include "results/progress.hpp"
#include "results/standard_output.hpp"

#include <oclpp/base/error_handler.hpp>
#include <oclpp/runtime/checks.hpp>

#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <iostream>

namespace oclpp::cli {
namespace {

constexpr int failed = 1;
constexpr int wrong_usage = 2;

/// --arg takes all the words that follow it, so the kernels' names may have landed there.
Options with_kernel_names(Options options) {
    const auto is_name = [](const std::string& text) { return text.find('=') == std::string::npos; };
    if (const auto stray = std::ranges::find_if_not(options.kernels, is_name);
        stray != options.kernels.end()) {
        throw UsageError("'" + *stray + "' follows no option; only --arg takes several values");
    }
    if (options.kernels.empty() && !options.args.empty() && !is_name(options.args.front())) {
        std::ranges::copy_if(options.args, std::back_inserter(options.kernels), is_name);
        std::erase_if(options.args, is_name);
    }
    return options;
}

void run(const Options& options) {
    if (is_sample(options.target)) {
        run_sample(options);
    } else if (options.target.ends_with(".cl") || std::filesystem::exists(options.target)) {
        run_file(with_kernel_names(options));
    } else {
        throw UsageError("'" + options.target +
                         "' is neither a sample nor a file; 'oclpp list' shows the samples");
    }
}

/// Adds an option that takes one word. The help shows that word as `form`.
CLI::Option* add_value(CLI::App& command, const char* name, const char* form, std::string& value,
                       const char* help) {
    return command.add_option(name, value, help)->type_name(form);
}

/// Adds an option that may be repeated, and takes one word each time.
CLI::Option* add_list(CLI::App& command, const char* name, const char* form, std::vector<std::string>& list,
                      const char* help) {
    return command.add_option(name, list, help)->type_name(form)->allow_extra_args(false);
}

void add_device(CLI::App& command, Options& options) {
    add_value(command, "--device", "SPEC", options.device,
              "gpu, cpu, an index, PLATFORM:DEVICE, or part of a name");
}

void add_json(CLI::App& command, Options& options) {
    command.add_flag("--json", options.json, "Report as JSON");
}

void add_tuning(CLI::App& command, Options& options) {
    add_value(command, "--tuning", "WHICH", options.tuning,
              "A sample's algorithm: automatic, cpu, gpu or nvidia");
}

void add_build_options(CLI::App& command, Options& options) {
    add_list(command, "-I", "DIR", options.include_dirs, "A folder to search for includes");
    add_list(command, "-D", "K=V", options.defines, "A macro");
    add_list(command, "--option", "TEXT", options.build_options,
             "Options for the compiler, such as -cl-std=CL2.0");
    add_device(command, options);
}

void add_work_sizes(CLI::App& command, Options& options) {
    auto* each = add_value(command, "--for-each", "X,Y,Z", options.for_each,
                           "Independent items; by default the buffers' length");
    add_value(command, "--global", "X,Y,Z", options.global, "The global work size")->excludes(each);
    add_value(command, "--local", "X,Y,Z", options.local, "The local work size")->excludes(each);
    add_value(command, "--offset", "X,Y,Z", options.offset, "The first global id");
}

/// Adds the help's group "Data", so it comes last. The options for outputs and samples need `for_run`.
void add_data_options(CLI::App& command, Options& options, bool for_run) {
    command.option_defaults()->group("Data");
    add_list(command, "--arg", "NAME=VALUE", options.args, "A kernel's argument, or a sample's setting")
        ->allow_extra_args();
    if (for_run) {
        add_list(command, "--in", "[NAME=]VALUE", options.ins, "A sample's input");
        add_list(command, "--type", "[NAME=]TYPE", options.types,
                 "The type of a sample's input, such as float or uint");
        add_list(command, "--out", "[NAME=]PATH", options.outs,
                 "Save a buffer or an image; - prints it, one value a line");
        add_list(command, "--expect", "NAME=FILE", options.expects,
                 "Fail unless a buffer or an image holds this afterwards");
    }
    add_value(command, "--tolerance", "T", options.tolerance,
              "How far a number may be off; for floats above 1, relative");
    add_list(command, "--format", "NAME=FORMAT", options.formats,
             "An image's pixels, such as Rgba8Unorm or R32Float");
    add_list(command, "--separator", "[NAME=]WHICH", options.separators,
             "In text: comma, semicolon, tab, space, pipe or none");
    add_list(command, "--decimal", "[NAME=]MARK", options.decimals, "In text: point or comma");
    add_list(command, "--lines", "[NAME=]FIRST-[LAST]", options.lines,
             "In text: the lines that hold the numbers");
}

constexpr const char* run_footer = R"(A VALUE is
  for a scalar    0.5, 0x10, or 1,2,3 for a vector
  for an enum     an integer, or a constant's name
  for a struct    a .bin file
  for memory      a .npy, .csv, .tsv, .txt, .bin or .png file;
                  FILE.csv:COLUMN; FILE.png:index for a palette's indices;
                  zeros:N, iota:N or random:N, where N may be 2^20 or 640x480;
                  like:NAME for zeros in the shape of another argument
  for local       local:N
  for a sampler   words such as nearest, or linear,normalized,repeat

'oclpp list SAMPLE' shows a sample's inputs, settings and outputs.

Examples:
  oclpp run saxpy --n 2^26 --device gpu
  oclpp run reduce --in sales.csv:price --arg op=max
  oclpp run sgemm --in a.npy --in b.npy --out c.npy
  oclpp run blur --in photo.png --arg sigma=5 --out soft.png
  oclpp run scale.cl --arg data=iota:8 --arg factor=0.5 --out data=-
  oclpp run scale.cl --arg data=x.npy factor=2 --out data=y.npy --repeat 20
  oclpp run steps.cl scale shift --arg data=x.npy --expect data=y.npy --tolerance 1e-6
  oclpp run flip.cl --arg from=photo.png to=like:from how=nearest --out to=flipped.png)";

void add_run_options(CLI::App& command, Options& options) {
    command.add_option("target", options.target, "A sample's name, or a .cl file")->required();
    command.add_option("kernels", options.kernels, "The kernels to run in a row, if the file has several");
    add_value(command, "--n", "N", options.n, "A sample's size, such as 1000 or 2^20");
    add_tuning(command, options);
    add_work_sizes(command, options);
    command.add_flag("--check{1}", options.checks,
                     "Checked mode; --check=WHICH takes bounds, uninitialized, constness, nan and leaks");
    add_value(command, "--repeat", "N", options.repeat,
              "Time so many runs of a file, each on the same inputs");
    add_value(command, "--trace", "FILE", options.trace, "Write a timeline, which Perfetto opens");
    add_build_options(command, options);
    add_json(command, options);
    add_data_options(command, options, true);
    command.footer(run_footer);
}

void add_tune_options(CLI::App& command, Options& options) {
    command.add_option("target", options.target, "A .cl file, or the sample histogram, transpose or sgemm")
        ->required();
    command.add_option("kernel", options.kernels, "The kernel, if the file has several");
    add_list(command, "--try", "NAME=V1,V2,...", options.tries,
             "A macro or a launch parameter, and its values; the first is the trusted one");
    add_list(command, "--only-if", "FORMULA", options.conditions,
             "A condition on the names, such as 'A * B <= 256'");
    add_value(command, "--time-limit", "S", options.time_limit, "Begin no variant after so many seconds");
    add_value(command, "--max-trials", "N", options.max_trials,
              "By default a tenth of the variants, from 100 to 500");
    add_value(command, "--seed", "N", options.seed, "For the search in a large space");
    add_value(command, "--export", "FILE", options.export_file, "Add the winner to a file of results");
    add_tuning(command, options);
    add_work_sizes(command, options);
    add_build_options(command, options);
    add_json(command, options);
    add_data_options(command, options, false);
    command.footer("Work sizes, numbers and local:N may be formulas over the names.\n\nExamples:\n"
                   "  oclpp tune smooth.cl --arg y=zeros:2^20 x=random:2^20 --try UNROLL=1,2,4 --try "
                   "group=32,64,128 \\\n"
                   "      --global 2^20/UNROLL --local group\n  oclpp tune transpose");
}

/// Prints the findings of checked mode while it lives.
class Findings {
public:
    Findings()
        : previous_(set_error_handler([this](const Error& error) {
              const bool is_finding = dynamic_cast<const KernelFault*>(&error) != nullptr;
              count_ += is_finding ? 1 : 0;
              is_finding ? tell(error.what()) : previous_(error);
          })) {}
    Findings(const Findings&) = delete;
    Findings& operator=(const Findings&) = delete;
    ~Findings() { set_error_handler(previous_); }

    [[nodiscard]] bool any() const { return count_ != 0; }

private:
    std::atomic<std::size_t> count_ = 0;
    ErrorHandler previous_;
};

int execute(int argc, char** argv) {
    Options options;
    CLI::App app("Runs OpenCL kernels, and tells about devices.", "oclpp");
    app.set_version_flag("--version", version());
    app.require_subcommand(1);
    const auto add = [&](const char* name, const char* help, void (*action)(const Options&)) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&options, action] { action(options); });
    };
    add_json(add("info", "Platforms and devices; which is the default, and why", info), options);
    add("list", "The sample kernels, or what some of them take", list)
        .add_option("names", options.names, "The samples to describe");
    add_run_options(add("run", "Run a sample and verify it, or run a kernel from a file", run), options);
    add_tune_options(add("tune", "Find a kernel's fastest macros and work sizes",
                         [](const Options& given) { tune(with_kernel_names(given)); }),
                     options);
    CLI::App& checking =
        add("check", "Build a file, then print its kernels' signatures or the errors", check);
    checking.add_option("file", options.target, "A .cl file")->required();
    add_build_options(checking, options);
    checking.footer("Example:\n  oclpp check kernels.cl -I include -D WIDTH=16");
    CLI::App& benching = add("bench", "What this device can do, beside the plain C API", bench);
    benching.add_option("names", options.names, "The benchmarks to run; all by default");
    add_device(benching, options);
    add_tuning(benching, options);
    add_json(benching, options);
    benching.footer("Example:\n  oclpp bench sgemm sort transfers --device gpu");
    add("cache", "Show the program cache", cache).add_flag("--clear", options.clear, "Remove its entries");
    // Last, since subcommands would inherit it.
    app.footer("Examples:\n  oclpp list\n  oclpp run mandelbrot --out set.png\n"
               "  oclpp run scale.cl --arg data=x.npy --arg factor=2 --out data=y.npy\n  oclpp run --help");

    const Findings findings;
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : wrong_usage;
    }
    if (std::fflush(standard_output()) != 0 || std::ferror(standard_output()) != 0) {
        throw std::runtime_error("cannot write to standard output");
    }
    return findings.any() ? failed : 0;
}

} // namespace
} // namespace oclpp::cli

int main(int argc, char** argv) {
    using namespace oclpp::cli;
#ifdef SIGXFSZ
    // A write beyond the limit for files then fails like any other, and the half-written file is removed.
    (void)std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        return execute(argc, argv);
    } catch (const std::bad_alloc&) {
        std::cerr << "oclpp: the host has too little memory for this\n";
        return failed;
    } catch (const std::exception& error) {
        std::cerr << "oclpp: " << error.what() << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? wrong_usage : failed;
    }
}
