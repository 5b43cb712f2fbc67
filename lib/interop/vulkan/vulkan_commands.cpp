// The barriers and copies of an acquire and a release.
#include "interop/vulkan/vulkan_object.hpp"

namespace oclpp::detail {
namespace {

/// Who may use memory.
enum class User : std::uint8_t { application, copy, opencl, host };

struct Recorder {
    /// Passes `resource` from one user to the next. An image has the general layout unless the application
    /// has it.
    void pass(const VulkanResource& resource, User from, User to) const {
        const auto stage = [](User user) -> VkPipelineStageFlags {
            return user == User::host ? VK_PIPELINE_STAGE_HOST_BIT : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        };
        const auto access = [](User user) -> VkAccessFlags {
            if (user == User::host) {
                return VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT;
            }
            return user == User::opencl ? 0 : VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        };
        const bool changes_owner = (from == User::opencl || to == User::opencl) && !resource.is_concurrent;
        const auto family = [&](User user) {
            if (user == User::opencl) {
                return VK_QUEUE_FAMILY_EXTERNAL;
            }
            return changes_owner ? connection.queue_family : VK_QUEUE_FAMILY_IGNORED;
        };
        const auto layout = [&](User user) {
            return user == User::application ? resource.layout : VK_IMAGE_LAYOUT_GENERAL;
        };
        const VkBufferMemoryBarrier for_buffer{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                               nullptr,
                                               access(from),
                                               access(to),
                                               family(from),
                                               family(to),
                                               resource.buffer,
                                               0,
                                               VK_WHOLE_SIZE};
        const VkImageSubresourceRange level{VK_IMAGE_ASPECT_COLOR_BIT, resource.layers.mipLevel, 1, 0,
                                            resource.layers.layerCount};
        const VkImageMemoryBarrier for_image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             nullptr,
                                             access(from),
                                             access(to),
                                             layout(from),
                                             layout(to),
                                             family(from),
                                             family(to),
                                             resource.image,
                                             level};
        const std::uint32_t images = resource.image != VK_NULL_HANDLE ? 1 : 0;
        OCLPP_VK(connection.device, CmdPipelineBarrier)(commands, stage(from), stage(to), 0, 0, nullptr,
                                                        1 - images, &for_buffer, images, &for_image);
    }

    void copy(const VulkanResource& resource, VkBuffer intermediate, bool to_intermediate) const {
        const VulkanDevice& device = connection.device;
        const VkBufferCopy bytes{0, 0, resource.bytes};
        const VkBufferImageCopy pixels{0, 0, 0, resource.layers, {}, resource.extent};
        pass(resource, User::application, User::copy);
        if (resource.image == VK_NULL_HANDLE) {
            OCLPP_VK(device, CmdCopyBuffer)(commands, to_intermediate ? resource.buffer : intermediate,
                                            to_intermediate ? intermediate : resource.buffer, 1, &bytes);
        } else if (to_intermediate) {
            OCLPP_VK(device, CmdCopyImageToBuffer)(commands, resource.image, VK_IMAGE_LAYOUT_GENERAL,
                                                   intermediate, 1, &pixels);
        } else {
            OCLPP_VK(device, CmdCopyBufferToImage)(commands, intermediate, resource.image,
                                                   VK_IMAGE_LAYOUT_GENERAL, 1, &pixels);
        }
        pass(resource, User::copy, User::application);
    }

    const VulkanConnectionState& connection;
    VkCommandBuffer commands;
};

} // namespace

void record_handover(const VulkanConnectionState& connection, VkCommandBuffer commands,
                     const VulkanResource& resource, InteropPath path, VkBuffer intermediate, bool acquires,
                     bool copies) {
    const Recorder recorder{connection, commands};
    if (path == InteropPath::imported) {
        acquires ? recorder.pass(resource, User::application, User::opencl)
                 : recorder.pass(resource, User::opencl, User::application);
        return;
    }
    const VulkanResource between{.buffer = intermediate};
    const User other_side = path == InteropPath::staged ? User::host : User::opencl;
    // An acquire overwrites the intermediate, so it only has to wait for the copy of the last release.
    recorder.pass(between, acquires ? User::copy : other_side, User::copy);
    if (copies) {
        recorder.copy(resource, intermediate, acquires);
    }
    if (acquires) {
        recorder.pass(between, User::copy, other_side);
    }
}

} // namespace oclpp::detail
