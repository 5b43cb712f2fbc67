// A loader layer that gives any driver NVIDIA's name, so that the library takes its ways round that driver's
// faults with memory. A call that would meet one of them ends the process.
#include "support/layer.hpp"

#include <cstdint>

namespace {

cl_icd_dispatch real{};

template <class T>
T about(cl_mem memory, cl_mem_info name) {
    T value{};
    real.clGetMemObjectInfo(memory, name, sizeof value, &value, nullptr);
    return value;
}

void check_reach(cl_mem buffer, std::size_t offset, std::size_t bytes, std::size_t reach) {
    if (about<std::size_t>(buffer, CL_MEM_OFFSET) + offset + bytes > reach) {
        end_process("a fill or an image's copy went too far into a buffer");
    }
}

void check_copy(cl_mem image, const std::size_t* origin, const std::size_t* region, cl_mem buffer,
                std::size_t offset) {
    std::size_t pixel = 0;
    real.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
    check_reach(buffer, offset, pixel * region[0] * region[1] * region[2], UINT32_MAX);
    if (about<cl_mem_object_type>(image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_ARRAY &&
        origin[1] + region[1] > 1) {
        end_process("a buffer's copy went beyond the first layer of a 1D array");
    }
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    real = table;
    table.clGetPlatformInfo = [](cl_platform_id platform, cl_uint name, auto... rest) {
        return name == CL_PLATFORM_NAME ? answer_text("NVIDIA emulated", rest...)
                                        : real.clGetPlatformInfo(platform, name, rest...);
    };
    table.clEnqueueSVMMemFill = [](auto...) -> cl_int { end_process("shared virtual memory was filled"); };
    // Under this name the library doesn't spare PoCL 6 the event of an unmap, on which it crashes.
    table.clEnqueueSVMUnmap = [](cl_command_queue queue, void* address, cl_uint count, const cl_event* waits,
                                 cl_event* event) {
        const cl_int status = real.clEnqueueSVMUnmap(queue, address, count, waits, nullptr);
        return status == CL_SUCCESS && event != nullptr
                   ? real.clEnqueueMarkerWithWaitList(queue, count, waits, event)
                   : status;
    };
    table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem buffer, const void* pattern,
                                   std::size_t size, std::size_t offset, std::size_t bytes, auto... rest) {
        check_reach(buffer, offset, bytes, INT32_MAX);
        return real.clEnqueueFillBuffer(queue, buffer, pattern, size, offset, bytes, rest...);
    };
    table.clEnqueueCopyImageToBuffer = [](cl_command_queue queue, cl_mem image, cl_mem buffer,
                                          const std::size_t* origin, const std::size_t* region,
                                          std::size_t offset, auto... rest) {
        check_copy(image, origin, region, buffer, offset);
        return real.clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, rest...);
    };
    table.clEnqueueCopyBufferToImage = [](cl_command_queue queue, cl_mem buffer, cl_mem image,
                                          std::size_t offset, const std::size_t* origin,
                                          const std::size_t* region, auto... rest) {
        check_copy(image, origin, region, buffer, offset);
        return real.clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, rest...);
    };
}
