#include "arguments/numbers.hpp"

#include "data/convert.hpp"
#include "data/from_chars.hpp"
#include "data/scalars.hpp"
#include "data/text.hpp"
#include "options.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace oclpp::cli {
namespace {

using data::Plain;

template <class T>
T parse_number(std::string_view text, std::string_view what) {
    const bool has_suffix = !std::integral<T> && text.ends_with('f') && !text.ends_with("inf");
    std::string_view digits = text.substr(0, text.size() - (has_suffix ? 1 : 0));
    data::take_prefix(digits, "+");
    [[maybe_unused]] const bool is_hex = std::integral<T> && data::take_prefix(digits, "0x");
    const bool has_late_sign = digits.starts_with('-') && !text.starts_with('-');
    Plain<T> value{};
    std::from_chars_result result{};
    if constexpr (std::integral<T>) {
        result = std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hex ? 16 : 10);
    } else {
        result = data::from_chars(digits, value);
        if (half narrow; std::same_as<T, half> && !data::narrow_to_half(value, narrow)) {
            result.ec = std::errc::result_out_of_range;
        }
    }
    if (has_late_sign || result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
        throw UsageError(fmt::format("{}: '{}' is {} {}", what, text,
                                     result.ec == std::errc::result_out_of_range ? "outside the range of"
                                                                                 : "not a number of type",
                                     element_type<T>().name()));
    }
    return T(value);
}

} // namespace

std::size_t parse_count(std::string_view text, std::string_view what) {
    if (!text.starts_with("2^")) {
        return parse_number<std::uint64_t>(text, what);
    }
    const auto power = parse_number<uint>(text.substr(2), what);
    if (power > 63) {
        throw UsageError(fmt::format("{}: '{}' is too large", what, text));
    }
    return std::size_t{1} << power;
}

Dims parse_dims(std::string_view text, std::string_view what) {
    const std::vector<std::string_view> parts =
        data::split(text, text.starts_with("0x") || data::contains(text, ",") ? "," : "x");
    const auto at = [&](std::size_t axis) { return parse_count(parts[axis], what); };
    switch (parts.size()) {
    case 1: return at(0);
    case 2: return {at(0), at(1)};
    case 3: return {at(0), at(1), at(2)};
    default: throw UsageError(fmt::format("{}: '{}' has more than three dimensions", what, text));
    }
}

std::vector<std::byte> parse_value(std::string_view text, const ElementType& type, std::string_view what) {
    const std::vector<std::string_view> parts = data::split(text, ",");
    if (parts.size() != 1 && parts.size() != type.width) {
        throw UsageError(fmt::format("{}: '{}' has {} numbers, but {} has {}; the decimal mark is a point",
                                     what, text, parts.size(), type.name(), type.width));
    }
    std::vector<std::byte> bytes(type.size);
    data::with_scalar(type.scalar, [&]<class T>(T) {
        for (std::size_t i = 0; i < type.width; ++i) {
            data::store(parse_number<T>(parts[i % parts.size()], what), bytes.data(), i);
        }
    });
    return bytes;
}

std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view option) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw UsageError(fmt::format("{} takes NAME=VALUE, not '{}'", option, text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

} // namespace oclpp::cli
