#include "data/png.hpp"
#include "data/png_codec.hpp"

#include <fmt/core.h>

#include <memory>
#include <optional>

namespace oclpp::data {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";

/// The bytes of compressed pixels. Walking the chunks also finds a truncated file before any is unpacked.
std::size_t packed_bytes(const Input& input) {
    constexpr std::size_t frame = 12;
    std::size_t packed = 0;
    for (std::size_t at = signature.size();;) {
        const std::string start = input.bytes(at, frame);
        const std::size_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(start.data()));
        const std::string_view type = std::string_view(start).substr(4, 4);
        if (type == "IEND") {
            return packed;
        }
        packed += type == "IDAT" ? length : 0;
        at += frame + length;
    }
}

class Decoder {
public:
    explicit Decoder(const Input& input)
        : codec_(PngCodec::Mode::read, input.name + " is a damaged PNG file: "), input_(input) {}

    /// Reads the header, and gives the array without its reader. Without `channels`, it holds a palette's
    /// indices.
    Array start(std::optional<std::size_t> channels) {
        const std::size_t packed = packed_bytes(input_);
        png_structp png = codec_.png;
        png_infop info = codec_.info;
        png_set_read_fn(png, this, supply);
        codec_.run([&] { png_read_info(png, info); });

        Shape shape{png_get_image_height(png, info), png_get_image_width(png, info)};
        // No stream of deflate unpacks to more than this many times its size.
        constexpr std::size_t best_ratio = 1032;
        if (shape[0] * png_get_rowbytes(png, info) / best_ratio > packed) {
            throw DataError(fmt::format("{} claims {}x{} pixels, which its {} bytes cannot hold", input_.name,
                                        shape[1], shape[0], input_.size));
        }
        has_palette_ = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
        if (!channels && !has_palette_) {
            throw DataError(
                fmt::format("{} has no palette, and so no indices; leave out ':index'", input_.name));
        }
        codec_.run([&] { choose_layout(channels); });
        if (png_get_channels(png, info) > 1) {
            shape.push_back(png_get_channels(png, info));
        }
        const bool deep = png_get_bit_depth(png, info) == 16;
        row_bytes_ = png_get_rowbytes(png, info);
        rows_left_ = shape[0];
        const unsigned white = deep ? 65535U : 255U;
        return {input_.name, deep ? Scalar::u16 : Scalar::u8, shape, {}, channels ? white : 0};
    }

    [[nodiscard]] bool has_palette() const { return has_palette_; }

    /// Each pass of an interlaced picture goes over all its rows.
    [[nodiscard]] std::size_t granule() const { return passes_ == 1 ? row_bytes_ : row_bytes_ * rows_left_; }

    void decode(std::span<std::byte> rows) {
        rows_left_ -= rows.size() / row_bytes_;
        codec_.run([&] {
            for (int pass = 0; pass < passes_; ++pass) {
                for (std::size_t at = 0; at < rows.size(); at += row_bytes_) {
                    png_read_row(codec_.png, reinterpret_cast<png_bytep>(&rows[at]), nullptr);
                }
            }
            if (rows_left_ == 0) {
                png_read_end(codec_.png, nullptr);
            }
        });
    }

private:
    void choose_layout(std::optional<std::size_t> channels) {
        png_structp png = codec_.png;
        (channels ? png_set_expand : png_set_packing)(png);
        if (channels == 3U || channels == 4U) {
            png_set_gray_to_rgb(png);
        }
        if (channels == 2U || channels == 4U) {
            png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
        }
        if constexpr (std::endian::native == std::endian::little) {
            png_set_swap(png);
        }
        passes_ = png_set_interlace_handling(png);
        png_read_update_info(png, codec_.info);
    }

    static void supply(png_structp png, png_bytep bytes, std::size_t count) {
        auto& self = *static_cast<Decoder*>(png_get_io_ptr(png));
        try {
            self.input_.read(self.offset_, std::as_writable_bytes(std::span(bytes, count)));
            self.offset_ += count;
            return;
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
            // libpng must not jump out of a handler.
        }
        png_error(png, "it cannot be read to its end");
    }

    PngCodec codec_;
    Input input_;
    std::size_t offset_ = 0;
    std::size_t row_bytes_ = 0;
    std::size_t rows_left_ = 0;
    int passes_ = 1;
    bool has_palette_ = false;
};

Array decoded(const Input& input, std::optional<std::size_t> channels, const Notes& notes) {
    if (!signature.starts_with(input.bytes(0, std::min(input.size, signature.size())))) {
        throw DataError(fmt::format("{} is not a PNG file", input.name));
    }
    const auto decoder = std::make_shared<Decoder>(input);
    Array array = decoder->start(channels);
    if (channels && decoder->has_palette()) {
        notes(
            fmt::format("{} has a palette, whose colours were read; add ':index' to its name for the indices",
                        input.name));
    }
    array.read = in_blocks(array.size_bytes(), decoder->granule(),
                           [decoder](std::size_t, std::span<std::byte> rows) { decoder->decode(rows); });
    return array;
}

} // namespace

Array read_png(const Input& input, std::size_t channels, const Notes& notes) {
    return decoded(input, channels, notes);
}

Array read_png_indices(const Input& input) {
    return decoded(input, std::nullopt, {});
}

} // namespace oclpp::data
