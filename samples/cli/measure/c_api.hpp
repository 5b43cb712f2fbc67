#pragma once

#include <oclpp/driver/loader.hpp>

namespace oclpp::measure {

/// The functions that the baselines call. They are not linked, so that the command starts without a loader.
struct CApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define OCLPP_FIND(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(opencl_function(#name))
    // NOLINTBEGIN(readability-identifier-naming)
    OCLPP_FIND(clCreateBuffer);
    OCLPP_FIND(clEnqueueNDRangeKernel);
    OCLPP_FIND(clEnqueueReadBuffer);
    OCLPP_FIND(clEnqueueWriteBuffer);
    OCLPP_FIND(clFinish);
    OCLPP_FIND(clGetDeviceInfo);
    OCLPP_FIND(clReleaseMemObject);
    OCLPP_FIND(clSetKernelArg);
    // NOLINTEND(readability-identifier-naming)
#undef OCLPP_FIND
};

} // namespace oclpp::measure
