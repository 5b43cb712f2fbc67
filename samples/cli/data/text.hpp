#pragma once

// Helpers for text. The library has some like them, but they are private, and the command uses only its
// public headers.

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace oclpp::data {

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Removes `prefix` if `text` starts with it, and returns whether it did.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// The letters, digits and underscores that `text` starts with.
inline std::string_view leading_word(std::string_view text) {
    return {text.begin(),
            std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; })};
}

inline std::string lowered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(text, result.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return result;
}

/// The pieces of `text` between any of `separators`, the empty ones too.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
    return parts;
}

/// Without spaces and tabs at either end.
inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

} // namespace oclpp::data
