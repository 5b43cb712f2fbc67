#include "kernel_text.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <filesystem>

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

KernelText::KernelText(const std::string& path, std::string_view kernel) {
    if (!std::filesystem::is_regular_file(path)) {
        return;
    }
    const data::Input file = data::Input::open(path);
    const std::string source = file.bytes(0, file.size);
    std::ptrdiff_t depth = 0;
    bool in_a_kernel = false;
    bool in_this_one = false;
    for (const std::string_view token : tokens_of(source)) {
        depth += int{token == "{"} - int{token == "}"};
        if (depth == 0) {
            const bool ends = token == "}" || token == ";";
            in_a_kernel = (in_a_kernel || token == "kernel" || token == "__kernel") && !ends;
            in_this_one = (in_this_one || token == kernel) && !ends;
        }
        if (in_this_one) {
            body_.emplace_back(token);
        } else if (!in_a_kernel) {
            outside_kernels_.emplace_back(token);
        }
    }
}

std::set<Sampled> KernelText::image_uses(std::string_view param) const {
    std::set<Sampled> uses;
    for (std::size_t i = 0; i + 2 < body_.size(); ++i) {
        if (const auto use = sampled_by(body_[i]); use && body_[i + 2] == param) {
            uses.insert(*use);
        }
    }
    if (uses.empty()) {
        for (const std::string& token : outside_kernels_) {
            if (const auto use = sampled_by(token)) {
                uses.insert(*use);
            }
        }
    }
    return uses;
}

bool KernelText::has_several_dimensions() const {
    for (std::size_t i = 0; i + 2 < body_.size(); ++i) {
        if (body_[i] == "get_global_id" && (body_[i + 2] == "1" || body_[i + 2] == "2")) {
            return true;
        }
    }
    return false;
}

} // namespace oclpp::cli
