#pragma once

#include "data/table.hpp"

namespace oclpp::data {

/// What kinds of cell a row has. Only its first cells are looked at.
struct RowFacts {
    std::size_t line = 0;
    std::size_t cells = 0;
    /// `cells`, less the empty ones at the end.
    std::size_t used = 0;
    std::size_t filled = 0;
    std::size_t numbers = 0;
    /// The numbers that are whole, and from 1900 to 2099.
    std::size_t years = 0;
    /// Cells such as "n/a" and "12 kg", which stand where a number was meant.
    std::size_t spoiled = 0;
    std::size_t number_bytes = 0;
    /// A bit for each of the first 64 columns that holds a number.
    std::uint64_t number_columns = 0;
    bool is_comment = false;
    std::string_view first_cell;
    /// A cell is the name of a column that was asked for.
    bool has_name = false;
    /// From its first cell to its last.
    std::string_view text;
};

/// The top of a table as it looks with one separator.
struct Survey {
    Survey(std::string_view text, char separator_to_try, const TableRequest& request, std::string_view name);

    /// Whether `row` has a cell for each column, and little else.
    [[nodiscard]] bool could_be_header(const RowFacts& row) const;
    /// Whether the first column may hold row names that the header leaves out, as R writes them.
    [[nodiscard]] bool may_have_row_names() const;
    /// The row on the line above `row`, unless that is a comment.
    [[nodiscard]] const RowFacts* just_above(const RowFacts& row) const;

    char separator;
    std::vector<RowFacts> rows;
    /// The most common length of the rows that hold numbers, with and without empty cells at the end.
    std::size_t cells = 0;
    std::size_t columns = 0;
    /// The rows of that length that hold numbers.
    std::vector<RowFacts> body;
    std::size_t number_bytes = 0;
    std::optional<RowFacts> header;

private:
    void find_body(std::size_t first_line);
};

} // namespace oclpp::data
