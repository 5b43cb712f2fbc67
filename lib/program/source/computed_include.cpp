#include "program/source/computed_include.hpp"

#include "base/text.hpp"
#include "program/source/expansion.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t most_choices = 256;

/// A name that may mean several things, and which of them is being tried.
struct Pick {
    std::string name;
    Meanings meanings;
    std::size_t index = 0;
};

} // namespace

std::string_view header_name(std::string_view text) {
    const bool quoted = text.starts_with('"');
    const std::size_t end = text.find(quoted ? '"' : '>', 1);
    return (quoted || text.starts_with('<')) && end != std::string_view::npos ? text.substr(0, end + 1) : "";
}

std::string marker_of(std::string_view name) {
    return cat("OCLPP_MEANING_OF_", name);
}

std::vector<IncludeChoice> include_choices(const Macros& macros, std::string_view tokens,
                                           std::set<std::string>& marked) {
    // In the order in which the expansion met them. The loop below tries every combination of their meanings.
    std::vector<Pick> picks;
    Expansion expansion([&](std::string_view name) -> Meanings {
        Meanings meanings = macros.of(name);
        if (meanings.size() == 1 && meanings[0] != Macros::predefined()) {
            return meanings;
        }
        auto pick = std::ranges::find(picks, name, &Pick::name);
        if (pick == picks.end()) {
            std::erase(meanings, Macros::predefined());
            pick = picks.insert(pick, {std::string(name), meanings.empty() ? Meanings{nullptr} : meanings});
        }
        return {pick->meanings[pick->index]};
    });
    std::vector<IncludeChoice> choices;
    do {
        const std::string header(header_name(spelling_of(expansion.run(tokens_of(tokens)))));
        std::string condition = "1";
        for (const Pick& pick : picks) {
            if (const Macro* const macro = pick.meanings[pick.index]) {
                marked.insert(pick.name);
                condition += cat(" && defined(", marker_of(pick.name), ") && ", marker_of(pick.name),
                                 " == ", macro->number);
            } else {
                condition += cat(" && !defined(", pick.name, ')');
            }
        }
        choices.push_back({header, condition});
        while (!picks.empty() && ++picks.back().index == picks.back().meanings.size()) {
            picks.pop_back();
        }
    } while (!picks.empty() && choices.size() < most_choices);
    return choices;
}

} // namespace oclpp::detail
