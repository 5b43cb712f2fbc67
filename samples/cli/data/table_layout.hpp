#pragma once

#include "data/table.hpp"

namespace oclpp::data {

/// Where a table's numbers are.
struct TableLayout {
    char separator = no_separator;
    /// 0 if there is no header.
    std::size_t header_line = 0;
    std::size_t first_line = 1;
    /// How many cells each row has, not counting empty ones at the end.
    std::size_t columns = 0;
    /// A line that has so many cells, for messages.
    std::size_t model_line = 0;
    /// Something other than the header and comments stands above the numbers.
    bool has_title = false;
    /// The header of a lone column has digits, and nobody asked for it by name.
    bool header_is_doubtful = false;
};

/// Works the layout out from the request's hints and the top of `text`. Throws DataError if that could be
/// read in two ways, or a line that may be data would be passed over.
TableLayout find_layout(std::string_view text, const TableRequest& request, std::string_view name);

/// The message for a row of the wrong length.
std::string length_mismatch(std::string_view name, std::size_t line, std::size_t cells,
                            const TableLayout& layout);

} // namespace oclpp::data
