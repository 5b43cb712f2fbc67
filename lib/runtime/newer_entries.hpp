#pragma once

#include <oclpp/base/config.hpp>

namespace oclpp::detail {

/// The loader's functions from after OpenCL 1.2, each null if it has none. They are not linked, so that a
/// program starts with any loader. A loader that has one passes it on unchecked, also to a driver that
/// doesn't: call one only for a device that reports the feature.
struct NewerEntries {
    NewerEntries() noexcept;

    [[nodiscard]] bool has_svm() const noexcept;

    /// Wine's opencl.dll passes on whatever the device reports, but can't compile apart or link.
    bool can_link = true;

    decltype(&clSVMAlloc) svm_alloc;
    decltype(&clSVMFree) svm_free;
    decltype(&clEnqueueSVMMemcpy) svm_copy;
    decltype(&clEnqueueSVMMemFill) svm_fill;
    decltype(&clEnqueueSVMMap) svm_map;
    decltype(&clEnqueueSVMUnmap) svm_unmap;
    decltype(&clEnqueueSVMMigrateMem) svm_migrate;
    decltype(&clSetKernelArgSVMPointer) set_svm_arg;
    decltype(&clSetKernelExecInfo) set_exec_info;
    decltype(&clCreateProgramWithIL) create_with_il;
    decltype(&clCloneKernel) clone_kernel;
};

const NewerEntries& newer_entries();

} // namespace oclpp::detail
