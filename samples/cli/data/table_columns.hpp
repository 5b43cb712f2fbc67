#pragma once

#include "data/table.hpp"

namespace oclpp::data {

/// The names or numbers in "x, y,3", without the spaces around them.
std::vector<std::string> column_choices(std::string_view text);

/// The indices of the columns that `request` asks for. `names` is the header's cells, if there is one, and
/// `filled` says for each column whether it holds anything. Throws DataError, listing the columns, if one is
/// not there, or there is more than one answer.
std::vector<std::size_t> choose_columns(const TableRequest& request, const std::vector<std::string>& names,
                                        const std::vector<bool>& filled, std::string_view table);

} // namespace oclpp::data
