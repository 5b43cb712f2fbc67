#pragma once

#include <oclpp/base/flags.hpp>
#include <oclpp/runtime/context.hpp>

namespace oclpp {

/// A pixel's channels, in memory order. The values are OpenCL's.
enum class ChannelOrder : cl_uint { // NOLINT(performance-enum-size): vendors have values of their own
    r = CL_R,
    a = CL_A,
    rg = CL_RG,
    ra = CL_RA,
    rgb = CL_RGB,
    rgba = CL_RGBA,
    bgra = CL_BGRA,
    argb = CL_ARGB,
    intensity = CL_INTENSITY,
    luminance = CL_LUMINANCE,
    rx = CL_Rx,
    rgx = CL_RGx,
    rgbx = CL_RGBx,
    depth = 0x10BD,
    srgb = 0x10BF,
    srgbx = 0x10C0,
    srgba = 0x10C1,
    sbgra = 0x10C2,
    abgr = 0x10C3,
};

// GCC takes some of these enumerators for shadows of the vector types.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif
/// How a channel is stored. Kernels see `unorm` as floats from 0 to 1, and `snorm` from -1 to 1.
enum class ChannelType : cl_uint { // NOLINT(performance-enum-size): likewise
    snorm8 = CL_SNORM_INT8,
    snorm16 = CL_SNORM_INT16,
    unorm8 = CL_UNORM_INT8,
    unorm16 = CL_UNORM_INT16,
    sint8 = CL_SIGNED_INT8,
    sint16 = CL_SIGNED_INT16,
    sint32 = CL_SIGNED_INT32,
    uint8 = CL_UNSIGNED_INT8,
    uint16 = CL_UNSIGNED_INT16,
    uint32 = CL_UNSIGNED_INT32,
    float16 = CL_HALF_FLOAT,
    float32 = CL_FLOAT,
    // These pack all of a pixel's channels into one integer.
    unorm565 = CL_UNORM_SHORT_565,
    unorm555 = CL_UNORM_SHORT_555,
    unorm101010 = CL_UNORM_INT_101010,
    unorm1010102 = 0x10E0,
};
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

struct OCLPP_API ImageFormat {
    ChannelOrder order = ChannelOrder::rgba;
    ChannelType type = ChannelType::unorm8;

    /// 0 for a vendor's format that the library doesn't know.
    [[nodiscard]] std::size_t pixel_bytes() const noexcept;
    friend bool operator==(const ImageFormat&, const ImageFormat&) = default;
};

/// Each is named after its type in OpenCL C.
enum class ImageKind : std::uint16_t {
    image1d = CL_MEM_OBJECT_IMAGE1D,
    image1d_buffer = CL_MEM_OBJECT_IMAGE1D_BUFFER,
    image1d_array = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    image2d = CL_MEM_OBJECT_IMAGE2D,
    image2d_array = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    image3d = CL_MEM_OBJECT_IMAGE3D,
};

/// The formats that images of this kind and kernel access can have; empty if a device has no images.
[[nodiscard]] OCLPP_API std::vector<ImageFormat> supported_formats(const Context& context,
                                                                   ImageKind kind = ImageKind::image2d,
                                                                   MemFlags access = MemFlags::read_write,
                                                                   Site site = Site::current());

/// The largest `Image::extent()` of this kind on a device.
[[nodiscard]] OCLPP_API Dims max_image_extent(const Device& device, ImageKind kind);

/// The pixel type's name, whether or not the library has that type: "Rgba8Unorm", "Rgb565Unorm".
OCLPP_API std::string to_string(const ImageFormat& format);
OCLPP_API std::string to_string(ImageKind kind);
OCLPP_API std::ostream& operator<<(std::ostream& out, const ImageFormat& format);
OCLPP_API std::ostream& operator<<(std::ostream& out, ImageKind kind);

} // namespace oclpp
