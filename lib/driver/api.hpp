#pragma once

// OpenCL's C API, as far as the library uses it. Apple's headers end with version 1.2, so what came later is
// declared here where the headers lack it. The library finds all functions at run time, and needs only types.

#include <oclpp/base/config.hpp>

#if __has_include(<CL/cl_gl.h>)
#include <CL/cl_gl.h>
#endif

// NOLINTBEGIN(modernize-macro-to-enum): they stand in for the headers' macros
#ifndef CL_VERSION_2_0
using cl_svm_mem_flags = cl_bitfield;
using cl_device_svm_capabilities = cl_bitfield;
#define CL_DEVICE_SVM_CAPABILITIES 0x1053
#define CL_DEVICE_SVM_COARSE_GRAIN_BUFFER (1 << 0)
#define CL_DEVICE_SVM_FINE_GRAIN_BUFFER (1 << 1)
#define CL_DEVICE_SVM_ATOMICS (1 << 3)
#define CL_MEM_SVM_FINE_GRAIN_BUFFER (1 << 10)
#define CL_MEM_SVM_ATOMICS (1 << 11)
#define CL_KERNEL_EXEC_INFO_SVM_PTRS 0x11B6
#define CL_DEVICE_IMAGE_PITCH_ALIGNMENT 0x104A

extern "C" {
void* CL_API_CALL clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint);
void CL_API_CALL clSVMFree(cl_context, void*);
cl_int CL_API_CALL clEnqueueSVMMemcpy(cl_command_queue, cl_bool, void*, const void*, size_t, cl_uint,
                                      const cl_event*, cl_event*);
cl_int CL_API_CALL clEnqueueSVMMemFill(cl_command_queue, void*, const void*, size_t, size_t, cl_uint,
                                       const cl_event*, cl_event*);
cl_int CL_API_CALL clEnqueueSVMMap(cl_command_queue, cl_bool, cl_map_flags, void*, size_t, cl_uint,
                                   const cl_event*, cl_event*);
cl_int CL_API_CALL clEnqueueSVMUnmap(cl_command_queue, void*, cl_uint, const cl_event*, cl_event*);
cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void*);
cl_int CL_API_CALL clSetKernelExecInfo(cl_kernel, cl_uint, size_t, const void*);
}
#endif

#ifndef CL_VERSION_2_1
#define CL_DEVICE_IL_VERSION 0x105B
#define CL_PROGRAM_IL 0x1169

extern "C" {
cl_int CL_API_CALL clEnqueueSVMMigrateMem(cl_command_queue, cl_uint, const void**, const size_t*,
                                          cl_mem_migration_flags, cl_uint, const cl_event*, cl_event*);
cl_program CL_API_CALL clCreateProgramWithIL(cl_context, const void*, size_t, cl_int*);
cl_kernel CL_API_CALL clCloneKernel(cl_kernel, cl_int*);
}
#endif

#ifndef CL_VERSION_3_0
#define CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT 0x1065

extern "C" {
cl_mem CL_API_CALL clCreateBufferWithProperties(cl_context, const cl_ulong*, cl_mem_flags, size_t, void*,
                                                cl_int*);
cl_mem CL_API_CALL clCreateImageWithProperties(cl_context, const cl_ulong*, cl_mem_flags,
                                               const cl_image_format*, const cl_image_desc*, void*, cl_int*);
}
#endif
// NOLINTEND(modernize-macro-to-enum)
