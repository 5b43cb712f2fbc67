#pragma once

#include <oclpp/base/config.hpp>

namespace oclpp {

/// The address of a function of the C API, such as "clFinish", in the OpenCL library that oclpp uses. It is
/// null if there is no library, or that has no such function. A program that calls OpenCL only through such
/// addresses starts on a machine that has none.
[[nodiscard]] OCLPP_API void* opencl_function(const char* name) noexcept;

} // namespace oclpp
