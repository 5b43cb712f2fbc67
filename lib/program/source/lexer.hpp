#pragma once

#include <span>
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
    /// X, if this is the `#ifndef X` of an include guard: `#define X` follows, and there is no `#else`.
    std::string guard;
    /// That guard has all the rest of the text in it.
    bool guards_all = false;

    [[nodiscard]] bool opens_conditional() const {
        return directive == "if" || directive == "ifdef" || directive == "ifndef";
    }
    [[nodiscard]] bool continues_conditional() const {
        return directive == "else" || directive.starts_with("elif");
    }
};

/// Only "\n" ends a line of `text`. The lines refer to it.
std::vector<LogicalLine> logical_lines(std::string_view text);

struct Token {
    friend bool operator==(const Token& token, std::string_view word) { return token.text == word; }
    [[nodiscard]] bool is_name() const;

    std::string_view text;
    bool follows_space = false;
    /// It names a macro that must not be expanded here.
    bool is_unexpandable = false;
    /// It comes from a macro that may have another definition, as far as can be told without the compiler.
    bool is_ambiguous = false;
    /// Only the compiler knows whether its branch is taken.
    bool is_conditional = false;
};
using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// The tokens refer to `code`, which must be a logical line's.
Tokens tokens_of(std::string_view code);
/// The tokens' text, with one space wherever they had any.
std::string spelling_of(TokenSpan tokens);
/// Takes the first token off `rest`. If that is a bracket, it also takes all up to its partner, and gives
/// what is between.
TokenSpan take_group(TokenSpan& rest);
/// `tokens`, cut at the commas that are in no parentheses.
std::vector<TokenSpan> comma_separated(TokenSpan tokens);
bool is_one_of(const Token& token, std::initializer_list<std::string_view> words);

/// The word that `text` starts with; empty if it starts with none.
std::string_view leading_word(std::string_view text);
std::string string_literal(std::string_view text);

} // namespace oclpp::detail
