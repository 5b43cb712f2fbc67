#include "base/triple.hpp"
#include "interop/vulkan/vulkan_format.hpp"
#include "interop/vulkan/vulkan_object.hpp"

#include <bit>

namespace oclpp {
using namespace detail;
namespace {

VkPhysicalDeviceProperties properties_of(const VulkanDevice& device) {
    VkPhysicalDeviceProperties properties{};
    OCLPP_VK(device.instance, GetPhysicalDeviceProperties)(device.physical, &properties);
    return properties;
}

/// Checks what a buffer's and an image's descriptions have in common, and gives the object's name for
/// messages.
template <class Object>
std::string checked_name(std::string_view noun, Object handle, bool has_create_info) {
    if (handle == VK_NULL_HANDLE) {
        refuse(CL_INVALID_VALUE, "the Vulkan ", noun, " is a null handle");
    }
    std::string name = cat("the Vulkan ", noun, " 0x", hexadecimal(std::bit_cast<std::uint64_t>(handle)));
    if (!has_create_info) {
        refuse(CL_INVALID_VALUE, name,
               " has no size; set the description's create_info to what it was made with");
    }
    return name;
}

std::string obstacle_of(const vulkan::ExportedMemory& exported) {
    if (exported.memory == VK_NULL_HANDLE) {
        return "its description names no exported memory";
    }
    return exported.offset != 0 ? cat("it starts at byte ", exported.offset, " of its memory, and not at 0")
                                : "";
}

ImageShape shape_at(const VkImageCreateInfo& info, const VkExtent3D& extent, const std::string& name) {
    const auto format = std::ranges::find(vulkan_formats, info.format, &VulkanFormat::vulkan);
    if (format == vulkan_formats.end()) {
        throw Unsupported(cat(name, " has the unsupported VkFormat ", static_cast<int>(info.format),
                              "; OpenCL takes one, two or four channels of 8, 16 or 32 bits, such as "
                              "VK_FORMAT_R8G8B8A8_UNORM"));
    }
    const bool layered = info.arrayLayers > 1;
    if (info.imageType == VK_IMAGE_TYPE_3D) {
        return {ImageKind::image3d, format->format, {extent.width, extent.height, extent.depth}};
    }
    if (info.imageType == VK_IMAGE_TYPE_1D) {
        return {layered ? ImageKind::image1d_array : ImageKind::image1d, format->format,
                first_of({extent.width, info.arrayLayers, 1}, layered ? 2 : 1)};
    }
    return {layered ? ImageKind::image2d_array : ImageKind::image2d, format->format,
            first_of({extent.width, extent.height, info.arrayLayers}, layered ? 3 : 2)};
}

} // namespace

VulkanConnectionState::VulkanConnectionState(const vulkan::Handles& handles)
    : device({handles.get_instance_proc_addr != nullptr ? handles.get_instance_proc_addr : load_vulkan(),
              handles.instance},
             handles.physical_device, handles.device),
      queue(handles.queue), queue_family(handles.queue_family) {
    if (properties_of(device).apiVersion < VK_API_VERSION_1_1) {
        throw Unsupported("the device has only Vulkan 1.0, and oclpp needs 1.1 or later");
    }
    std::uint32_t families = 0;
    OCLPP_VK(device.instance, GetPhysicalDeviceQueueFamilyProperties)(device.physical, &families, nullptr);
    if (queue_family >= families) {
        refuse(CL_INVALID_VALUE, "the Vulkan device has no queue family ", queue_family);
    }
}

vulkan::Connection::Connection(const Handles& handles, Site site)
    : state_(located(site, [&] {
          for (const auto& [handle, field] :
               {std::pair<const void*, const char*>{handles.instance, "instance"},
                {handles.physical_device, "physical_device"},
                {handles.device, "device"},
                {handles.queue, "queue"}}) {
              if (handle == nullptr) {
                  refuse(CL_INVALID_VALUE, "a vulkan::Connection needs the handle '", field,
                         "', and that is null");
              }
          }
          return make_ref<VulkanConnectionState>(handles);
      })) {}

vulkan::Connection::~Connection() {
    reporting([this] {
        std::vector<std::string> acquired;
        {
            const std::scoped_lock lock(state_->mutex);
            state_->is_closed = true;
            for (VulkanObject* const object : state_->objects) {
                if (!object->disconnect()) {
                    acquired.push_back(object->name);
                }
            }
        }
        if (!acquired.empty()) {
            refuse(CL_INVALID_OPERATION,
                   "a vulkan::Connection was destroyed while this was acquired: ", join(acquired, ", "),
                   "; release it first");
        }
    });
}

Device vulkan::Connection::opencl_device(Site site) const {
    return located(site, [&] {
        const VulkanDevice& own = state_->device;
        const Uuid uuid = std::to_array(own.instance.identity_of(own.physical).deviceUUID);
        const std::string name = static_cast<const char*>(properties_of(own).deviceName);
        return choose_device({[&](const Device& device) { return uuid_of(device) == uuid; },
                              [&](const Device& device) { return contains(name, device.name()); }});
    });
}

Memory vulkan::Connection::wrap(const ExternalRequest& request, const BufferDescription& description,
                                const ElementType& element) const {
    return located(request.site, [&] {
        const VkBufferCreateInfo& info = description.create_info;
        const VulkanResource resource{.buffer = description.buffer,
                                      .bytes = info.size,
                                      .can_be_source = (info.usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0,
                                      .can_be_destination =
                                          (info.usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0,
                                      .is_concurrent = info.sharingMode == VK_SHARING_MODE_CONCURRENT,
                                      .memory = description.exported.memory,
                                      .obstacle = obstacle_of(description.exported)};
        const std::string name = checked_name("buffer", description.buffer, info.size != 0);
        return external_buffer(request, make_ref<VulkanObject>(state_, request, name, resource), info.size,
                               element);
    });
}

Memory vulkan::Connection::wrap(const ExternalRequest& request, const ImageDescription& description) const {
    return located(request.site, [&] {
        const VkImageCreateInfo& info = description.create_info;
        const std::string name = checked_name("image", description.image, info.extent.width != 0);
        if (info.samples != VK_SAMPLE_COUNT_1_BIT) {
            throw Unsupported(name + " is multisampled; resolve it into one that is not");
        }
        if (description.level >= info.mipLevels) {
            refuse(CL_INVALID_VALUE, name, " has ", counted(info.mipLevels, "mip level"),
                   ", so none at index ", description.level);
        }
        if (description.layout == VK_IMAGE_LAYOUT_UNDEFINED ||
            description.layout == VK_IMAGE_LAYOUT_PREINITIALIZED) {
            refuse(CL_INVALID_VALUE, name,
                   " cannot be given back in its initial layout; change it to another, such as "
                   "VK_IMAGE_LAYOUT_GENERAL, before the first acquire, and name that");
        }
        const auto at_level = [&](std::uint32_t size) { return std::max(1U, size >> description.level); };
        const VkExtent3D extent{at_level(info.extent.width), at_level(info.extent.height),
                                at_level(info.extent.depth)};
        const ImageShape shape = shape_at(info, extent, name);
        const bool is_plain =
            shape.kind == ImageKind::image2d && info.mipLevels == 1 && info.tiling == VK_IMAGE_TILING_OPTIMAL;
        const VulkanResource resource{
            .image = description.image,
            .bytes = shape.extent.len() * shape.format.pixel_bytes(),
            .can_be_source = (info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0,
            .can_be_destination = (info.usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0,
            .is_concurrent = info.sharingMode == VK_SHARING_MODE_CONCURRENT,
            .memory = description.exported.memory,
            .obstacle = is_plain ? obstacle_of(description.exported)
                                 : "only a 2D image of one level and one layer, with optimal tiling, can be",
            .shape = shape,
            .layout = description.layout,
            .layers = {VK_IMAGE_ASPECT_COLOR_BIT, description.level, 0, info.arrayLayers},
            .extent = extent};
        return external_image(request, make_ref<VulkanObject>(state_, request, name, resource), shape);
    });
}

} // namespace oclpp
