#pragma once

#include <png.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

/// Saves a square of RGBA pixels, whose first row is the lowest.
inline void save_png(const char* file, std::span<const std::uint8_t> pixels, int side) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = image.height = static_cast<png_uint_32>(side);
    image.format = PNG_FORMAT_RGBA;
    if (png_image_write_to_file(&image, file, 0, pixels.data(), -4 * side, nullptr) == 0) {
        throw std::runtime_error(std::string("cannot write ") + file + ": " +
                                 static_cast<const char*>(image.message));
    }
}
