#include "program/source.hpp"
#include "runtime/quirks.hpp"

#include <algorithm>
#include <charconv>

namespace oclpp::detail {
namespace {

std::string map_line(std::string_view line, const Source& source) {
    std::string mapped;
    std::size_t copied = 0;
    for (std::size_t colon = line.find(':'); colon != std::string_view::npos;
         colon = line.find(':', colon + 1)) {
        std::size_t number = 0;
        const auto [end, error] = std::from_chars(line.data() + colon + 1, line.data() + line.size(), number);
        const std::size_t start = std::max(copied, line.find_last_of(" =", colon) + 1);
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
