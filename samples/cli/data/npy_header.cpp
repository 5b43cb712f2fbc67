#include "data/npy_header.hpp"

#include "data/npy.hpp"
#include "data/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace oclpp::data {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char host_order = std::endian::native == std::endian::little ? '<' : '>';
/// In the order of Scalar.
constexpr std::array<std::string_view, 11> codes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                 "i8", "u8", "f2", "f4", "f8"};

/// Reads the little of Python's syntax that a header is written in.
class Literal {
public:
    Literal(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

    bool take(std::string_view token) {
        skip_space();
        return take_prefix(rest_, token);
    }

    void expect(std::string_view token) {
        if (!take(token)) {
            refuse(fmt::format("'{}'", token));
        }
    }

    void expect_end() {
        skip_space();
        if (!rest_.empty()) {
            refuse("its end");
        }
    }

    /// Calls `item` for each of a list that commas part and `close` ends.
    template <class Item>
    void items(std::string_view close, Item item) {
        while (!take(close)) {
            item();
            if (!take(",")) {
                expect(close);
                return;
            }
        }
    }

    std::string_view string() {
        skip_space();
        const std::size_t end = rest_.starts_with('\'') || rest_.starts_with('"') ? rest_.find(rest_[0], 1)
                                                                                  : std::string_view::npos;
        if (end == std::string_view::npos) {
            refuse("a string");
        }
        const std::string_view text = rest_.substr(1, end - 1);
        rest_.remove_prefix(end + 1);
        return text;
    }

    bool boolean() {
        const bool value = take("True");
        if (!value && !take("False")) {
            refuse("True or False");
        }
        return value;
    }

    Shape shape() {
        Shape lens;
        expect("(");
        items(")", [&] {
            const auto [end, error] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), lens.emplace_back());
            if (error != std::errc()) {
                refuse("a length from 0 to 2^64");
            }
            if (lens.size() > max_npy_axes) {
                refuse(fmt::format("at most {} axes", max_npy_axes));
            }
            rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
            // Python 2 marks long integers.
            take("L");
        });
        return lens;
    }

    [[noreturn]] void refuse(std::string_view expected) const {
        throw DataError(fmt::format("{} has a damaged header: expected {} before \"{}\"", name_, expected,
                                    excerpt(rest_.substr(0, rest_.find_last_not_of(" \n") + 1))));
    }

private:
    void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    std::string_view rest_;
    std::string_view name_;
};

void set_type(NpyHeader& header, std::string_view descr, std::string_view name) {
    std::string_view code = descr;
    if (code.find_first_of("<>|=") == 0) {
        header.swapped = code[0] != host_order && (code[0] == '<' || code[0] == '>');
        code.remove_prefix(1);
    }
    header.is_complex = code == "c8" || code == "c16";
    if (header.is_complex) {
        code = code == "c8" ? "f4" : "f8";
    }
    const auto index = std::ranges::find(codes, code == "b1" ? "u1" : code) - codes.begin();
    if (index == std::ssize(codes)) {
        throw DataError(
            fmt::format("{} holds the type '{}', which no kernel takes; save it as integers, or as "
                        "floats of up to 64 bits",
                        name, excerpt(descr)));
    }
    header.scalar = static_cast<Scalar>(index);
}

NpyHeader parse_dictionary(std::string_view text, std::string_view name) {
    NpyHeader header;
    Literal literal(text, name);
    std::vector<std::string_view> missing{"descr", "fortran_order", "shape"};
    literal.expect("{");
    literal.items("}", [&] {
        const std::string_view key = literal.string();
        if (std::erase(missing, key) == 0) {
            throw DataError(fmt::format("{} has a damaged header: the key '{}' is unknown or repeated", name,
                                        excerpt(key)));
        }
        literal.expect(":");
        if (key == "shape") {
            header.shape = literal.shape();
        } else if (key == "fortran_order") {
            header.fortran_order = literal.boolean();
        } else if (literal.take("[")) {
            throw DataError(fmt::format("{} holds records; save one field of them or, for a pointer to "
                                        "structs, write a .bin file with tofile()",
                                        name));
        } else {
            set_type(header, literal.string(), name);
        }
    });
    literal.expect_end();
    if (!missing.empty()) {
        throw DataError(fmt::format("{} has a damaged header: '{}' is missing", name, missing.front()));
    }
    return header;
}

} // namespace

NpyHeader read_npy_header(const Input& input) {
    const std::string start = input.bytes(0, std::min(input.size, magic.size()));
    if (!magic.starts_with(start)) {
        throw DataError(
            fmt::format("{} is not a .npy file{}", input.name,
                        start.starts_with("PK") ? ", but an archive such as .npz; unzip it" : ""));
    }
    const std::string version = input.bytes(magic.size(), 2);
    if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
        throw DataError(fmt::format("{} is of .npy version {}.{}; 1.0, 2.0 and 3.0 can be read", input.name,
                                    version[0] & 0xFF, version[1] & 0xFF));
    }
    const std::string digits = input.bytes(magic.size() + 2, version[0] == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = digits.size(); i-- > 0;) {
        length = (length << 8U) | static_cast<unsigned char>(digits[i]);
    }
    if (length > max_npy_header_bytes) {
        throw DataError(fmt::format("{} claims a header of {} bytes, above the limit of {}", input.name,
                                    length, max_npy_header_bytes));
    }
    const std::size_t offset = magic.size() + 2 + digits.size();
    NpyHeader header = parse_dictionary(input.bytes(offset, length), input.name);
    header.data_offset = offset + length;
    return header;
}

std::string npy_header_for(Scalar scalar, const Shape& shape) {
    const std::string_view code = codes.at(static_cast<std::size_t>(scalar));
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   code[1] == '1' ? '|' : host_order, code, tuple_text(shape));
    // The numbers start at a multiple of 64 bytes.
    text.append(63 - ((magic.size() + 4 + text.size()) % 64), ' ').append("\n");
    return fmt::format("{}\x01{}{}{}{}", magic, '\0', static_cast<char>(text.size() & 0xFFU),
                       static_cast<char>(text.size() >> 8U), text);
}

} // namespace oclpp::data
