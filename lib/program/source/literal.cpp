#include "base/text.hpp"

#include <oclpp/program/program.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace oclpp::detail {
namespace {

template <class Float>
std::string float_literal(Float value, std::string_view suffix) {
    if (!std::isfinite(value)) {
        return cat('(', value < 0 ? "-" : "", suffix.empty() ? "(double)" : "",
                   std::isnan(value) ? "NAN" : "INFINITY", ')');
    }
    std::array<char, 32> digits{};
    const std::string text(digits.data(),
                           std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    const std::string number = cat(text, text.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
    return std::signbit(value) ? cat('(', number, ')') : number;
}

} // namespace

std::string literal(std::int64_t value, std::size_t bytes) {
    const std::string_view suffix = bytes > 4 ? "L" : "";
    // The lowest value can't be written as a minus and a literal of its own type.
    const std::int64_t lowest =
        bytes > 4 ? std::numeric_limits<std::int64_t>::min() : std::numeric_limits<std::int32_t>::min();
    if (value == lowest) {
        return cat('(', value + 1, suffix, " - 1)");
    }
    return value < 0 ? cat('(', value, suffix, ')') : cat(value, suffix);
}

std::string literal(std::uint64_t value, std::size_t bytes) {
    // Narrower types would be promoted to int anyway.
    return cat(value, bytes >= 4 ? "U" : "", bytes > 4 ? "L" : "");
}

std::string literal(float value) {
    return float_literal(value, "f");
}

std::string literal(double value) {
    return float_literal(value, "");
}

} // namespace oclpp::detail
