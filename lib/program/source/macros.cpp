#include "program/source/macros.hpp"

#include "base/archive.hpp"

#include <algorithm>
#include <optional>

namespace oclpp::detail {
namespace {

// These keep the work for each directive bounded. Beyond them the reader knows less, but nothing that is
// wrong.
constexpr std::size_t most_meanings = 256;
constexpr std::size_t most_forks = 64;

void add_meanings(Meanings& to, const Meanings& more) {
    // No list has a meaning twice, so `more` need only be compared with those that `to` starts with.
    const std::size_t had_count = to.size();
    for (const Macro* meaning : more) {
        const auto had = std::span(to).first(had_count);
        if (std::ranges::find(had, meaning) != had.end()) {
            continue;
        }
        const bool has_room =
            to.size() < most_meanings || meaning == nullptr || meaning == Macros::predefined();
        if (has_room && meaning != Macros::anything()) {
            to.push_back(meaning);
        } else if (std::ranges::find(to, Macros::anything()) == to.end()) {
            to.push_back(Macros::anything());
        }
    }
}

Macro parse_macro(std::string_view text) {
    const Tokens tokens = tokens_of(text);
    TokenSpan rest = TokenSpan(tokens).subspan(1);
    Macro macro{.number = static_cast<std::uint32_t>(checksum(text) % INT32_MAX) + 1,
                .takes_arguments = !rest.empty() && rest[0] == "(" && !rest[0].follows_space};
    if (macro.takes_arguments) {
        for (const TokenSpan parameter : comma_separated(take_group(rest))) {
            if (!parameter.empty()) {
                macro.is_variadic = parameter.back() == "...";
                macro.parameters.push_back(parameter[0] == "..." ? "__VA_ARGS__" : parameter[0].text);
            }
        }
    }
    macro.body.assign(rest.begin(), rest.end());
    return macro;
}

} // namespace

const Macro* Macros::predefined() {
    static const Macro* const only = new Macro;
    return only;
}

const Macro* Macros::anything() {
    static const Macro* const only = new Macro;
    return only;
}

const Meanings& Macros::of(std::string_view name) const {
    static const State& unknown = *new State;
    static const Meanings& absent = *new Meanings{nullptr};
    if (const auto found = states_.find(name); found != states_.end()) {
        return found->second.meanings;
    }
    return name.starts_with(once_prefix) ? absent : unknown.meanings;
}

const Macro* Macros::define(std::string_view text) {
    const std::string_view name = leading_word(text);
    if (name.empty()) {
        return nullptr;
    }
    const auto [found, is_new] = definitions_.try_emplace(std::string(text));
    if (is_new) {
        found->second = parse_macro(found->first);
    }
    defined_.emplace(name);
    set(name, {&found->second});
    return &found->second;
}

template <class Change>
void Macros::change(std::string_view name, Change apply) {
    State& state = edit(name);
    const std::optional<State> before = excess_forks_ != 0 ? std::optional(state) : std::nullopt;
    apply(state);
    if (before) {
        state.add(*before);
    }
}

void Macros::set(std::string_view name, Meanings meanings) {
    change(name, [&](State& state) { state.meanings = std::move(meanings); });
}

void Macros::push(std::string_view name) {
    change(name, [](State& state) {
        add_meanings(state.has_unknown_depth ? state.pushed.back() : state.pushed.emplace_back(),
                     state.meanings);
    });
}

void Macros::pop(std::string_view name) {
    change(name, [](State& state) {
        if (state.has_unknown_depth) {
            add_meanings(state.meanings, state.pushed.back());
        } else if (!state.pushed.empty()) {
            state.meanings = state.pushed.back();
            state.pushed.pop_back();
        }
    });
}

Macros::State& Macros::edit(std::string_view name) {
    State& state = states_.try_emplace(std::string(name), State{of(name)}).first->second;
    if (!forks_.empty()) {
        forks_.back().before.try_emplace(std::string(name), state);
    }
    return state;
}

void Macros::fork() {
    if (forks_.size() < most_forks) {
        forks_.emplace_back();
    } else {
        ++excess_forks_;
    }
}

void Macros::take_other_branch() {
    if (excess_forks_ != 0) {
        return;
    }
    for (const auto& [name, state] : forks_.back().before) {
        forks_.back().first[name] = std::exchange(states_[name], state);
    }
}

void Macros::join() {
    if (excess_forks_ != 0) {
        --excess_forks_;
        return;
    }
    const Fork fork = std::move(forks_.back());
    forks_.pop_back();
    for (const auto& [name, before] : fork.before) {
        State both = std::exchange(states_[name], before);
        const auto first = fork.first.find(name);
        both.add(first != fork.first.end() ? first->second : before);
        edit(name) = std::move(both);
    }
}

void Macros::State::add(const State& other) {
    add_meanings(meanings, other.meanings);
    has_unknown_depth = has_unknown_depth || other.has_unknown_depth || pushed.size() != other.pushed.size();
    if (!has_unknown_depth) {
        for (std::size_t level = 0; level < pushed.size(); ++level) {
            add_meanings(pushed[level], other.pushed[level]);
        }
        return;
    }
    Meanings all;
    for (const State* const state : {&std::as_const(*this), &other}) {
        for (const Meanings& level : state->pushed) {
            add_meanings(all, level);
        }
    }
    pushed = {all};
}

} // namespace oclpp::detail
