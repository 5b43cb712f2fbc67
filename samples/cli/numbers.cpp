#include "numbers.hpp"

#include "commands.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <random>

namespace oclpp::cli {
namespace {

template <class Visit>
void with_scalar(Scalar scalar, Visit visit) {
    using All = std::tuple<std::int8_t, uchar, std::int16_t, ushort, std::int32_t, uint, std::int64_t, ulong,
                           half, float, double>;
    std::apply(
        [&](auto... zero) {
            ((element_type<decltype(zero)>().scalar == scalar ? visit(zero) : void()), ...);
        },
        All());
}

/// What a `T` is parsed and printed as.
template <class T>
using Plain = std::conditional_t<std::same_as<T, half>, float, T>;

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t comma = text.find(','); comma != std::string_view::npos; comma = text.find(',')) {
        parts.push_back(std::exchange(text, text.substr(comma + 1)).substr(0, comma));
    }
    parts.push_back(text);
    return parts;
}

template <class T>
T parse_number(std::string_view text, std::string_view what) {
    const bool has_suffix = !std::integral<T> && text.ends_with('f') && !text.ends_with("inf");
    const std::string_view digits =
        text.substr(0, text.size() - (has_suffix ? 1 : 0)).substr(text.starts_with('+') ? 1 : 0);
    Plain<T> value{};
    std::from_chars_result result{};
    if constexpr (std::integral<T>) {
        const bool hex = digits.starts_with("0x");
        result = std::from_chars(digits.data() + (hex ? 2 : 0), digits.data() + digits.size(), value,
                                 hex ? 16 : 10);
    } else {

        result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (std::isfinite(value) && !std::isfinite(static_cast<Plain<T>>(T(value)))) {
            result.ec = std::errc::result_out_of_range;
        }
    }
    if (result.ec != std::errc() || result.ptr != digits.data() + digits.size()) {
        throw UsageError(fmt::format("{}: '{}' is {} {}", what, text,
                                     result.ec == std::errc::result_out_of_range ? "outside the range of"
                                                                                 : "not a number of type",
                                     element_type<T>().name()));
    }
    return T(value);
}

/// `make(zero, position)` gives each component in turn; a 3-vector's padding stays zero.
template <class Make>
std::vector<std::byte> generate(const ElementType& type, std::size_t len, Make make) {
    std::vector<std::byte> bytes(len * type.size);
    with_scalar(type.scalar, [&](auto zero) {
        for (std::size_t i = 0; i < len * type.width; ++i) {
            const decltype(zero) value = make(zero, i);
            std::memcpy(&bytes[(i / type.width * type.size) + (i % type.width * sizeof value)], &value,
                        sizeof value);
        }
    });
    return bytes;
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
    const std::vector<std::string_view> parts = split_at_commas(text);
    const auto at = [&](std::size_t axis) { return parse_count(parts[axis], what); };
    switch (parts.size()) {
    case 1: return at(0);
    case 2: return {at(0), at(1)};
    case 3: return {at(0), at(1), at(2)};
    default: throw UsageError(fmt::format("{}: '{}' has more than three dimensions", what, text));
    }
}

std::vector<std::byte> parse_value(std::string_view text, const ElementType& type, std::string_view what) {
    const std::vector<std::string_view> parts = split_at_commas(text);
    if (parts.size() != 1 && parts.size() != type.width) {
        throw UsageError(fmt::format("{}: '{}' has {} numbers, but {} has {}; the decimal mark is a point",
                                     what, text, parts.size(), type.name(), type.width));
    }
    return generate(
        type, 1, [&]<class T>(T, std::size_t i) { return parse_number<T>(parts[i % parts.size()], what); });
}

std::vector<std::byte> counting_values(const ElementType& type, std::size_t len) {
    return generate(type, len, []<class T>(T, std::size_t i) { return T(static_cast<Plain<T>>(i)); });
}

std::vector<std::byte> random_values(const ElementType& type, std::size_t len, unsigned seed) {
    std::mt19937_64 random(seed);
    return generate(type, len, [&]<class T>(T, std::size_t) {
        if constexpr (std::integral<T>) {
            return static_cast<T>(random());
        } else {
            // No more bits than the type holds, so that none rounds up to 1.
            constexpr int bits = std::same_as<T, half> ? 11 : std::numeric_limits<Plain<T>>::digits;
            return T(std::ldexp(static_cast<Plain<T>>(random() >> (64 - bits)), -bits));
        }
    });
}

void print_values(std::span<const std::byte> bytes, const ElementType& type) {
    with_scalar(type.scalar, [&](auto value) {
        for (std::size_t at = 0; at < bytes.size(); at += type.size) {
            for (std::size_t part = 0; part < type.width; ++part) {
                std::memcpy(&value, &bytes[at + (part * sizeof value)], sizeof value);
                fmt::print("{}{}", +static_cast<Plain<decltype(value)>>(value),
                           part + 1 == type.width ? '\n' : ' ');
            }
        }
    });
}

} // namespace oclpp::cli
