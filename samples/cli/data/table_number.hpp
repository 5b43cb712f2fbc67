#pragma once

// The number in one cell of a table.

#include "data/array.hpp"

#include <optional>

namespace oclpp::data {

enum class Parsed : std::uint8_t { ok, no_number, out_of_range, not_whole };

/// Stores a number that is spelled as in C. An integer may have a point or an exponent if it is whole.
using NumberParser = Parsed (*)(std::string_view text, std::byte* out);
NumberParser parser_for(Scalar scalar);

/// `cell` spelled as in C, if it is a number with this decimal mark. Thousands may be grouped with the other
/// mark, spaces or apostrophes, and the minus may be typographic. The result is a view of `scratch`.
std::optional<std::string_view> respelled(std::string_view cell, char mark, std::string& scratch);

/// With which decimal marks a cell is a number.
struct Spelling {
    explicit Spelling(std::string_view cell);
    [[nodiscard]] bool is_number() const { return with_point || with_comma; }
    /// The mark, if only one will do.
    [[nodiscard]] std::optional<char> mark() const;

    bool with_point = false;
    bool with_comma = false;
};

inline bool is_number(std::string_view cell) {
    return Spelling(cell).is_number();
}

} // namespace oclpp::data
