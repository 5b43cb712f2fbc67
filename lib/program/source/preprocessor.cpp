#include "program/source/preprocessor.hpp"

#include "base/text.hpp"
#include "program/source/constant.hpp"
#include "program/source/options.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

bool is_defined_by_program(const Macro* meaning) {
    return meaning != nullptr && meaning != Macros::predefined();
}

/// The compiler's own macros hide nothing that matters in code, so they count as names.
Meanings meanings_in_code(const Meanings& all) {
    Meanings meanings;
    if (std::ranges::any_of(all, is_defined_by_program)) {
        std::ranges::remove_copy(all, std::back_inserter(meanings), Macros::predefined());
    }
    return meanings;
}

/// Counts the parentheses of `code` into `open`, until none is open.
bool closes_parentheses(TokenSpan code, int& open) {
    for (const Token& token : code) {
        open += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        if (open == 0) {
            return true;
        }
    }
    return false;
}

std::string destringized(std::string_view literal) {
    std::string text;
    for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
        at += literal[at] == '\\' ? 1U : 0U;
        text += literal[at];
    }
    return text;
}

} // namespace

Preprocessor::Preprocessor(const std::string& options)
    : of_conditions_(
          [this](std::string_view name) {
              const Meanings& all = macros.of(name);
              return all.size() == 1 && is_defined_by_program(all[0]) ? all : Meanings();
          },
          true),
      of_code_([this](std::string_view name) { return meanings_in_code(macros.of(name)); }) {
    macros.set("__has_include", {Macros::predefined()});
    for (const LogicalLine& line : logical_lines(directives_of_options(options))) {
        follow(line);
    }
}

bool Preprocessor::needs_condition(const LogicalLine& line) const {
    if (line.opens_conditional()) {
        return !is_skipping();
    }
    return line.directive.starts_with("elif") && !groups_.empty() && !groups_.back().is_decided;
}

Tokens Preprocessor::condition_of(const LogicalLine& line) {
    // What the branch before an #elif has defined does not count.
    if (line.continues_conditional()) {
        leave_branch();
    }
    Tokens tokens = tokens_of(line.rest);
    if (!line.directive.ends_with("def")) {
        return of_conditions_.run(tokens);
    }
    tokens.resize(std::min<std::size_t>(tokens.size(), 1));
    tokens.insert(tokens.begin(), {"defined"});
    if (line.directive.ends_with("ndef")) {
        tokens.insert(tokens.begin(), {"!"});
    }
    return tokens;
}

std::optional<bool> Preprocessor::is_defined(std::string_view name) const {
    const Meanings& meanings = macros.of(name);
    const bool may_be_absent = std::ranges::count(meanings, nullptr) != 0;
    return may_be_absent && meanings.size() > 1 ? std::nullopt : std::optional(!may_be_absent);
}

/// Takes the operand of `defined`, and gives 0, 1, or a name if that is not known.
Token Preprocessor::take_definedness(TokenSpan& rest) const {
    const TokenSpan operand =
        rest[0] == "(" ? take_group(rest) : std::exchange(rest, rest.subspan(1)).first(1);
    const std::optional<bool> answer = operand.size() == 1 ? is_defined(operand[0].text) : std::nullopt;
    if (!answer) {
        return {"unknown"};
    }
    return {*answer ? "1" : "0"};
}

std::optional<bool> Preprocessor::evaluate(TokenSpan condition) const {
    Tokens plain;
    while (!condition.empty()) {
        const Token token = condition[0];
        condition = condition.subspan(1);
        if (token == "defined" && !condition.empty()) {
            plain.push_back(take_definedness(condition));
        } else if (token == unknown_code ||
                   (token.is_name() && std::ranges::any_of(macros.of(token.text), is_defined_by_program))) {
            // It could be any tokens.
            return std::nullopt;
        } else {
            plain.push_back(token.is_name() && is_defined(token.text) == false ? Token{"0"} : token);
        }
    }
    const std::optional<std::uint64_t> value = constant_value(plain);
    return value ? std::optional(*value != 0) : std::nullopt;
}

void Preprocessor::narrow(std::string_view name, bool to_defined) {
    if (!name.empty()) {
        Meanings meanings = macros.of(name);
        std::erase_if(meanings, [&](const Macro* meaning) { return (meaning != nullptr) != to_defined; });
        macros.set(name, meanings);
    }
}

void Preprocessor::enter_branch(const LogicalLine& line, std::optional<Tokens> condition) {
    Group& group = groups_.back();
    if (group.is_decided || line.directive == "else") {
        group.is_read = !std::exchange(group.is_decided, true);
        return;
    }
    // The compiler has no use for the macro of an include guard.
    if (!line.guard.empty() && !macros.was_mentioned(line.guard)) {
        group.is_read = group.is_decided = true;
        group.tested = line.guard;
        return;
    }
    Tokens tokens = condition ? std::move(*condition) : condition_of(line);
    const std::optional<bool> truth = evaluate(tokens);
    group.is_read = truth.value_or(true);
    group.is_decided = truth.value_or(false);
    if (!truth) {
        std::erase_if(tokens, [](const Token& token) { return token == "(" || token == ")"; });
        const bool is_negated = !tokens.empty() && tokens[0] == "!";
        const TokenSpan test = TokenSpan(tokens).subspan(is_negated ? 1 : 0);
        group.tested = test.size() == 2 && test[0] == "defined" ? test[1].text : "";
        group.tested_is_defined = !is_negated;
        group.is_first_side = true;
        ++group.forks;
        macros.fork();
        narrow(group.tested, group.tested_is_defined);
    }
}

void Preprocessor::leave_branch() {
    Group& group = groups_.back();
    const std::string tested = std::exchange(group.tested, {});
    if (std::exchange(group.is_first_side, false)) {
        macros.take_other_branch();
        narrow(tested, !group.tested_is_defined);
    } else if (!tested.empty()) {
        // What looks like a guard may be the default of a setting, so its value isn't known.
        Meanings meanings = macros.of(tested);
        if (std::ranges::count(meanings, Macros::predefined()) == 0) {
            meanings.push_back(Macros::predefined());
        }
        macros.set(tested, meanings);
    }
}

void Preprocessor::follow(const LogicalLine& line, std::optional<Tokens> condition) {
    if (line.opens_conditional()) {
        groups_.push_back({.is_decided = is_skipping()});
        enter_branch(line, std::move(condition));
    } else if (line.continues_conditional() && !groups_.empty()) {
        leave_branch();
        enter_branch(line, std::move(condition));
    } else if (line.directive == "endif" && !groups_.empty()) {
        leave_branch();
        for (; groups_.back().forks != 0; --groups_.back().forks) {
            macros.join();
        }
        groups_.pop_back();
    } else if (is_skipping()) {
        return;
    } else if (line.directive == "define") {
        macros.define(line.rest);
    } else if (line.directive == "undef") {
        macros.set(leading_word(line.rest), {nullptr});
    } else if (line.directive == "pragma") {
        follow_pragma(line.rest);
    }
}

void Preprocessor::follow_pragma(std::string_view text) {
    if (const std::string_view name = macro_of_pragma(text); !name.empty()) {
        text.starts_with("push") ? macros.push(name) : macros.pop(name);
    }
    if (on_pragma) {
        on_pragma(text);
    }
}

Tokens Preprocessor::expand(const Tokens& code) {
    unfinished_.insert(unfinished_.end(), code.begin(), code.end());
    // To expand an unfinished call again for each of its lines would take quadratic time.
    if (open_parentheses_ > 0 && !closes_parentheses(code, open_parentheses_)) {
        return {};
    }
    const Tokens expanded = of_code_.run(std::exchange(unfinished_, {}), &unfinished_);
    open_parentheses_ = static_cast<int>(std::ranges::count(unfinished_, "(", &Token::text) -
                                         std::ranges::count(unfinished_, ")", &Token::text));
    Tokens out;
    for (TokenSpan rest = expanded; !rest.empty();) {
        const Token& token = rest[0];
        rest = rest.subspan(1);
        if (token == "_Pragma" && rest.size() >= 3 && rest[0] == "(") {
            // Where the pragma comes from one of several meanings, it may not happen.
            if (token.is_ambiguous) {
                macros.fork();
                macros.take_other_branch();
            }
            follow_pragma(trimmed(destringized(spelling_of(take_group(rest)))));
            if (token.is_ambiguous) {
                macros.join();
            }
        } else {
            out.push_back(token);
            out.back().is_conditional = macros.is_forked();
        }
    }
    return out;
}

std::string_view macro_of_pragma(std::string_view text) {
    const std::string_view word = leading_word(text);
    return word == "push_macro" || word == "pop_macro" ? leading_word(text.substr(text.find('"') + 1)) : "";
}

} // namespace oclpp::detail
