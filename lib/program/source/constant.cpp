#include "program/source/constant.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace oclpp::detail {
namespace {

struct Integer {
    std::uint64_t bits = 0;
    bool is_unsigned = false;
};
using Value = std::optional<Integer>;

Value of_truth(bool truth) {
    return Integer{truth ? 1U : 0U};
}

Value literal_value(std::string_view text) {
    if (text.size() == 3 && text[0] == '\'' && text[1] >= ' ') {
        return Integer{static_cast<std::uint64_t>(text[1])};
    }
    const std::string lower = lowered(text);
    const bool has_prefix = lower.starts_with("0x") || lower.starts_with("0b");
    int base = lower.starts_with('0') ? 8 : 10;
    if (has_prefix) {
        base = lower[1] == 'x' ? 16 : 2;
    }
    Integer number;
    const auto [end, error] =
        std::from_chars(lower.data() + (has_prefix ? 2 : 0), lower.data() + lower.size(), number.bits, base);
    const std::string_view suffix = end;
    number.is_unsigned = contains(suffix, "u") || number.bits > INT64_MAX;
    return error == std::errc() && suffix.find_first_not_of("ul") == std::string_view::npos ? Value(number)
                                                                                            : std::nullopt;
}

Value compare(std::string_view sign, Integer a, Integer b) {
    const auto order = a.is_unsigned || b.is_unsigned
                           ? a.bits <=> b.bits
                           : static_cast<std::int64_t>(a.bits) <=> static_cast<std::int64_t>(b.bits);
    if (sign == "!=") {
        return of_truth(std::is_neq(order));
    }
    return of_truth(std::is_eq(order) ? sign.ends_with('=') : sign[0] == (std::is_lt(order) ? '<' : '>'));
}

Value calculate(std::string_view sign, Integer a, Integer b) {
    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    const auto left = static_cast<std::int64_t>(a.bits);
    const auto right = static_cast<std::int64_t>(b.bits);
    if (sign == "<<" || sign == ">>") {
        if (b.bits > 63) {
            return std::nullopt;
        }
        const std::uint64_t down =
            a.is_unsigned ? a.bits >> b.bits : static_cast<std::uint64_t>(left >> b.bits);
        return Integer{sign == "<<" ? a.bits << b.bits : down, a.is_unsigned};
    }
    switch (sign[0]) {
    case '+': return Integer{a.bits + b.bits, is_unsigned};
    case '-': return Integer{a.bits - b.bits, is_unsigned};
    case '*': return Integer{a.bits * b.bits, is_unsigned};
    case '&': return Integer{a.bits & b.bits, is_unsigned};
    case '|': return Integer{a.bits | b.bits, is_unsigned};
    case '^': return Integer{a.bits ^ b.bits, is_unsigned};
    case '/':
    case '%': break;
    default: return compare(sign, a, b);
    }
    if (right == 0 || (left == INT64_MIN && right == -1)) {
        return std::nullopt;
    }
    const std::uint64_t quotient = is_unsigned ? a.bits / b.bits : static_cast<std::uint64_t>(left / right);
    return Integer{sign == "/" ? quotient : a.bits - (quotient * b.bits), is_unsigned};
}

Value apply(std::string_view sign, const Value& a, const Value& b) {
    if (sign != "&&" && sign != "||") {
        return a && b ? calculate(sign, *a, *b) : std::nullopt;
    }
    const bool decisive = sign == "||";
    if ((a && (a->bits != 0) == decisive) || (b && (b->bits != 0) == decisive)) {
        return of_truth(decisive);
    }
    return a && b ? of_truth(!decisive) : std::nullopt;
}

/// The higher, the tighter it binds; 0 if it is no binary operator.
std::ptrdiff_t precedence_of(const Token& token) {
    constexpr std::array levels{" || ",    " && ",        " | ",     " ^ ",   " & ",
                                " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    const auto found = std::ranges::find_if(
        levels, [sign = cat(' ', token.text, ' ')](const char* level) { return contains(level, sign); });
    return found != levels.end() ? found - levels.begin() + 1 : 0;
}

// NOLINTBEGIN(misc-no-recursion): bounded by `depth`
struct Parser {
    bool take(std::string_view sign) {
        const bool is_next = !rest.empty() && rest[0] == sign;
        rest = rest.subspan(is_next ? 1 : 0);
        return is_next;
    }

    Value choice(int depth) {
        const Value condition = binary(1, depth);
        if (!take("?")) {
            return condition;
        }
        const Value yes = choice(depth + 1);
        is_malformed = is_malformed || !take(":");
        const Value no = choice(depth + 1);
        if (!condition || !yes || !no) {
            return std::nullopt;
        }
        return Integer{condition->bits != 0 ? yes->bits : no->bits, yes->is_unsigned || no->is_unsigned};
    }

    Value binary(std::ptrdiff_t lowest, int depth) {
        Value value = operand(depth);
        while (!is_malformed && !rest.empty() && precedence_of(rest[0]) >= lowest) {
            const Token& sign = rest[0];
            rest = rest.subspan(1);
            value = apply(sign.text, value, binary(precedence_of(sign) + 1, depth + 1));
        }
        return value;
    }

    Value operand(int depth) {
        is_malformed = is_malformed || rest.empty() || depth > 256;
        if (is_malformed) {
            return std::nullopt;
        }
        const Token& token = rest[0];
        rest = rest.subspan(1);
        if (token == "(" && rest.size() > 1 && rest[1] == ")" &&
            is_one_of(rest[0], {"int", "uint", "unsigned", "size_t"})) {
            // These casts keep a small number as it is.
            rest = rest.subspan(2);
            const Value value = operand(depth + 1);
            return value && value->bits <= INT32_MAX ? value : std::nullopt;
        }
        if (token == "(") {
            const Value value = choice(depth + 1);
            is_malformed = is_malformed || !take(")");
            return value;
        }
        if (is_one_of(token, {"+", "-"})) {
            return apply(token.text, Integer(), operand(depth + 1));
        }
        if (is_one_of(token, {"!", "~"})) {
            return token == "!" ? apply("==", Integer(), operand(depth + 1))
                                : apply("^", Integer{UINT64_MAX}, operand(depth + 1));
        }
        if (token.is_name() && !rest.empty() && rest[0] == "(") {
            take_group(rest);
        }
        return literal_value(token.text);
    }

    TokenSpan rest;
    bool is_malformed = false;
};
// NOLINTEND(misc-no-recursion)

} // namespace

std::optional<std::uint64_t> constant_value(TokenSpan expression) {
    Parser parser{expression};
    const Value value = parser.choice(0);
    return value && !parser.is_malformed && parser.rest.empty() ? std::optional(value->bits) : std::nullopt;
}

} // namespace oclpp::detail
