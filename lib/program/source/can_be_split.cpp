#include "base/text.hpp"
#include "program/source/definitions.hpp"

#include <algorithm>
#include <array>

namespace oclpp::detail {
namespace {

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

} // namespace

bool can_be_split(const Definitions& definitions, std::string_view kernel) {
    return definitions.are_complete() &&
           std::ranges::none_of(definitions.used_by(kernel), [](const Definition* used) {
               return std::ranges::any_of(used->tokens, depends_on_launch_shape);
           });
}

} // namespace oclpp::detail
