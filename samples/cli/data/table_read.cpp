#include "data/scalars.hpp"
#include "data/table_columns.hpp"
#include "data/table_layout.hpp"
#include "data/table_number.hpp"
#include "data/table_rows.hpp"
#include "data/text.hpp"

#include <oclpp/base/encoding.hpp>
#include <oclpp/base/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>

namespace oclpp::data {
namespace {

/// How many rows are looked at for what the top of a table can tell about the rest.
constexpr std::size_t rows_ahead = 10000;

std::string text_of(const Input& input) {
    if (input.size > max_table_bytes) {
        throw DataError(fmt::format("{} is above the limit of {} GiB for text; save it as .npy", input.name,
                                    max_table_bytes >> 30U));
    }
    std::string bytes = input.bytes(0, input.size);
    // Digits and separators are the same in every 8-bit encoding, and decoding takes longer than parsing.
    if (bytes.find('\0') == std::string::npos && !bytes.ends_with('\x1A')) {
        return bytes;
    }
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw DataError(
            fmt::format("{} is not text, but a workbook or an archive; export it as CSV", input.name));
    }
    // The library puts quotes around the name, which a path has already.
    const std::string_view name = input.name;
    try {
        return decode_text(bytes, name.starts_with('\'') ? name.substr(1, name.size() - 2) : name);
    } catch (const Error& error) {
        throw DataError(error.what());
    }
}

/// Obeys the "sep=;" that tells Excel the separator, and turns that line into an empty one.
void take_separator_line(std::string& text, TableHints& hints) {
    const std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    const std::string_view line = std::string_view(text).substr(start, 6);
    if (line.starts_with("sep=") && line.find_first_of("\r\n") == 5) {
        hints.separator = hints.separator.value_or(line[4]);
        text.erase(start, 5);
    }
}

bool has_mark(std::string_view cell) {
    return std::ranges::any_of(cell, [](char c) { return c == '.' || c == ','; });
}

class TableReader {
public:
    TableReader(std::string_view text, const TableRequest& request, std::string_view name, const Notes& notes)
        : text_(text), request_(request), name_(name), notes_(notes),
          layout_(find_layout(text, request, name)),
          last_line_(request.hints.last_line != 0 ? request.hints.last_line
                                                  : std::numeric_limits<std::size_t>::max()),
          rows_(text, layout_.separator, name), parse_(parser_for(request.scalar)),
          mark_(request.hints.decimal_mark.value_or(0)) {}

    /// Stores the chosen columns in `numbers`, and returns their shape.
    Shape read(std::vector<std::byte>& numbers) {
        go_to_first_row();
        choose();
        const std::string_view body(rows_.start(), text_.data() + text_.size());
        first_mark_ = body.data() + std::min({body.find('.'), body.find(','), body.size()});
        const std::size_t size = size_of(request_.scalar);
        std::size_t count = 0;
        std::size_t stored = 0;
        const char* last_row = nullptr;
        std::size_t last_row_line = 0;
        do {
            check_length();
            if (numbers.size() - stored < chosen_.size() * size) {
                grow(numbers, stored + (chosen_.size() * size));
            }
            for (const std::size_t column : chosen_) {
                read_cell(column, &numbers[stored]);
                stored += size;
            }
            ++count;
            last_row = rows_.start();
            last_row_line = rows_.line();
        } while (advance(rows_));
        numbers.resize(stored);

        if (request_.hints.last_line == 0) {
            check_not_total({last_row, text_.data() + text_.size()}, last_row_line);
        }
        if (layout_.has_title) {
            notes_(fmt::format("{}: all above line {} was taken for a title", name_, layout_.model_line));
        }
        if (layout_.header_is_doubtful) {
            notes_(fmt::format("{}: line {} was taken for a header", name_, layout_.header_line));
        }
        return chosen_.size() == 1 ? Shape{count} : Shape{count, chosen_.size()};
    }

private:
    bool advance(Rows& rows) const { return rows.next() && rows.line() <= last_line_; }

    /// Makes room for `needed` bytes. Past the first MiB it reserves what the whole text is likely to give,
    /// which spares the copies and the fresh pages that doubling costs.
    void grow(std::vector<std::byte>& numbers, std::size_t needed) const {
        constexpr std::size_t step = std::size_t{1} << 16U;
        const auto done = static_cast<std::size_t>(rows_.start() - text_.data());
        if (needed + step > numbers.capacity() && done > 16 * step && request_.hints.last_line == 0) {
            const double ratio = static_cast<double>(text_.size()) / static_cast<double>(done);
            numbers.reserve(static_cast<std::size_t>(1.25 * ratio * static_cast<double>(needed + step)));
        }
        numbers.resize(needed + step);
    }

    void go_to_first_row() {
        while (rows_.next_or_comment() && rows_.line() <= last_line_) {
            if (rows_.line() == layout_.header_line) {
                for (const std::string_view cell : rows_.cells().first(rows_.used())) {
                    names_.push_back(repaired_utf8(cell));
                }
            } else if (rows_.line() >= layout_.first_line && !rows_.is_comment()) {
                return;
            }
        }
        throw DataError(
            fmt::format("{} holds no numbers{}", name_,
                        request_.hints.first_line != 0 ? " in the lines that --lines gives" : ""));
    }

    void choose() {
        std::vector<bool> filled(std::max<std::size_t>(layout_.columns, 1));
        for (std::size_t i = 0; i < std::min(names_.size(), filled.size()); ++i) {
            filled[i] = !names_[i].empty();
        }
        Rows ahead = rows_;
        for (std::size_t row = 0; row < rows_ahead && std::ranges::count(filled, false) != 0; ++row) {
            for (std::size_t i = 0; i < std::min(ahead.used(), filled.size()); ++i) {
                filled[i] = filled[i] || !ahead.cells()[i].empty();
            }
            if (!advance(ahead)) {
                break;
            }
        }
        filled.back() = true;
        chosen_ = choose_columns(request_, names_, filled, name_);
        columns_ = filled.size();
        for (std::size_t i = 0; i < columns_ && (request_.columns.empty() || request_.columns == "*"); ++i) {
            if (!filled[i]) {
                left_out_.push_back(i);
            }
        }
    }

    void check_length() const {
        const std::size_t cells = rows_.cells().size();
        if (cells != columns_ && (cells < columns_ || rows_.used() > columns_)) [[unlikely]] {
            throw DataError(
                fmt::format("{}{}",
                            length_mismatch(name_, rows_.line(),
                                            std::min(cells, std::max(rows_.used(), columns_)), layout_),
                            lines_remedy()));
        }
        for (const std::size_t column : left_out_) {
            if (!rows_.cells()[column].empty()) {
                refuse(column, "stands in a column that is empty above it");
            }
        }
    }

    void read_cell(std::size_t column, std::byte* out) {
        const std::string_view cell = rows_.cells()[column];
        if (mark_ == 0 && cell.data() + cell.size() > first_mark_ && has_mark(cell)) [[unlikely]] {
            settle_mark(column);
        }
        if (mark_ != ',') {
            if (parse_(cell, out) == Parsed::ok) [[likely]] {
                return;
            }
        } else if (std::array<char, 32> copy; cell.size() <= copy.size()) {
            std::ranges::transform(cell, copy.begin(), [](char c) {
                // The two marks change places, so that a point fails here and is looked at below.
                return c == ',' || c == '.' ? static_cast<char>(',' + '.' - c) : c;
            });
            if (parse_({copy.data(), cell.size()}, out) == Parsed::ok) [[likely]] {
                return;
            }
        }
        read_odd_cell(column, out);
    }

    void read_odd_cell(std::size_t column, std::byte* out) {
        const std::string_view cell = rows_.cells()[column];
        const auto plain = respelled(cell, mark_ == ',' ? ',' : '.', scratch_);
        const bool against_assumption = mark_is_assumed_ && contains(cell, ",");
        if ((!plain || against_assumption) && is_number(cell)) {
            refuse(column, fmt::format("does not have the decimal {} of {}", mark_ == ',' ? "comma" : "point",
                                       mark_line_ == 0 ? "--decimal" : fmt::format("line {}", mark_line_)));
        }
        switch (plain ? parse_(*plain, out) : Parsed::no_number) {
        case Parsed::ok: return;
        case Parsed::out_of_range: refuse(column, "is outside the range of " + name_of(request_.scalar));
        case Parsed::not_whole: refuse(column, "is not whole, and so no " + name_of(request_.scalar));
        default: refuse(column, (cell.empty() ? "is empty" : "is not a number") + lines_remedy());
        }
    }

    /// Looks from this row on for a number that only one decimal mark explains, if that is among `marks`.
    bool find_mark(const std::vector<std::size_t>& columns, std::string_view marks) {
        Rows ahead = rows_;
        for (std::size_t looked = 0; looked < 10 * rows_ahead; looked += columns.size()) {
            for (const std::size_t column : columns) {
                const std::string_view cell = column < ahead.cells().size() ? ahead.cells()[column] : "";
                if (const auto mark = has_mark(cell) ? Spelling(cell).mark() : std::nullopt;
                    mark && marks.find(*mark) != std::string_view::npos) {
                    mark_ = *mark;
                    mark_line_ = ahead.line();
                    return true;
                }
            }
            if (!advance(ahead)) {
                break;
            }
        }
        return false;
    }

    void settle_mark(std::size_t column) {
        const std::string_view cell = rows_.cells()[column];
        std::vector<std::size_t> all(columns_);
        std::iota(all.begin(), all.end(), std::size_t{0});
        // Other columns may hold dates such as 01.02, so they count only where the separator agrees.
        if (!is_number(cell) || find_mark(chosen_, ".,") ||
            find_mark(all, layout_.separator == ',' ? "." : ",")) {
            return;
        }
        // Commas between cells imply decimal points. Semicolons make them doubtful, as does "12.000" for
        // an integer.
        const bool has_comma_separator = layout_.separator == ',';
        if (contains(cell, ",") || layout_.separator == ';' ||
            (!has_comma_separator && !is_float(request_.scalar))) {
            refuse(column,
                   "has a decimal mark or a mark between thousands; say which is the decimal mark with "
                   "--decimal point or --decimal comma");
        }
        mark_ = '.';
        mark_line_ = rows_.line();
        mark_is_assumed_ = true;
        if (!has_comma_separator) {
            notes_(about(column,
                         "was read with a decimal point; if that marks thousands, give --decimal comma"));
        }
    }

    void check_not_total(std::string_view text, std::size_t line) const {
        constexpr std::array labels{"total", "totals", "subtotal", "sum",     "summe", "gesamt",
                                    "somme", "totale", "totaal",   "average", "mean"};
        Rows last(text, layout_.separator, name_);
        last.next();
        for (std::size_t i = 0; i < last.cells().size() && line > layout_.first_line; ++i) {
            const std::string cell = lowered(last.cells()[i]);
            std::vector<std::string_view> words = split(cell, " :");
            std::erase(words, "");
            const auto is_label = [&](std::string_view word) {
                return std::ranges::count(labels, word) != 0;
            };
            if (!words.empty() && (is_label(words.front()) || words.back() == "total")) {
                throw DataError(
                    fmt::format("{0}, line {1}, column {2}: '{3}' marks a row of totals. Leave it out with "
                                "--lines {4}-{5}, or take it in with --lines {4}-{1}",
                                name_, line, i + 1, excerpt(last.cells()[i]), layout_.first_line, line - 1));
            }
        }
    }

    /// Advice to leave the row out if it is the first or the last, which may be one of units or a footnote.
    [[nodiscard]] std::string lines_remedy() const {
        const std::size_t line = rows_.line();
        const bool is_first = line == layout_.first_line;
        if (Rows ahead = rows_; is_first == !advance(ahead)) {
            return "";
        }
        return fmt::format(". If the line is no data, give --lines {}-{}",
                           is_first ? line + 1 : layout_.first_line,
                           is_first ? "" : std::to_string(line - 1));
    }

    [[nodiscard]] std::string about(std::size_t column, std::string_view problem) const {
        const std::string_view cell = rows_.cells()[column];
        const bool has_name = column < names_.size() && !names_[column].empty();
        return fmt::format("{}, line {}, column {}{}: {} {}", name_, rows_.line(), column + 1,
                           has_name ? fmt::format(" ({})", excerpt(names_[column])) : "",
                           cell.empty() ? "the cell" : fmt::format("'{}'", excerpt(cell)), problem);
    }

    [[noreturn]] void refuse(std::size_t column, std::string_view problem) const {
        throw DataError(about(column, problem));
    }

    std::string_view text_;
    const TableRequest& request_;
    std::string_view name_;
    const Notes& notes_;
    TableLayout layout_;
    std::size_t last_line_;
    Rows rows_;
    NumberParser parse_;
    std::vector<std::string> names_;
    std::size_t columns_ = 0;
    std::vector<std::size_t> chosen_;
    /// The empty columns that are skipped when all columns are asked for.
    std::vector<std::size_t> left_out_;
    /// The decimal mark; 0 until a cell has a point or a comma.
    char mark_;
    /// The first point or comma, which spares a look at each cell of a table that has none.
    const char* first_mark_ = nullptr;
    std::size_t mark_line_ = 0;
    bool mark_is_assumed_ = false;
    std::string scratch_;
};

} // namespace

Array read_table(const Input& input, const TableRequest& request, const Notes& notes) {
    std::string text = text_of(input);
    TableRequest settled = request;
    take_separator_line(text, settled.hints);
    const auto numbers = std::make_shared<std::vector<std::byte>>();
    Shape shape = TableReader(text, settled, input.name, notes).read(*numbers);
    return {input.name, request.scalar, std::move(shape), reader_owning(numbers)};
}

} // namespace oclpp::data
