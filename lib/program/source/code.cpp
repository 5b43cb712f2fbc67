#include "program/source/code.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

int braces_opened(TokenSpan tokens) {
    int depth = 0;
    for (const Token& token : tokens) {
        depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    }
    return depth;
}

/// Each word of a head that is followed by parentheses, with what is in those. Attributes don't count.
std::vector<KernelHeading> calls_in(TokenSpan head) {
    std::vector<KernelHeading> calls;
    for (Token last; !head.empty();) {
        const Token token = head[0];
        const TokenSpan inside = take_group(head);
        if (token == "(" && !last.text.starts_with("__attribute")) {
            calls.push_back({last, inside});
        }
        last = token;
    }
    return calls;
}

bool is_prototype(TokenSpan declaration) {
    return declaration.size() > 1 && declaration.last(2)[0] == ")" && declaration.back() == ";" &&
           std::ranges::count(declaration, "{", &Token::text) == 0;
}

} // namespace

Code::Reading::Reading(const Source& source, const std::vector<std::string>& unknown_macros)
    : lines(logical_lines(source.text)), preprocessor(source.options) {
    for (const std::string& name : unknown_macros) {
        // With several meanings, whatever is made of the name counts as ambiguous.
        const Macro* const itself = preprocessor.macros.define(cat(name, ' ', name));
        preprocessor.macros.set(name, {itself, preprocessor.macros.define(name), Macros::predefined()});
    }
    Tokens pending;
    int braces = 0;
    const auto flush = [&] {
        const Tokens expanded = preprocessor.expand(std::exchange(pending, {}));
        braces += braces_opened(expanded);
        tokens.insert(tokens.end(), expanded.begin(), expanded.end());
    };
    std::vector<int> braces_at_branch;
    for (const LogicalLine& line : lines) {
        if (!line.is_directive && !preprocessor.is_skipping()) {
            const Tokens more = tokens_of(line.code);
            pending.insert(pending.end(), more.begin(), more.end());
        }
        if (line.is_directive || contains(line.code, "_Pragma")) {
            flush();
        }
        if (line.opens_conditional()) {
            braces_at_branch.push_back(braces);
        } else if ((line.continues_conditional() || line.directive == "endif") && !braces_at_branch.empty()) {
            has_even_braces =
                has_even_braces && (braces_at_branch.back() == braces || !preprocessor.macros.is_forked());
            if (line.directive == "endif") {
                braces_at_branch.pop_back();
            }
        }
        preprocessor.follow(line);
    }
    flush();
    has_even_braces = has_even_braces && braces == 0;
    // If two branches each open a macro's call, one call is never closed, and has the rest of the text.
    if (const Tokens& call = preprocessor.unfinished_call(); !call.empty()) {
        tokens.push_back({unknown_code});
        tokens.insert(tokens.end(), call.begin(), call.end());
        has_even_braces = false;
    }
    if (source.options.find_first_of("\"'") != std::string::npos) {
        unquoted_options = source.options;
        std::ranges::replace_if(unquoted_options, [](char c) { return c == '"' || c == '\''; }, ' ');
        tokens_of_options = tokens_of(unquoted_options);
    }
}

Code::Code(const std::vector<const Source*>& sources, const std::vector<std::string>& unknown_macros) {
    for (const Source* const source : sources) {
        const Reading& reading = readings_.emplace_back(*source, unknown_macros);
        is_complete_ = is_complete_ && !source->opaque;
        find_kernels(reading.tokens);
        declarations_.push_back({reading.tokens_of_options});
        if (reading.has_even_braces) {
            find_definitions(reading.tokens);
        } else {
            declarations_.push_back({reading.tokens});
        }
    }
}

void Code::find_definitions(TokenSpan tokens) {
    for (TokenSpan rest = tokens, start = rest; !rest.empty();) {
        const Token& token = rest[0];
        const TokenSpan head(start.begin(), rest.begin());
        const TokenSpan inside = take_group(rest);
        const bool is_function = token == "{" && !head.empty() && head.back() == ")" &&
                                 !calls_in(head).empty() &&
                                 std::ranges::none_of(head, [](const Token& word) { return word == "="; });
        if (!is_function && token != ";" && !rest.empty()) {
            continue;
        }
        Definition definition{{start.begin(), rest.begin()}};
        start = rest;
        const std::vector<KernelHeading> calls = is_function ? calls_in(head) : std::vector<KernelHeading>();
        if (calls.size() == 1 && calls[0].name.is_name() && !calls[0].name.is_ambiguous) {
            definition.parameters = calls[0].parameters;
            definition.body = inside;
            functions_[calls[0].name.text].push_back(definition);
        } else {
            declarations_.push_back(definition);
        }
    }
}

void Code::find_kernels(TokenSpan tokens) {
    auto head = tokens.end();
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
        if (head == tokens.end() && is_one_of(*at, {"kernel", "__kernel"})) {
            head = at;
        } else if (head != tokens.end() && is_one_of(*at, {";", "{"})) {
            const bool has_body = *at == "{";
            // Each branch of a conditional may have a head for one body.
            for (const KernelHeading& call : calls_in({head, at})) {
                if (has_body && call.name.is_name() && !call.name.is_ambiguous) {
                    kernels_.push_back({call.name, call.parameters, readings_.size() - 1});
                }
            }
            head = tokens.end();
        }
    }
}

bool Code::has_macro(std::string_view name) const {
    return std::ranges::any_of(
        readings_, [&](const Reading& reading) { return reading.preprocessor.macros.was_defined(name); });
}

std::span<const Definition> Code::function(std::string_view name) const {
    const auto found = functions_.find(name);
    return found != functions_.end() ? found->second : std::span<const Definition>();
}

std::vector<TokenSpan> Code::used_by(std::string_view name) const {
    std::vector<TokenSpan> used;
    std::ranges::transform(declarations_, std::back_inserter(used), &Definition::tokens);
    std::set<std::string_view> seen;
    const auto use = [&](std::string_view word) {
        if (functions_.contains(word) && seen.insert(word).second) {
            std::ranges::transform(function(word), std::back_inserter(used), &Definition::tokens);
        }
    };
    use(name);
    for (std::size_t next = 0; next < used.size(); ++next) {
        const TokenSpan tokens = used[next];
        // A prototype names a function without calling it.
        if (next < declarations_.size() && is_prototype(tokens)) {
            continue;
        }
        for (const Token& token : tokens) {
            use(token.text);
        }
    }
    return used;
}

} // namespace oclpp::detail
