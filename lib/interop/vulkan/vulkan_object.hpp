#pragma once

#include "interop/vulkan/vulkan_device.hpp"

#include <oclpp/interop/vulkan.hpp>

#include <set>

namespace oclpp::detail {

class VulkanObject;

/// The state of a Connection, which its objects share.
struct VulkanConnectionState final : Shared {
    explicit VulkanConnectionState(const vulkan::Handles& handles);

    VulkanDevice device;
    VkQueue queue;
    std::uint32_t queue_family;

    /// Guards the rest, the use of `queue`, and what each object has made in Vulkan.
    std::mutex mutex;
    std::set<VulkanObject*> objects;
    /// The Connection is gone, and so the device may be.
    bool is_closed = false;
};

/// A buffer, or one level of an image.
struct VulkanResource {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    std::size_t bytes = 0;
    bool can_be_source = false;
    bool can_be_destination = false;
    /// No queue family owns it.
    bool is_concurrent = false;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    /// Why OpenCL can't import `memory`; empty if it may.
    std::string obstacle = {};

    // Of an image.
    ImageShape shape = {};
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageSubresourceLayers layers = {};
    VkExtent3D extent = {};
};

/// Records what Vulkan does for an acquire or a release of `resource`. `intermediate` is the buffer that the
/// contents are copied through, on the paths that copy.
void record_handover(const VulkanConnectionState& connection, VkCommandBuffer commands,
                     const VulkanResource& resource, InteropPath path, VkBuffer intermediate, bool acquires,
                     bool copies);

/// An acquire submits one command buffer, and a release another. Both are recorded once.
class VulkanObject final : public External {
public:
    VulkanObject(Ref<VulkanConnectionState> connection, const ExternalRequest& request, std::string full_name,
                 VulkanResource resource);
    ~VulkanObject() override;

    void check_reachable() const override;
    Handle<cl_mem> connect(cl_mem_flags flags) override;
    HostView open(bool fetch) override;
    void close(bool store) override;

    /// Frees what it has made in Vulkan; false if it can't, since it is acquired. The caller has the
    /// connection's lock.
    bool disconnect();

private:
    struct Submission {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        VkFence fence = VK_NULL_HANDLE;
        bool is_pending = false;
    };

    void check_usage(bool fetches, bool stores) const;
    void require_importing() const;
    void connect_semaphore();
    void record(VkBuffer intermediate, bool fetches);
    void submit(Submission& submission, VkSubmitInfo info);
    void wait_for(Submission& submission) const;

    Ref<VulkanConnectionState> connection_;
    Context context_;
    VulkanResource resource_;
    std::unique_ptr<OwnedVulkanHandles> made_;
    Submission acquire_;
    Submission release_;
    bool is_open_ = false;
    HostView staging_;
    /// Signalled by an acquire's submission for OpenCL; null if the host waits instead.
    VkSemaphore semaphore_ = VK_NULL_HANDLE;
    /// It has a signal for which no wait has been enqueued.
    std::atomic<bool> is_signalled_ = false;
};

} // namespace oclpp::detail
