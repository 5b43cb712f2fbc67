#include "base/unicode.hpp"

#include "base/check.hpp"

#include <algorithm>
#include <cstdint>

namespace oclpp::detail {
namespace {

using namespace std::string_view_literals;

std::uint32_t byte_at(std::string_view text, std::size_t at) {
    return static_cast<unsigned char>(text[at]);
}

void append_utf8(std::string& out, std::uint32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    const unsigned more = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    out += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
    for (unsigned i = more; i-- > 0;) {
        out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
    }
}

bool is_character(std::uint32_t code) {
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

/// The length of the multi-byte UTF-8 sequence that `text` starts with, or 0.
std::size_t sequence_length(std::string_view text) {
    const std::uint32_t lead = byte_at(text, 0);
    const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    std::uint32_t code = lead & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte_at(text, i) & 0xC0U) != 0x80) {
            return 0;
        }
        code = (code << 6U) | (byte_at(text, i) & 0x3FU);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return is_character(code) && !overlong ? length : 0;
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

std::string from_wide(std::string_view bytes, Encoding encoding, std::string_view name) {
    if (bytes.size() % encoding.unit != 0) {
        refuse(CL_INVALID_VALUE, '\'', name, "' looks like UTF-", encoding.unit * 8,
               " but ends in the middle of a character; save it again as UTF-8");
    }
    const auto unit_at = [&](std::size_t at) {
        std::uint32_t code = 0;
        for (std::size_t i = 0; i < encoding.unit && at < bytes.size(); ++i) {
            code = (code << 8U) | byte_at(bytes, at + (encoding.big_endian ? i : encoding.unit - 1 - i));
        }
        return code;
    };
    std::string out;
    for (std::size_t at = 0; at < bytes.size(); at += encoding.unit) {
        std::uint32_t code = unit_at(at);
        if (encoding.unit == 2 && (code & 0xFC00U) == 0xD800 && (unit_at(at + 2) & 0xFC00U) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
        }
        append_utf8(out, is_character(code) ? code : 0xFFFD);
    }
    return out;
}

} // namespace

std::string repaired_utf8(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        if (length == 0) {
            append_utf8(out, byte_at(text, 0));
        }
        out += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return out;
}

std::string decode_text(std::string_view bytes, std::string_view name) {
    const Encoding encoding = detect(bytes);
    const std::string utf8 = encoding.unit == 1 ? repaired_utf8(bytes) : from_wide(bytes, encoding, name);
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

} // namespace oclpp::detail
