#include "data/table_columns.hpp"

#include "data/text.hpp"

#include <fmt/core.h>

#include <charconv>

namespace oclpp::data {
namespace {

std::string listing(const std::vector<std::string>& names, std::size_t columns) {
    constexpr std::size_t most = 30;
    if (names.empty()) {
        return fmt::format(
            "it has no header, unless --lines 2- makes line 1 one, and its columns are 1 to {}", columns);
    }
    std::string text = "its columns are";
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        text += fmt::format("{} {} '{}'", i == 0 ? "" : ",", i + 1, excerpt(names[i]));
    }
    return names.size() > most ? text + ", ..." : text;
}

/// The columns of this very name or, if there are none, of this name in any case.
std::vector<std::size_t> called(const std::string& name, const std::vector<std::string>& names) {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (lowered(names[i]) == lowered(name)) {
            (names[i] == name ? exact : loose).push_back(i);
        }
    }
    return exact.empty() ? loose : exact;
}

std::size_t find_column(const std::string& choice, const std::vector<std::string>& names, std::size_t columns,
                        std::string_view table) {
    const std::vector<std::size_t> found = called(choice, names);
    if (found.size() > 1) {
        throw DataError(fmt::format("{}: columns {} and {} are both called '{}'; choose one by its number",
                                    table, found[0] + 1, found[1] + 1, choice));
    }
    if (found.size() == 1) {
        return found[0];
    }
    std::size_t number = 0;
    const char* const end = choice.data() + choice.size();
    if (std::from_chars(choice.data(), end, number).ptr != end || number == 0 || number > columns) {
        throw DataError(fmt::format("{} has no column '{}'; {}", table, choice, listing(names, columns)));
    }
    return number - 1;
}

} // namespace

std::vector<std::string> column_choices(std::string_view text) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(text, ",")) {
        if (!part.empty()) {
            parts.emplace_back(trimmed(part));
        }
    }
    return parts;
}

std::vector<std::size_t> choose_columns(const TableRequest& request, const std::vector<std::string>& names,
                                        const std::vector<bool>& filled, std::string_view table) {
    std::vector<std::size_t> chosen;
    if (request.columns.empty() || request.columns == "*") {
        for (std::size_t i = 0; i < filled.size(); ++i) {
            if (filled[i]) {
                chosen.push_back(i);
            }
        }
        if (request.columns.empty() && request.width == 1 && !names.empty() && chosen.size() > 1) {
            throw DataError(
                fmt::format("{}: choose a column with FILE:NAME or FILE:NUMBER, or all with FILE:*; {}",
                            table, listing(names, filled.size())));
        }
        return chosen;
    }
    // A name may have commas of its own.
    const std::vector<std::string> choices = column_choices(request.columns);
    const bool is_one = choices.empty() || !called(request.columns, names).empty();
    for (const std::string& choice : is_one ? std::vector{request.columns} : choices) {
        chosen.push_back(find_column(choice, names, filled.size(), table));
    }
    return chosen;
}

} // namespace oclpp::data
