#include "support/vulkan_semaphores.hpp"

#include <cstdint>
#include <future>
#include <map>
#include <string_view>

#include <sys/eventfd.h>
#include <unistd.h>

namespace oclpp::test {
namespace {

/// oclpp passes its address for a VkSemaphore.
struct Emulated {
    VkDevice device;
    int descriptor = eventfd(0, 0);
    std::future<void> signaller = {};
};

Emulated& emulated(VkSemaphore semaphore) {
    return *reinterpret_cast<Emulated*>(semaphore);
}

VkResult create(VkDevice device, const VkSemaphoreCreateInfo* /*info*/,
                const VkAllocationCallbacks* /*allocator*/, VkSemaphore* made) {
    *made = reinterpret_cast<VkSemaphore>(new Emulated{device});
    return VK_SUCCESS;
}

void destroy(VkDevice /*device*/, VkSemaphore semaphore, const VkAllocationCallbacks* /*allocator*/) {
    const int descriptor = emulated(semaphore).descriptor;
    delete &emulated(semaphore);
    close(descriptor);
}

VkResult export_descriptor(VkDevice /*device*/, const VkSemaphoreGetFdInfoKHR* request, int* descriptor) {
    *descriptor = dup(emulated(request->semaphore).descriptor);
    return VK_SUCCESS;
}

/// oclpp submits one batch at a time, with at most one semaphore of each kind.
VkResult submit(VkQueue queue, std::uint32_t /*count*/, const VkSubmitInfo* batch, VkFence fence) {
    if (eventfd_t signals = 0; batch->waitSemaphoreCount != 0) {
        eventfd_read(emulated(*batch->pWaitSemaphores).descriptor, &signals);
    }
    VkSubmitInfo plain = *batch;
    plain.waitSemaphoreCount = plain.signalSemaphoreCount = 0;
    const VkResult result = vkQueueSubmit(queue, 1, &plain, fence);
    if (batch->signalSemaphoreCount != 0) {
        Emulated& semaphore = emulated(*batch->pSignalSemaphores);
        const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
        VkFence reached = VK_NULL_HANDLE;
        vkCreateFence(semaphore.device, &info, nullptr, &reached);
        vkQueueSubmit(queue, 0, nullptr, reached);
        semaphore.signaller = std::async(
            std::launch::async, [device = semaphore.device, descriptor = semaphore.descriptor, reached] {
                vkWaitForFences(device, 1, &reached, VK_TRUE, UINT64_MAX);
                vkDestroyFence(device, reached, nullptr);
                eventfd_write(descriptor, 1);
            });
    }
    return result;
}

PFN_vkVoidFunction of_device(VkDevice device, const char* name) {
    const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkCreateSemaphore", reinterpret_cast<PFN_vkVoidFunction>(create)},
        {"vkDestroySemaphore", reinterpret_cast<PFN_vkVoidFunction>(destroy)},
        {"vkGetSemaphoreFdKHR", reinterpret_cast<PFN_vkVoidFunction>(export_descriptor)},
        {"vkQueueSubmit", reinterpret_cast<PFN_vkVoidFunction>(submit)}};
    return own.contains(name) ? own.at(name) : vkGetDeviceProcAddr(device, name);
}

} // namespace

PFN_vkVoidFunction with_emulated_semaphores(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetDeviceProcAddr" ? reinterpret_cast<PFN_vkVoidFunction>(of_device)
                                                           : vkGetInstanceProcAddr(instance, name);
}

} // namespace oclpp::test
