#include "image_use.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace oclpp::cli {
namespace {

/// Words, and other characters one by one, without comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("//") || text.starts_with("/*")) {
            length = std::min(text.find(text[1] == '/' ? "\n" : "*/", 2), text.size());
        } else if (static_cast<unsigned char>(text[0]) > ' ') {
            length = std::max(length,
                              static_cast<std::size_t>(
                                  std::ranges::find_if_not(text, detail::is_word_character) - text.begin()));
            tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(length);
    }
    return tokens;
}

std::optional<Sampled> sampled_by(std::string_view function) {
    if (!function.starts_with("read_image") && !function.starts_with("write_image")) {
        return std::nullopt;
    }
    if (function.ends_with("ui")) {
        return Sampled::uints;
    }
    return function.ends_with('i') ? Sampled::ints : Sampled::floats;
}

} // namespace

std::optional<Sampled> image_use(std::string_view source, std::string_view kernel, std::string_view param) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    std::set<Sampled> uses;
    std::ptrdiff_t depth = 0;
    bool inside = false;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        depth += tokens[i] == "{" ? 1 : 0;
        depth -= tokens[i] == "}" ? 1 : 0;
        if (depth == 0) {
            inside = (tokens[i] == kernel && tokens[i + 1] == "(") ||
                     (inside && tokens[i] != "}" && tokens[i] != ";");
        } else if (const auto use = sampled_by(tokens[i]); use && inside && tokens[i + 2] == param) {
            uses.insert(*use);
        }
    }
    return uses.size() == 1 ? std::optional(*uses.begin()) : std::nullopt;
}

} // namespace oclpp::cli
