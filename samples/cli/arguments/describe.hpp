#pragma once

// From a source to the description of a buffer or an image. Both throw DataError if the data doesn't fit.

#include "arguments/device_array.hpp"
#include "arguments/source.hpp"

namespace oclpp::cli {

/// A buffer of `type` that will hold `numbers`, converted.
DeviceArray describe_buffer(std::string name, const ElementType& type, data::Array numbers);
/// The same from any source. A `type` of size 0, as for `void*`, takes that of a file, or else bytes.
DeviceArray describe_buffer(std::string name, ElementType type, const Source& source);

/// What kernels see in an image: which of `read_imagef`, `read_imagei` and `read_imageui` suits it.
enum class Sampled : std::uint8_t { floats, ints, uints };

/// An image in `format`, or else in the one that loses least of the source and gives kernels `sampled`.
DeviceArray describe_image(std::string name, ImageKind kind, const Source& source, Sampled sampled,
                           std::optional<ImageFormat> format);

/// "Rgba8Unorm" in any case. Throws UsageError.
ImageFormat parse_format(std::string_view text);
Sampled sampled_of(const ImageFormat& format);

} // namespace oclpp::cli
