#include "program/source/lexer.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Reads characters with backslash-newline pairs taken out.
class Reader {
public:
    explicit Reader(std::string_view text) : text_(text) {}

    bool done() {
        skip_splices();
        return at_ == text_.size();
    }
    char peek() { return done() ? '\n' : text_[at_]; }
    char next() { return done() ? '\n' : text_[at_++]; }
    [[nodiscard]] std::size_t position() const { return at_; }

private:
    // Compilers allow blanks between the backslash and the line end.
    void skip_splices() {
        while (at_ < text_.size() && text_[at_] == '\\') {
            const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
            if (end == std::string_view::npos || text_[end] != '\n') {
                return;
            }
            at_ = end + 1;
        }
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

bool skip_block_comment(Reader& reader) {
    while (!reader.done()) {
        if (reader.next() == '*' && reader.peek() == '/') {
            reader.next();
            return true;
        }
    }
    return false;
}

void copy_literal(Reader& reader, char quote, std::string& code) {
    while (reader.peek() != '\n') {
        code += reader.next();
        if (code.back() == quote) {
            return;
        }
        if (code.back() == '\\' && reader.peek() != '\n') {
            code += reader.next();
        }
    }
}

void read_code(Reader& reader, LogicalLine& line) {
    while (reader.peek() != '\n') {
        const char c = reader.next();
        if (c == '/' && reader.peek() == '/') {
            while (reader.peek() != '\n') {
                reader.next();
            }
        } else if (c == '/' && reader.peek() == '*') {
            reader.next();
            line.unterminated = !skip_block_comment(reader);
            line.code += ' ';
        } else {
            line.code += c;
            if (c == '"' || c == '\'') {
                copy_literal(reader, c, line.code);
            }
        }
    }
}

} // namespace

std::vector<LogicalLine> logical_lines(std::string_view text) {
    std::vector<LogicalLine> lines;
    for (Reader reader(text); reader.position() < text.size(); reader.next()) {
        const std::size_t start = reader.position();
        LogicalLine& line = lines.emplace_back();
        read_code(reader, line);
        line.raw = text.substr(start, reader.position() - start);
        if (const std::string_view code = trimmed(line.code); code.starts_with('#')) {
            const std::string_view body = trimmed(code.substr(1));
            line.is_directive = true;
            line.directive = leading_word(body);
            line.rest = trimmed(body.substr(line.directive.size()));
        }
    }
    return lines;
}

std::string_view leading_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

std::vector<std::string_view> tokens_of(std::string_view code) {
    std::vector<std::string_view> tokens;
    for (code = trimmed(code); !code.empty();) {
        std::size_t length = code.starts_with("##") ? 2 : std::max<std::size_t>(1, leading_word(code).size());
        if (code.front() == '"' || code.front() == '\'') {
            while (length < code.size() && code[length] != code.front()) {
                length += code[length] == '\\' ? 2U : 1U;
            }
            length = std::min(length + 1, code.size());
        }
        tokens.push_back(code.substr(0, length));
        code = trimmed(code.substr(length));
    }
    return tokens;
}

} // namespace oclpp::detail
