#include "program/source/source_file.hpp"

#include "base/check.hpp"
#include "base/unicode.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

std::string checked_text(std::string_view bytes, const std::string& name) {
    if (bytes.size() > source_limit) {
        refuse(CL_INVALID_VALUE, '\'', name, "' is larger than the limit of ", source_limit >> 20U, " MiB");
    }
    std::string text = decode_text(bytes, name) + '\n';
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > line_limit) {
        refuse(CL_INVALID_VALUE, '\'', name, "' is longer than the limit of ", line_limit, " lines");
    }
    return text;
}

/// X, for `#ifndef X` and `#if !defined(X)`.
std::string_view macro_tested_absent(const LogicalLine& line) {
    std::vector<std::string_view> tokens = tokens_of(line.rest);
    std::erase_if(tokens, [](std::string_view token) { return token == "(" || token == ")"; });
    const bool is_ifndef = line.directive == "ifndef" && tokens.size() == 1;
    const bool is_if =
        line.directive == "if" && tokens.size() == 3 && tokens[0] == "!" && tokens[1] == "defined";
    return is_ifndef || is_if ? tokens.back() : "";
}

} // namespace

bool opens_conditional(const LogicalLine& line) {
    return line.directive == "if" || line.directive == "ifdef" || line.directive == "ifndef";
}

bool continues_conditional(const LogicalLine& line) {
    return line.directive == "else" || line.directive.starts_with("elif");
}

bool is_pragma_once(const LogicalLine& line) {
    return line.directive == "pragma" && line.rest == "once";
}

SourceFile::SourceFile(std::string file_name, std::string_view bytes, std::filesystem::path in_folder)
    : name(std::move(file_name)), folder(std::move(in_folder)), text(checked_text(bytes, name)),
      lines(logical_lines(text)), includes(std::ranges::count(lines, "include", &LogicalLine::directive)) {
    std::vector<const LogicalLine*> content;
    // The outermost conditional's first #else or #endif.
    const LogicalLine* first_close = nullptr;
    int depth = 0;
    for (const LogicalLine& line : lines) {
        if (depth == 1 && first_close == nullptr &&
            (line.directive == "endif" || continues_conditional(line))) {
            first_close = &line;
        }
        depth += static_cast<int>(opens_conditional(line)) - static_cast<int>(line.directive == "endif");
        if (is_pragma_once(line)) {
            mentions_once = true;
            always_once = always_once || depth == 0;
        } else if (!trimmed(line.code).empty()) {
            content.push_back(&line);
        }
    }
    if (content.size() >= 3 && first_close == content.back() && content[1]->directive == "define") {
        const std::string_view macro = macro_tested_absent(*content[0]);
        if (!macro.empty() && macro == leading_word(content[1]->rest)) {
            guard = macro;
            guard_line = content[0];
        }
    }
}

} // namespace oclpp::detail
