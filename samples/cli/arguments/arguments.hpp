#pragma once

#include "arguments/device_array.hpp"
#include "options.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::cli {

/// Takes each --arg as the type that the kernels' signatures give it; parameters of one name share it. It
/// binds all but buffers and images, and returns those, described but not yet allocated. Throws UsageError,
/// with the signatures, if one is wrong, repeated or missing. The arrays in `known` are returned as they are,
/// and their files are not read again.
DeviceArrays read_arguments(const std::vector<Kernel>& kernels, const Options& options,
                            DeviceArrays known = {});

/// Allocates the arrays that have no memory yet, and binds them.
void bind_arrays(const std::vector<Kernel>& kernels, DeviceArrays& arrays);

/// "the kernel is scale(global float* data)", for messages.
std::string signatures_of(const std::vector<Kernel>& kernels);

} // namespace oclpp::cli
