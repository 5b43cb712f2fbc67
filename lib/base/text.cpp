#include "base/text.hpp"

#ifdef _WIN32
#include "base/files.hpp"
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace oclpp::detail {

std::string cat_parts(std::initializer_list<TextPart> parts) {
    std::string text;
    for (const TextPart& part : parts) {
        part.append(text, part.part);
    }
    return text;
}

std::string hexadecimal(std::uint64_t value) {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr};
}

std::string counted(std::size_t count, std::string_view noun) {
    return cat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        text += &part == parts.data() ? "" : separator;
        text += part;
    }
    return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t at = text.find_first_not_of(separators); at < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
        parts.emplace_back(text.substr(at, end - at));
        at = text.find_first_not_of(separators, end);
    }
    return parts;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank(" \t\r\n\f\v\0", 7);
    const std::size_t first = text.find_first_not_of(blank);
    return first == std::string_view::npos ? ""
                                           : text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return result;
}

std::string environment(const char* name) {
#ifdef _WIN32
    // getenv would give the value in the ANSI code page.
    const wchar_t* value = _wgetenv(native(name).c_str());
    return value != nullptr ? Path(std::filesystem::path(value)).string() : "";
#else
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
#endif
}

} // namespace oclpp::detail
