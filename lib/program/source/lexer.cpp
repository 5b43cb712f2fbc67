#include "program/source/lexer.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace oclpp::detail {
namespace {

/// Reads characters, with trigraphs replaced and backslash-newline pairs taken out.
class Reader {
public:
    explicit Reader(std::string_view text) : text_(text) {}

    bool done() {
        skip_splices();
        return at_ == text_.size();
    }
    char peek() { return done() ? '\n' : character().first; }
    char next() {
        const char c = peek();
        at_ += at_ < text_.size() ? character().second : 0;
        return c;
    }
    [[nodiscard]] std::size_t position() const { return at_; }

private:
    /// With its length in the text.
    [[nodiscard]] std::pair<char, std::size_t> character() const {
        if (text_[at_] == '?' && at_ + 2 < text_.size() && text_[at_ + 1] == '?') {
            if (const std::size_t which = std::string_view("=/'()!<>-").find(text_[at_ + 2]);
                which != std::string_view::npos) {
                return {std::string_view("#\\^[]|{}~")[which], 3};
            }
        }
        return {text_[at_], 1};
    }

    // Compilers allow blanks between the backslash and the line end.
    void skip_splices() {
        while (at_ < text_.size() && character().first == '\\') {
            const std::size_t end = text_.find_first_not_of(" \t", at_ + character().second);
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

/// X, for `#ifndef X` and `#if !defined(X)`.
std::string_view macro_tested_absent(const LogicalLine& line) {
    Tokens tokens = tokens_of(line.rest);
    std::erase_if(tokens, [](const Token& token) { return token == "(" || token == ")"; });
    const bool is_ifndef = line.directive == "ifndef" && tokens.size() == 1;
    const bool is_if =
        line.directive == "if" && tokens.size() == 3 && tokens[0] == "!" && tokens[1] == "defined";
    return is_ifndef || is_if ? tokens.back().text : "";
}

void mark_guards(std::vector<LogicalLine>& lines) {
    std::vector<LogicalLine*> content;
    for (LogicalLine& line : lines) {
        if (!trimmed(line.code).empty() && (line.directive != "pragma" || line.rest != "once")) {
            content.push_back(&line);
        }
    }
    // The conditionals that are open, each with whether it has had only one branch.
    std::vector<std::pair<std::size_t, bool>> open;
    for (std::size_t at = 0; at < content.size(); ++at) {
        if (content[at]->opens_conditional()) {
            open.emplace_back(at, true);
        } else if (!open.empty() && content[at]->continues_conditional()) {
            open.back().second = false;
        } else if (!open.empty() && content[at]->directive == "endif") {
            const auto [start, is_plain] = open.back();
            open.pop_back();
            const std::string_view macro = macro_tested_absent(*content[start]);
            const LogicalLine& next = *content[start + 1];
            const bool is_all = start == 0 && at + 1 == content.size();
            // With another value, it is more likely the default of a setting.
            if (is_plain && !macro.empty() && next.directive == "define" &&
                leading_word(next.rest) == macro &&
                (is_all || next.rest == macro ||
                 trimmed(std::string_view(next.rest).substr(macro.size())) == "1")) {
                content[start]->guard = macro;
                content[start]->guards_all = is_all;
            }
        }
    }
}

bool is_name_character(char c) {
    return is_word_character(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t token_length(std::string_view code) {
    std::size_t length = 1;
    if (code[0] == '"' || code[0] == '\'') {
        while (length < code.size() && code[length] != code[0]) {
            length += code[length] == '\\' ? 2U : 1U;
        }
        return std::min(length + 1, code.size());
    }
    const bool is_number = is_digit(code[0]) || (code[0] == '.' && code.size() > 1 && is_digit(code[1]));
    if (is_number || is_name_character(code[0])) {
        const auto is_in_number = [&] {
            return code[length] == '.' ||
                   (contains("+-", code.substr(length, 1)) && contains("eEpP", code.substr(length - 1, 1)));
        };
        while (length < code.size() && (is_name_character(code[length]) || (is_number && is_in_number()))) {
            ++length;
        }
        return length;
    }
    for (const std::string_view sign : {"%:%:", "...", "<<=", ">>=", "##", "<<", ">>", "<=", ">=", "==", "!=",
                                        "&&",   "||",  "++",  "--",  "->", "%:", "<%", "%>", "<:", ":>"}) {
        if (code.starts_with(sign)) {
            return sign.size();
        }
    }
    return 1;
}

std::string_view without_digraph(std::string_view text) {
    using Pair = std::pair<std::string_view, std::string_view>;
    for (const auto& [digraph, meaning] : {Pair{"%:%:", "##"}, Pair{"%:", "#"}, Pair{"<%", "{"},
                                           Pair{"%>", "}"}, Pair{"<:", "["}, Pair{":>", "]"}}) {
        if (text == digraph) {
            return meaning;
        }
    }
    return text;
}

} // namespace

std::vector<LogicalLine> logical_lines(std::string_view text) {
    std::vector<LogicalLine> lines;
    for (Reader reader(text); reader.position() < text.size(); reader.next()) {
        const std::size_t start = reader.position();
        LogicalLine& line = lines.emplace_back();
        read_code(reader, line);
        line.raw = text.substr(start, reader.position() - start);
        if (const std::string_view code = trimmed(line.code);
            code.starts_with('#') || code.starts_with("%:")) {
            const std::string_view body = trimmed(code.substr(code.starts_with('#') ? 1 : 2));
            line.is_directive = true;
            line.directive = leading_word(body);
            line.rest = trimmed(body.substr(line.directive.size()));
        }
    }
    mark_guards(lines);
    return lines;
}

bool Token::is_name() const {
    return !text.empty() && is_name_character(text[0]) && !is_digit(text[0]);
}

Tokens tokens_of(std::string_view code) {
    constexpr std::string_view blanks = " \t\n\r\f\v";
    Tokens tokens;
    for (std::size_t end = 0, at = code.find_first_not_of(blanks); at != std::string_view::npos;
         at = code.find_first_not_of(blanks, end)) {
        const std::size_t length = token_length(code.substr(at));
        tokens.push_back({without_digraph(code.substr(at, length)), at != end || at == 0});
        end = at + length;
    }
    return tokens;
}

std::string spelling_of(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text += token.follows_space && !text.empty() ? " " : "";
        text += token.text;
    }
    return text;
}

TokenSpan take_group(TokenSpan& rest) {
    std::size_t end = 0;
    int depth = 0;
    do {
        depth += static_cast<int>(is_one_of(rest[end], {"(", "[", "{"})) -
                 static_cast<int>(is_one_of(rest[end], {")", "]", "}"}));
    } while (++end < rest.size() && depth > 0);
    return std::exchange(rest, rest.subspan(end)).first(end).subspan(1, end > 1 ? end - 2 : 0);
}

std::vector<TokenSpan> comma_separated(TokenSpan tokens) {
    std::vector<TokenSpan> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at <= tokens.size(); ++at) {
        if (at == tokens.size() || (depth == 0 && tokens[at] == ",")) {
            parts.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        } else {
            depth += static_cast<int>(tokens[at] == "(") - static_cast<int>(tokens[at] == ")");
        }
    }
    return parts;
}

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, token.text) != words.end();
}

std::string_view leading_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_name_character)};
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        literal += c == '"' || c == '\\' ? "\\" : "";
        literal += c == '\n' ? ' ' : c;
    }
    return literal + '"';
}

} // namespace oclpp::detail
