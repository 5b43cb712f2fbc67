#pragma once

// What a kernel uses of its program. Nothing may be missed, so both branches of a conditional count where the
// compiler decides.

#include "program/source/preprocessor.hpp"
#include "program/source/source.hpp"

namespace oclpp::detail {

/// A function with its body, or any other declaration.
struct Definition {
    TokenSpan tokens;
    // Of a function.
    TokenSpan parameters = {};
    TokenSpan body = {};
};

/// The head of a kernel that has a body.
struct KernelHeading {
    Token name;
    TokenSpan parameters;
    /// Which of the sources it is in.
    std::size_t source = 0;
};

/// A program's tokens, with their macros expanded.
class Code {
public:
    /// The sources are those that are linked together, and must outlive it. `unknown_macros` are names that
    /// will be macros, with values that are not known yet.
    explicit Code(const std::vector<const Source*>& sources,
                  const std::vector<std::string>& unknown_macros = {});

    /// False if the compiler may see tokens that are not here.
    [[nodiscard]] bool is_complete() const noexcept { return is_complete_; }
    [[nodiscard]] const std::vector<KernelHeading>& kernels() const noexcept { return kernels_; }
    /// Whether the program has defined a macro of this name anywhere.
    [[nodiscard]] bool has_macro(std::string_view name) const;
    /// All that is not known to be a function.
    [[nodiscard]] const std::vector<Definition>& declarations() const noexcept { return declarations_; }
    /// Each definition of a function.
    [[nodiscard]] std::span<const Definition> function(std::string_view name) const;
    /// The declarations, and then each function that `name` may lead to.
    [[nodiscard]] std::vector<TokenSpan> used_by(std::string_view name) const;

private:
    /// One source, and all that its tokens refer to.
    struct Reading {
        Reading(const Source& source, const std::vector<std::string>& unknown_macros);

        std::vector<LogicalLine> lines;
        Preprocessor preprocessor;
        Tokens tokens;
        /// False if branches open or close braces unevenly, so that the definitions can't be told apart.
        bool has_even_braces = true;
        /// Some drivers take the quotes off a macro's value in the options, so what is in them may be code.
        std::string unquoted_options;
        Tokens tokens_of_options;
    };

    void find_definitions(TokenSpan tokens);
    void find_kernels(TokenSpan tokens);

    std::deque<Reading> readings_;
    std::vector<Definition> declarations_;
    std::map<std::string_view, std::vector<Definition>> functions_;
    std::vector<KernelHeading> kernels_;
    bool is_complete_ = true;
};

/// Whether a kernel gives the same result however its work-items are split into launches: that is, whether it
/// certainly uses no work-item function but `get_global_id`, and nothing of a work-group's.
bool can_be_split(const Code& code, std::string_view kernel);

/// In how many dimensions a kernel asks for a work-item's or a work-group's id, at least 1. Nothing if the
/// code doesn't tell.
std::optional<std::size_t> dimensions_used(const Code& code, std::string_view kernel);

/// The `read_image` and `write_image` functions that a kernel's parameter is given to, by the kernel or by
/// its helpers.
std::set<std::string> image_functions(const Code& code, std::string_view kernel, std::size_t parameter);

/// The bytes of the private arrays that a kernel may have. Where the text doesn't tell, it errs on the high
/// side, which costs only speed.
std::uint64_t estimate_private_bytes(const Code& code, std::string_view kernel);

} // namespace oclpp::detail
