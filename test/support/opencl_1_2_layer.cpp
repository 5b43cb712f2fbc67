// A loader layer that makes any driver one of OpenCL 1.2. A newer function ends the process, as the null
// entry of such a driver would.
#include "support/layer.hpp"

#include <cstring>

namespace {

cl_icd_dispatch real{};

/// Refuses the names of a query from `First` on.
template <auto Entry, cl_uint First>
void end_queries(cl_icd_dispatch& table) {
    table.*Entry = [](auto object, cl_uint name, std::size_t room, void* to, std::size_t* size) {
        return name >= First ? CL_INVALID_VALUE : (real.*Entry)(object, name, room, to, size);
    };
}

cl_int platform_info(cl_platform_id platform, cl_uint name, std::size_t room, void* to, std::size_t* size) {
    if (name == CL_PLATFORM_VERSION) {
        return answer_text("OpenCL 1.2 emulated", room, to, size);
    }
    return name >= CL_PLATFORM_HOST_TIMER_RESOLUTION ? CL_INVALID_VALUE
                                                     : real.clGetPlatformInfo(platform, name, room, to, size);
}

cl_int device_info(cl_device_id device, cl_uint name, std::size_t room, void* to, std::size_t* size) {
    switch (name) {
    case CL_DEVICE_VERSION: return answer_text("OpenCL 1.2 emulated", room, to, size);
    case CL_DEVICE_OPENCL_C_VERSION: return answer_text("OpenCL C 1.2", room, to, size);
    case CL_DEVICE_EXTENSIONS:
        return answer_text("cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
                           "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                           "cl_khr_local_int32_extended_atomics",
                           room, to, size);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        if (to != nullptr) {
            std::memset(to, 0, room);
        }
        return real.clGetDeviceInfo(device, name, 0, nullptr, size);
    default:
        return name > CL_DEVICE_PRINTF_BUFFER_SIZE ? CL_INVALID_VALUE
                                                   : real.clGetDeviceInfo(device, name, room, to, size);
    }
}

template <class Result, class... Args>
void remove_entry(Result (*&entry)(Args...)) {
    entry = [](Args...) -> Result { end_process("a function from after OpenCL 1.2 was called"); };
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    real = table;
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceInfo = device_info;
    end_queries<&cl_icd_dispatch::clGetCommandQueueInfo, CL_QUEUE_SIZE>(table);
    end_queries<&cl_icd_dispatch::clGetMemObjectInfo, CL_MEM_USES_SVM_POINTER>(table);
    end_queries<&cl_icd_dispatch::clGetProgramInfo, CL_PROGRAM_IL>(table);
    end_queries<&cl_icd_dispatch::clGetEventProfilingInfo, CL_PROFILING_COMMAND_COMPLETE>(table);
#define ENTRY(name) remove_entry(table.name);
#include "newer_entries.inc"
#undef ENTRY
}
