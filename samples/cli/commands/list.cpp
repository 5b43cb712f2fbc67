#include "arguments/sample_words.hpp"
#include "commands/commands.hpp"

#include <fmt/format.h>

namespace oclpp::cli {
namespace {

void describe(const measure::Sample& sample) {
    const auto line = [](const std::string& usage, std::string_view meaning) {
        fmt::print("  {:<24}{}\n", usage, meaning);
    };
    fmt::print("{}: {}\n", sample.name, sample.description);
    line("--n N", fmt::format("without --in, how many {}", sample.n_meaning));
    for (const measure::Input& input : sample.inputs) {
        line(fmt::format("--in {}=FILE", input.name),
             fmt::format("{}{}", input.meaning, input.optional ? " (optional)" : ""));
    }
    for (const measure::Setting& setting : sample.settings) {
        line(fmt::format("--arg {}={}", setting.name, setting.usual), setting.meaning);
    }
    line("--out NAME=PATH", fmt::format("{}", fmt::join(output_names(sample), ", ")));
}

} // namespace

void list(const Options& options) {
    for (const std::string& name : options.names) {
        if (!is_sample(name)) {
            throw UsageError(fmt::format("there is no sample '{}'; 'oclpp list' shows them", name));
        }
        describe(*measure::find_sample(name));
    }
    if (options.names.empty()) {
        for (const measure::Sample& sample : measure::samples()) {
            fmt::print("{:<12}{}\n", sample.name, sample.description);
        }
    }
}

} // namespace oclpp::cli
