// Estimates a kernel's private memory from its text, for a driver that crashes on too much and doesn't report
// it. Only arrays count, since nothing else is large. Sizes are doubles, so that no product overflows.

#include "base/text.hpp"
#include "program/source/code.hpp"
#include "program/source/constant.hpp"

#include <algorithm>
#include <cstdlib>

namespace oclpp::detail {
namespace {

/// For an array whose length the text doesn't give. It is half of what GPUs let a work-item have.
constexpr double bytes_if_unknown = 256 * 1024;
/// That of `long16`.
constexpr double largest_built_in = 128;

/// The product of an expression's numbers, which is no less than its value. It is zero if the expression has
/// more than numbers and arithmetic.
double upper_bound(TokenSpan expression) {
    double product = 1;
    for (const Token& token : expression) {
        if (is_digit(token.text.front())) {
            product *= std::max(
                2.0, static_cast<double>(std::strtoull(std::string(token.text).c_str(), nullptr, 0)));
        } else if (!is_one_of(token, {"(", ")", "+", "-", "*", "/", "%"})) {
            return 0;
        }
    }
    return product;
}

class PrivateArrays {
public:
    void add(TokenSpan rest) {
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
        const Token token = rest.front();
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

    void read_part_of_declaration(const Token& token) {
        Statement& now = statement_;
        if (token == "*" && now.words > 0) {
            now.is_private = true;
            now.element_bytes = sizeof(std::uint64_t);
        } else if (leading_word(token.text).empty() ||
                   is_one_of(token, {"if", "else", "for", "while", "do", "switch", "case", "return"})) {
            now.in_expression = true;
        } else {
            ++now.words;
            now.has_struct = now.has_struct || is_one_of(token, {"struct", "union"});
            now.is_typedef = now.is_typedef || token == "typedef";
            now.is_private = now.is_private && !is_one_of(token, {"global", "__global", "constant",
                                                                  "__constant", "local", "__local"});
            if (const auto type = ElementType::named(token.text)) {
                now.element_bytes = static_cast<double>(type->size);
            }
        }
    }

    void add_array(TokenSpan& rest) {
        double bytes = statement_.element_bytes != 0 ? statement_.element_bytes : largest_type_;
        while (!rest.empty() && rest.front() == "[") {
            const TokenSpan length = take_group(rest);
            const std::optional<std::uint64_t> exact = constant_value(length);
            bytes *= exact ? static_cast<double>(*exact) : upper_bound(length);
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

    /// What an element of a type that is not built in is taken to have.
    double largest_type_ = largest_built_in;
    Statement statement_;
    /// The statement before each brace that is open.
    std::vector<Statement> blocks_;
};

} // namespace

std::uint64_t estimate_private_bytes(const Code& code, std::string_view kernel) {
    PrivateArrays arrays;
    for (const TokenSpan used : code.used_by(kernel)) {
        arrays.add(used);
    }
    constexpr double most = UINT32_MAX;
    return static_cast<std::uint64_t>(arrays.total < most ? arrays.total : most);
}

} // namespace oclpp::detail
