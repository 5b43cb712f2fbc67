#pragma once

// The macros at one point of a program. The compiler has macros of its own, which are not known here, and so
// it may take either branch of a conditional. So a name has a list of meanings, of which one is the true one.

#include "program/source/lexer.hpp"

#include <cstdint>
#include <deque>
#include <map>
#include <set>

namespace oclpp::detail {

struct Macro {
    /// The same for equal definitions, and never 0.
    std::uint32_t number = 0;
    bool takes_arguments = false;
    /// The last parameter takes all that are left.
    bool is_variadic = false;
    std::vector<std::string_view> parameters = {};
    Tokens body = {};
};

/// Null stands for no macro, and `Macros::predefined` for a definition that only the compiler knows.
using Meanings = std::vector<const Macro*>;

/// Starts the macros that stand for `#pragma once`, which are never the compiler's.
inline constexpr std::string_view once_prefix = "OCLPP_ONCE_";

class Macros {
public:
    static const Macro* predefined();
    /// Stands for the rest, where a name has too many meanings.
    static const Macro* anything();

    /// A name that the program hasn't mentioned may be the compiler's.
    [[nodiscard]] const Meanings& of(std::string_view name) const;
    [[nodiscard]] bool was_mentioned(std::string_view name) const { return states_.contains(name); }
    /// Whether the program has a `#define` for it, in any branch so far.
    [[nodiscard]] bool was_defined(std::string_view name) const { return defined_.contains(name); }

    /// Takes the text after `#define`.
    const Macro* define(std::string_view text);
    void set(std::string_view name, Meanings meanings);
    /// `#pragma push_macro` and `pop_macro`.
    void push(std::string_view name);
    void pop(std::string_view name);

    // A conditional that may go either way. After `join`, each name has its meanings of both branches.
    void fork();
    void take_other_branch();
    void join();
    [[nodiscard]] bool is_forked() const noexcept { return !forks_.empty(); }

private:
    struct State {
        void add(const State& other);

        Meanings meanings{nullptr, predefined()};
        std::vector<Meanings> pushed = {};
        /// Branches have pushed it unequally often. `pushed` then has one list of all that a pop may bring
        /// back.
        bool has_unknown_depth = false;
    };
    using States = std::map<std::string, State, std::less<>>;
    struct Fork {
        /// Of the names that have changed, at the start and at the end of the first branch.
        States before;
        States first;
    };

    State& edit(std::string_view name);
    template <class Change>
    void change(std::string_view name, Change apply);

    States states_;
    std::vector<Fork> forks_;
    /// The forks that nest deeper than `forks_` may. In them a change only adds to what a name may mean.
    std::size_t excess_forks_ = 0;
    /// By their text, to which their tokens refer.
    std::map<std::string, Macro, std::less<>> definitions_;
    std::set<std::string, std::less<>> defined_;
};

} // namespace oclpp::detail
