// What a kernel asks about its work-item, and what it does with its images.

#include "base/text.hpp"
#include "program/source/code.hpp"
#include "program/source/constant.hpp"

#include <algorithm>
#include <array>

namespace oclpp::detail {
namespace {

bool depends_on_launch_shape(const Token& word) {
    const std::string_view token = word.text;
    // Assembly can name anything.
    constexpr std::array whole{"asm",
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
           (token == unknown_code || std::ranges::find(whole, token) != whole.end() ||
            std::ranges::any_of(parts, [&](const char* part) { return contains(token, part); }));
}

bool is_image_function(const Token& token) {
    return token.text.starts_with("read_image") || token.text.starts_with("write_image");
}

/// The name that a parameter declares.
std::string_view name_of_parameter(const Definition& function, std::size_t index) {
    const std::vector<TokenSpan> all = comma_separated(function.parameters);
    return index < all.size() && !all[index].empty() ? all[index].back().text : "";
}

/// A function's name, and the index of one of its parameters.
using CallArgument = std::pair<std::string_view, std::size_t>;

/// The calls in `rest` that are given `image`: of image functions, and of the program's own.
std::vector<CallArgument> calls_given(const Code& code, TokenSpan rest, std::string_view image) {
    std::vector<CallArgument> calls;
    for (; rest.size() > 1; rest = rest.subspan(1)) {
        TokenSpan call = rest.subspan(1);
        const bool matters =
            call[0] == "(" && (is_image_function(rest[0]) || !code.function(rest[0].text).empty());
        const std::vector<TokenSpan> arguments = comma_separated(matters ? take_group(call) : TokenSpan());
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if (std::ranges::count(arguments[index], image, &Token::text) == 1 &&
                std::ranges::count_if(arguments[index], &Token::is_name) == 1) {
                calls.emplace_back(rest[0].text, index);
            }
        }
    }
    return calls;
}

} // namespace

bool can_be_split(const Code& code, std::string_view kernel) {
    return code.is_complete() && std::ranges::none_of(code.used_by(kernel), [](TokenSpan used) {
               return std::ranges::any_of(used, depends_on_launch_shape);
           });
}

std::optional<std::size_t> dimensions_used(const Code& code, std::string_view kernel) {
    std::size_t dimensions = 1;
    for (TokenSpan rest : code.used_by(kernel)) {
        while (!rest.empty()) {
            const Token& token = std::exchange(rest, rest.subspan(1))[0];
            if (token != unknown_code &&
                !is_one_of(token, {"get_global_id", "get_local_id", "get_group_id"})) {
                continue;
            }
            const bool is_call = token != unknown_code && !rest.empty() && rest[0] == "(";
            const std::optional<std::uint64_t> axis =
                is_call ? constant_value(take_group(rest)) : std::nullopt;
            if (!axis) {
                return std::nullopt;
            }
            dimensions = std::max<std::size_t>(dimensions, *axis < 3 ? *axis + 1 : 1);
        }
    }
    return code.is_complete() ? std::optional(dimensions) : std::nullopt;
}

std::set<std::string> image_functions(const Code& code, std::string_view kernel, std::size_t parameter) {
    std::set<std::string> found;
    std::set<CallArgument> seen;
    for (std::vector<CallArgument> open{{kernel, parameter}}; !open.empty();) {
        const auto [name, index] = open.back();
        open.pop_back();
        if (code.function(name).empty() && is_image_function({name})) {
            found.emplace(name);
        } else if (seen.emplace(name, index).second) {
            for (const Definition& function : code.function(name)) {
                std::ranges::copy(calls_given(code, function.body, name_of_parameter(function, index)),
                                  std::back_inserter(open));
            }
        }
    }
    if (!code.function(kernel).empty()) {
        return found;
    }
    // Where the kernel can't be told from the rest, all calls count.
    for (const TokenSpan used : code.used_by(kernel)) {
        for (const Token& token : used) {
            if (is_image_function(token)) {
                found.emplace(token.text);
            }
        }
    }
    return found;
}

} // namespace oclpp::detail
