#include "commands.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <filesystem>
#include <iostream>

namespace oclpp::cli {
namespace {

constexpr int failed = 1;
constexpr int wrong_usage = 2;

/// A list option takes all the words that follow it, so a kernel's name may have landed in one.
Options with_kernel_name(Options options) {
    for (std::vector<std::string>* list : {&options.args, &options.outs}) {
        const auto word = std::ranges::find_if(
            *list, [](const std::string& text) { return text.find('=') == std::string::npos; });
        if (options.kernel.empty() && word != list->end() && word != list->begin()) {
            options.kernel = *word;
            list->erase(word);
        }
    }
    return options;
}

void run(const Options& options) {
    if (is_sample(options.target)) {
        run_sample(options);
    } else if (options.target.ends_with(".cl") || std::filesystem::exists(options.target)) {
        run_file(with_kernel_name(options));
    } else {
        throw UsageError("'" + options.target +
                         "' is neither a sample nor a file; 'oclpp list' shows the samples");
    }
}

void add_device(CLI::App& command, Options& options) {
    command.add_option("--device", options.device, "gpu, cpu, an index, PLATFORM:DEVICE, or part of a name")
        ->type_name("SPEC");
}

void add_json(CLI::App& command, Options& options) {
    command.add_flag("--json", options.json, "Report as JSON");
}

void add_build_options(CLI::App& command, Options& options) {
    command.add_option("-I", options.include_dirs, "A folder to search for includes")
        ->type_name("DIR")
        ->allow_extra_args(false);
    command.add_option("-D", options.defines, "A macro")->type_name("K=V")->allow_extra_args(false);
    add_device(command, options);
}

void add_run_options(CLI::App& command, Options& options) {
    command.add_option("target", options.target, "A sample's name, or a .cl file")->required();
    command.add_option("kernel", options.kernel, "The kernel, if the file has several");
    command.add_option("--n", options.n, "A sample's number of elements: 1000000 or 2^20")->type_name("N");
    command.add_option("--arg", options.args, "A number, zeros:N, iota:N, random:N or local:N")
        ->type_name("NAME=VALUE");
    command.add_option("--out", options.outs, "Print a buffer, one value a line")->type_name("NAME=-");
    auto* each =
        command
            .add_option("--for-each", options.for_each, "Independent items; by default the buffers' length")
            ->type_name("X,Y,Z");
    command.add_option("--global", options.global, "The global work size")
        ->type_name("X,Y,Z")
        ->excludes(each);
    command.add_option("--local", options.local, "The local work size")->type_name("X,Y,Z")->excludes(each);
    add_build_options(command, options);
    add_json(command, options);
    command.footer("Examples:\n  oclpp run saxpy --n 2^26 --device gpu\n"
                   "  oclpp run scale.cl --arg data=iota:8 --arg factor=0.5 --out data=-");
}

int execute(int argc, char** argv) {
    Options options;
    CLI::App app("Runs OpenCL kernels, and tells about devices.", "oclpp");
    app.set_version_flag("--version", version());
    app.require_subcommand(1);
    const auto add = [&](const char* name, const char* help, void (*action)(const Options&)) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&options, action] { action(options); });
    };
    add_json(add("info", "Platforms and devices; which is the default, and why", info), options);
    add("list", "The sample kernels", list);
    add_run_options(add("run", "Run a sample and verify it, or run a kernel from a file", run), options);
    CLI::App& checking =
        add("check", "Build a file, then print its kernels' signatures or the errors", check);
    checking.add_option("file", options.target, "A .cl file")->required();
    add_build_options(checking, options);
    CLI::App& benching = add("bench", "What this device can do, beside the plain C API", bench);
    benching.add_option("names", options.names, "The benchmarks to run; all by default");
    add_device(benching, options);
    add_json(benching, options);
    add("cache", "Show the program cache", cache).add_flag("--clear", options.clear, "Remove its entries");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : wrong_usage;
    }
    if (std::fflush(stdout) != 0) {
        throw std::runtime_error("cannot write to standard output");
    }
    return 0;
}

} // namespace
} // namespace oclpp::cli

int main(int argc, char** argv) {
    using namespace oclpp::cli;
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
