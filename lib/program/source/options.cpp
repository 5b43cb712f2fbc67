#include "program/source/options.hpp"

#include "base/check.hpp"
#include "program/source/lexer.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Splits at white space outside double quotes, which stay.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : text) {
        quoted = quoted != (c == '"');
        if (quoted || !contains(" \t\r\n", {&c, 1})) {
            words.back() += c;
        } else {
            words.emplace_back();
        }
    }
    if (quoted) {
        refuse(CL_INVALID_BUILD_OPTIONS, "the option '", text, "' has a quote that is not closed");
    }
    std::erase(words, "");
    return words;
}

} // namespace

Options parse_options(const std::vector<std::string>& raw) {
    Options options;
    std::vector<std::string> kept;
    const std::vector<std::string> words = words_of(join(raw, " "));
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const bool has_value =
            is_one_of({word}, {"-I", "-D", "-include", "-isystem", "-iquote", "-idirafter"});
        if (has_value && i + 1 == words.size()) {
            refuse(CL_INVALID_BUILD_OPTIONS, "the option ", word, " needs a value");
        }
        if (word.starts_with("-I") || (has_value && word != "-D")) {
            std::vector<std::string>& list =
                word == "-include" ? options.first_includes : options.include_dirs;
            std::erase(list.emplace_back(has_value ? words[++i] : word.substr(2)), '"');
        } else {
            kept.push_back(word);
            options.read_files = options.read_files || word.starts_with("-i") ||
                                 word.starts_with("--include") || word.starts_with('@');
        }
    }
    options.for_driver = join(kept, " ");
    return options;
}

std::string directives_of_options(const std::string& options) {
    std::string lines;
    const std::vector<std::string> words = words_of(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (!word.starts_with("-D") && !word.starts_with("-U")) {
            continue;
        }
        const std::string macro = word.size() == 2 && i + 1 < words.size() ? words[++i] : word.substr(2);
        const std::size_t equals = macro.find('=');
        const std::string value = equals != std::string::npos ? macro.substr(equals + 1) : "1";
        // The empty line ends a value that ends in a backslash.
        lines += word[1] == 'D' ? cat("#define ", macro.substr(0, equals), ' ', value, "\n\n")
                                : cat("#undef ", macro, '\n');
    }
    return lines;
}

bool allows_non_uniform_groups(std::string_view options, bool is_spirv) {
    const std::vector<std::string> words = split(lowered(options), " \t\r\n");
    bool allowed = is_spirv;
    for (const std::string& word : words) {
        allowed = word.starts_with("-cl-std=") && !is_spirv ? !word.starts_with("-cl-std=cl1") : allowed;
    }
    return allowed && std::ranges::count(words, "-cl-uniform-work-group-size") == 0;
}

} // namespace oclpp::detail
