#include "data/table_rows.hpp"

#include "data/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace oclpp::data {

Rows::Rows(std::string_view text, char separator, std::string_view name)
    : at_(text.data()), end_(text.data() + text.size()), separator_(separator), name_(name) {
    for (const char c : {'\n', '\r', separator, separator == spaces ? '\t' : separator}) {
        ends_cell_[static_cast<unsigned char>(c)] = true;
    }
}

std::size_t Rows::used() const {
    std::size_t count = count_;
    while (count > 0 && cells_[count - 1].empty()) {
        --count;
    }
    return count;
}

bool Rows::next_or_comment() {
    while (at_ != end_) {
        start_ = at_;
        line_ = next_line_;
        is_comment_ = false;
        if (*at_ == '#' || *at_ == '`' || *at_ == '\xEF') [[unlikely]] {
            // Files that were joined have a byte-order mark on later lines too.
            at_ += std::string_view(at_, end_).starts_with("\xEF\xBB\xBF") ? 3 : 0;
            const std::string_view rest(at_, end_);
            // "#N/A" is a spreadsheet's cell, and "```" a Markdown fence.
            is_comment_ = rest.starts_with("```") ||
                          (rest.starts_with('#') && rest.substr(1, 1).find_first_not_of(" \t\r\n\"") != 0);
            at_ += is_comment_ ? 1 : 0;
        }
        cut_line();
        end_line();
        // A lone "" is how programs write an empty cell, as opposed to an empty row.
        if (!cells_[0].empty() || used() != 0 || (has_quotes_ && count_ == 1)) {
            return true;
        }
    }
    return false;
}

void Rows::cut_line() {
    const char* const end = end_;
    count_ = 0;
    has_quotes_ = false;
    for (const char* at = at_;; ++at) {
        while (at != end && is_blank(*at)) {
            ++at;
        }
        if (count_ == cells_.size()) [[unlikely]] {
            grow();
        }
        std::string_view& cell = cells_[count_++];
        at_ = at;
        if (at != end && *at == '"' && take_quoted(cell)) {
            at = at_;
        } else {
            while (at != end && !ends_cell(*at)) {
                ++at;
            }
            const char* last = at;
            while (last != at_ && is_blank(last[-1])) {
                --last;
            }
            cell = {at_, last};
        }
        if (at == end || *at == '\n' || *at == '\r') {
            count_ -= separator_ == spaces && at == at_ && !has_quotes_ ? 1U : 0U;
            at_ = at;
            return;
        }
    }
}

/// A quote that is never closed, or is closed in the middle of a cell, is an ordinary character. A comment
/// ends with its line.
bool Rows::take_quoted(std::string_view& cell) {
    const auto next_quote = [&](const char* from) {
        return std::find_if(from, end_,
                            [&](char c) { return c == '"' || (is_comment_ && (c == '\n' || c == '\r')); });
    };
    const char* close = next_quote(at_ + 1);
    while (std::string_view(close, end_).starts_with(R"("")")) {
        close = next_quote(close + 2);
    }
    if (close == end_ || *close != '"') {
        return false;
    }
    const char* after = std::find_if(close + 1, end_, [&](char c) { return ends_cell(c) || !is_blank(c); });
    if (after != end_ && !ends_cell(*after)) {
        return false;
    }
    for (const char* c = at_; c != close; ++c) {
        next_line_ += *c == '\n' || (*c == '\r' && c[1] != '\n') ? 1 : 0;
    }
    cell = trimmed({at_ + 1, close});
    at_ = after;
    has_quotes_ = true;
    return true;
}

void Rows::end_line() {
    ++next_line_;
    if (at_ == end_) {
        return;
    }
    if (*at_++ == '\r') {
        // Python's csv module on Windows ends lines in CR CR LF, unless it is told not to.
        const std::string_view rest(at_, end_);
        at_ += rest.starts_with("\r\n") ? 2 : static_cast<int>(rest.starts_with('\n'));
    }
}

void Rows::grow() {
    if (count_ == max_table_columns) {
        throw DataError(fmt::format("{}, line {}: it has more than the limit of {} columns", name_, line_,
                                    max_table_columns));
    }
    cells_.resize(std::max<std::size_t>(2 * count_, 8));
}

} // namespace oclpp::data
