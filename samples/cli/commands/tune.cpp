#include "arguments/arguments.hpp"
#include "arguments/formula.hpp"
#include "arguments/kernel_file.hpp"
#include "arguments/numbers.hpp"
#include "commands/commands.hpp"
#include "commands/launches.hpp"
#include "commands/setup.hpp"
#include "data/output.hpp"
#include "data/text.hpp"
#include "results/progress.hpp"
#include "results/standard_output.hpp"
#include "results/tuning_report.hpp"

#include <oclpp/base/encoding.hpp>
#include <oclpp/kernels/tune.hpp>
#include <oclpp/program/cache.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace oclpp::cli {
namespace {

/// A name is a macro, unless it has a small letter and the launch uses it.
bool is_macro(const Options& options, const std::string& name) {
    const std::string launch = fmt::format("{} {} {} {}", options.global, options.local, options.for_each,
                                           fmt::join(options.args, " "));
    return name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos || !mentions(launch, name);
}

/// The options of `oclpp run` for one variant.
Options with_choice(const Options& given, const Choice& choice) {
    Options options = given;
    const auto has_name = [&](std::string_view text) {
        return std::ranges::any_of(choice.values,
                                   [&](const auto& entry) { return mentions(text, entry.first); });
    };
    const auto computed = [&](const std::string& list, std::string_view what) {
        std::vector<std::string> parts;
        for (const std::string_view part : data::split(list, ",")) {
            parts.push_back(has_name(part) ? std::to_string(evaluate(part, choice, what))
                                           : std::string(part));
        }
        return fmt::format("{}", fmt::join(parts, ","));
    };
    options.global = computed(options.global, "--global");
    options.local = computed(options.local, "--local");
    options.for_each = computed(options.for_each, "--for-each");
    for (std::string& word : options.args) {
        // Files and generated data stay as they are.
        const auto [name, value] = split_assignment(word, "--arg");
        const std::string kind = value.starts_with("local:") ? "local:" : "";
        if (!kind.empty() || value.find_first_of(".:") == std::string::npos) {
            word = fmt::format("{}={}{}", name, kind, computed(value.substr(kind.size()), "--arg " + name));
        }
    }
    for (const auto& [name, value] : choice.values) {
        if (is_macro(given, name)) {
            options.defines.push_back(fmt::format("{}={}", name, value));
        }
    }
    return options;
}

std::string run_line(const Options& options) {
    std::vector<std::string> words{"oclpp", "run", options.target};
    words.insert(words.end(), options.kernels.begin(), options.kernels.end());
    using Values = std::vector<std::string>;
    for (const auto& [option, values] :
         std::initializer_list<std::pair<std::string, Values>>{{"--device", {options.device}},
                                                               {"--tuning", {options.tuning}},
                                                               {"-I", options.include_dirs},
                                                               {"-D", options.defines},
                                                               {"--option", options.build_options},
                                                               {"--arg", options.args},
                                                               {"--format", options.formats},
                                                               {"--separator", options.separators},
                                                               {"--decimal", options.decimals},
                                                               {"--lines", options.lines},
                                                               {"--for-each", {options.for_each}},
                                                               {"--global", {options.global}},
                                                               {"--local", {options.local}},
                                                               {"--offset", {options.offset}}}) {
        for (const std::string& value : values) {
            if (value.starts_with('-') && option.starts_with("--")) {
                words.push_back(fmt::format("{}={}", option, value));
            } else if (!value.empty()) {
                words.insert(words.end(), {option, value});
            }
        }
    }
    std::ranges::transform(words, words.begin(), quoted_for_shell);
    return fmt::format("{}", fmt::join(words, " "));
}

TunerBuilder file_tuner(const Options& options, const Queue& queue) {
    if (options.tries.empty() || options.kernels.size() > 1 || !options.tuning.empty()) {
        throw UsageError(
            "tune takes one kernel of a file, at least one --try NAME=V1,V2,..., and no --tuning");
    }
    TunerBuilder tuner = Tuner::builder().queue(queue).program(file_builder(options));
    Choice first;
    for (const std::string& word : options.tries) {
        const auto [name, list] = split_assignment(word, "--try");
        std::vector<std::int64_t> values;
        for (const std::string_view part : data::split(list, ",")) {
            values.push_back(parse_as<std::int64_t>(part, "--try " + name));
        }
        is_macro(options, name) ? tuner.define(name, values) : tuner.vary(name, values);
        first.values.emplace_back(name, values.front());
    }
    for (const std::string& condition : options.conditions) {
        tuner.only_if(
            [&condition](const Choice& choice) { return evaluate(condition, choice, "--only-if") != 0; });
    }
    tuner.name(options.kernels.empty() ? chosen_kernels(with_choice(options, first), queue).front().name()
                                       : options.kernels.front());
    // All variants work on the arrays that the first one describes.
    return tuner.launch(
        [&options, arrays = std::make_shared<DeviceArrays>()](const Kernel& kernel, const Choice& choice) {
            const Options own = with_choice(options, choice);
            *arrays = read_arguments({kernel}, own, *arrays);
            bind_arrays({kernel}, *arrays);
            return Launches({kernel}, own, *arrays).commands().front();
        });
}

TunerBuilder sample_tuner(const Options& options, const Queue& queue) {
    if (any_given(options.tries, options.conditions, options.args, options.kernels, options.defines,
                  options.include_dirs, options.build_options, options.formats, options.separators,
                  options.decimals, options.lines, options.global, options.local, options.for_each,
                  options.offset, options.tolerance, options.export_file)) {
        throw UsageError("a sample brings its own data and sizes to try; tune takes only --device, --tuning, "
                         "--time-limit, --max-trials, --seed and --json for it");
    }
    return kernels::tuner_for(options.target, queue, tuning_of(options), {});
}

} // namespace

void tune(const Options& options) {
    if (options.json) {
        reserve_standard_output();
    }
    if (!options.export_file.empty()) {
        data::OutputFile::check(options.export_file);
    }
    const bool is_file = !is_sample(options.target);
    const Queue queue = open_queue(options);
    TunerBuilder tuner = is_file ? file_tuner(options, queue) : sample_tuner(options, queue);
    if (!options.tolerance.empty()) {
        tuner.tolerance(parse_as<double>(options.tolerance, "--tolerance"));
    }
    if (!options.time_limit.empty()) {
        tuner.time_limit_seconds(parse_as<double>(options.time_limit, "--time-limit"));
    }
    if (!options.max_trials.empty()) {
        tuner.max_trials(parse_count(options.max_trials, "--max-trials"));
    }
    if (!options.seed.empty()) {
        tuner.seed(parse_count(options.seed, "--seed"));
    }
    std::optional<Progress> progress(std::in_place, "building the first variants");
    tuner.reuse(false).on_trial([&](const TunerTrial&, std::size_t done, std::size_t planned) {
        if (done == 1) {
            progress.emplace("tuning " + options.target, planned);
        }
        progress->advance();
    });
    const Tuned tuned = tuner.tune({});
    progress.reset();
    warn_if_checked(queue);
    print_tuning(tuned, run_line(is_file ? with_choice(options, tuned.choice()) : options), options.json);
    if (!options.export_file.empty()) {
        tuned.export_to(options.export_file, {});
    }
    if (!is_file && !program_cache_info().enabled) {
        note("the program cache is off, so the winner is not remembered");
    }
}

} // namespace oclpp::cli
