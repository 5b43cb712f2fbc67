#pragma once

#include "data/table.hpp"

namespace oclpp::data {

/// The indices of the columns that `request` asks for. `names` is the header's cells, if there is one, and
/// `filled` says for each column whether it holds anything. Throws DataError, listing the columns, if one is
/// not there, or there is more than one answer.
std::vector<std::size_t> choose_columns(const TableRequest& request, const std::vector<std::string>& names,
                                        const std::vector<bool>& filled, std::string_view table);

} // namespace oclpp::data
