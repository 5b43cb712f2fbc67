#pragma once

// What a kernel uses of its program's text. No preprocessor has run, and nothing may be missed. So all text
// counts as used, except for plain function bodies and macros whose names the used text never mentions.

#include "program/source/lexer.hpp"
#include "program/source/source.hpp"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace oclpp::detail {

using Tokens = std::vector<std::string_view>;

/// A function, a macro from its name on, or other text.
struct Definition {
    Tokens tokens;
    bool is_macro = false;
};

class Definitions {
public:
    /// `source` must outlive it.
    explicit Definitions(const Source& source);
    Definitions(const Definitions&) = delete;
    Definitions& operator=(const Definitions&) = delete;
    ~Definitions() = default;

    /// False if the compiler may see tokens that are not here.
    [[nodiscard]] bool are_complete() const noexcept { return complete_; }
    /// The text outside functions, and then each definition that `name` may lead to.
    [[nodiscard]] std::vector<const Definition*> used_by(std::string_view name) const;
    /// Each definition of a macro or a function.
    [[nodiscard]] std::span<const Definition> of(std::string_view name) const;

private:
    void add_macro(const Tokens& tokens);
    void follow_conditionals(const LogicalLine& line);
    void add_code(std::string_view token);
    [[nodiscard]] std::string_view function_name() const;
    [[nodiscard]] bool hides_definition(std::string_view token) const;

    std::vector<LogicalLine> lines_;
    std::deque<std::string> options_;
    Definition always_;
    std::unordered_map<std::string_view, std::vector<Definition>> named_;
    std::unordered_set<std::string_view> macros_;
    bool complete_;
    /// False if the definitions can't be told apart, so that all count as used.
    bool plain_ = true;

    Tokens current_;
    std::string_view name_;
    int braces_ = 0;
    std::vector<int> braces_at_branch_;
};

/// Whether a kernel gives the same result however its work-items are split into launches: that is, whether it
/// certainly uses no work-item function but `get_global_id`, and nothing of a work-group's.
bool can_be_split(const Definitions& definitions, std::string_view kernel);

/// The bytes of the private arrays that a kernel may have. Where the text doesn't tell, it errs on the high
/// side, which costs only speed.
std::uint64_t estimate_private_bytes(const Definitions& definitions, std::string_view kernel);

} // namespace oclpp::detail
