#pragma once

// The way to the loader's functions. Each listed name is hidden, inside the library, by an object that calls
// it through a pointer, so that all calls can be made to take turns and cost nothing more until then.

#include <oclpp/base/config.hpp>

#include <atomic>

// Left out are the queries of platforms and devices, which change nothing, and clSetUserEventStatus, which a
// call that has the turn may be waiting for.
// clang-format off
#define OCLPP_EACH_ENTRY(X) \
    X(clBuildProgram) X(clCompileProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) \
    X(clCreateImage) X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithSource) \
    X(clCreateSampler) X(clCreateSubBuffer) X(clCreateSubDevices) X(clCreateUserEvent) \
    X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) \
    X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) \
    X(clEnqueueFillBuffer) X(clEnqueueFillImage) X(clEnqueueMapBuffer) X(clEnqueueMapImage) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueMigrateMemObjects) X(clEnqueueNDRangeKernel) \
    X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueReadImage) X(clEnqueueUnmapMemObject) \
    X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) X(clEnqueueWriteImage) X(clFinish) X(clFlush) \
    X(clGetCommandQueueInfo) X(clGetContextInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clGetImageInfo) X(clGetKernelArgInfo) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) \
    X(clGetMemObjectInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clGetSamplerInfo) \
    X(clGetSupportedImageFormats) X(clLinkProgram) X(clReleaseCommandQueue) X(clReleaseContext) \
    X(clReleaseDevice) X(clReleaseEvent) X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) \
    X(clReleaseSampler) X(clRetainCommandQueue) X(clRetainContext) X(clRetainDevice) X(clRetainEvent) \
    X(clRetainKernel) X(clRetainMemObject) X(clRetainProgram) X(clRetainSampler) X(clSetKernelArg) \
    X(clWaitForEvents)
// clang-format on

namespace oclpp {
namespace detail {

template <auto Function>
inline constinit std::atomic<decltype(Function)> target_of{Function};

/// Is called like the function that it stands for.
template <class Pointer>
struct DriverEntry {
    operator Pointer() const noexcept { return target->load(std::memory_order_relaxed); }

    const std::atomic<Pointer>* target;
};

/// From now on, the library's threads and the user's call drivers one at a time.
void serialize_driver_calls() noexcept;

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define OCLPP_HIDE(name)                                                                                     \
    inline constexpr detail::DriverEntry<decltype(&::name)> name{&detail::target_of<&::name>};
OCLPP_EACH_ENTRY(OCLPP_HIDE)
#undef OCLPP_HIDE
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

} // namespace oclpp
