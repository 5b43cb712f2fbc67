#include "data/table_number.hpp"

#include "data/convert.hpp"
#include "data/from_chars.hpp"
#include "data/scalars.hpp"
#include "data/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace oclpp::data {
namespace {

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
    text.remove_prefix(digits.size());
    return digits;
}

/// No-break (in UTF-8 and Latin-1), narrow no-break, thin and plain spaces.
constexpr std::array<std::string_view, 5> unicode_spaces{"\xC2\xA0", "\xA0", "\xE2\x80\xAF", "\xE2\x80\x89",
                                                         " "};

bool take_space(std::string_view& text) {
    return std::ranges::any_of(unicode_spaces,
                               [&](std::string_view space) { return take_prefix(text, space); });
}

template <class T>
Parsed parse_whole_text(std::string_view text, T& value) {
    const auto [end, error] = from_chars(text, value);
    if (end != text.data() + text.size() || error == std::errc::invalid_argument) {
        return Parsed::no_number;
    }
    return error == std::errc() ? Parsed::ok : Parsed::out_of_range;
}

/// Reads "12.0" or "1.2e1" digit by digit, since a double holds too few of them.
Parsed parse_magnitude(std::string_view text, std::uint64_t& value) {
    const std::string_view whole = take_digits(text);
    const std::string_view fraction = take_prefix(text, ".") ? take_digits(text) : "";
    int exponent = 0;
    Parsed state = text.empty() ? Parsed::ok : Parsed::no_number;
    if (take_prefix(text, "e") || take_prefix(text, "E")) {
        state =
            parse_whole_text(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0), exponent);
    }
    if (state != Parsed::ok || whole.size() + fraction.size() == 0) {
        return state == Parsed::ok ? Parsed::no_number : state;
    }
    std::ptrdiff_t places = std::ssize(whole) + exponent;
    const auto push = [&](char c) {
        const auto digit = static_cast<unsigned>(c - '0');
        if (places-- <= 0) {
            state = digit != 0 && state == Parsed::ok ? Parsed::not_whole : state;
        } else if (value > (std::numeric_limits<std::uint64_t>::max() - digit) / 10) {
            state = Parsed::out_of_range;
        } else {
            value = (value * 10) + digit;
        }
    };
    std::ranges::for_each(whole, push);
    std::ranges::for_each(fraction, push);
    while (places > 0 && value != 0 && state == Parsed::ok) {
        push('0');
    }
    return state;
}

/// Most cells are a few digits with perhaps a point. The digits and the power of ten are then both exact, so
/// one division rounds correctly, in a fraction of the time that the general way takes.
template <std::floating_point T>
bool parse_short(std::string_view text, T& value) {
    const bool negative = take_prefix(text, "-");
    if (text.empty() || text.size() > std::numeric_limits<T>::digits10 + std::size_t{1} ||
        (text.size() == 1 && text[0] == '.')) {
        return false;
    }
    std::int64_t digits = 0;
    std::int64_t scale = 0;
    for (const char c : text) {
        if (is_digit(c)) {
            digits = (digits * 10) + (c - '0');
            scale *= 10;
        } else if (c == '.' && scale == 0) {
            scale = 1;
        } else {
            return false;
        }
    }
    value = static_cast<T>(digits) / static_cast<T>(std::max<std::int64_t>(scale, 1));
    value = std::copysign(value, static_cast<T>(negative ? -1 : 1));
    return true;
}

template <std::floating_point T>
Parsed parse_number(std::string_view text, T& value) {
    return parse_short(text, value) ? Parsed::ok : parse_whole_text(text, value);
}

Parsed parse_number(std::string_view text, half& value) {
    double wide = 0;
    const Parsed state = parse_number(text, wide);
    return state != Parsed::ok || narrow_to_half(wide, value) ? state : Parsed::out_of_range;
}

template <std::integral T>
Parsed parse_number(std::string_view text, T& value) {
    if (const Parsed state = parse_whole_text(text, value); state != Parsed::no_number) {
        return state;
    }
    const bool negative = take_prefix(text, "-");
    std::uint64_t magnitude = 0;
    const Parsed state = parse_magnitude(text, magnitude);
    const std::uint64_t most = negative ? 0 - static_cast<std::uint64_t>(std::numeric_limits<T>::min())
                                        : static_cast<std::uint64_t>(std::numeric_limits<T>::max());
    value = static_cast<T>(negative ? 0 - magnitude : magnitude);
    return state == Parsed::ok && magnitude > most ? Parsed::out_of_range : state;
}

template <class T>
Parsed parse(std::string_view text, std::byte* out) {
    T value{};
    const Parsed state = parse_number(text, value);
    store(value, out);
    return state;
}

/// Removes a sign if there is one, and returns whether it was a minus.
bool take_sign(std::string_view& text) {
    return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "\xE2\x88\x92"));
}

/// Moves the digits before the decimal mark to `out`, and returns false if they are grouped wrongly.
bool take_grouped(std::string_view& text, char mark, std::string& out) {
    const std::string_view first = take_digits(text);
    out += first;
    std::string_view used;
    while (!text.empty() && text[0] != mark) {
        std::string_view rest = text;
        if (!take_prefix(rest, mark == '.' ? "," : ".") && !take_prefix(rest, "'") &&
            !take_prefix(rest, "\xE2\x80\x99") && !take_space(rest)) {
            break;
        }
        const std::string_view grouping = text.substr(0, text.size() - rest.size());
        const std::string_view group = take_digits(rest);
        if (group.empty()) {
            break;
        }
        if (group.size() != 3 || first.empty() || first.size() > 3 || first[0] == '0' ||
            (!used.empty() && used != grouping)) {
            return false;
        }
        used = grouping;
        out += group;
        text = rest;
    }
    // Nobody groups thousands before an exponent, so the point of 1.234e5 is a decimal mark.
    return used.empty() || text.find_first_of("eEdD") == std::string_view::npos;
}

} // namespace

NumberParser parser_for(Scalar scalar) {
    return with_scalar(scalar, []<class T>(T) -> NumberParser { return parse<T>; });
}

std::optional<std::string_view> respelled(std::string_view cell, char mark, std::string& scratch) {
    scratch.clear();
    while (!cell.empty() && !is_digit(cell[0]) && take_space(cell)) {
    }
    scratch += take_sign(cell) ? "-" : "";
    const std::size_t sign = scratch.size();
    if (cell.find_first_of("nNiI") == 0) {
        double special = 0;
        return parse_whole_text(cell, special) == Parsed::ok
                   ? std::optional<std::string_view>(scratch += cell)
                   : std::nullopt;
    }
    if (!take_grouped(cell, mark, scratch)) {
        return std::nullopt;
    }
    // C allows "1." and ".5", but a comma at either end of a number is a separator.
    if (cell.starts_with(mark) &&
        (mark == '.' || (scratch.size() > sign && cell.size() > 1 && is_digit(cell[1])))) {
        cell.remove_prefix(1);
        scratch.append(".").append(take_digits(cell));
    }
    bool complete = std::ranges::any_of(scratch, is_digit);
    // Fortran writes D for the exponent of a double.
    if (cell.size() > 1 && (cell[0] == 'e' || cell[0] == 'E' || (cell[0] == 'D' && !is_digit(cell[1])))) {
        cell.remove_prefix(1);
        const bool negative = take_sign(cell);
        const std::string_view exponent = take_digits(cell);
        scratch.append(negative ? "e-" : "e").append(exponent);
        complete = complete && !exponent.empty();
    }
    while (!cell.empty() && take_space(cell)) {
    }
    return complete && cell.empty() ? std::optional<std::string_view>(scratch) : std::nullopt;
}

Spelling::Spelling(std::string_view cell) {
    std::string scratch;
    with_point = respelled(cell, '.', scratch).has_value();
    with_comma = respelled(cell, ',', scratch).has_value();
}

std::optional<char> Spelling::mark() const {
    if (with_point == with_comma) {
        return std::nullopt;
    }
    return with_point ? '.' : ',';
}

} // namespace oclpp::data
