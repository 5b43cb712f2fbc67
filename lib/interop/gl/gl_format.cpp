#include "interop/gl/gl_format.hpp"

namespace oclpp::detail {
namespace {

/// One kind of channel, with its internal formats for one, two and four of them.
struct Family {
    std::array<GLint, 3> internal;
    ChannelType channel;
    GLenum type;
    bool is_integer = false;
};

constexpr std::array<Family, 12> families{{
    {{GL_R8, GL_RG8, GL_RGBA8}, ChannelType::unorm8, GL_UNSIGNED_BYTE},
    {{GL_R16, GL_RG16, GL_RGBA16}, ChannelType::unorm16, GL_UNSIGNED_SHORT},
    {{GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM}, ChannelType::snorm8, GL_BYTE},
    {{GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM}, ChannelType::snorm16, GL_SHORT},
    {{GL_R16F, GL_RG16F, GL_RGBA16F}, ChannelType::float16, GL_HALF_FLOAT},
    {{GL_R32F, GL_RG32F, GL_RGBA32F}, ChannelType::float32, GL_FLOAT},
    {{GL_R8I, GL_RG8I, GL_RGBA8I}, ChannelType::sint8, GL_BYTE, true},
    {{GL_R16I, GL_RG16I, GL_RGBA16I}, ChannelType::sint16, GL_SHORT, true},
    {{GL_R32I, GL_RG32I, GL_RGBA32I}, ChannelType::sint32, GL_INT, true},
    {{GL_R8UI, GL_RG8UI, GL_RGBA8UI}, ChannelType::uint8, GL_UNSIGNED_BYTE, true},
    {{GL_R16UI, GL_RG16UI, GL_RGBA16UI}, ChannelType::uint16, GL_UNSIGNED_SHORT, true},
    {{GL_R32UI, GL_RG32UI, GL_RGBA32UI}, ChannelType::uint32, GL_UNSIGNED_INT, true},
}};

constexpr std::array orders{ChannelOrder::r, ChannelOrder::rg, ChannelOrder::rgba};

} // namespace

GlFormat gl_format(GLint internal, GLint red_bits, std::string_view object) {
    constexpr std::array<GLenum, 3> layouts{GL_RED, GL_RG, GL_RGBA};
    constexpr std::array<GLenum, 3> integer_layouts{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER};
    if (internal == GL_SRGB8_ALPHA8) {
        return {internal, {ChannelOrder::srgba, ChannelType::unorm8}, GL_RGBA, GL_UNSIGNED_BYTE};
    }
    for (const Family& family : families) {
        for (std::size_t i = 0; i < orders.size(); ++i) {
            const bool unsized = family.channel == ChannelType::unorm8 && red_bits == 8 &&
                                 static_cast<GLenum>(internal) == layouts[i];
            if (internal == family.internal[i] || unsized) {
                return {family.internal[i],
                        {orders[i], family.channel},
                        (family.is_integer ? integer_layouts : layouts)[i],
                        family.type};
            }
        }
    }
    throw Unsupported(
        cat(object, " has the unsupported internal format 0x", hexadecimal(static_cast<GLuint>(internal)),
            "; OpenCL takes one, two or four channels of 8, 16 or 32 bits, such as GL_RGBA8 or GL_R32F"));
}

GlFormat gl_format(const ImageFormat& format) {
    if (format == ImageFormat{ChannelOrder::srgba, ChannelType::unorm8}) {
        return gl_format(GL_SRGB8_ALPHA8, 8, {});
    }
    for (const Family& family : families) {
        for (std::size_t i = 0; i < orders.size(); ++i) {
            if (format == ImageFormat{orders[i], family.channel}) {
                return gl_format(family.internal[i], 0, {});
            }
        }
    }
    throw Unsupported(cat("OpenGL has no textures of the format ", format,
                          "; it takes the channels R, RG or RGBA, with 8, 16 or 32 bits each"));
}

} // namespace oclpp::detail
