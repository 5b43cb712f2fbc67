#include "arguments/sampler_argument.hpp"

#include "data/text.hpp"
#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace oclpp::cli {

Sampler parse_sampler(const Context& context, std::string_view text, std::string_view what) {
    constexpr std::array<std::pair<std::string_view, Addressing>, 5> modes{
        {{"none", Addressing::none},
         {"clamp_to_edge", Addressing::clamp_to_edge},
         {"clamp", Addressing::clamp},
         {"repeat", Addressing::repeat},
         {"mirrored_repeat", Addressing::mirrored_repeat}}};
    std::optional<FilterMode> filter;
    std::optional<Addressing> addressing;
    bool normalized = false;
    for (const std::string_view word : data::split(text, ",")) {
        const auto mode = std::ranges::find_if(modes, [&](const auto& entry) { return entry.first == word; });
        if ((word == "nearest" || word == "linear") && !filter) {
            filter = word == "linear" ? FilterMode::linear : FilterMode::nearest;
        } else if (mode != modes.end() && !addressing) {
            addressing = mode->second;
        } else if (word == "normalized") {
            normalized = true;
        } else {
            throw UsageError(
                fmt::format("{}: '{}' is unknown, or one too many. A sampler takes nearest or linear; "
                            "normalized; and clamp_to_edge, clamp, repeat, mirrored_repeat or none",
                            what, word));
        }
    }
    if (!normalized && (addressing == Addressing::repeat || addressing == Addressing::mirrored_repeat)) {
        throw UsageError(
            fmt::format("{0}: only normalized coordinates can repeat; give {1},normalized", what, text));
    }
    return Sampler::builder()
        .context(context)
        .normalized_coords(normalized)
        .addressing(addressing.value_or(Addressing::clamp_to_edge))
        .filter(filter.value_or(FilterMode::nearest))
        .build({});
}

} // namespace oclpp::cli
