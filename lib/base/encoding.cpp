#include "base/check.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>
#include <locale>

namespace oclpp {
using namespace detail;
namespace {

using namespace std::string_view_literals;

/// The standard library's conversions between UTF-8 and UTF-16 or UTF-32.
template <class Unit>
struct Converter final : std::codecvt<Unit, char8_t, std::mbstate_t> {};

/// What is no character becomes U+FFFD.
template <class Unit>
std::string to_utf8(std::basic_string<Unit> units) {
    const Converter<Unit> converter;
    std::u8string out(4 * units.size(), u8'\0');
    const Unit* from = units.data();
    char8_t* to = out.data();
    for (std::mbstate_t state{};;) {
        converter.out(state, from, units.data() + units.size(), from, to, out.data() + out.size(), to);
        if (from == units.data() + units.size()) {
            return {out.data(), to};
        }
        units[static_cast<std::size_t>(from - units.data())] = 0xFFFD;
    }
}

struct Encoding {
    std::size_t unit = 1;
    bool big_endian = false;
};

/// By the byte-order mark or, without one, by the zero bytes around a first character that is ASCII.
Encoding detect(std::string_view bytes) {
    const auto zero = [&](std::size_t at) { return at < bytes.size() && bytes[at] == '\0'; };
    if (bytes.starts_with("\xFF\xFE")) {
        return {zero(2) && zero(3) ? 4U : 2U, false};
    }
    if (bytes.starts_with("\xFE\xFF")) {
        return {2, true};
    }
    if (bytes.size() < 4 || zero(0) == zero(1)) {
        return bytes.size() >= 4 && zero(0) && !zero(3) ? Encoding{4, true} : Encoding{};
    }
    return {zero(1) && zero(2) && zero(3) ? 4U : 2U, zero(0)};
}

template <class Unit>
std::string from_wide(std::string_view bytes, bool big_endian, std::string_view name) {
    if (bytes.size() % sizeof(Unit) != 0) {
        refuse(CL_INVALID_VALUE, '\'', name, "' looks like UTF-", sizeof(Unit) * 8,
               " but ends in the middle of a character; save it again as UTF-8");
    }
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const std::size_t place = big_endian ? sizeof(Unit) - 1 - (at % sizeof(Unit)) : at % sizeof(Unit);
        units[at / sizeof(Unit)] |=
            static_cast<Unit>(std::uint32_t{static_cast<unsigned char>(bytes[at])} << (8 * place));
    }
    return to_utf8(std::move(units));
}

std::string as_utf8(std::string_view bytes, std::string_view name) {
    const Encoding encoding = detect(bytes);
    if (encoding.unit == 1) {
        return repaired_utf8(bytes);
    }
    return encoding.unit == 2 ? from_wide<char16_t>(bytes, encoding.big_endian, name)
                              : from_wide<char32_t>(bytes, encoding.big_endian, name);
}

} // namespace

std::string repaired_utf8(std::string_view bytes) {
    const Converter<char32_t> converter;
    std::string out;
    for (std::mbstate_t state{}; !bytes.empty();) {
        const auto* const start = reinterpret_cast<const char8_t*>(bytes.data());
        const auto valid = static_cast<std::size_t>(converter.length(
            state, start, start + std::min<std::size_t>(bytes.size(), INT32_MAX), bytes.size()));
        out += valid != 0 ? std::string(bytes.substr(0, valid)) : to_utf8(std::u32string(1, *start));
        bytes.remove_prefix(std::max<std::size_t>(valid, 1));
    }
    return out;
}

std::string decode_text(std::string_view bytes, std::string_view name) {
    const std::string utf8 = as_utf8(bytes, name);
    // Embedded arrays end in a zero byte, and files from DOS in a Ctrl-Z.
    std::string_view rest = std::string_view(utf8).substr(0, utf8.find_last_not_of("\0\x1A"sv) + 1);

    constexpr std::string_view mark = "\xEF\xBB\xBF";
    std::string text;
    text.reserve(rest.size());
    while (!rest.empty()) {
        // Files that were joined carry a mark at the start of a later line too.
        if (rest.starts_with(mark) && (text.empty() || text.back() == '\n')) {
            rest.remove_prefix(mark.size());
        } else if (rest.front() == '\r') {
            text += '\n';
            rest.remove_prefix(rest.starts_with("\r\r\n") ? 1 : 0);
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
        } else if (rest.front() == '\0') {
            refuse(CL_INVALID_VALUE, '\'', name, "' is not text: line ",
                   static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1, " holds a zero byte");
        } else {
            text += rest.front();
            rest.remove_prefix(1);
        }
    }
    return text;
}

std::string quoted_for_shell(std::string_view word) {
    const auto is_plain = [](char c) { return is_word_character(c) || contains("+,-./:=@", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char c : word) {
        quoted += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    }
    return quoted + '\'';
}

} // namespace oclpp
