#include "offload/tool/command_line.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace oclpp::detail {

CommandLine::CommandLine(std::span<const std::string> words, const std::vector<std::string>& with_value,
                         const std::vector<std::string>& switches) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (!word.starts_with('-')) {
            files_.push_back(word);
            continue;
        }
        if (std::ranges::count(switches, word) != 0) {
            values_[word].emplace_back();
            continue;
        }
        const bool is_long = word.starts_with("--");
        const std::string option = word.substr(0, is_long ? word.find('=') : 2);
        if (std::ranges::count(with_value, option) == 0) {
            throw UsageError(cat("this pass has no option ", word));
        }
        if (option == word && i + 1 == words.size()) {
            throw UsageError(cat(option, " needs a value"));
        }
        values_[option].push_back(option == word ? words[++i]
                                                 : word.substr(option.size() + (is_long ? 1 : 0)));
    }
}

std::vector<std::string> CommandLine::all(const std::string& option) const {
    return has(option) ? values_.at(option) : std::vector<std::string>();
}

std::string CommandLine::one(const std::string& option, const std::string& fallback) const {
    const std::vector<std::string> given = all(option);
    if (given.size() > 1 || (given.empty() && fallback.empty())) {
        throw UsageError(cat(option, given.empty() ? " is needed" : " can be given only once"));
    }
    return given.empty() ? fallback : given.front();
}

} // namespace oclpp::detail
