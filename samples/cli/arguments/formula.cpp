#include "arguments/formula.hpp"

#include "data/text.hpp"
#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace oclpp::cli {
namespace {

constexpr std::size_t longest_formula = 1000;

// NOLINTBEGIN(misc-no-recursion): the length of a formula is limited
/// Parses a formula by recursive descent. It computes in doubles, and refuses what those don't hold exactly.
class Formula {
public:
    Formula(std::string_view text, const Choice& choice, std::string_view what)
        : text_(text), rest_(text), choice_(choice), what_(what) {}

    std::int64_t value() {
        if (text_.size() > longest_formula) {
            refuse();
        }
        const double result = comparison();
        if (!rest_.empty()) {
            refuse();
        }
        return static_cast<std::int64_t>(result);
    }

private:
    [[noreturn]] void refuse() const {
        throw UsageError(fmt::format("{}: cannot read '{}' at '{}'; it takes integers, the names of --try, + "
                                     "- * / % ^, a comparison and brackets",
                                     what_, text_, rest_));
    }

    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        return data::take_prefix(rest_, token);
    }

    [[nodiscard]] double exact(double number) const {
        if (std::isnan(number) || std::abs(number) >= 0x1p53) {
            throw Error(CL_INVALID_VALUE, fmt::format("{}: '{}' divides by zero or passes 2^53 for {}", what_,
                                                      text_, to_string(choice_)));
        }
        return std::trunc(number);
    }

    double comparison() {
        const double left = sum();
        for (const std::string_view sign : {"<=", ">=", "==", "!=", "<", ">"}) {
            if (take(sign)) {
                const double right = sum();
                const bool holds = (left < right && (sign[0] == '<' || sign == "!=")) ||
                                   (left > right && (sign[0] == '>' || sign == "!=")) ||
                                   (left == right && sign.ends_with('=') && sign != "!=");
                return holds ? 1 : 0;
            }
        }
        return left;
    }

    double sum() {
        for (double total = product();;) {
            if (take("+")) {
                total = exact(total + product());
            } else if (take("-")) {
                total = exact(total - product());
            } else {
                return total;
            }
        }
    }

    double product() {
        for (double total = power();;) {
            if (take("*")) {
                total = exact(total * power());
            } else if (take("/")) {
                total = exact(total / power());
            } else if (take("%")) {
                total = exact(std::fmod(total, power()));
            } else {
                return total;
            }
        }
    }

    double power() {
        const double base = operand();
        return take("^") ? exact(std::pow(base, power())) : base;
    }

    double operand() {
        if (take("(")) {
            const double inner = comparison();
            if (!take(")")) {
                refuse();
            }
            return inner;
        }
        const std::string_view word = data::leading_word(rest_);
        std::int64_t number = 0;
        if (std::ranges::count(choice_.values, word, &decltype(Choice::values)::value_type::first) != 0) {
            number = choice_[word];
        } else if (const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
                   error != std::errc() || end != word.data() + word.size()) {
            refuse();
        }
        rest_.remove_prefix(word.size());
        return exact(static_cast<double>(number));
    }

    std::string_view text_;
    std::string_view rest_;
    const Choice& choice_;
    std::string_view what_;
};
// NOLINTEND(misc-no-recursion)

} // namespace

std::int64_t evaluate(std::string_view formula, const Choice& choice, std::string_view what) {
    return Formula(formula, choice, what).value();
}

bool mentions(std::string_view text, std::string_view name) {
    while (!text.empty()) {
        const std::string_view word = data::leading_word(text);
        if (word == name) {
            return true;
        }
        text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
    return false;
}

} // namespace oclpp::cli
