#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oclpp::detail {

/// A line as the preprocessor sees it: continued lines and block comments don't end it.
struct LogicalLine {
    /// As written, without the final line end.
    std::string_view raw;
    /// Joined, with each comment replaced by a space.
    std::string code;
    /// The word after `#`, if it is a directive, and the trimmed text after that.
    std::string directive;
    std::string rest;
    bool is_directive = false;
    /// The text ends inside a block comment.
    bool unterminated = false;
};

std::vector<LogicalLine> logical_lines(std::string_view text);

/// Words, numbers, whole literals, `##`, and single other characters.
std::vector<std::string_view> tokens_of(std::string_view code);

/// The word that `text` starts with; empty if it starts with none.
std::string_view leading_word(std::string_view text);

} // namespace oclpp::detail
