#pragma once

#include "../../samples/graphics/headless_vulkan.hpp"
#include "support/interop.hpp"
#include "support/vulkan_semaphores.hpp"

#include <oclpp/vulkan.hpp>

#include <cstring>

namespace oclpp::test {

/// A Vulkan device on which a test must cause no warning of a layer's, up to and with the device's end.
struct CheckedVulkan {
    /// The messages, a line each.
    struct Log {
        Log() = default;
        Log(const Log&) = delete;
        Log& operator=(const Log&) = delete;
        ~Log() { CHECK(take() == ""); }
        std::string take() {
            const std::scoped_lock lock(mutex);
            return std::exchange(text, {});
        }

        std::mutex mutex;
        std::string text;
    };

    CheckedVulkan() {
        const VkDebugUtilsMessengerCreateInfoEXT info{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                               VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = [](auto, auto, const VkDebugUtilsMessengerCallbackDataEXT* message,
                                  void* to) -> VkBool32 {
                // The layer of Debian 12 loses track if a wait ends before vkSignalSemaphore has returned on
                // another thread, and says that the fault is its own.
                if (message->pMessageIdName != nullptr &&
                    std::string_view(message->pMessageIdName).ends_with("-state-timeout")) {
                    return VK_FALSE;
                }
                const std::scoped_lock lock(static_cast<Log*>(to)->mutex);
                static_cast<Log*>(to)->text += std::string(message->pMessage) + '\n';
                return VK_FALSE;
            },
            .pUserData = &log};
        must(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            vk.instance, "vkCreateDebugUtilsMessengerEXT"))(vk.instance, &info, nullptr, &messenger));
    }
    CheckedVulkan(const CheckedVulkan&) = delete;
    CheckedVulkan& operator=(const CheckedVulkan&) = delete;
    ~CheckedVulkan() {
        connection.reset();
        vk.destroy_device();
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            vk.instance, "vkDestroyDebugUtilsMessengerEXT"))(vk.instance, messenger, nullptr);
    }

    [[nodiscard]] static bool emulates_semaphores() { return !variable("OCLPP_TEST_SEMAPHORES").empty(); }
    [[nodiscard]] vulkan::Handles handles() const {
        return {vk.instance, vk.physical_device,
                vk.device,   vk.queue,
                0,           emulates_semaphores() ? with_emulated_semaphores : nullptr};
    }

    Log log;
    HeadlessVulkan vk;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    std::unique_ptr<vulkan::Connection> connection;
};

/// A fixture with such a device, a connection to it, and a queue that goes with that.
struct OnVulkan : CheckedVulkan, OnQueue {
    OnVulkan() : OnQueue{context_for(*(connection = std::make_unique<vulkan::Connection>(handles())))} {}

    static const Context& context_for(const vulkan::Connection& connection) {
        static const Context& context =
            *new Context(Context::builder().device(connection.opencl_device()).build());
        return context;
    }

    [[nodiscard]] bool can_import() const {
        return context.device().supports("cl_khr_external_memory_opaque_fd");
    }
    /// The path that this run is to test.
    [[nodiscard]] InteropPath path() const {
        const InteropPath best = can_import() ? InteropPath::imported : InteropPath::staged;
        return path_under_test() != InteropPath::automatic ? path_under_test() : best;
    }

    vulkan::BufferDescription vulkan_buffer(const Ints& values) {
        const VkBufferCreateInfo info = buffer_info(values.size() * sizeof(int));
        const auto [made, memory] = vk.make_buffer(info);
        write(made, values);
        return {made, info, {memory}};
    }
    [[nodiscard]] Buffer<int> wrap(const vulkan::BufferDescription& description, MemFlags flags = {}) const {
        return connection->buffer<int>(queue, flags, description, path());
    }

    /// Up to 64 KiB. It doesn't wait.
    void write(VkBuffer to, const Ints& values) const {
        vk.run([&](VkCommandBuffer commands) {
            vkCmdUpdateBuffer(commands, to, 0, values.size() * sizeof(int), values.data());
        });
    }
    Ints contents(const vulkan::BufferDescription& of) {
        const VkBufferCopy all{0, 0, of.create_info.size};
        return fetch<int>(all.size, [&](VkCommandBuffer commands, VkBuffer to) {
            vkCmdCopyBuffer(commands, of.buffer, to, 1, &all);
        });
    }

    /// What `copy` puts in a buffer.
    template <class T, class Copy>
    std::vector<T> fetch(std::size_t bytes, Copy copy) {
        if (on_host.second.size() < bytes) {
            on_host = vk.make_host_buffer(bytes);
        }
        vk.run([&](VkCommandBuffer commands) { copy(commands, on_host.first); });
        must(vkQueueWaitIdle(vk.queue));
        std::vector<T> values(bytes / sizeof(T));
        std::memcpy(values.data(), on_host.second.data(), bytes);
        return values;
    }

    std::pair<VkBuffer, std::span<std::uint8_t>> on_host;
};

} // namespace oclpp::test
