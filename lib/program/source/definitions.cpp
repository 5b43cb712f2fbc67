#include "program/source/definitions.hpp"

#include "base/text.hpp"
#include "program/source/source_file.hpp"

#include <algorithm>
#include <array>

namespace oclpp::detail {
namespace {

/// Digraphs and trigraphs, which the lexer doesn't know.
bool has_other_spellings(std::string_view code) {
    return std::ranges::any_of(std::array{"%:", "<%", "%>", "??"},
                               [&](const char* start) { return contains(code, start); });
}

void add_tokens(Tokens& to, const Tokens& more) {
    to.insert(to.end(), more.begin(), more.end());
}

bool balanced(const Tokens& tokens) {
    int depth = 0;
    return std::ranges::all_of(tokens,
                               [&](std::string_view token) {
                                   depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
                                   return depth >= 0;
                               }) &&
           depth == 0;
}

} // namespace

Definitions::Definitions(const Source& source)
    : lines_(logical_lines(source.text)),
      complete_(!source.opaque && !has_other_spellings(source.options) &&
                std::ranges::none_of(lines_, has_other_spellings, &LogicalLine::code)) {
    for (const std::string& option : split(source.options, " =\"'")) {
        add_tokens(always_.tokens,
                   tokens_of(options_.emplace_back(option.starts_with("-D") ? option.substr(2) : option)));
    }
    macros_.insert(always_.tokens.begin(), always_.tokens.end());
    plain_ = balanced(always_.tokens);
    always_.tokens.emplace_back(";");
    for (const LogicalLine& line : lines_) {
        if (line.directive == "define") {
            add_macro(tokens_of(line.rest));
        }
    }
    for (const LogicalLine& line : lines_) {
        follow_conditionals(line);
        if (!line.is_directive) {
            std::ranges::for_each(tokens_of(line.code), [this](std::string_view token) { add_code(token); });
        }
    }
    add_tokens(always_.tokens, current_);
    plain_ = plain_ && braces_ == 0;
}

std::vector<const Definition*> Definitions::used_by(std::string_view name) const {
    std::vector<const Definition*> used{&always_};
    std::unordered_set<std::string_view> seen;
    const auto use = [&](std::string_view token) {
        if (named_.contains(token) && seen.insert(token).second) {
            for (const Definition& definition : of(token)) {
                used.push_back(&definition);
            }
        }
    };
    use(name);
    if (!plain_) {
        for (const auto& [other, definitions] : named_) {
            use(other);
        }
    }
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
    for (std::size_t next = 0; next < used.size(); ++next) {
        std::ranges::for_each(used[next]->tokens, use);
    }
    return used;
}

std::span<const Definition> Definitions::of(std::string_view name) const {
    const auto found = named_.find(name);
    return found != named_.end() ? found->second : std::span<const Definition>();
}

void Definitions::add_macro(const Tokens& tokens) {
    if (!tokens.empty()) {
        macros_.insert(tokens.front());
        named_[tokens.front()].push_back({tokens, true});
        plain_ = plain_ && balanced(tokens);
    }
}

/// Branches that open or close braces unevenly make the count of braces meaningless.
void Definitions::follow_conditionals(const LogicalLine& line) {
    if (opens_conditional(line)) {
        braces_at_branch_.push_back(braces_);
    } else if ((continues_conditional(line) || line.directive == "endif") && !braces_at_branch_.empty()) {
        plain_ = plain_ && braces_at_branch_.back() == braces_;
        if (line.directive == "endif") {
            braces_at_branch_.pop_back();
        }
    }
}

void Definitions::add_code(std::string_view token) {
    if (braces_ == 0 && token == "{") {
        name_ = function_name();
    }
    braces_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    plain_ = plain_ && braces_ >= 0;
    current_.push_back(token);
    if (braces_ == 0 && (token == "}" || token == ";")) {
        add_tokens((name_.empty() ? always_ : named_[name_].emplace_back()).tokens, current_);
        current_.clear();
        name_ = {};
    }
}

/// The name, if the text since the last definition is the head of one function and of nothing else.
std::string_view Definitions::function_name() const {
    Tokens called;
    int depth = 0;
    for (std::size_t i = 0; i < current_.size(); ++i) {
        if (depth == 0 && current_[i] == "(" && i > 0 && current_[i - 1] != "__attribute__") {
            called.push_back(current_[i - 1]);
        }
        depth += static_cast<int>(current_[i] == "(") - static_cast<int>(current_[i] == ")");
        if (hides_definition(current_[i])) {
            return {};
        }
    }
    const bool plain = depth == 0 && called.size() == 1 && current_.back() == ")" &&
                       !leading_word(called.front()).empty() && !macros_.contains(called.front());
    return plain ? called.front() : "";
}

/// Whether a macro in a function's head might expand to another function.
bool Definitions::hides_definition(std::string_view token) const {
    Tokens work{token};
    std::unordered_set<std::string_view> seen;
    while (!work.empty()) {
        const std::string_view next = work.back();
        work.pop_back();
        if (next == "{" || next == "##") {
            return true;
        }
        if (macros_.contains(next) && seen.insert(next).second) {
            for (const Definition& definition : of(next)) {
                add_tokens(work, definition.tokens);
            }
        }
    }
    return false;
}

} // namespace oclpp::detail
