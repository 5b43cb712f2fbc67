#pragma once

#include <string>

namespace oclpp::detail {

/// Why the process has no OpenCL library, and what to do about that. It is empty if there is one.
std::string why_no_opencl_library();

} // namespace oclpp::detail
