// A loader layer that emulates cl_khr_external_memory and cl_khr_external_semaphore over any driver. The
// platform's last device takes the UUID of lavapipe, and imports its memory through a Vulkan device of the
// layer's own. The semaphores are those of vulkan_semaphores.cpp.
#include "../../samples/graphics/headless_vulkan.hpp"
#include "support/sharing_emulation.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <thread>

#include <sys/eventfd.h>
#include <unistd.h>

namespace {

using emulation::fail;
using emulation::real;

// Releases of the OpenCL headers have different names for these two properties.
constexpr cl_ulong memory_device_list = 0x2051;
constexpr cl_ulong semaphore_device_list = 0x2053;

const HeadlessVulkan& vulkan() {
    static const auto& own = *new HeadlessVulkan;
    return own;
}

cl_int device_uuid(cl_device_id device, std::size_t room, void* to, std::size_t* size) {
    cl_platform_id platform = nullptr;
    real.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void*>(&platform),
                         nullptr);
    VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &identity};
    if (device == emulation::last_device(platform)) {
        vkGetPhysicalDeviceProperties2(vulkan().physical_device, &properties);
    }
    return answer_bytes(std::data(identity.deviceUUID), VK_UUID_SIZE, room, to, size);
}

/// The values of a list of properties by name. Of a list of devices it keeps the first.
std::map<cl_ulong, cl_ulong> parsed(const cl_ulong* list) {
    std::map<cl_ulong, cl_ulong> values;
    for (; list != nullptr && *list != 0;
         list += *list == memory_device_list || *list == semaphore_device_list ? 3 : 2) {
        values[list[0]] = list[1];
    }
    return values;
}

/// `rows` of `row_bytes` each lie `pitch` apart in the memory.
cl_mem import(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
              emulation::Object object, std::size_t rows, std::size_t row_bytes, std::size_t pitch,
              cl_int* status) {
    auto given = parsed(properties);
    if (!given.contains(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR)) {
        return fail(status, CL_INVALID_PROPERTY);
    }
    const VkImportMemoryFdInfoKHR from{.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                       .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
                                       .fd =
                                           static_cast<int>(given[CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR])};
    const VkMemoryAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &from, .allocationSize = rows * pitch};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    void* mapped = nullptr;
    if (vkAllocateMemory(vulkan().device, &info, nullptr, &memory) != VK_SUCCESS ||
        vkMapMemory(vulkan().device, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS) {
        return fail(status, CL_INVALID_VALUE);
    }
    const std::shared_ptr<char> bytes(static_cast<char*>(mapped),
                                      [memory](char*) { vkFreeMemory(vulkan().device, memory, nullptr); });
    object.download = [=](std::span<char> to) {
        for (std::size_t row = 0; row < rows; ++row) {
            std::memcpy(&to[row * row_bytes], bytes.get() + (row * pitch), row_bytes);
        }
    };
    object.upload = [=](std::span<const char> contents) {
        for (std::size_t row = 0; row < rows; ++row) {
            std::memcpy(bytes.get() + (row * pitch), &contents[row * row_bytes], row_bytes);
        }
    };
    return emulation::wrap(context, flags, std::move(object), status);
}

cl_mem import_buffer(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                     std::size_t bytes, void* /*host*/, cl_int* status) {
    emulation::Object object;
    object.shape.image_width = bytes;
    return import(context, properties, flags, object, 1, bytes, bytes, status);
}

cl_mem import_image(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                    const cl_image_format* format, const cl_image_desc* shape, void* /*host*/,
                    cl_int* status) {
    cl_mem sample = shape->image_type == CL_MEM_OBJECT_IMAGE2D
                        ? real.clCreateImage(context, flags, format, shape, nullptr, status)
                        : fail(status, CL_INVALID_IMAGE_DESCRIPTOR);
    if (sample == nullptr) {
        return nullptr;
    }
    std::size_t pixel = 0;
    real.clGetImageInfo(sample, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
    real.clReleaseMemObject(sample);
    // lavapipe lays an image out alike for every format of a size, and for both tilings.
    const std::map<std::size_t, VkFormat> of_size{{1, VK_FORMAT_R8_UINT},
                                                  {2, VK_FORMAT_R16_UINT},
                                                  {4, VK_FORMAT_R32_UINT},
                                                  {8, VK_FORMAT_R32G32_UINT},
                                                  {16, VK_FORMAT_R32G32B32A32_UINT}};
    VkImageCreateInfo info = image_info(of_size.at(pixel), static_cast<std::uint32_t>(shape->image_width),
                                        static_cast<std::uint32_t>(shape->image_height));
    info.tiling = VK_IMAGE_TILING_LINEAR;
    VkImage image = VK_NULL_HANDLE;
    vkCreateImage(vulkan().device, &info, nullptr, &image);
    const VkImageSubresource first{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0};
    VkSubresourceLayout layout{};
    vkGetImageSubresourceLayout(vulkan().device, image, &first, &layout);
    vkDestroyImage(vulkan().device, image, nullptr);
    return import(context, properties, flags, {*shape, *format, {}, {}}, shape->image_height,
                  shape->image_width * pixel, layout.rowPitch, status);
}

struct Semaphore {
    cl_context context;
    int descriptor;
};

void* import_semaphore(cl_context context, const cl_ulong* properties, cl_int* status) {
    auto given = parsed(properties);
    // NVIDIA refuses the list of devices under the number that it has for memory.
    const bool is_right = given[CL_SEMAPHORE_TYPE_KHR] == CL_SEMAPHORE_TYPE_BINARY_KHR &&
                          given.contains(CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR) &&
                          !given.contains(memory_device_list);
    *status = is_right ? CL_SUCCESS : CL_INVALID_PROPERTY;
    return is_right ? new Semaphore{context, static_cast<int>(given[CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR])}
                    : nullptr;
}

cl_int release_semaphore(void* semaphore) {
    close(std::unique_ptr<Semaphore>(static_cast<Semaphore*>(semaphore))->descriptor);
    return CL_SUCCESS;
}

cl_int wait_for_semaphores(cl_command_queue queue, cl_uint count, void* const* semaphores,
                           const cl_ulong* /*payloads*/, cl_uint wait_count, const cl_event* waits,
                           cl_event* event) {
    if (count != 1) {
        return CL_INVALID_VALUE;
    }
    const Semaphore& semaphore = *static_cast<const Semaphore*>(*semaphores);
    cl_event signalled = real.clCreateUserEvent(semaphore.context, nullptr);
    std::vector<cl_event> all(waits, waits + wait_count);
    all.push_back(signalled);
    const cl_int status = real.clEnqueueMarkerWithWaitList(queue, wait_count + 1, all.data(), event);
    std::thread([signalled, descriptor = dup(semaphore.descriptor)] {
        eventfd_t signals = 0;
        if (eventfd_read(descriptor, &signals) != 0 || signals != 1) {
            end_process("emulation: a binary semaphore was signalled twice");
        }
        close(descriptor);
        real.clSetUserEventStatus(signalled, CL_COMPLETE);
        real.clReleaseEvent(signalled);
    }).detach();
    return status;
}

void* find(const std::string& name) {
    const std::map<std::string, void*> all{
        {"clEnqueueAcquireExternalMemObjectsKHR", reinterpret_cast<void*>(emulation::acquire)},
        {"clEnqueueReleaseExternalMemObjectsKHR", reinterpret_cast<void*>(emulation::release)},
        {"clCreateSemaphoreWithPropertiesKHR", reinterpret_cast<void*>(import_semaphore)},
        {"clReleaseSemaphoreKHR", reinterpret_cast<void*>(release_semaphore)},
        {"clEnqueueWaitSemaphoresKHR", reinterpret_cast<void*>(wait_for_semaphores)}};
    return all.contains(name) ? all.at(name) : nullptr;
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    emulation::install(
        table, {.extension = "cl_khr_device_uuid cl_khr_external_memory cl_khr_external_memory_opaque_fd "
                             "cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_semaphore_opaque_fd",
                .properties = {},
                .find = find,
                .already_acquired = CL_INVALID_OPERATION,
                .not_acquired = CL_INVALID_OPERATION,
                .lazily = true});
    static const auto with_extensions = table.clGetDeviceInfo;
    table.clGetDeviceInfo = [](cl_device_id device, cl_uint name, auto... rest) {
        return name == CL_DEVICE_UUID_KHR ? device_uuid(device, rest...)
                                          : with_extensions(device, name, rest...);
    };
    table.clCreateBufferWithProperties = import_buffer;
    table.clCreateImageWithProperties = import_image;
}
