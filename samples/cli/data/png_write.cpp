#include "data/convert.hpp"
#include "data/png.hpp"
#include "data/png_codec.hpp"
#include "data/scalars.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace oclpp::data {
namespace {

/// Floats from 0 to 1 as whole numbers from 0 to `white`. `clamped` counts those that were further outside
/// than rounding explains.
Array quantized(Array fractions, double white, std::size_t& clamped) {
    return transformed(converted(std::move(fractions), Scalar::f64), [white, &clamped](double fraction) {
        const double level = std::nearbyint(fraction * white);
        const double kept = level > 0 ? std::min(level, white) : 0;
        clamped += kept == level ? 0 : 1;
        return kept;
    });
}

void collect(png_structp png, png_bytep bytes, std::size_t count) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
        return;
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): libpng must not jump out of a handler
    }
    png_error(png, "the host has too little memory");
}

void encode(const Array& array, const Sink& sink) {
    constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                      PNG_COLOR_TYPE_RGB_ALPHA};
    const int colour_type = colour_types.at(array.shape.size() == 2 ? 0 : array.shape[2] - 1);
    const std::size_t row_bytes = array.size_bytes() / array.shape[0];
    PngCodec codec(PngCodec::Mode::write, fmt::format("cannot write {} as PNG: ", array.name));
    std::string encoded;
    png_set_write_fn(codec.png, &encoded, collect, [](png_structp) {});
    codec.run([&] {
        png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(array.shape[1]),
                     static_cast<png_uint_32>(array.shape[0]), array.scalar == Scalar::u16 ? 16 : 8,
                     colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(codec.png, codec.info);
        if constexpr (std::endian::native == std::endian::little) {
            png_set_swap(codec.png);
        }
    });
    for_each_block(array, row_bytes, [&](std::size_t, std::span<const std::byte> rows) {
        codec.run([&] {
            for (std::size_t at = 0; at < rows.size(); at += row_bytes) {
                png_write_row(codec.png, reinterpret_cast<png_const_bytep>(&rows[at]));
            }
        });
        sink(std::exchange(encoded, {}));
    });
    codec.run([&] { png_write_end(codec.png, nullptr); });
    sink(encoded);
}

} // namespace

void check_png_shape(const Shape& shape, std::string_view name) {
    const auto within = [&](std::size_t axis, std::size_t most) {
        return shape[axis] >= 1 && shape[axis] <= most;
    };
    if ((shape.size() != 2 && (shape.size() != 3 || !within(2, 4))) || !within(0, PNG_USER_HEIGHT_MAX) ||
        !within(1, PNG_USER_WIDTH_MAX)) {
        throw DataError(fmt::format("{} has the shape {}, but a PNG has 1 to {} rows and columns, and 1 to 4 "
                                    "channels",
                                    name, tuple_text(shape), PNG_USER_WIDTH_MAX));
    }
}

void write_png(Array array, const Sink& sink, const Notes& notes) {
    check_png_shape(array.shape, array.name);
    const bool deep = array.scalar == Scalar::u16 || (array.scalar != Scalar::u8 && array.white == 65535);
    std::size_t clamped = 0;
    if (is_float(array.scalar)) {
        array = quantized(std::move(array), deep ? 65535 : 255, clamped);
    }
    array = converted(std::move(array), deep ? Scalar::u16 : Scalar::u8);
    encode(array, sink);
    if (clamped != 0) {
        notes(fmt::format("{}: a PNG takes floats from 0 to 1, so {} of {} were clamped", array.name, clamped,
                          array.count()));
    }
}

} // namespace oclpp::data
