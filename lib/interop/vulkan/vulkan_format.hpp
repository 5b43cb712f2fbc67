#pragma once

#include <oclpp/memory/image_format.hpp>

#include <vulkan/vulkan_core.h>

#include <array>

namespace oclpp::detail {

/// A format that Vulkan and OpenCL both have.
struct VulkanFormat {
    VkFormat vulkan;
    ImageFormat format;
};

#define OCLPP_FORMATS(bits, kind, type)                                                                      \
    VulkanFormat{VK_FORMAT_R##bits##_##kind, {ChannelOrder::r, ChannelType::type}},                          \
        VulkanFormat{VK_FORMAT_R##bits##G##bits##_##kind, {ChannelOrder::rg, ChannelType::type}},            \
        VulkanFormat {                                                                                       \
        VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind, {                                             \
            ChannelOrder::rgba, ChannelType::type                                                            \
        }                                                                                                    \
    }
inline constexpr std::array vulkan_formats{
    OCLPP_FORMATS(8, UNORM, unorm8),
    OCLPP_FORMATS(8, SNORM, snorm8),
    OCLPP_FORMATS(8, UINT, uint8),
    OCLPP_FORMATS(8, SINT, sint8),
    OCLPP_FORMATS(16, UNORM, unorm16),
    OCLPP_FORMATS(16, SNORM, snorm16),
    OCLPP_FORMATS(16, UINT, uint16),
    OCLPP_FORMATS(16, SINT, sint16),
    OCLPP_FORMATS(16, SFLOAT, float16),
    OCLPP_FORMATS(32, UINT, uint32),
    OCLPP_FORMATS(32, SINT, sint32),
    OCLPP_FORMATS(32, SFLOAT, float32),
    VulkanFormat{VK_FORMAT_B8G8R8A8_UNORM, {ChannelOrder::bgra, ChannelType::unorm8}},
    VulkanFormat{VK_FORMAT_R8G8B8A8_SRGB, {ChannelOrder::srgba, ChannelType::unorm8}},
    VulkanFormat{VK_FORMAT_B8G8R8A8_SRGB, {ChannelOrder::sbgra, ChannelType::unorm8}}};
#undef OCLPP_FORMATS

} // namespace oclpp::detail
