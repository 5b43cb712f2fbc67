#pragma once

#include "program/source/macros.hpp"

#include <oclpp/base/callback.hpp>

namespace oclpp::detail {

/// Stands in expanded code where the compiler may see any tokens at all.
inline constexpr std::string_view unknown_code = "##";

/// Expands macros as a C preprocessor does. Its results refer to it.
class Expansion {
public:
    /// Gives the meanings to expand a name in, each after the other. Null leaves the name as it is.
    using Choose = Callback<Meanings(std::string_view name)>;

    /// In a condition, the operands of `defined` stay as they are.
    explicit Expansion(Choose choose, bool is_condition = false)
        : choose_(std::move(choose)), is_condition_(is_condition) {}

    /// If the tokens end within a macro's arguments, that call goes to `unfinished`, to be given again with
    /// what follows.
    Tokens run(TokenSpan input, Tokens* unfinished = nullptr);

private:
    /// The tokens to be read, last first. One with an empty text marks the end of the innermost active macro.
    using Pending = Tokens;

    Token take(Pending& pending);
    static bool next_is_parenthesis(const Pending& pending);
    bool take_call(Pending& pending, Tokens& call);
    void replace(const Token& name, const Meanings& meanings, TokenSpan call, Pending& pending);
    void substitute(const Macro& macro, TokenSpan call, Tokens& out);
    void paste(Tokens& out, std::size_t at);

    Choose choose_;
    bool is_condition_;
    /// The macros that are being expanded, outermost first.
    std::vector<std::string_view> active_;
    /// The spellings of tokens that were pasted or made strings.
    std::deque<std::string> made_;
    std::size_t depth_ = 0;
    /// A few lines of macros can double their tokens without end, so the work is bounded by the size of the
    /// input.
    std::ptrdiff_t tokens_left_ = 1000000;
};

} // namespace oclpp::detail
