#include "interop/gl/gl_import.hpp"

#include "base/immortal.hpp"
#include "interop/gl/gl_format.hpp"

#if __has_include(<vulkan/vulkan_core.h>) && !defined(_WIN32)

#include "interop/vulkan/vulkan_device.hpp"
#include "interop/vulkan/vulkan_format.hpp"

#include <map>

namespace oclpp::detail {
namespace {

// GL_EXT_memory_object and GL_EXT_memory_object_fd, which the header of the core profile lacks.
constexpr GLenum handle_type_opaque_fd = 0x9586;
constexpr GLenum device_uuid_count = 0x9596;
constexpr GLenum device_uuid = 0x9597;
constexpr GLenum driver_uuid = 0x9598;
using GetBytes = void (*)(GLenum, GLubyte*);
using GetIndexedBytes = void (*)(GLenum, GLuint, GLubyte*);
using ImportDescriptor = void (*)(GLuint, GLuint64, GLenum, GLint);
using StoreBuffer = void (*)(GLuint, GLsizeiptr, GLuint, GLuint64);
using StoreTexture = void (*)(GLuint, GLsizei, GLenum, GLsizei, GLsizei, GLuint, GLuint64);

/// The UUIDs of a device and of its driver.
using Identity = std::pair<Uuid, Uuid>;

std::optional<Identity> identity_of(const CurrentGl& gl) {
    if (!gl.has(4, 5, "GL_ARB_direct_state_access") || !gl.has("GL_EXT_memory_object_fd") ||
        gl.integer(device_uuid_count) != 1) {
        return std::nullopt;
    }
    Identity identity;
    gl.find<GetIndexedBytes>("glGetUnsignedBytei_vEXT")(device_uuid, 0, identity.first.data());
    gl.find<GetBytes>("glGetUnsignedBytevEXT")(driver_uuid, identity.second.data());
    return identity;
}

/// The Vulkan devices that allocate. Making one takes a tenth of a second, so they last as long as the
/// process.
class Allocators {
public:
    /// Throws Error if Vulkan has no such device, or that exports no memory.
    const VulkanDevice& find(const Identity& wanted) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = devices_.find(wanted); found != devices_.end()) {
            return found->second;
        }
        if (instance_.handle == VK_NULL_HANDLE) {
            open_instance();
        }
        std::array<VkPhysicalDevice, 64> all{};
        auto count = static_cast<std::uint32_t>(all.size());
        check_vulkan(OCLPP_VK(instance_, EnumeratePhysicalDevices)(instance_.handle, &count, all.data()),
                     "vkEnumeratePhysicalDevices");
        for (VkPhysicalDevice physical : std::span(all).first(count)) {
            const VkPhysicalDeviceIDProperties own = instance_.identity_of(physical);
            if (Identity(std::to_array(own.deviceUUID), std::to_array(own.driverUUID)) == wanted) {
                return devices_.try_emplace(wanted, instance_, physical, open_device(physical)).first->second;
            }
        }
        throw Unsupported("Vulkan has no device with the UUIDs of OpenGL's");
    }

private:
    void open_instance() {
        instance_.look_up = load_vulkan();
        auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
        application.pEngineName = "oclpp";
        application.apiVersion = VK_API_VERSION_1_1;
        auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
        info.pApplicationInfo = &application;
        VkInstance made = VK_NULL_HANDLE;
        check_vulkan(OCLPP_VK(instance_, CreateInstance)(&info, nullptr, &made), "vkCreateInstance");
        instance_.handle = made;
    }

    VkDevice open_device(VkPhysicalDevice physical) const {
        // It is never used, but a device must have a queue.
        constexpr float priority = 0;
        auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        queue.queueCount = 1;
        queue.pQueuePriorities = &priority;
        const char* const extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
        auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &queue;
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &extension;
        VkDevice device = VK_NULL_HANDLE;
        check_vulkan(OCLPP_VK(instance_, CreateDevice)(physical, &info, nullptr, &device),
                     cat("vkCreateDevice with ", extension));
        return device;
    }

    std::mutex mutex_;
    VulkanInstance instance_;
    std::map<Identity, VulkanDevice> devices_;
};

const VulkanDevice& allocator_for(const CurrentGl& gl, const Context& context) {
    const Uuid of_opencl = importing_device(context);
    const std::optional<Identity> identity = identity_of(gl);
    if (!identity) {
        throw Unsupported(cat("this OpenGL context of '", gl.renderer,
                              "' lacks GL_EXT_memory_object_fd or GL_ARB_direct_state_access"));
    }
    if (identity->first != of_opencl) {
        throw Unsupported(cat("device '", context.device().name(), "' is other hardware than OpenGL's '",
                              gl.renderer, '\''));
    }
    return immortal<Allocators>().find(*identity);
}

/// The image only tells how much memory its pixels take. It is never used.
OwnedVulkanHandles::Storage allocate_image(const VulkanDevice& device, OwnedVulkanHandles& objects,
                                           const ImageShape& shape) {
    const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   nullptr, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    auto info = blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.pNext = &external;
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = std::ranges::find(vulkan_formats, shape.format, &VulkanFormat::format)->vulkan;
    info.extent = {static_cast<std::uint32_t>(shape.extent[0]), static_cast<std::uint32_t>(shape.extent[1]),
                   1};
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    VkImageFormatProperties limits{};
    check_vulkan(OCLPP_VK(device.instance, GetPhysicalDeviceImageFormatProperties)(
                     device.physical, info.format, info.imageType, info.tiling, info.usage, 0, &limits),
                 cat("asking Vulkan for images of ", shape.format));
    VkImage image = OCLPP_VK_MAKE(objects, device, Image, info);
    VkMemoryRequirements need{};
    OCLPP_VK(device, GetImageMemoryRequirements)(device.handle, image, &need);
    const OwnedVulkanHandles::Storage storage = objects.allocate(need, OwnedVulkanHandles::Place::exported);
    check_vulkan(OCLPP_VK(device, BindImageMemory)(device.handle, image, storage.memory, 0),
                 "vkBindImageMemory");
    return storage;
}

} // namespace

std::optional<bool> is_same_hardware(const CurrentGl& gl, const Device& device) {
    const std::optional<Uuid> uuid = uuid_of(device);
    const std::optional<Identity> identity = uuid ? identity_of(gl) : std::nullopt;
    return identity ? std::optional(identity->first == uuid) : std::nullopt;
}

void require_importing(const CurrentGl& gl, const Context& context) {
    allocator_for(gl, context);
}

ImportedMemory import_into_both(const CurrentGl& gl, OwnedNames& owned, GLuint name, const Context& context,
                                std::size_t bytes, const ImageShape* shape, DriverAccess& driver) {
    const VulkanDevice& device = allocator_for(gl, context);
    const auto objects = std::make_shared<OwnedVulkanHandles>(device);
    // A software rasteriser reads a little past the end of a buffer, and refuses memory that has no room for
    // that.
    const std::size_t margin = context.device().type() == DeviceType::cpu ? 64 : 0;
    const OwnedVulkanHandles::Storage storage =
        shape != nullptr ? allocate_image(device, *objects, *shape)
                         : objects->make_buffer(bytes + margin, OwnedVulkanHandles::Place::exported);
    // OpenCL goes first, since the storage of an OpenGL object can't be taken back.
    ImportedMemory imported{
        objects, import_memory(context, device.export_memory(storage.memory), bytes, shape, driver)};

    const GLuint memory = owned.make("glCreateMemoryObjectsEXT", "glDeleteMemoryObjectsEXT");
    Descriptor exported = device.export_memory(storage.memory);
    gl.find<ImportDescriptor>("glImportMemoryFdEXT")(memory, storage.size, handle_type_opaque_fd,
                                                     exported.get());
    exported.disown();
    GLint64 size = 0;
    if (shape != nullptr) {
        gl.find<StoreTexture>("glTextureStorageMem2DEXT")(
            name, 1, static_cast<GLenum>(gl_format(shape->format).internal),
            static_cast<GLsizei>(shape->extent[0]), static_cast<GLsizei>(shape->extent[1]), memory, 0);
        GLint width = 0;
        OCLPP_GL(gl, GetTextureLevelParameteriv)(name, 0, GL_TEXTURE_WIDTH, &width);
        size = width;
    } else {
        gl.find<StoreBuffer>("glNamedBufferStorageMemEXT")(name, static_cast<GLsizeiptr>(bytes), memory, 0);
        OCLPP_GL(gl, GetNamedBufferParameteri64v)(name, GL_BUFFER_SIZE, &size);
    }
    if (size == 0) {
        refuse(CL_INVALID_GL_OBJECT, "OpenGL refused Vulkan's memory with the error 0x",
               hexadecimal(OCLPP_GL(gl, GetError)()));
    }
    return imported;
}

} // namespace oclpp::detail

#else

namespace oclpp::detail {

std::optional<bool> is_same_hardware(const CurrentGl& /*gl*/, const Device& /*device*/) {
    return std::nullopt;
}

void require_importing(const CurrentGl& /*gl*/, const Context& /*context*/) {
    throw Unsupported("oclpp was built for Windows, or without Vulkan's headers");
}

ImportedMemory import_into_both(const CurrentGl& gl, OwnedNames& /*owned*/, GLuint /*name*/,
                                const Context& context, std::size_t /*bytes*/, const ImageShape* /*shape*/,
                                DriverAccess& /*driver*/) {
    require_importing(gl, context);
    return {};
}

} // namespace oclpp::detail

#endif
