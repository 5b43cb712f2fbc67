#pragma once

#include "options.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::cli {

/// Binds an argument that is no buffer and no image. Throws UsageError if `value` doesn't suit the parameter.
void bind_plain(const Kernel& kernel, const Param& param, const std::string& value, const Options& options);

/// The type that holds an enumeration of `size` bytes.
ElementType integer_of_size(std::size_t size, bool is_signed);

} // namespace oclpp::cli
