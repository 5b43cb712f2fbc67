#include "arguments/numbers.hpp"
#include "arguments/sample_inputs.hpp"
#include "arguments/sample_words.hpp"
#include "commands/commands.hpp"
#include "commands/setup.hpp"
#include "data/scalars.hpp"
#include "results/outputs.hpp"
#include "results/progress.hpp"
#include "results/report.hpp"

#include <fmt/core.h>

namespace oclpp::cli {
namespace {

/// The request without its inputs, which need a device.
measure::Request request_of(const Options& options) {
    if (!options.kernels.empty()) {
        throw UsageError(
            fmt::format("'{}' follows no option; give each input an --in, and each output an --out",
                        options.kernels.front()));
    }
    if (any_given(options.for_each, options.global, options.local, options.offset, options.repeat,
                  options.formats, options.expects, options.tolerance, options.build_options,
                  options.include_dirs, options.defines)) {
        throw UsageError(
            "--for-each, --global, --local, --offset, --repeat, --format, --expect, --tolerance, "
            "--option, -I and -D are for .cl files");
    }
    measure::Request request{.tuning = tuning_of(options)};
    if (!options.n.empty()) {
        request.n = parse_count(options.n, "--n");
    }
    for (const std::string& word : options.args) {
        if (const auto setting = split_assignment(word, "--arg"); !request.settings.insert(setting).second) {
            throw UsageError(fmt::format("--arg: there are two values for '{}'", setting.first));
        }
    }
    return request;
}

measure::Outcome run_with_progress(const measure::Sample& sample, const Queue& queue,
                                   measure::Request request) {
    std::optional<Progress> progress;
    request.on_stage = [&](std::string_view stage) {
        progress.emplace(fmt::format("{} {}", stage, sample.name));
    };
    try {
        return measure::run_sample(sample, queue, request);
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("{} (see 'oclpp list {}')", error.what(), sample.name));
    }
}

DeviceArray array_of(const std::string& name, const measure::Data& numbers) {
    return {
        .name = name, .type = data::type_of(numbers.scalar), .shape = numbers.shape, .buffer = numbers.bytes};
}

DeviceArrays results_of(const measure::Sample& sample, const measure::Outcome& outcome,
                        const Outputs& outputs) {
    DeviceArrays arrays;
    for (const std::string& name : output_names(sample)) {
        if (outcome.outputs.contains(name)) {
            arrays.emplace(name, array_of(name, outcome.outputs.at(name)));
        } else if (outputs.wants(name) && name == "picture") {
            arrays.emplace(name, array_of(name, outcome.picture()));
        } else if (outputs.wants(name)) {
            throw UsageError(fmt::format("--out: this run of {0} gives no '{1}' (see 'oclpp list {0}')",
                                         sample.name, name));
        }
    }
    return arrays;
}

/// The output "result" as text, if there is one.
std::string one_result(const DeviceArrays& arrays) {
    std::string text;
    if (arrays.contains("result")) {
        data::write_table(arrays.at("result").numbers(), 1, data::spaces,
                          [&](std::string_view line) { text += line; });
    }
    return text.substr(0, text.find('\n'));
}

} // namespace

bool is_sample(std::string_view name) {
    return measure::find_sample(name) != nullptr;
}

void run_sample(const Options& options) {
    const measure::Sample& sample = *measure::find_sample(options.target);
    measure::Request request = request_of(options);
    Outputs outputs;
    for (const auto& [name, place] : assigned(options.outs, output_names(sample), "--out")) {
        outputs.add(name, place);
    }
    Timeline timeline(options);
    const Queue queue = open_queue(options);
    SampleReport report{options.target, queue.device().name()};

    DeviceArrays inputs = read_inputs(sample, options, queue.device());
    check_room(queue.device(), {&inputs});
    for (auto& [name, array] : inputs) {
        array.allocate(queue);
        request.inputs[name] = {array.type.scalar, array.shape, array.buffer};
        report.inputs.emplace_back(name, array.type.name());
    }
    report.outcome = run_with_progress(sample, queue, std::move(request));

    const std::string& mismatch = report.outcome.verdict.mismatch;
    if (mismatch.empty()) {
        const DeviceArrays results = results_of(sample, report.outcome, outputs);
        report.result = one_result(results);
        outputs.write(results);
        timeline.save();
    }
    if (mismatch.empty() || options.json) {
        print_report(report, options.json, outputs.report_stream());
        warn_if_checked(queue, options.json ? nullptr : outputs.report_stream());
    }
    if (!mismatch.empty()) {
        throw std::runtime_error(fmt::format("{} gave a wrong result: {}", sample.name, mismatch));
    }
}

} // namespace oclpp::cli
