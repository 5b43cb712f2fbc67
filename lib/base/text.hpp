#pragma once

#include <oclpp/base/config.hpp>

#include <charconv>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace oclpp::detail {

/// Refers to a part of a message. Messages are many and each has its own types, so the code that joins them
/// is kept out of the templates, where it would be a large share of the library's build.
struct TextPart {
    explicit TextPart(const char* text) noexcept : part(text), append(append_characters) {}
    template <class Part>
        requires(!std::convertible_to<const Part&, const char*>)
    explicit TextPart(const Part& other) noexcept : part(&other), append(append_as<Part>) {}

    const void* part;
    void (*append)(std::string& text, const void* part);

private:
    static void append_characters(std::string& text, const void* part) {
        text += static_cast<const char*>(part);
    }
    template <class Part>
    static void append_as(std::string& text, const void* part) {
        if constexpr (std::same_as<Part, char> || std::convertible_to<Part, std::string_view>) {
            text += *static_cast<const Part*>(part);
        } else {
            using std::to_string;
            text += to_string(*static_cast<const Part*>(part));
        }
    }
};

OCLPP_API std::string cat_parts(std::initializer_list<TextPart> parts);

/// Joins strings, integers and anything with a `to_string`, whatever the locale.
template <class... Parts>
std::string cat(const Parts&... parts) {
    return cat_parts({TextPart(parts)...});
}

/// In lower case, with no prefix.
OCLPP_API std::string hexadecimal(std::uint64_t value);
/// "1 element", "2 elements".
OCLPP_API std::string counted(std::size_t count, std::string_view noun);
OCLPP_API std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// The non-empty pieces of `text` between any of `separators`.
OCLPP_API std::vector<std::string> split(std::string_view text, std::string_view separators);
/// Without white space and zero bytes at either end.
OCLPP_API std::string_view trimmed(std::string_view text);
/// With A to Z in lower case.
OCLPP_API std::string lowered(std::string_view text);
/// An environment variable's value, in UTF-8 on Windows too; empty if it is not set.
OCLPP_API std::string environment(const char* name);

/// The number that `text` starts with; 0 if there is none, or it doesn't fit.
template <std::integral Integer>
Integer leading_number(std::string_view text) {
    Integer value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}
inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
inline bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

} // namespace oclpp::detail
