#include "arguments/arguments.hpp"
#include "arguments/kernel_file.hpp"
#include "arguments/numbers.hpp"
#include "commands/commands.hpp"
#include "commands/launches.hpp"
#include "commands/setup.hpp"
#include "results/outputs.hpp"
#include "results/standard_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace oclpp::cli {
namespace {

/// The buffer or image that an option's NAME=VALUE is for, and the VALUE.
std::pair<const DeviceArray&, std::string> assigned_array(const std::string& word, std::string_view option,
                                                          const std::vector<Kernel>& kernels,
                                                          const DeviceArrays& arrays) {
    const auto [name, value] = split_assignment(word, option);
    if (!arrays.contains(name)) {
        throw UsageError(
            fmt::format("{}: there is no buffer '{}'; {}", option, name, signatures_of(kernels)));
    }
    return {arrays.at(name), value};
}

Outputs outputs_of(const Options& options, const std::vector<Kernel>& kernels, const DeviceArrays& arrays) {
    Outputs outputs;
    for (const std::string& word : options.outs) {
        const auto [array, place] = assigned_array(word, "--out", kernels, arrays);
        outputs.add(array.name, place);
        outputs.check(array);
    }
    return outputs;
}

std::vector<Expectation> expectations_of(const Options& options, const std::vector<Kernel>& kernels,
                                         const DeviceArrays& arrays, const Outputs& outputs) {
    std::vector<Expectation> expectations;
    std::set<std::string> names;
    for (const std::string& word : options.expects) {
        const auto [array, value] = assigned_array(word, "--expect", kernels, arrays);
        const std::optional<Source> source = Source::parse(array.name, value, options, 0);
        if (!source || source->kind == Source::Kind::random) {
            throw UsageError(fmt::format("--expect takes zeros:N, iota:N or a file that ends in {}; not '{}'",
                                         data::known_extensions, value));
        }
        if (!names.insert(array.name).second) {
            throw UsageError(fmt::format("--expect: there are two values for '{}'", array.name));
        }
        if (source->kind == Source::Kind::file && outputs.replaces(source->file.path)) {
            throw UsageError(
                fmt::format("--out would replace '{}', which --expect compares with", source->file.path));
        }
        expectations.emplace_back(array, value, *source);
    }
    return expectations;
}

double tolerance_of(const Options& options) {
    if (options.tolerance.empty()) {
        return 0;
    }
    if (options.expects.empty()) {
        throw UsageError("--tolerance needs an --expect");
    }
    const auto tolerance = parse_as<double>(options.tolerance, "--tolerance");
    if (!std::isfinite(tolerance) || tolerance < 0) {
        throw UsageError(
            fmt::format("--tolerance takes a finite number from 0 up, not '{}'", options.tolerance));
    }
    return tolerance;
}

void throw_mismatches(const std::vector<Comparison>& comparisons) {
    std::string text;
    for (const Comparison& comparison : comparisons) {
        text += (text.empty() || comparison.differing == 0 ? "" : "\n") + comparison.mismatch;
    }
    if (!text.empty()) {
        throw std::runtime_error(text);
    }
}

} // namespace

void run_file(const Options& options) {
    if (!options.n.empty()) {
        throw UsageError("--n is for samples; give a file's work size with --for-each");
    }
    if (!options.ins.empty()) {
        throw UsageError("--in is for samples; give a kernel its data with --arg NAME=FILE");
    }
    if (any_given(options.tuning, options.types)) {
        throw UsageError("--tuning and --type are for samples");
    }
    const std::size_t runs = options.repeat.empty() ? 1 : parse_count(options.repeat, "--repeat");
    if (runs == 0) {
        throw UsageError("--repeat: it takes at least one run");
    }
    const double tolerance = tolerance_of(options);
    if (options.json ||
        std::ranges::any_of(options.outs, [](const std::string& out) { return out.ends_with("=-"); })) {
        reserve_standard_output();
    }
    Timeline timeline(options);
    const Queue queue = open_queue(options, true);
    const std::vector<Kernel> kernels = chosen_kernels(options, queue);

    DeviceArrays arrays = read_arguments(kernels, options);
    const Outputs outputs = outputs_of(options, kernels, arrays);
    const Launches launches(kernels, options, arrays);
    const DeviceArrays backups = runs == 1 ? DeviceArrays() : launches.backups_of(arrays);
    check_room(queue.device(), {&arrays, &backups});
    const std::vector<Expectation> expectations = expectations_of(options, kernels, arrays, outputs);

    bind_arrays(kernels, arrays);
    FileReport report{queue.device().name(), launches.run(runs, arrays, backups)};
    for (const Expectation& expectation : expectations) {
        report.comparisons.push_back(expectation.compare(arrays, tolerance));
    }
    outputs.write(arrays);
    timeline.save();
    for (const auto& [name, array] : arrays) {
        if (array.layout) {
            report.images.emplace_back(name, to_string(array.layout->format));
        }
    }
    print_report(report, options.json, outputs.report_stream());
    warn_if_checked(queue, options.json ? nullptr : outputs.report_stream());
    (void)std::fflush(outputs.report_stream());
    throw_mismatches(report.comparisons);
}

} // namespace oclpp::cli
