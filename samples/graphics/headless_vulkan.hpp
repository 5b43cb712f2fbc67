#pragma once

// A Vulkan device with no window, and the little that a program needs to use it. An application has its own.

#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

inline void must(VkResult result) {
    if (result < VK_SUCCESS) {
        throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
    }
}

inline VkBufferCreateInfo buffer_info(VkDeviceSize bytes) {
    return {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = bytes,
            .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
}

inline VkImageCreateInfo image_info(VkFormat format, std::uint32_t width, std::uint32_t height) {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = format,
            .extent = {width, height, 1},
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                     VK_IMAGE_USAGE_SAMPLED_BIT};
}

/// It takes the first device, and destroys all that it has made when it is destroyed itself.
class HeadlessVulkan {
public:
    HeadlessVulkan() {
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_2};
        const char* const messages = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        const VkInstanceCreateInfo for_instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application,
                                                .enabledExtensionCount = 1,
                                                .ppEnabledExtensionNames = &messages};
        must(vkCreateInstance(&for_instance, nullptr, &instance));
        std::uint32_t count = 1;
        must(vkEnumeratePhysicalDevices(instance, &count, &physical_device));
        must(count != 0 ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED);

        // With these two, OpenCL can import the device's memory and wait for its semaphores.
        std::vector<const char*> extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                            VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
        vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &count, nullptr);
        std::vector<VkExtensionProperties> offered(count);
        vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &count, offered.data());
        std::erase_if(extensions, [&](std::string_view name) {
            return std::ranges::none_of(
                offered, [&](const auto& one) { return name == std::data(one.extensionName); });
        });
        const float priority = 1;
        const VkDeviceQueueCreateInfo for_queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1,
                                                .pQueuePriorities = &priority};
        const VkPhysicalDeviceVulkan12Features features{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
        const VkDeviceCreateInfo for_device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .pNext = &features,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &for_queue,
                                            .enabledExtensionCount =
                                                static_cast<std::uint32_t>(extensions.size()),
                                            .ppEnabledExtensionNames = extensions.data()};
        must(vkCreateDevice(physical_device, &for_device, nullptr, &device));
        vkGetDeviceQueue(device, 0, 0, &queue);
        exports_ = vkGetDeviceProcAddr(device, "vkGetMemoryFdKHR") != nullptr;
        pool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                     VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    }
    HeadlessVulkan(const HeadlessVulkan&) = delete;
    HeadlessVulkan& operator=(const HeadlessVulkan&) = delete;
    ~HeadlessVulkan() {
        destroy_device();
        vkDestroyInstance(instance, nullptr);
    }

    void destroy_device() {
        if (device != VK_NULL_HANDLE) {
            vkDeviceWaitIdle(device);
        }
        for (; !undo_.empty(); undo_.pop_back()) {
            undo_.back()();
        }
        vkDestroyDevice(std::exchange(device, VK_NULL_HANDLE), nullptr);
    }

    template <class Info, class Object, class Destroy>
    Object make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                Destroy destroy, const Info& info) {
        Object object = VK_NULL_HANDLE;
        must(create(device, &info, nullptr, &object));
        undo_.emplace_back([=, this] { destroy(device, object, nullptr); });
        return object;
    }

    /// A buffer, and its memory on the device, which can be exported where the device allows that.
    std::pair<VkBuffer, VkDeviceMemory> make_buffer(VkBufferCreateInfo info) {
        const VkExternalMemoryBufferCreateInfo external{
            .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handle_type};
        info.pNext = exports_ ? &external : nullptr;
        VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer, info);
        return {buffer, bind(buffer, vkGetBufferMemoryRequirements, vkBindBufferMemory, false)};
    }

    /// Likewise an image, in the general layout.
    std::pair<VkImage, VkDeviceMemory> make_image(VkImageCreateInfo info) {
        const VkExternalMemoryImageCreateInfo external{
            .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = handle_type};
        info.pNext = exports_ ? &external : nullptr;
        VkImage image = make(vkCreateImage, vkDestroyImage, info);
        VkDeviceMemory memory = bind(image, vkGetImageMemoryRequirements, vkBindImageMemory, false);
        change_layout(image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        return {image, memory};
    }

    /// A buffer in the host's memory, and its bytes.
    std::pair<VkBuffer, std::span<std::uint8_t>> make_host_buffer(std::size_t bytes) {
        VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer, buffer_info(bytes));
        void* mapped = nullptr;
        must(vkMapMemory(device, bind(buffer, vkGetBufferMemoryRequirements, vkBindBufferMemory, true), 0,
                         bytes, 0, &mapped));
        return {buffer, {static_cast<std::uint8_t*>(mapped), bytes}};
    }

    /// A command buffer with what `commands` records. Later commands and the host see what it writes.
    VkCommandBuffer record(const std::function<void(VkCommandBuffer)>& commands) const {
        const VkCommandBufferAllocateInfo request{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = pool_,
                                                  .commandBufferCount = 1};
        VkCommandBuffer recorded = VK_NULL_HANDLE;
        must(vkAllocateCommandBuffers(device, &request, &recorded));
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                             .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
        must(vkBeginCommandBuffer(recorded, &begin));
        commands(recorded);
        const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
        vkCmdPipelineBarrier(recorded, any_stage, any_stage | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                             nullptr, 0, nullptr);
        must(vkEndCommandBuffer(recorded));
        return recorded;
    }

    /// Records and submits, and doesn't wait.
    void run(const std::function<void(VkCommandBuffer)>& commands) const {
        VkCommandBuffer recorded = record(commands);
        const VkSubmitInfo batch{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &recorded};
        must(vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE));
    }

    void change_layout(VkImage image, VkImageLayout from, VkImageLayout to) const {
        const VkImageMemoryBarrier barrier{
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .oldLayout = from,
            .newLayout = to,
            .image = image,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                 VK_REMAINING_ARRAY_LAYERS}};
        run([&](VkCommandBuffer commands) {
            vkCmdPipelineBarrier(commands, any_stage, any_stage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
        });
    }

    static constexpr VkPipelineStageFlags any_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// Of family 0.
    VkQueue queue = VK_NULL_HANDLE;

private:
    static constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

    template <class Object, class Ask, class Bind>
    VkDeviceMemory bind(Object object, Ask ask, Bind bind_memory, bool on_host) {
        VkMemoryRequirements need{};
        ask(device, object, &need);
        VkPhysicalDeviceMemoryProperties kinds{};
        vkGetPhysicalDeviceMemoryProperties(physical_device, &kinds);
        const VkMemoryPropertyFlags wanted =
            on_host ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
        std::uint32_t kind = 0;
        while ((need.memoryTypeBits >> kind & 1U) == 0 ||
               (std::span(kinds.memoryTypes)[kind].propertyFlags & wanted) == 0) {
            ++kind;
        }
        const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                  .handleTypes = handle_type};
        VkDeviceMemory memory =
            make(vkAllocateMemory, vkFreeMemory,
                 VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      exports_ && !on_host ? &exported : nullptr, need.size, kind});
        must(bind_memory(device, object, memory, 0));
        return memory;
    }

    bool exports_ = false;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> undo_;
};
