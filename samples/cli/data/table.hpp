#pragma once

// Tables of numbers as text: .csv, .tsv and .txt.

#include "data/input.hpp"

#include <optional>

namespace oclpp::data {

inline constexpr std::size_t max_table_bytes = std::size_t{4} << 30U;
inline constexpr std::size_t max_table_columns = std::size_t{1} << 24U;

/// As a separator, any run of spaces and tabs.
inline constexpr char spaces = ' ';
/// As a separator, none: each line is one cell.
inline constexpr char no_separator = '\n';

/// What the user has said about a table. The rest is found from the text.
struct TableHints {
    std::optional<char> separator;
    std::optional<char> decimal_mark;
    /// The lines that hold the numbers, counted from 1; 0 where it was not said.
    std::size_t first_line = 0;
    std::size_t last_line = 0;
};

struct TableRequest {
    Scalar scalar = Scalar::f32;
    /// Names or numbers from 1 with commas between, or "*" for all. Empty takes all too, unless a header
    /// names several and `width` is 1.
    std::string columns;
    /// How many numbers belong together: a vector's components, or 0 for the rows of a matrix.
    std::size_t width = 1;
    TableHints hints;
};

/// The chosen columns, with the shape (rows,) for one and (rows, columns) for more. `notes` hears of titles
/// that were passed over. Throws DataError, with line and column, for an empty cell, one that is no number of
/// the type, a row of another length, and whatever could be read in two ways; also above the limits.
Array read_table(const Input& input, const TableRequest& request, const Notes& notes);

/// Writes `columns` numbers a line, in the shortest form that reads back exactly.
void write_table(const Array& array, std::size_t columns, char separator, const Sink& sink);

} // namespace oclpp::data
