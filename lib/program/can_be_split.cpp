// The answer must never be a wrong "yes", and no preprocessor has run. So all text counts as used, except
// for plain function bodies and macros whose names the used text never mentions.

#include "base/text.hpp"
#include "program/lexer.hpp"
#include "program/source.hpp"
#include "program/source_file.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace oclpp::detail {
namespace {

using Tokens = std::vector<std::string_view>;

bool depends_on_launch_shape(std::string_view token) {
    // Pasting and assembly can name anything.
    constexpr std::array whole{"##",
                               "asm",
                               "__asm",
                               "__asm__",
                               "local",
                               "__local",
                               "barrier",
                               "wait_group_events",
                               "enqueue_kernel",
                               "reqd_work_group_size"};
    // These are found in mangled names too.
    constexpr std::array parts{"get_global_size", "get_global_offset", "get_global_linear_id",
                               "get_group_id",    "get_num_groups",    "get_enqueued_local_size",
                               "get_local_",      "work_group_",       "sub_group",
                               "__nvvm",          "__builtin_amdgcn",  "__spirv"};
    return token.front() != '"' && token != "work_group_size_hint" &&
           (std::ranges::find(whole, token) != whole.end() ||
            std::ranges::any_of(parts, [&](const char* part) { return contains(token, part); }));
}

/// Digraphs and trigraphs, which the lexer doesn't know.
bool has_other_spellings(std::string_view code) {
    return std::ranges::any_of(std::array{"%:", "<%", "%>", "??"},
                               [&](const char* start) { return contains(code, start); });
}

class Definitions {
public:
    Definitions(const std::vector<LogicalLine>& lines, std::string_view options) {
        for (const std::string& option : split(options, " =\"'")) {
            add(always_, tokens_of(kept_.emplace_back(option.starts_with("-D") ? option.substr(2) : option)));
        }
        for (const std::string_view token : always_) {
            macros_.insert(token);
        }
        plain_ = balanced(always_);
        for (const LogicalLine& line : lines) {
            if (line.directive == "define") {
                add_macro(tokens_of(line.rest));
            }
        }
        for (const LogicalLine& line : lines) {
            follow_conditionals(line);
            if (!line.is_directive) {
                std::ranges::for_each(tokens_of(line.code),
                                      [this](std::string_view token) { add_code(token); });
            }
        }
        add(always_, current_);
        plain_ = plain_ && braces_ == 0;
    }

    [[nodiscard]] bool can_split(std::string_view kernel) const {
        Tokens work = always_;
        work.push_back(kernel);
        if (!plain_) {
            for (const auto& [name, tokens] : named_) {
                work.push_back(name);
            }
        }
        std::unordered_set<std::string_view> seen;
        while (!work.empty()) {
            const std::string_view token = work.back();
            work.pop_back();
            if (!seen.insert(token).second) {
                continue;
            }
            if (depends_on_launch_shape(token)) {
                return false;
            }
            if (const auto found = named_.find(token); found != named_.end()) {
                add(work, found->second);
            }
        }
        return true;
    }

private:
    static void add(Tokens& to, const Tokens& more) { to.insert(to.end(), more.begin(), more.end()); }
    static bool balanced(const Tokens& tokens) {
        int depth = 0;
        return std::ranges::all_of(tokens,
                                   [&](std::string_view token) {
                                       depth +=
                                           static_cast<int>(token == "{") - static_cast<int>(token == "}");
                                       return depth >= 0;
                                   }) &&
               depth == 0;
    }

    void add_macro(const Tokens& tokens) {
        if (!tokens.empty()) {
            macros_.insert(tokens.front());
            add(named_[tokens.front()], tokens);
            plain_ = plain_ && balanced(tokens);
        }
    }

    /// Branches that open or close braces unevenly make the count of braces meaningless.
    void follow_conditionals(const LogicalLine& line) {
        if (opens_conditional(line)) {
            braces_at_branch_.push_back(braces_);
        } else if ((continues_conditional(line) || line.directive == "endif") && !braces_at_branch_.empty()) {
            plain_ = plain_ && braces_at_branch_.back() == braces_;
            if (line.directive == "endif") {
                braces_at_branch_.pop_back();
            }
        }
    }

    void add_code(std::string_view token) {
        if (braces_ == 0 && token == "{") {
            name_ = function_name();
        }
        braces_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        plain_ = plain_ && braces_ >= 0;
        current_.push_back(token);
        if (braces_ == 0 && (token == "}" || token == ";")) {
            add(name_.empty() ? always_ : named_[name_], current_);
            current_.clear();
            name_ = {};
        }
    }

    /// The name, if the text since the last definition is the head of one function and of nothing else.
    [[nodiscard]] std::string_view function_name() const {
        Tokens called;
        int depth = 0;
        for (std::size_t i = 0; i < current_.size(); ++i) {
            if (depth == 0 && current_[i] == "(" && i > 0 && current_[i - 1] != "__attribute__") {
                called.push_back(current_[i - 1]);
            }
            depth += static_cast<int>(current_[i] == "(") - static_cast<int>(current_[i] == ")");
            if (hides_definition(current_[i])) {
                return {};
            }
        }
        const bool plain = depth == 0 && called.size() == 1 && current_.back() == ")" &&
                           !leading_word(called.front()).empty() && !macros_.contains(called.front());
        return plain ? called.front() : "";
    }

    /// Whether a macro in a function's head might expand to another function.
    [[nodiscard]] bool hides_definition(std::string_view token) const {
        Tokens work{token};
        std::unordered_set<std::string_view> seen;
        while (!work.empty()) {
            const std::string_view next = work.back();
            work.pop_back();
            if (next == "{" || next == "##") {
                return true;
            }
            if (const auto found = named_.find(next);
                macros_.contains(next) && found != named_.end() && seen.insert(next).second) {
                add(work, found->second);
            }
        }
        return false;
    }

    std::deque<std::string> kept_;
    Tokens always_;
    std::unordered_map<std::string_view, Tokens> named_;
    std::unordered_set<std::string_view> macros_;
    /// False if the definitions can't be told apart, so that all count as used.
    bool plain_ = true;

    Tokens current_;
    std::string_view name_;
    int braces_ = 0;
    std::vector<int> braces_at_branch_;
};

} // namespace

std::vector<bool> can_be_split(const Source& source, const std::vector<std::string>& kernels) {
    std::vector<bool> answers(kernels.size(), false);
    const std::vector<LogicalLine> lines = logical_lines(source.text);
    if (!source.opaque && !has_other_spellings(source.options) &&
        std::ranges::none_of(lines, has_other_spellings, &LogicalLine::code)) {
        const Definitions definitions(lines, source.options);
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            answers[i] = definitions.can_split(kernels[i]);
        }
    }
    return answers;
}

} // namespace oclpp::detail
