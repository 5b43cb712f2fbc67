#pragma once

// The one reader of OpenCL C. It follows a program's directives as far as that can be done without the
// compiler's own macros. Where a condition depends on those, it reads both branches.
//
// It never changes what the compiler decides: the compiler gets the directives too. expand_source.cpp uses it
// to find the files that may be included, and code.cpp to see what a kernel may do.

#include "program/source/expansion.hpp"

#include <optional>

namespace oclpp::detail {

class Preprocessor {
public:
    /// It takes the -D and -U of the driver's `options`.
    explicit Preprocessor(const std::string& options);
    Preprocessor(const Preprocessor&) = delete;
    Preprocessor& operator=(const Preprocessor&) = delete;
    ~Preprocessor() = default;

    /// Whether the present line is certainly in a branch that is not taken.
    [[nodiscard]] bool is_skipping() const noexcept { return !groups_.empty() && !groups_.back().is_read; }
    /// Whether the condition of this line has to be looked at.
    [[nodiscard]] bool needs_condition(const LogicalLine& line) const;
    /// That condition, with the macros expanded that have one meaning.
    [[nodiscard]] Tokens condition_of(const LogicalLine& line);

    /// Follows a directive. `condition` may stand in for the line's own.
    void follow(const LogicalLine& line, std::optional<Tokens> condition = std::nullopt);

    /// Expands the code of some lines, with each meaning of a macro after the other, and follows its
    /// `_Pragma`s. The lines must outlive the result.
    Tokens expand(const Tokens& code);
    /// A macro's call that the code so far has not closed. `expand` keeps it back until it is.
    [[nodiscard]] const Tokens& unfinished_call() const noexcept { return unfinished_; }

    Macros macros;
    /// Is told the text of each pragma that is followed.
    Callback<void(std::string_view)> on_pragma;

private:
    /// From an `#if` to its `#endif`.
    struct Group {
        /// The present branch may be taken.
        bool is_read = false;
        /// No later one can be.
        bool is_decided = false;
        /// The conditions that could go either way. Each has the later branches as its other side.
        std::size_t forks = 0;
        /// The present branch is the first side of one. If its condition is `defined X` or the opposite, this
        /// has X, and whether X is defined on that side.
        bool is_first_side = false;
        std::string tested = {};
        bool tested_is_defined = false;
    };

    void enter_branch(const LogicalLine& line, std::optional<Tokens> condition);
    void leave_branch();
    /// Takes the text after `#pragma`.
    void follow_pragma(std::string_view text);
    [[nodiscard]] std::optional<bool> evaluate(TokenSpan condition) const;
    [[nodiscard]] std::optional<bool> is_defined(std::string_view name) const;
    Token take_definedness(TokenSpan& rest) const;
    void narrow(std::string_view name, bool to_defined);

    std::vector<Group> groups_;
    Expansion of_conditions_;
    Expansion of_code_;
    Tokens unfinished_;
    /// How many parentheses are open in `unfinished_`.
    int open_parentheses_ = 0;
};

/// "X" for the text `push_macro("X")` or `pop_macro("X")`, else nothing.
std::string_view macro_of_pragma(std::string_view text);

} // namespace oclpp::detail
