#include "program/source/expansion.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <optional>

namespace oclpp::detail {
namespace {

constexpr std::size_t deepest_macro = 256;
constexpr std::ptrdiff_t tokens_for_each_given = 100;

/// One for each parameter. Nothing if they are too few or too many.
std::optional<std::vector<TokenSpan>> arguments_for(const Macro& macro, TokenSpan call) {
    if (!macro.takes_arguments) {
        return std::vector<TokenSpan>();
    }
    const TokenSpan inside = call.subspan(1, call.size() - 2);
    std::vector<TokenSpan> arguments = comma_separated(inside);
    const std::size_t wanted = macro.parameters.size();
    const bool fits_anyway =
        (inside.empty() && wanted == 0) || (macro.is_variadic && arguments.size() + 1 == wanted);
    if (macro.is_variadic && arguments.size() >= wanted) {
        arguments[wanted - 1] = {arguments[wanted - 1].begin(), inside.end()};
    } else if (arguments.size() != wanted && !fits_anyway) {
        return std::nullopt;
    }
    arguments.resize(wanted);
    return arguments;
}

/// The argument that the token at `at` of the macro's body stands for, if any.
const TokenSpan* argument_named(const Macro& macro, const std::vector<TokenSpan>& arguments, std::size_t at) {
    const auto found = at < macro.body.size() ? std::ranges::find(macro.parameters, macro.body[at].text)
                                              : macro.parameters.end();
    return found != macro.parameters.end()
               ? &arguments[static_cast<std::size_t>(found - macro.parameters.begin())]
               : nullptr;
}

} // namespace

Token Expansion::take(Pending& pending) {
    Token token = pending.back();
    pending.pop_back();
    if (token.text.empty()) {
        active_.pop_back();
    }
    token.is_unexpandable =
        token.is_unexpandable || (token.is_name() && std::ranges::find(active_, token.text) != active_.end());
    return token;
}

bool Expansion::next_is_parenthesis(const Pending& pending) {
    const auto next = std::ranges::find_if(pending.rbegin(), pending.rend(),
                                           [](const Token& token) { return !token.text.empty(); });
    return next != pending.rend() && *next == "(";
}

/// Takes the parentheses that come next, and all between them. False if they aren't closed.
bool Expansion::take_call(Pending& pending, Tokens& call) {
    for (int depth = 0; !pending.empty();) {
        if (const Token token = take(pending); !token.text.empty()) {
            call.push_back(token);
            depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
            if (depth == 0) {
                return true;
            }
        }
    }
    return false;
}

// NOLINTBEGIN(misc-no-recursion): bounded by deepest_macro
Tokens Expansion::run(TokenSpan input, Tokens* unfinished) {
    tokens_left_ += std::ssize(input) * (depth_ == 0 ? tokens_for_each_given : -1);
    Pending pending(input.rbegin(), input.rend());
    Tokens out;
    while (!pending.empty()) {
        const Token token = take(pending);
        if (token.text.empty()) {
            continue;
        }
        const bool is_operand = is_condition_ && !out.empty() &&
                                (out.back() == "defined" ||
                                 (out.size() > 1 && out.back() == "(" && out[out.size() - 2] == "defined"));
        const Meanings meanings =
            token.is_name() && !token.is_unexpandable && !is_operand ? choose_(token.text) : Meanings();
        const auto any_macro = [&](bool with_arguments) {
            return std::ranges::any_of(meanings, [&](const Macro* macro) {
                return macro != nullptr && macro->takes_arguments == with_arguments;
            });
        };
        const bool is_call = any_macro(true) && next_is_parenthesis(pending);
        Tokens call;
        if (!is_call && !any_macro(false)) {
            out.push_back(token);
        } else if (tokens_left_ < 0 || depth_ + active_.size() > deepest_macro ||
                   std::ranges::count(meanings, Macros::anything()) != 0) {
            out.push_back({unknown_code});
        } else if (is_call && !take_call(pending, call)) {
            Tokens& rest = unfinished != nullptr ? *unfinished : out;
            rest.push_back(token);
            rest.insert(rest.end(), call.begin(), call.end());
        } else {
            replace(token, meanings, call, pending);
        }
    }
    return out;
}

void Expansion::replace(const Token& name, const Meanings& meanings, TokenSpan call, Pending& pending) {
    Tokens result;
    for (const Macro* const macro : meanings) {
        if (macro == nullptr || (macro->takes_arguments && call.empty())) {
            result.push_back({.text = name.text, .is_unexpandable = true});
        } else {
            substitute(*macro, call, result);
        }
        if (macro == nullptr || !macro->takes_arguments) {
            result.insert(result.end(), call.begin(), call.end());
        }
    }
    for (Token& token : result) {
        token.follows_space = &token == result.data() ? name.follows_space : token.follows_space;
        token.is_ambiguous = token.is_ambiguous || name.is_ambiguous || meanings.size() > 1;
    }
    tokens_left_ -= std::ssize(result) + 1;
    active_.push_back(name.text);
    pending.emplace_back();
    pending.insert(pending.end(), result.rbegin(), result.rend());
}

void Expansion::substitute(const Macro& macro, TokenSpan call, Tokens& out) {
    const auto arguments = arguments_for(macro, call);
    if (!arguments) {
        out.push_back({unknown_code});
        return;
    }
    const Tokens& body = macro.body;
    const auto argument_at = [&](std::size_t at) { return argument_named(macro, *arguments, at); };
    // Where the left operand of a ## would start. It is empty if nothing stands there.
    std::size_t operand = out.size();
    for (std::size_t at = 0; at < body.size() && std::ssize(out) < tokens_left_; ++at) {
        const bool pastes = body[at] == "##" && at + 1 < body.size();
        at += static_cast<std::size_t>(pastes);
        const std::size_t start = out.size();
        const bool follows_space = body[at].follows_space && !pastes;
        if (const TokenSpan* const quoted = body[at] == "#" ? argument_at(at + 1) : nullptr) {
            out.push_back({made_.emplace_back(string_literal(spelling_of(*quoted)))});
            ++at;
        } else if (const TokenSpan* const argument = argument_at(at); argument == nullptr) {
            out.push_back(body[at]);
        } else if (pastes || (at + 1 < body.size() && body[at + 1] == "##")) {
            out.insert(out.end(), argument->begin(), argument->end());
        } else {
            ++depth_;
            const Tokens expanded = run(*argument);
            --depth_;
            out.insert(out.end(), expanded.begin(), expanded.end());
        }
        if (out.size() > start) {
            out[start].follows_space = follows_space;
        }
        if (!pastes) {
            operand = start;
        } else if (operand < start && out[start - 1] == "," && macro.is_variadic &&
                   argument_at(at) == &arguments->back()) {
            // As in GNU C, the comma goes if no argument follows it.
            if (out.size() == start) {
                out.pop_back();
            }
        } else if (operand < start && start < out.size()) {
            paste(out, start);
        }
    }
    if (std::ssize(out) >= tokens_left_) {
        out.push_back({unknown_code});
    }
}
// NOLINTEND(misc-no-recursion)

/// Joins the token at `at` to the one before.
void Expansion::paste(Tokens& out, std::size_t at) {
    Token& left = out[at - 1];
    const bool is_ambiguous = left.is_ambiguous || out[at].is_ambiguous;
    left = {made_.emplace_back(cat(left.text, out[at].text)), left.follows_space, false, is_ambiguous};
    tokens_left_ -= std::ssize(left.text) / 8;
    if (is_ambiguous) {
        // The other meanings would give other words.
        out[at] = {.text = unknown_code, .is_ambiguous = true};
    } else {
        out.erase(out.begin() + static_cast<std::ptrdiff_t>(at));
    }
}

} // namespace oclpp::detail
