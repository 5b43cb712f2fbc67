#pragma once

// A program that links hooks.cpp has some of the loader's functions replaced by ones that it can redirect.
// Unlike faults/replaced.hpp, this needs none of the library's insides, and so also works with a shared
// library.

#include <oclpp/base/config.hpp>

#include <CL/cl_icd.h>

#include <atomic>

namespace oclpp::test {

/// An entry that a test sets is called in place of the loader's function, also by the library's threads.
struct Hooks {
    void clear();

    std::atomic<decltype(&::clCreateBuffer)> clCreateBuffer;
    std::atomic<decltype(&::clReleaseMemObject)> clReleaseMemObject;
    std::atomic<decltype(&::clEnqueueNDRangeKernel)> clEnqueueNDRangeKernel;
    std::atomic<decltype(&::clEnqueueWriteBuffer)> clEnqueueWriteBuffer;
    std::atomic<decltype(&::clEnqueueMarkerWithWaitList)> clEnqueueMarkerWithWaitList;
    std::atomic<decltype(&::clGetEventInfo)> clGetEventInfo;
    std::atomic<decltype(&::clSetEventCallback)> clSetEventCallback;
    std::atomic<decltype(&::clSetKernelArg)> clSetKernelArg;
};
Hooks& installed_hooks();

/// The loader's own functions, for those that can be hooked.
const cl_icd_dispatch& driver();

} // namespace oclpp::test
