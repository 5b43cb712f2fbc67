#include "offload/instance.hpp"

#include "base/check.hpp"

#include <oclpp/offload/typed_kernel.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

template <class Integer>
bool spells(std::string_view text) {
    return cat(leading_number<Integer>(text)) == text;
}

} // namespace

Instance Instance::parse(std::string_view text) {
    if (text.size() > instance_name_limit) {
        refuse(CL_INVALID_KERNEL_NAME, "an instance's name has ", text.size(),
               " characters, above the limit of ", instance_name_limit);
    }
    text = trimmed(text);
    const std::size_t open = text.find('<');
    Instance instance{std::string(trimmed(text.substr(0, open)))};
    bool valid = is_identifier(instance.kernel) && (open == std::string_view::npos || text.ends_with('>'));
    for (std::size_t at = open; valid && at < text.size() - 1;) {
        const std::size_t end = std::min(text.find(',', at + 1), text.size() - 1);
        const std::string_view argument = trimmed(text.substr(at + 1, end - at - 1));
        valid = is_identifier(argument) || spells<std::int64_t>(argument) || spells<std::uint64_t>(argument);
        instance.arguments.emplace_back(argument);
        at = end;
    }
    if (!valid) {
        refuse(CL_INVALID_KERNEL_NAME, '\'', text,
               "' is not an instance, which reads like 'plain' or 'axpy<double, 16>'");
    }
    return instance;
}

std::string to_string(const Instance& instance) {
    return instance.arguments.empty() ? instance.kernel
                                      : cat(instance.kernel, '<', join(instance.arguments, ", "), '>');
}

std::string macro_value(const std::string& argument) {
    if (argument == cat(INT64_MIN)) {
        // A minus sign is an operator, and the digits alone would be too large for a long.
        return cat('(', INT64_MIN + 1, " - 1)");
    }
    if (argument.starts_with('-')) {
        return cat('(', argument, ')');
    }
    return is_identifier(argument) || spells<std::int64_t>(argument) ? argument : argument + "UL";
}

std::string_view extension_for(std::string_view argument) {
    switch (ElementType::named(argument).value_or(ElementType{}).scalar) {
    case Scalar::f16: return "cl_khr_fp16";
    case Scalar::f64: return "cl_khr_fp64";
    default: return {};
    }
}

bool keep_marker(const char* marker) noexcept {
    return marker != nullptr;
}

} // namespace oclpp::detail
