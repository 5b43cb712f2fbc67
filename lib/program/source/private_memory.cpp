// Estimates a kernel's private memory from its text, for a driver that crashes on too much and doesn't report
// it. Only arrays count, since nothing else is large. Sizes are doubles, so that no product overflows.

#include "base/text.hpp"
#include "program/source/definitions.hpp"

#include <algorithm>
#include <cstdlib>

namespace oclpp::detail {
namespace {

/// For an array whose length the text doesn't give. It is half of what GPUs let a work-item have.
constexpr double bytes_if_unknown = 256 * 1024;
/// That of `long16`.
constexpr double largest_built_in = 128;
constexpr int deepest_macro = 8;

using TokenSpan = std::span<const std::string_view>;

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, token) != words.end();
}

/// Takes the first token off `rest`. If that is a bracket, it also takes all up to its partner, and gives
/// that.
TokenSpan take_group(TokenSpan& rest) {
    std::size_t end = 0;
    int depth = 0;
    do {
        depth += static_cast<int>(is_one_of(rest[end], {"(", "[", "{"})) -
                 static_cast<int>(is_one_of(rest[end], {")", "]", "}"}));
    } while (++end < rest.size() && depth > 0);
    return std::exchange(rest, rest.subspan(end)).first(end).subspan(1);
}

class PrivateArrays {
public:
    explicit PrivateArrays(const Definitions& definitions) : definitions_(definitions) {}

    void add(const Definition& definition) {
        TokenSpan rest = TokenSpan(definition.tokens).subspan(definition.is_macro ? 1 : 0);
        if (definition.is_macro && !rest.empty() && rest.front() == "(") {
            take_group(rest);
        }
        statement_ = {};
        while (!rest.empty()) {
            read(rest);
        }
    }

    double total = 0;

private:
    /// What has been read of a statement.
    struct Statement {
        /// The words before any operator. A declaration has two or more.
        int words = 0;
        /// It is in an expression or an initialiser, so brackets are indices.
        bool in_expression = false;
        bool is_private = true;
        bool has_struct = false;
        bool is_typedef = false;
        /// Zero unless the type is built in.
        double element_bytes = 0;
    };

    void read(TokenSpan& rest) {
        const std::string_view token = rest.front();
        Statement& now = statement_;
        if (token == "[" && !now.in_expression && now.words > 1) {
            add_array(rest);
            return;
        }
        if (is_one_of(token, {"(", "["}) || (token == "{" && now.in_expression && now.words > 1)) {
            now.in_expression = now.in_expression || token == "[";
            now.has_struct = false;
            take_group(rest);
            return;
        }
        rest = rest.subspan(1);
        if (token == "{") {
            blocks_.push_back(std::exchange(now, {}));
        } else if (token == "}" && !blocks_.empty()) {
            // The declarators of a struct follow its members.
            now = blocks_.back().has_struct ? blocks_.back() : Statement();
            blocks_.pop_back();
        } else if (token == ";") {
            now = {};
        } else if (token == ",") {
            now.in_expression = now.words < 2;
        } else if (!now.in_expression) {
            read_part_of_declaration(token);
        }
    }

    void read_part_of_declaration(std::string_view token) {
        Statement& now = statement_;
        if (token == "*" && now.words > 0) {
            now.is_private = true;
            now.element_bytes = sizeof(std::uint64_t);
        } else if (leading_word(token).empty() ||
                   is_one_of(token, {"if", "else", "for", "while", "do", "switch", "case", "return"})) {
            now.in_expression = true;
        } else {
            ++now.words;
            now.has_struct = now.has_struct || is_one_of(token, {"struct", "union"});
            now.is_typedef = now.is_typedef || token == "typedef";
            now.is_private = now.is_private && !is_one_of(token, {"global", "__global", "constant",
                                                                  "__constant", "local", "__local"});
            if (const auto type = ElementType::named(token)) {
                now.element_bytes = static_cast<double>(type->size);
            }
        }
    }

    void add_array(TokenSpan& rest) {
        double bytes = statement_.element_bytes != 0 ? statement_.element_bytes : largest_type_;
        while (!rest.empty() && rest.front() == "[") {
            bytes *= upper_bound(take_group(rest), 0);
        }
        if (!statement_.is_private) {
            return;
        }
        bytes = bytes != 0 ? bytes : bytes_if_unknown;
        total += bytes;
        if (statement_.is_typedef || (!blocks_.empty() && blocks_.back().has_struct)) {
            largest_type_ = std::max(largest_type_, bytes);
        }
    }

    /// The product of an expression's numbers, which is no less than its value. It is zero if the expression
    /// has more than numbers, macros of such, and arithmetic.
    // NOLINTNEXTLINE(misc-no-recursion): `depth` is limited
    double upper_bound(TokenSpan expression, int depth) {
        double product = 1;
        for (const std::string_view token : expression) {
            if (is_digit(token.front())) {
                product *=
                    std::max(2.0, static_cast<double>(std::strtoull(std::string(token).c_str(), nullptr, 0)));
            } else if (!is_one_of(token, {"(", ")", "]", "+", "-", "*", "/", "%"})) {
                product *= depth < deepest_macro ? value_of_macro(token, depth + 1) : 0;
            }
        }
        return product;
    }

    // NOLINTNEXTLINE(misc-no-recursion): `depth` is limited
    double value_of_macro(std::string_view name, int depth) {
        if (const auto known = macro_values_.find(name); known != macro_values_.end()) {
            return known->second;
        }
        double greatest = 0;
        for (const Definition& definition : definitions_.of(name)) {
            const double value = upper_bound(TokenSpan(definition.tokens).subspan(1), depth);
            if (value == 0) {
                return macro_values_[name] = 0;
            }
            greatest = std::max(greatest, value);
        }
        return macro_values_[name] = greatest;
    }

    const Definitions& definitions_;
    std::unordered_map<std::string_view, double> macro_values_;
    /// What an element of a type that is not built in is taken to have.
    double largest_type_ = largest_built_in;
    Statement statement_;
    /// The statement before each brace that is open.
    std::vector<Statement> blocks_;
};

} // namespace

std::uint64_t estimate_private_bytes(const Definitions& definitions, std::string_view kernel) {
    PrivateArrays arrays(definitions);
    for (const Definition* used : definitions.used_by(kernel)) {
        arrays.add(*used);
    }
    constexpr double most = UINT32_MAX;
    return static_cast<std::uint64_t>(arrays.total < most ? arrays.total : most);
}

} // namespace oclpp::detail
