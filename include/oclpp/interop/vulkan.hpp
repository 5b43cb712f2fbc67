#pragma once

#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>

#include <vulkan/vulkan_core.h>

namespace oclpp {
namespace detail {
struct VulkanConnectionState;
} // namespace detail

namespace vulkan {

/// The application's device. It and its instance must be of Vulkan 1.1 or later. For any path but the staged
/// one, enable `VK_KHR_external_memory_fd`, and `VK_KHR_external_semaphore_fd` where the device has it.
struct Handles {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// Each acquire and release submits to this queue, so no other thread may use it during those calls.
    VkQueue queue = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    /// Null stands for that of the system's loader.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
};

/// The memory that a buffer or an image is bound to, if that can be exported as an opaque file descriptor. It
/// must not be a dedicated allocation. OpenCL can import it only if `offset` is 0.
struct ExportedMemory {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
};

struct BufferDescription {
    VkBuffer buffer = VK_NULL_HANDLE;
    /// What it was made with; no pointer in it is followed. To be copied or staged, it needs the usages for
    /// transfers.
    VkBufferCreateInfo create_info{};
    ExportedMemory exported{};
};

struct ImageDescription {
    VkImage image = VK_NULL_HANDLE;
    /// As for a buffer.
    VkImageCreateInfo create_info{};
    /// The layout that it has at each acquire, and gets back at each release.
    VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    ExportedMemory exported{};
    /// The mip level that OpenCL sees, with all its layers.
    std::uint32_t level = 0;
};

/// Makes OpenCL's buffers and images of a Vulkan device's. Destroy it before the device: that frees all that
/// oclpp has made there, and those buffers and images can't be acquired afterwards. Keep Vulkan's own objects
/// alive while they are in use.
class OCLPP_MODULE_API Connection {
public:
    /// Throws Error if a handle is null, and Unsupported if there is no loader or the version is too low.
    explicit Connection(const Handles& handles, Site site = Site::current());
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    /// It waits for what oclpp has submitted. An object that is still acquired is reported to the error
    /// handler.
    ~Connection();

    /// The OpenCL device with the same UUID, else one of the same name, else `Device::select()`.
    /// `OCLPP_DEVICE` overrides the choice.
    [[nodiscard]] Device opencl_device(Site site = Site::current()) const;

    /// The whole of a buffer; `flags` is `{}` or kernels' access. Commands can use it between
    /// `vulkan_acquire` and `vulkan_release`. Throws Error if it is no whole number of elements, or lacks a
    /// usage that its path needs, and Unsupported if `path` can't be had.
    template <Element T>
    [[nodiscard]] Buffer<T>
    buffer(const QueueOrContext& where, MemFlags flags, const BufferDescription& description,
           InteropPath path = InteropPath::automatic, Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(
            wrap({where, flags, path, site}, description, element_type<T>()));
    }

    /// Likewise one level of an image. Throws Error if its format is not `P`'s, and Unsupported if it is
    /// multisampled, or OpenCL or the device lacks its format.
    template <ImagePixel P = AnyPixel>
    [[nodiscard]] Image<P>
    image(const QueueOrContext& where, MemFlags flags, const ImageDescription& description,
          InteropPath path = InteropPath::automatic, Site site = Site::current()) const {
        return detail::as_image<P>(wrap({where, flags, path, site}, description), site);
    }

private:
    [[nodiscard]] Memory wrap(const detail::ExternalRequest& request, const BufferDescription& description,
                              const ElementType& element) const;
    [[nodiscard]] Memory wrap(const detail::ExternalRequest& request,
                              const ImageDescription& description) const;

    detail::Ref<detail::VulkanConnectionState> state_;
};

/// Acquires buffers and images together, until the result is destroyed. It throws as an AcquireCmd does.
template <std::derived_from<Memory>... Objects>
    requires(sizeof...(Objects) != 0)
Acquisition acquire(const LocatedQueue& on, const Objects&... objects) {
    return detail::Internals::make<Acquisition>(detail::GraphicsApi::vulkan, on.queue,
                                                std::vector<Memory>{objects...}, on.site);
}

} // namespace vulkan
} // namespace oclpp
