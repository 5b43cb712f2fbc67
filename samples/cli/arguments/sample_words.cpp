#include "arguments/sample_words.hpp"

#include "arguments/numbers.hpp"
#include "data/file.hpp"
#include "data/text.hpp"
#include "options.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace oclpp::cli {
namespace {

/// Whether `word` starts with "NAME=". A path such as "./a=b.csv" does not.
bool has_name(std::string_view word) {
    const std::size_t length = data::leading_word(word).size();
    return length != 0 && word.substr(length).starts_with('=');
}

} // namespace

std::vector<std::string> input_names(const measure::Sample& sample) {
    std::vector<std::string> names(sample.inputs.size());
    std::ranges::transform(sample.inputs, names.begin(), &measure::Input::name);
    return names;
}

std::vector<std::string> output_names(const measure::Sample& sample) {
    std::vector<std::string> names(sample.outputs.begin(), sample.outputs.end());
    if (sample.draws && std::ranges::count(names, "picture") == 0) {
        names.emplace_back("picture");
    }
    return names;
}

Assignments assigned(const std::vector<std::string>& words, const std::vector<std::string>& names,
                     std::string_view option) {
    const std::string known = names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
    Assignments all;
    std::vector<std::string> free = names;
    for (const std::string& word : words) {
        all.push_back(has_name(word) ? split_assignment(word, option) : Assignments::value_type("", word));
        const std::string& name = all.back().first;
        if (!name.empty() && std::ranges::count(names, name) == 0) {
            throw UsageError(fmt::format("{}: there is no '{}'; the sample has {}", option, name, known));
        }
        std::erase(free, name);
    }
    for (auto& [name, value] : all) {
        if (!name.empty()) {
            continue;
        }
        if (free.empty()) {
            throw UsageError(
                fmt::format("{}: '{}' is one too many; the sample has {}", option, value, known));
        }
        const auto file = data::FileName::parse(value);
        const bool is_picture =
            file && file->format == data::Format::png && std::ranges::count(free, "picture") != 0;
        name = is_picture ? "picture" : free.front();
        std::erase(free, name);
    }
    return all;
}

} // namespace oclpp::cli
