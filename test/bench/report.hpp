#pragma once

#include "measure/measure.hpp"

#include <algorithm>
#include <iostream>
#include <optional>

namespace oclpp::bench {

/// The first column of a line: whether a target is `met`, or blanks if there is no target.
inline const char* verdict(std::optional<bool> met) {
    if (!met) {
        return "        ";
    }
    return *met ? "met     " : "MISSED  ";
}

inline void print_figure(const measure::Figure& figure, std::optional<bool> met) {
    std::cout << verdict(met) << to_string(figure) << '\n' << std::flush;
}

/// `limit` is the highest ratio to the baseline that meets the target; 0 if there is none.
inline void print_against_limit(const measure::Figure& figure, double limit) {
    print_figure(figure, limit != 0 ? std::optional(figure.ratio() <= limit) : std::nullopt);
}

/// Whether `name` has one of the `words` of the command line, or there are none.
inline bool is_selected(const std::string& name, const std::vector<std::string>& words) {
    return words.empty() || std::ranges::any_of(words, [&](const std::string& word) {
               return name.find(word) != std::string::npos;
           });
}

} // namespace oclpp::bench
