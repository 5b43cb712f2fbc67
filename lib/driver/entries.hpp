#pragma once

// The table of entry points. Inside the library, each listed name is an object that hides the C function and
// calls it through a pointer. So the library links no OpenCL function, and finds each at its first call.
// A function that the library starts to use must join one of the lists.

#include "driver/api.hpp"

#include <oclpp/driver/loader.hpp>

#include <atomic>
#include <type_traits>

// clang-format off
// The functions of OpenCL 1.2 that `serialize_driver_calls` applies to.
#define OCLPP_SERIALIZED_ENTRIES(X) \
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
    X(clWaitForEvents) X(clCreateFromGLBuffer) X(clCreateFromGLRenderbuffer) X(clCreateFromGLTexture) \
    X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects)

// The others of OpenCL 1.2. The queries change nothing, and a call that holds the lock may be waiting for
// clSetUserEventStatus.
#define OCLPP_UNSERIALIZED_ENTRIES(X) \
    X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetExtensionFunctionAddressForPlatform) X(clGetPlatformIDs) \
    X(clGetPlatformInfo) X(clSetUserEventStatus)

// Those from after OpenCL 1.2. A loader that has one passes it on unchecked, also to a driver that doesn't,
// so call one only for a device that reports the feature.
#define OCLPP_NEWER_ENTRIES(X) \
    X(clCloneKernel) X(clCreateProgramWithIL) X(clEnqueueSVMMap) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) \
    X(clEnqueueSVMMigrateMem) X(clEnqueueSVMUnmap) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
    X(clSVMAlloc) X(clSVMFree) X(clCreateBufferWithProperties) X(clCreateImageWithProperties)
// clang-format on

namespace oclpp {
namespace detail {

/// Tells the error handler that the OpenCL library lacks a function that was called.
OCLPP_API void report_missing_function(const char* name) noexcept;

template <class Name, class Pointer>
struct EntryPoint;

/// Is called like the function that `Name::text` names.
template <class Name, class Result, class... Args>
struct EntryPoint<Name, Result(CL_API_CALL*)(Args...)> {
    using Pointer = Result(CL_API_CALL*)(Args...);

    operator Pointer() const noexcept { return target.load(std::memory_order_acquire); }

    [[nodiscard]] static bool exists() noexcept { return opencl_function(Name::text) != nullptr; }
    /// The OpenCL library's function, or else one that fails.
    [[nodiscard]] static Pointer original() noexcept {
        void* const address = opencl_function(Name::text);
        return address != nullptr ? reinterpret_cast<Pointer>(address) : fail;
    }
    /// Sends all later calls to `replacement`.
    static void redirect(Pointer replacement) noexcept { target = replacement; }

    /// A function of this type that does nothing but fail.
    template <cl_int Status>
    static Result CL_API_CALL fail_with([[maybe_unused]] Args... args) {
        if constexpr (std::is_same_v<Result, cl_int>) {
            return Status;
        } else {
            (write_status(args, Status), ...);
            return Result();
        }
    }

private:
    static Result CL_API_CALL first_call(Args... args) {
        Pointer unless_redirected = first_call;
        target.compare_exchange_strong(unless_redirected, original());
        return target.load()(args...);
    }

    static Result CL_API_CALL fail(Args... args) {
        report_missing_function(Name::text);
        return fail_with<CL_INVALID_OPERATION>(args...);
    }
    /// A function that gives no status writes it through its last parameter of this type.
    template <class Arg>
    static void write_status([[maybe_unused]] Arg arg, [[maybe_unused]] cl_int status) {
        if constexpr (std::is_same_v<Arg, cl_int*>) {
            if (arg != nullptr) {
                *arg = status;
            }
        }
    }

    static inline constinit std::atomic<Pointer> target{first_call};
};

/// From now on, the library's threads and the user's call drivers one at a time.
void serialize_driver_calls() noexcept;

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define OCLPP_DECLARE_ENTRY(name)                                                                            \
    namespace detail {                                                                                       \
    struct name##_name {                                                                                     \
        static constexpr const char* text = #name;                                                           \
    };                                                                                                       \
    }                                                                                                        \
    inline constexpr detail::EntryPoint<detail::name##_name, decltype(&::name)> name{};
OCLPP_SERIALIZED_ENTRIES(OCLPP_DECLARE_ENTRY)
OCLPP_UNSERIALIZED_ENTRIES(OCLPP_DECLARE_ENTRY)
OCLPP_NEWER_ENTRIES(OCLPP_DECLARE_ENTRY)
#undef OCLPP_DECLARE_ENTRY
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

} // namespace oclpp
