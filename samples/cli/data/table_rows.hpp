#pragma once

#include "data/table.hpp"

namespace oclpp::data {

/// Cuts text into rows and cells, and passes over the rows that hold nothing. Lines end in LF, CRLF or CR.
/// A copy goes on from the same place.
class Rows {
public:
    /// `text` and `name` must outlive it.
    Rows(std::string_view text, char separator, std::string_view name);

    /// Moves to the next row that is no comment; false at the end.
    bool next() {
        if (count_ == 1 && take_lone_number()) {
            return true;
        }
        while (next_or_comment()) {
            if (!is_comment_) {
                return true;
            }
        }
        return false;
    }
    /// Moves to the next row, or the next comment: a line that starts with `# ` or `#"`. Its cells follow the
    /// `#`.
    bool next_or_comment();

    /// The row's cells, without their quotes and the spaces around them.
    [[nodiscard]] std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
    /// The number of cells, not counting empty ones at the end.
    [[nodiscard]] std::size_t used() const;
    /// The line on which the row starts, from 1.
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] bool is_comment() const { return is_comment_; }
    /// Where the row starts in the text.
    [[nodiscard]] const char* start() const { return start_; }

private:
    /// The short way, for the commonest line: digits, points and minus signs, and then LF.
    bool take_lone_number() {
        const char* stop = at_;
        while (stop != end_ && *stop >= '-' && *stop <= '9') {
            ++stop;
        }
        if (stop == at_ || stop == end_ || *stop != '\n') {
            return false;
        }
        start_ = at_;
        cells_[0] = {at_, stop};
        count_ = 1;
        line_ = next_line_++;
        is_comment_ = false;
        at_ = stop + 1;
        return true;
    }
    void cut_line();
    bool take_quoted(std::string_view& cell);
    void end_line();
    void grow();
    [[nodiscard]] bool is_blank(char c) const { return c == ' ' || (c == '\t' && separator_ != '\t'); }
    [[nodiscard]] bool ends_cell(char c) const { return ends_cell_[static_cast<unsigned char>(c)]; }

    const char* start_ = nullptr;
    const char* at_;
    const char* end_;
    char separator_;
    std::string_view name_;
    std::array<bool, 256> ends_cell_{};
    std::vector<std::string_view> cells_;
    std::size_t count_ = 0;
    std::size_t line_ = 0;
    std::size_t next_line_ = 1;
    bool is_comment_ = false;
    bool has_quotes_ = false;
};

} // namespace oclpp::data
