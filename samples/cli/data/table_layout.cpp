#include "data/table_layout.hpp"

#include "data/table_survey.hpp"
#include "data/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace oclpp::data {
namespace {

bool has_columns(const Survey& survey) {
    return survey.cells > 1;
}

bool has_named_header(const Survey& survey) {
    return survey.header && survey.header->has_name;
}

/// As in "12 050", where a number of its own would have no zero in front.
bool has_group_of_thousands(const RowFacts& row) {
    const std::size_t at = row.text.find(" 0");
    return at != std::string_view::npos && at + 2 < row.text.size() && is_digit(row.text[at + 2]);
}

/// Decides which of its surveys shows a table as it was meant.
class SeparatorChoice {
public:
    SeparatorChoice(std::string_view text, const TableRequest& request, std::string_view name)
        : request_(request), name_(name), tab_(text, '\t', request, name),
          semicolon_(text, ';', request, name), comma_(text, ',', request, name),
          spaces_(text, spaces, request, name), single_(text, no_separator, request, name) {}

    [[nodiscard]] const Survey& best() const {
        const Survey* split = best_split();
        if (split == nullptr) {
            return single_.body.empty() ? without_numbers() : single_;
        }
        if (single_.body.empty()) {
            return *split;
        }
        const bool both_ways = std::ranges::all_of(split->body, [&](const RowFacts& row) {
            return std::ranges::binary_search(single_.body, row.line, {}, &RowFacts::line);
        });
        if (both_ways && split->may_have_row_names() && !request_.hints.decimal_mark) {
            refuse_both_ways(*split, "a row name and a number");
        }
        if (has_named_header(single_)) {
            return single_;
        }
        if (both_ways) {
            return is_one_number(*split) ? single_ : *split;
        }
        return single_.body.size() > split->body.size() && !split->header ? single_ : *split;
    }

private:
    [[nodiscard]] const Survey* best_split() const {
        const auto rank = [](const Survey& s) { return std::pair(s.header.has_value(), s.number_bytes); };
        const Survey* best = nullptr;
        for (const Survey* survey : {&tab_, &semicolon_, &comma_, &spaces_}) {
            // Spaces between tabs belong to the cells.
            const bool overruled =
                survey == &spaces_ && has_columns(tab_) && tab_.body.size() >= survey->body.size();
            if (has_columns(*survey) && !overruled && (best == nullptr || rank(*survey) > rank(*best))) {
                best = survey;
            }
        }
        // "Room 3,4" is "Room" and 3,4, or "Room 3" and 4.
        if (best == &spaces_ && !best->header && has_columns(comma_) &&
            comma_.body.size() >= best->body.size() &&
            best->body.front().numbers != best->body.front().filled) {
            refuse(best->body.front(), "has cells between commas or between spaces; say which with "
                                       "--separator comma or --separator space");
        }
        return best;
    }

    /// Whether rows such as "1,5" and "1 234" are one number each. Throws if nothing tells.
    [[nodiscard]] bool is_one_number(const Survey& split) const {
        const bool is_comma = &split == &comma_;
        const bool has_one_name = single_.header && single_.just_above(single_.body.front()) != nullptr;
        if (is_comma && request_.hints.decimal_mark == ',') {
            return true;
        }
        // "Price, EUR" above "1,5" may well be one name.
        if (split.header && !(is_comma && contains(split.header->text, ", "))) {
            return false;
        }
        const bool wants_several = request_.columns.empty() ? request_.width != 1 : request_.columns != "1";
        const bool has_group = !is_comma && std::ranges::any_of(split.body, has_group_of_thousands);
        if (!split.header && (wants_several || (!is_comma && !has_one_name && !has_group))) {
            return false;
        }
        if (!split.header && is_comma && has_one_name) {
            return true;
        }
        refuse_both_ways(split, "several");
    }

    [[noreturn]] void refuse_both_ways(const Survey& split, std::string_view other_reading) const {
        refuse(split.body.front(),
               fmt::format("is one number or {}; say which with --separator none or --separator {}",
                           other_reading, &split == &comma_ ? "comma" : "space"));
    }

    /// The survey for a table that has no numbers. Reading will fail, and this one lets it name the right
    /// cell.
    [[nodiscard]] const Survey& without_numbers() const {
        for (const Survey* survey : {&tab_, &semicolon_, &comma_}) {
            if (!survey->rows.empty() && survey->rows.front().cells > 1 && survey->rows.back().cells > 1) {
                return *survey;
            }
        }
        return single_;
    }

    [[noreturn]] void refuse(const RowFacts& row, std::string_view doubt) const {
        throw DataError(
            fmt::format("{}, line {}, column 1: '{}' {}", name_, row.line, excerpt(row.text), doubt));
    }

    const TableRequest& request_;
    std::string_view name_;
    Survey tab_;
    Survey semicolon_;
    Survey comma_;
    Survey spaces_;
    Survey single_;
};

std::string lines_remedy(std::size_t line) {
    return fmt::format("If the numbers start below it, give --lines {}-", line + 1);
}

void check_row_names(const Survey& survey, std::string_view name) {
    if (survey.may_have_row_names()) {
        const std::size_t line = survey.body.front().line;
        throw DataError(
            fmt::format("{}, line {}, column 1: the line has one cell fewer than those below, so it is a "
                        "title, or a header "
                        "above row names. Give --lines {}-, and choose the columns by number, as in FILE:2",
                        name, line - 1, line));
    }
}

/// Refuses to pass over a row as a title if it may be data.
void check_titles(const Survey& survey, const TableLayout& layout, std::string_view name) {
    const RowFacts& top = survey.header ? *survey.header : survey.body.front();
    for (const RowFacts& row : survey.rows) {
        if (row.line >= top.line || row.is_comment) {
            continue;
        }
        const bool is_data =
            survey.header ? row.numbers != 0 && row.numbers == row.filled : 2 * row.numbers >= row.filled;
        const bool is_other_header = !survey.header && row.line + 1 == top.line &&
                                     survey.separator != spaces && row.used > 1 && row.filled == row.used;
        if (is_data && survey.header) {
            throw DataError(fmt::format("{}, line {}, column 1: '{}' stands among numbers. {}", name,
                                        top.line, excerpt(top.text), lines_remedy(top.line)));
        }
        if (is_data || is_other_header) {
            throw DataError(fmt::format("{}. {}", length_mismatch(name, row.line, row.used, layout),
                                        lines_remedy(top.line - 1)));
        }
    }
}

/// A row that was taken for the header only because it has no number may be a spoiled row of data.
void check_header(const Survey& survey, const RowFacts& header, std::string_view name) {
    const RowFacts* above = survey.just_above(header);
    // In a table of one column any title has a cell for each, but seldom just one word.
    const bool is_second = above != nullptr && survey.could_be_header(*above) &&
                           (survey.columns > 1 || !contains(above->text, " "));
    if (is_second || header.spoiled == header.filled) {
        const std::string what =
            header.text.empty()
                ? "the cell is empty"
                : fmt::format("'{}' is not a number, and may not be a header", excerpt(header.text));
        throw DataError(
            fmt::format("{}, line {}, column 1: {}. {}", name, header.line, what, lines_remedy(header.line)));
    }
}

/// Refuses a first row of data that may be a header in which some names are numbers.
void check_first_row(const Survey& survey, std::string_view name) {
    const RowFacts& first = survey.body.front();
    if (first.years == first.numbers && first.filled > first.numbers && survey.body.size() > 1 &&
        survey.body[1].years == 0) {
        throw DataError(fmt::format("{0}, line {1}, column 1: '{2}' may be a header whose names are years. "
                                    "If so, give --lines {3}-, and if not, --lines {1}-",
                                    name, first.line, excerpt(first.text), first.line + 1));
    }
    std::uint64_t odd = survey.body.size() > 1 ? ~first.number_columns : 0;
    for (std::size_t i = 1; i < survey.body.size(); ++i) {
        odd &= survey.body[i].number_columns;
    }
    if (odd != 0) {
        const std::size_t line = first.line;
        throw DataError(
            fmt::format("{}, line {}, column {}: the cell is empty or not a number, unlike those below. "
                        "If the line is a header, give --lines {}-, and if not, --lines {}-",
                        name, line, std::countr_zero(odd) + 1, line + 1, line));
    }
}

TableLayout layout_of(const Survey& survey, const TableHints& hints, std::string_view name) {
    if (survey.rows.empty()) {
        return {};
    }
    std::optional<RowFacts> header = survey.header;
    if (!header && survey.body.empty() && hints.first_line != 1) {
        header = survey.rows.front();
    }
    const RowFacts& model = header ? *header : (survey.body.empty() ? survey.rows : survey.body).front();
    TableLayout layout{.separator = survey.separator,
                       .header_line = header ? header->line : 0,
                       .first_line = model.line + (header ? 1 : 0),
                       .columns = std::max(model.used, model.cells >= survey.columns ? survey.columns : 0),
                       .model_line = model.line};
    if (hints.first_line != 0) {
        layout.first_line = hints.first_line;
    } else if (!survey.body.empty()) {
        check_row_names(survey, name);
        layout.has_title = std::ranges::any_of(
            survey.rows, [&](const RowFacts& row) { return row.line < model.line && !row.is_comment; });
        check_titles(survey, layout, name);
        if (!header) {
            check_first_row(survey, name);
        } else if (!header->has_name) {
            check_header(survey, *header, name);
            layout.header_is_doubtful = layout.columns == 1 && std::ranges::any_of(header->text, is_digit);
        }
    }
    return layout;
}

} // namespace

TableLayout find_layout(std::string_view text, const TableRequest& request, std::string_view name) {
    if (request.hints.separator) {
        return layout_of(Survey(text, *request.hints.separator, request, name), request.hints, name);
    }
    return layout_of(SeparatorChoice(text, request, name).best(), request.hints, name);
}

std::string length_mismatch(std::string_view name, std::size_t line, std::size_t cells,
                            const TableLayout& layout) {
    return fmt::format("{}, line {}, column {}: the line has {} cell{}, but line {} has {}", name, line,
                       std::min(cells, layout.columns) + 1, cells, cells == 1 ? "" : "s", layout.model_line,
                       layout.columns);
}

} // namespace oclpp::data
