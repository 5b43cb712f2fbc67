#pragma once

#include "arguments/device_array.hpp"
#include "options.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::cli {

/// Takes each --arg as the type that the kernel's signature gives it. It binds all but buffers and images,
/// and returns those, described but not yet allocated. Throws UsageError, with the signature, if one is
/// wrong, repeated or missing.
DeviceArrays read_arguments(const Kernel& kernel, const Options& options);

/// Allocates them, and binds them.
void bind_arrays(const Kernel& kernel, DeviceArrays& arrays);

} // namespace oclpp::cli
