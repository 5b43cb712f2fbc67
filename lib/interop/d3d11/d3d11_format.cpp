#include "interop/d3d11/d3d11_api.hpp"

namespace oclpp::detail {
namespace {

/// One kind of channel, with its formats for one, two and four of them.
struct Family {
    std::array<DXGI_FORMAT, 3> formats;
    ChannelType channel;
};

#define OCLPP_FAMILY(bits, kind)                                                                             \
    {DXGI_FORMAT_R##bits##_##kind, DXGI_FORMAT_R##bits##G##bits##_##kind,                                    \
     DXGI_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind}
constexpr std::array<Family, 12> families{{{OCLPP_FAMILY(8, UNORM), ChannelType::unorm8},
                                           {OCLPP_FAMILY(8, SNORM), ChannelType::snorm8},
                                           {OCLPP_FAMILY(8, UINT), ChannelType::uint8},
                                           {OCLPP_FAMILY(8, SINT), ChannelType::sint8},
                                           {OCLPP_FAMILY(16, UNORM), ChannelType::unorm16},
                                           {OCLPP_FAMILY(16, SNORM), ChannelType::snorm16},
                                           {OCLPP_FAMILY(16, UINT), ChannelType::uint16},
                                           {OCLPP_FAMILY(16, SINT), ChannelType::sint16},
                                           {OCLPP_FAMILY(16, FLOAT), ChannelType::float16},
                                           {OCLPP_FAMILY(32, UINT), ChannelType::uint32},
                                           {OCLPP_FAMILY(32, SINT), ChannelType::sint32},
                                           {OCLPP_FAMILY(32, FLOAT), ChannelType::float32}}};
#undef OCLPP_FAMILY

} // namespace

ImageFormat image_format(DXGI_FORMAT format, std::string_view object) {
    constexpr std::array orders{ChannelOrder::r, ChannelOrder::rg, ChannelOrder::rgba};
    for (const Family& family : families) {
        for (std::size_t i = 0; i < orders.size(); ++i) {
            if (family.formats[i] == format) {
                return {orders[i], family.channel};
            }
        }
    }
    switch (format) {
    case DXGI_FORMAT_A8_UNORM: return {ChannelOrder::a, ChannelType::unorm8};
    case DXGI_FORMAT_B8G8R8A8_UNORM: return {ChannelOrder::bgra, ChannelType::unorm8};
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB: return {ChannelOrder::srgba, ChannelType::unorm8};
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB: return {ChannelOrder::sbgra, ChannelType::unorm8};
    default:
        throw Unsupported(cat(object, " has the unsupported DXGI_FORMAT ", static_cast<int>(format),
                              "; OpenCL takes one, two or four typed channels of 8, 16 or 32 bits, such as "
                              "DXGI_FORMAT_R8G8B8A8_UNORM"));
    }
}

} // namespace oclpp::detail
