#include "base/text.hpp"
#include "driver/quirks.hpp"
#include "program/source/lexer.hpp"
#include "program/source/source.hpp"

#include <algorithm>
#include <charconv>

namespace oclpp::detail {
namespace {

constexpr std::size_t longest_path = 1024;

std::string map_line(std::string_view line, const Source& source) {
    std::string mapped;
    std::size_t copied = 0;
    for (std::size_t colon = line.find(':'); colon != std::string_view::npos;
         colon = line.find(':', colon + 1)) {
        std::size_t number = 0;
        const auto [end, error] = std::from_chars(line.data() + colon + 1, line.data() + line.size(), number);
        // A log may quote a line of any length, so the search for the name's start is bounded.
        const std::size_t from = std::max(copied, colon - std::min(colon, longest_path));
        const std::size_t start = from + (line.substr(from, colon - from).find_last_of(" =") + 1);
        const std::string_view file = line.substr(start, colon - start);
        if (error == std::errc() && number >= 1 && number <= source.origins.size() &&
            quirks::names_submitted_source(file) &&
            std::ranges::find(source.files, file) == source.files.end()) {
            const Source::Origin origin = source.origins[number - 1];
            mapped += cat(line.substr(copied, start - copied), source.files[origin.file], ':', origin.line);
            copied = static_cast<std::size_t>(end - line.data());
        }
    }
    return cat(mapped, line.substr(copied));
}

} // namespace

std::string numbered_by_position(const Source& source) {
    if (contains(source.text, "__LINE__") || contains(source.text, "__FILE__")) {
        return source.text;
    }
    std::string text;
    std::size_t start = 0;
    for (std::size_t line = 0; line + 1 < source.origins.size(); ++line) {
        const std::size_t end = source.text.find('\n', start) + 1;
        const std::string_view written = std::string_view(source.text).substr(start, end - start);
        const Source::Origin next = source.origins[line + 1];
        const auto excess = static_cast<std::ptrdiff_t>(line + 2 - next.line);
        text +=
            written.starts_with("#line ")
                ? cat("#line ", line + 2, ' ',
                      string_literal(cat(source.files[next.file], " (subtract ", excess, " from the line)")),
                      '\n')
                : std::string(written);
        start = end;
    }
    return text + source.text.substr(start);
}

std::string map_log(std::string_view log, const Source& source) {
    std::vector<std::string> lines;
    for (const std::string& line : split(log, "\r\n")) {
        if (!quirks::is_log_noise(line)) {
            lines.push_back(map_line(line, source));
        }
    }
    return join(lines, "\n");
}

} // namespace oclpp::detail
