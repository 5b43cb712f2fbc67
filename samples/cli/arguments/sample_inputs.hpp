#pragma once

#include "arguments/device_array.hpp"
#include "measure/sample.hpp"
#include "options.hpp"

namespace oclpp::cli {

/// What --in gives, each in a type that the sample takes, described but not yet allocated.
/// Throws UsageError for what is wrong on the command line, and DataError for what is wrong in a file.
DeviceArrays read_inputs(const measure::Sample& sample, const Options& options, const Device& device);

} // namespace oclpp::cli
