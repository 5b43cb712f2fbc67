#pragma once

// A Vulkan device, as far as allocating and exporting memory goes. The OpenGL module uses this too, and each
// module compiles it for itself. Vulkan's functions are found at run time.

#include "interop/importing.hpp"

#include <vulkan/vulkan_core.h>

#include <dlfcn.h>

namespace oclpp::detail {

/// Throws Error, naming `call`, for a failure.
inline void check_vulkan(VkResult result, std::string_view call) {
    const bool is_full = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (result < VK_SUCCESS) {
        refuse(is_full ? CL_OUT_OF_RESOURCES : CL_INVALID_OPERATION, call, " failed with VkResult ",
               static_cast<int>(result), is_full ? "; the memory is used up" : "",
               result == VK_ERROR_DEVICE_LOST ? "; the device was lost" : "");
    }
}

/// One of Vulkan's structures: its type, and zeros.
template <class Structure>
Structure blank(VkStructureType type) {
    Structure structure{};
    structure.sType = type;
    return structure;
}

/// The system's loader, which is never closed. Throws Unsupported if there is none.
inline PFN_vkGetInstanceProcAddr load_vulkan() {
    void* const library = dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_LOCAL);
    void* const entry = library != nullptr ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
    if (entry == nullptr) {
        throw Unsupported("no Vulkan loader is installed (Debian and Ubuntu: libvulkan1)");
    }
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
}

/// `OCLPP_VK(instance, CreateDevice)` is vkCreateDevice. With a VulkanDevice, it finds the device's
/// functions.
#define OCLPP_VK(owner, name) reinterpret_cast<PFN_vk##name>((owner).function("vk" #name))

struct VulkanInstance {
    /// Throws Unsupported if there is no such function.
    [[nodiscard]] PFN_vkVoidFunction function(const char* name) const {
        const PFN_vkVoidFunction found = look_up(handle, name);
        if (found == nullptr) {
            throw Unsupported(cat("the Vulkan instance has no ", name, "; oclpp needs Vulkan 1.1 or later"));
        }
        return found;
    }

    [[nodiscard]] VkPhysicalDeviceIDProperties identity_of(VkPhysicalDevice physical) const {
        auto identity = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
        auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
        properties.pNext = &identity;
        OCLPP_VK(*this, GetPhysicalDeviceProperties2)(physical, &properties);
        return identity;
    }

    PFN_vkGetInstanceProcAddr look_up = nullptr;
    VkInstance handle = VK_NULL_HANDLE;
};

/// It owns none of its handles.
class VulkanDevice {
public:
    VulkanDevice(const VulkanInstance& of, VkPhysicalDevice hardware, VkDevice device)
        : instance(of), physical(hardware), handle(device), look_up_(OCLPP_VK(of, GetDeviceProcAddr)) {}

    /// A function of an extension is there only if the device was made with that.
    [[nodiscard]] bool has(const char* name) const { return look_up_(handle, name) != nullptr; }
    /// Throws Unsupported if there is no such function.
    [[nodiscard]] PFN_vkVoidFunction function(const char* name) const {
        const PFN_vkVoidFunction found = look_up_(handle, name);
        if (found == nullptr) {
            throw Unsupported(cat("the Vulkan device has no ", name));
        }
        return found;
    }

    /// Opaque, so only a driver of the same hardware can import it.
    [[nodiscard]] Descriptor export_memory(VkDeviceMemory memory) const {
        const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory,
                                           VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
        int number = -1;
        check_vulkan(OCLPP_VK(*this, GetMemoryFdKHR)(handle, &request, &number), "vkGetMemoryFdKHR");
        return Descriptor(number);
    }

    VulkanInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;

private:
    PFN_vkGetDeviceProcAddr look_up_;
};

/// Destroys a device's objects when it is destroyed itself, the last made first.
class OwnedVulkanHandles {
public:
    explicit OwnedVulkanHandles(const VulkanDevice& device) : device_(device) {}
    OwnedVulkanHandles(const OwnedVulkanHandles&) = delete;
    OwnedVulkanHandles& operator=(const OwnedVulkanHandles&) = delete;
    ~OwnedVulkanHandles() {
        for (; !undo_.empty(); undo_.pop_back()) {
            undo_.back()();
        }
    }

    template <class Info, class Object>
    Object make(std::string_view call,
                VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                void(VKAPI_PTR* destroy)(VkDevice, Object, const VkAllocationCallbacks*), const Info& info) {
        Object object = VK_NULL_HANDLE;
        check_vulkan(create(device_.handle, &info, nullptr, &object), call);
        undo_.emplace_back([destroy, device = device_.handle, object] { destroy(device, object, nullptr); });
        return object;
    }

    /// Where memory is to be.
    enum class Place : std::uint8_t { exported, host };

    /// A buffer and its memory, with the size of that.
    struct Storage {
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkDeviceSize size = 0;
    };
    Storage make_buffer(std::size_t bytes, Place place);
    /// The memory is not dedicated, since OpenCL can't be told that it is.
    Storage allocate(const VkMemoryRequirements& need, Place place);

private:
    const VulkanDevice& device_;
    std::vector<Callback<void()>> undo_;
};

/// `OCLPP_VK_MAKE(objects, device, Fence, info)` makes a VkFence that `objects` destroys.
#define OCLPP_VK_MAKE(objects, device, Type, info)                                                           \
    (objects).make("vkCreate" #Type, OCLPP_VK(device, Create##Type), OCLPP_VK(device, Destroy##Type), info)

inline OwnedVulkanHandles::Storage OwnedVulkanHandles::make_buffer(std::size_t bytes, Place place) {
    const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    nullptr, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.pNext = place == Place::exported ? &external : nullptr;
    info.size = bytes;
    info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    VkBuffer buffer = OCLPP_VK_MAKE(*this, device_, Buffer, info);
    VkMemoryRequirements need{};
    OCLPP_VK(device_, GetBufferMemoryRequirements)(device_.handle, buffer, &need);
    Storage storage = allocate(need, place);
    storage.buffer = buffer;
    check_vulkan(OCLPP_VK(device_, BindBufferMemory)(device_.handle, buffer, storage.memory, 0),
                 "vkBindBufferMemory");
    return storage;
}

inline OwnedVulkanHandles::Storage OwnedVulkanHandles::allocate(const VkMemoryRequirements& need,
                                                                Place place) {
    VkPhysicalDeviceMemoryProperties kinds{};
    OCLPP_VK(device_.instance, GetPhysicalDeviceMemoryProperties)(device_.physical, &kinds);
    const auto first_with = [&](VkMemoryPropertyFlags wanted) {
        std::uint32_t kind = 0;
        while (kind < kinds.memoryTypeCount &&
               ((need.memoryTypeBits >> kind & 1U) == 0 ||
                (std::span(kinds.memoryTypes)[kind].propertyFlags & wanted) != wanted)) {
            ++kind;
        }
        return kind;
    };
    // Vulkan promises coherent host memory for every buffer. The host reads cached memory many times faster.
    constexpr VkMemoryPropertyFlags of_host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    std::uint32_t kind =
        first_with(place == Place::host ? of_host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                        : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
    kind = kind < kinds.memoryTypeCount ? kind : first_with(place == Place::host ? of_host : 0);
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                              VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    place == Place::exported ? &exported : nullptr, need.size, kind};
    return {.memory = make("vkAllocateMemory", OCLPP_VK(device_, AllocateMemory),
                           OCLPP_VK(device_, FreeMemory), info),
            .size = need.size};
}

} // namespace oclpp::detail
