#pragma once

#include "data/input.hpp"

namespace oclpp::data {

/// Reads a picture's header; the pixels follow as the array is read. Its shape is (height, width) for grey,
/// else (height, width, channels), and its type is uchar or ushort. A palette is looked up, of which `notes`
/// hears; a transparent colour becomes alpha, and gamma is not applied. If there are fewer than `channels`,
/// grey is repeated and an opaque alpha is added, as far as that makes so many. Throws DataError if the file
/// is truncated or damaged, or too short for the size that it claims.
Array read_png(const Input& input, std::size_t channels, const Notes& notes);
/// Likewise, but gives each pixel's place in the palette, as a uchar. Throws DataError if there is no
/// palette.
Array read_png_indices(const Input& input);

/// Throws DataError, naming `name`, unless a picture can have this shape.
void check_png_shape(const Shape& shape, std::string_view name);

/// Writes 16 bits for ushort and for what came from such a picture, else 8. Floats are from 0 to 1, and
/// `notes` hears if some had to be clamped. Throws DataError if an integer doesn't fit.
void write_png(Array array, const Sink& sink, const Notes& notes);

} // namespace oclpp::data
