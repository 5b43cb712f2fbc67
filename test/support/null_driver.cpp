// An OpenCL driver that does nothing. Every program has the one kernel
// k(global float*, global const float*, global const float*, float).

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <array>
#include <cstring>
#include <string_view>
#include <tuple>

namespace {

cl_icd_dispatch table{};

/// The loader wants only the table at an object's start.
struct Object {
    cl_icd_dispatch* dispatch = &table;
};
std::array<Object, 64> objects;
std::size_t created = 0;

/// One object is the platform, the device, the context and every event.
template <class Handle>
Handle the() {
    return reinterpret_cast<Handle>(objects.data());
}

struct Answer {
    void* to;
    std::size_t* size;

    cl_int bytes(const void* from, std::size_t count) const {
        if (to != nullptr) {
            std::memcpy(to, from, count);
        }
        if (size != nullptr) {
            *size = count;
        }
        return CL_SUCCESS;
    }
    [[nodiscard]] cl_int text(const char* value) const { return bytes(value, std::strlen(value) + 1); }
    template <class T>
    [[nodiscard]] cl_int operator()(T value) const {
        return bytes(static_cast<const void*>(&value), sizeof(T));
    }
};

/// The names of all queries are distinct, so one function answers them.
cl_int answer(cl_uint name, Answer with, cl_uint index = 0) {
    switch (name) {
    case CL_PLATFORM_EXTENSIONS: return with.text("cl_khr_icd");
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION: return with.text("OpenCL 1.2 null");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
    case CL_PLATFORM_NAME:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_NAME: return with.text("null");
    case CL_DEVICE_EXTENSIONS:
    case CL_PROGRAM_BUILD_LOG: return with.text("");
    case CL_PROGRAM_KERNEL_NAMES: return with.text("k");
    case CL_KERNEL_ARG_NAME: return with.text(std::array{"a", "b", "c", "f"}.at(index));
    case CL_KERNEL_ARG_TYPE_NAME: return with.text(index < 3 ? "float*" : "float");
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return with(index < 3 ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return with(CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return with(cl_ulong{index == 1 || index == 2 ? CL_KERNEL_ARG_TYPE_CONST : 0U});
    case CL_KERNEL_NUM_ARGS: return with(4);
    case CL_DEVICE_PLATFORM:
    case CL_CONTEXT_DEVICES:
    case CL_QUEUE_CONTEXT:
    case CL_QUEUE_DEVICE: return with(the<void*>());
    case CL_DEVICE_TYPE: return with(cl_ulong{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_MAX_COMPUTE_UNITS:
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return with(1024);
    case CL_PROGRAM_NUM_KERNELS: return with(std::size_t{1});
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_KERNEL_WORK_GROUP_SIZE: return with(cl_ulong{1024});
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return with(std::array<std::size_t, 3>{1024, 1024, 1024});
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return with(std::array<std::size_t, 3>{});
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return with(0);
    case CL_QUEUE_PROPERTIES:
    case CL_KERNEL_LOCAL_MEM_SIZE: return with(cl_ulong{0});
    default: return CL_INVALID_VALUE;
    }
}

template <class... Params>
void succeed(cl_int (*&entry)(Params...)) {
    entry = [](Params...) { return CL_SUCCESS; };
}

template <class Handle, class... Params>
void create(Handle (*&entry)(Params...)) {
    entry = [](Params... params) {
        if (cl_int* status = std::get<sizeof...(Params) - 1>(std::tuple(params...))) {
            *status = CL_SUCCESS;
        }
        return std::same_as<Handle, cl_context> ? the<Handle>()
                                                : reinterpret_cast<Handle>(&objects.at(++created));
    };
}

template <class Handle>
cl_int list_one(Handle* list, cl_uint* count) {
    if (list != nullptr) {
        *list = the<Handle>();
    }
    if (count != nullptr) {
        *count = 1;
    }
    return CL_SUCCESS;
}

constexpr auto plain_query = [](auto, cl_uint name, std::size_t, void* to, std::size_t* size) {
    return answer(name, {to, size});
};
constexpr auto device_query = [](auto, cl_device_id, cl_uint name, std::size_t, void* to, std::size_t* size) {
    return answer(name, {to, size});
};

cl_int list_platforms(cl_uint /*capacity*/, cl_platform_id* list, cl_uint* count) {
    table.clGetPlatformInfo = plain_query;
    table.clGetDeviceInfo = plain_query;
    table.clGetContextInfo = plain_query;
    table.clGetCommandQueueInfo = plain_query;
    table.clGetProgramInfo = plain_query;
    table.clGetKernelInfo = plain_query;
    table.clGetProgramBuildInfo = device_query;
    table.clGetKernelWorkGroupInfo = device_query;
    table.clGetKernelArgInfo = [](cl_kernel, cl_uint index, cl_uint name, std::size_t, void* to,
                                  std::size_t* size) { return answer(name, {to, size}, index); };
    table.clGetDeviceIDs = [](cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices,
                              cl_uint* found) { return list_one(devices, found); };
    table.clEnqueueNDRangeKernel = [](cl_command_queue, cl_kernel, cl_uint, const std::size_t*,
                                      const std::size_t*, const std::size_t*, cl_uint, const cl_event*,
                                      cl_event* event) { return list_one(event, nullptr); };
    [](auto&... entry) { (create(entry), ...); }(table.clCreateContext, table.clCreateCommandQueue,
                                                 table.clCreateBuffer, table.clCreateProgramWithSource,
                                                 table.clCreateKernel);
    [](auto&... entry) {
        (succeed(entry), ...);
    }(table.clRetainDevice, table.clReleaseDevice, table.clRetainContext, table.clReleaseContext,
      table.clRetainCommandQueue, table.clReleaseCommandQueue, table.clRetainMemObject,
      table.clReleaseMemObject, table.clRetainProgram, table.clReleaseProgram, table.clRetainKernel,
      table.clReleaseKernel, table.clRetainEvent, table.clReleaseEvent, table.clBuildProgram,
      table.clSetKernelArg, table.clEnqueueMarkerWithWaitList, table.clFlush, table.clFinish);
    return list_one(list, count);
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    const std::string_view name = func_name;
    if (name == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(static_cast<decltype(table.clGetPlatformInfo)>(plain_query));
    }
    return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
