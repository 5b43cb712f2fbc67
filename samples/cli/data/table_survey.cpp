#include "data/table_survey.hpp"

#include "data/table_columns.hpp"
#include "data/table_number.hpp"
#include "data/table_rows.hpp"
#include "data/text.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

namespace oclpp::data {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr std::size_t fewest_rows = 8;
constexpr std::size_t most_bytes = std::size_t{64} << 10U;
constexpr std::size_t most_cells = 1024;

/// True for "about 0.5", and not for names such as "Sensor 1" and "PM2.5".
bool ends_in_fraction(std::string_view cell) {
    const std::string_view word = cell.substr(cell.rfind(' ') + 1);
    return word.find_first_of(".,") != std::string_view::npos && is_number(word);
}

/// Full-width signs and digits, U+FF0B to U+FF19.
bool starts_like_wide_number(std::string_view cell) {
    return cell >= "\xEF\xBC\x8B" && cell < "\xEF\xBC\x9A";
}

bool is_year(std::string_view cell) {
    return cell.size() == 4 && std::ranges::all_of(cell, is_digit) &&
           (cell.starts_with("19") || cell.starts_with("20"));
}

bool looks_spoiled(std::string_view cell) {
    constexpr std::array markers{"na", "n/a", "n.a.", "null", "none", "nil", "missing", "?", "true", "false"};
    return cell.find_first_of("0123456789+-.~<>($") == 0 || cell.starts_with("\xE2\x82\xAC") ||
           ends_in_fraction(cell) || starts_like_wide_number(cell) ||
           (cell.starts_with('#') &&
            cell.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos) ||
           std::ranges::count(markers, std::string_view(lowered(cell.substr(0, 8)))) != 0;
}

/// The names of the chosen columns in lower case. It leaves out numbers, which a row of data could hold as
/// well.
std::vector<std::string> wanted_names(std::string_view columns) {
    std::vector<std::string> names = column_choices(lowered(columns));
    names.push_back(lowered(columns));
    std::erase_if(names,
                  [](const std::string& name) { return name.empty() || name == "*" || is_number(name); });
    return names;
}

RowFacts facts_of(const Rows& rows, const std::vector<std::string>& names, std::optional<char> mark) {
    const std::span<const std::string_view> cells = rows.cells();
    RowFacts facts{.line = rows.line(),
                   .cells = cells.size(),
                   .used = rows.used(),
                   .is_comment = rows.is_comment(),
                   .first_cell = cells.front(),
                   .text = {std::to_address(cells.front().begin()), std::to_address(cells.back().end())}};
    for (std::size_t i = 0; i < std::min(cells.size(), most_cells); ++i) {
        const Spelling spelling(cells[i]);
        facts.filled += cells[i].empty() ? 0U : 1U;
        if ((spelling.with_point && mark != ',') || (spelling.with_comma && mark != '.')) {
            ++facts.numbers;
            facts.years += is_year(cells[i]) ? 1U : 0U;
            facts.number_bytes += cells[i].size();
            facts.number_columns |= i < 64 ? std::uint64_t{1} << i : 0;
        } else if (looks_spoiled(cells[i])) {
            ++facts.spoiled;
        }
    }
    facts.has_name = !names.empty() && std::ranges::any_of(cells, [&](std::string_view cell) {
        return cell.size() < most_bytes && std::ranges::count(names, lowered(repaired_utf8(cell))) != 0;
    });
    return facts;
}

std::vector<RowFacts> sample(Rows rows, const TableRequest& request) {
    const TableHints& hints = request.hints;
    const std::vector<std::string> names = wanted_names(request.columns);
    std::vector<RowFacts> found;
    std::size_t counted = 0;
    std::size_t bytes = 0;
    while (counted < most_rows && (counted < fewest_rows || bytes < most_bytes) && rows.next_or_comment() &&
           (hints.last_line == 0 || rows.line() <= hints.last_line)) {
        if (rows.line() > most_rows && rows.line() + most_rows < hints.first_line) {
            continue;
        }
        const RowFacts facts = facts_of(rows, names, hints.decimal_mark);
        if (!facts.is_comment && facts.line >= hints.first_line) {
            ++counted;
            bytes += facts.text.size();
        }
        if (!facts.is_comment || (facts.has_name && found.size() < most_rows)) {
            found.push_back(facts);
        }
    }
    return found;
}

/// The row that names a chosen column. A title may hold the name too, so this is the last such row before the
/// numbers.
std::optional<RowFacts> named_header(const std::vector<RowFacts>& rows, std::size_t first_line) {
    std::optional<RowFacts> header;
    for (const RowFacts& row : rows) {
        const bool is_data =
            first_line != 0 ? row.line >= first_line : header && row.numbers != 0 && !row.is_comment;
        if (is_data) {
            break;
        }
        header = row.has_name ? row : header;
    }
    return header;
}

} // namespace

Survey::Survey(std::string_view text, char separator_to_try, const TableRequest& request,
               std::string_view name)
    : separator(separator_to_try), rows(sample(Rows(text, separator, name), request)),
      header(named_header(rows, request.hints.first_line)) {
    const std::size_t first_line = request.hints.first_line;
    find_body(std::max(first_line, header ? header->line + 1 : 0));
    if (header || body.empty()) {
        return;
    }
    for (const RowFacts& row : rows) {
        if (row.line < (first_line != 0 ? first_line : body.front().line) && could_be_header(row)) {
            header = row;
        }
    }
}

void Survey::find_body(std::size_t first_line) {
    std::ranges::copy_if(rows, std::back_inserter(body), [&](const RowFacts& row) {
        return row.line >= first_line && row.numbers != 0 && !row.is_comment;
    });
    std::map<std::size_t, std::size_t> counts;
    for (const RowFacts& row : body) {
        ++counts[row.cells];
    }
    for (const RowFacts& row : body) {
        cells = counts[row.cells] > counts[cells] ? row.cells : cells;
    }
    for (const RowFacts& row : body) {
        columns = std::max(columns, row.cells == cells ? row.used : 0);
    }
    std::erase_if(body, [&](const RowFacts& row) { return row.used > cells || row.cells < columns; });
    for (const RowFacts& row : body) {
        number_bytes += row.number_bytes;
    }
}

bool Survey::could_be_header(const RowFacts& row) const {
    const std::size_t filled = body.front().filled;
    // A spreadsheet pads a title with empty cells, and pandas leaves its index without a name.
    return !row.is_comment && row.used <= cells && row.cells >= columns &&
           (2 * row.filled > filled || (row.first_cell.empty() && row.filled + 1 == filled));
}

bool Survey::may_have_row_names() const {
    const RowFacts* above = body.empty() ? nullptr : just_above(body.front());
    if (above == nullptr || above->numbers != 0 || above->cells + 1 != columns) {
        return false;
    }
    // Every row has a name of its own, which is a word or a count.
    std::set<std::string_view> names;
    return std::ranges::all_of(rows, [&](const RowFacts& row) {
        const bool is_name = std::ranges::all_of(row.first_cell, is_digit) || !is_number(row.first_cell);
        return row.line <= above->line || row.is_comment ||
               (row.used >= columns && is_name && names.insert(row.first_cell).second);
    });
}

const RowFacts* Survey::just_above(const RowFacts& row) const {
    const auto above = std::ranges::find(rows, row.line - 1, &RowFacts::line);
    return above == rows.end() || above->is_comment ? nullptr : &*above;
}

} // namespace oclpp::data
