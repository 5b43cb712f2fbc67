#include "arguments/describe.hpp"
#include "data/convert.hpp"
#include "data/scalars.hpp"
#include "data/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace oclpp::cli {
namespace {

struct Channel {
    ChannelType type;
    Scalar scalar;
    Sampled sampled;
    /// What is stored for an alpha of 1.
    double opaque;
};

/// The last of each kind is its widest.
constexpr std::array<Channel, 12> channels{{{ChannelType::unorm8, Scalar::u8, Sampled::floats, 255},
                                            {ChannelType::unorm16, Scalar::u16, Sampled::floats, 65535},
                                            {ChannelType::snorm8, Scalar::i8, Sampled::floats, 127},
                                            {ChannelType::snorm16, Scalar::i16, Sampled::floats, 32767},
                                            {ChannelType::float16, Scalar::f16, Sampled::floats, 1},
                                            {ChannelType::float32, Scalar::f32, Sampled::floats, 1},
                                            {ChannelType::sint8, Scalar::i8, Sampled::ints, 1},
                                            {ChannelType::sint16, Scalar::i16, Sampled::ints, 1},
                                            {ChannelType::sint32, Scalar::i32, Sampled::ints, 1},
                                            {ChannelType::uint8, Scalar::u8, Sampled::uints, 1},
                                            {ChannelType::uint16, Scalar::u16, Sampled::uints, 1},
                                            {ChannelType::uint32, Scalar::u32, Sampled::uints, 1}}};

/// For 1, 2 and 4 channels.
constexpr std::array orders{ChannelOrder::r, ChannelOrder::rg, ChannelOrder::rgba};

const Channel& channel_of(const ImageFormat& format) {
    return *std::ranges::find(channels, format.type, &Channel::type);
}

std::size_t channel_count(const ImageFormat& format) {
    return format.pixel_bytes() / data::size_of(channel_of(format).scalar);
}

/// The one that stores `scalar` as it is, or else the widest.
const Channel& channel_for(Sampled sampled, Scalar scalar) {
    const Channel* best = &channels.front();
    for (const Channel& channel : channels) {
        if (channel.sampled == sampled && (best->sampled != sampled || best->scalar != scalar)) {
            best = &channel;
        }
    }
    return *best;
}

std::size_t rank_of(ImageKind kind) {
    switch (kind) {
    case ImageKind::image1d:
    case ImageKind::image1d_buffer: return 1;
    case ImageKind::image1d_array:
    case ImageKind::image2d: return 2;
    default: return 3;
    }
}

Dims extent_of(const data::Shape& shape, std::size_t rank) {
    switch (rank) {
    case 1: return shape[0];
    case 2: return {shape[1], shape[0]};
    default: return {shape[2], shape[1], shape[0]};
    }
}

} // namespace

DeviceArray describe_image(std::string name, ImageKind kind, const Source& source, Sampled sampled,
                           std::optional<ImageFormat> format) {
    const std::size_t rank = rank_of(kind);
    const std::size_t wanted = format ? channel_count(*format) : 4;
    data::Array numbers =
        source.open((format ? channel_of(*format) : channel_for(sampled, Scalar::other)).scalar,
                    source.is_table() ? 0 : wanted);

    const std::size_t given = numbers.shape.size() == rank + 1 ? numbers.shape.back() : 1;
    const std::size_t stored = given == 3 ? 4 : given;
    if ((numbers.shape.size() != rank && numbers.shape.size() != rank + 1) || given == 0 || given > 4 ||
        (format && stored != wanted)) {
        throw data::DataError(fmt::format("{} has the shape {}, but '{}' is an {}_t, which needs {} and {}",
                                          numbers.name, data::tuple_text(numbers.shape), name,
                                          to_string(kind),
                                          rank == 1 ? "1 axis" : fmt::format("{} axes", rank),
                                          format ? fmt::format("the channels of {}", to_string(*format))
                                                 : "may have one more, of 1 to 4 channels"));
    }
    if (!format) {
        format = {orders.at(stored / 2), channel_for(sampled, numbers.scalar).type};
    }
    const Channel& channel = channel_of(*format);
    const ImageLayout layout{kind, *format, extent_of(numbers.shape, rank)};
    if (numbers.white != 0 && channel.opaque != 1 && channel.opaque != numbers.white) {
        throw data::DataError(fmt::format("{} has {} for white, but {} has {}; take its own depth, or floats",
                                          numbers.name, numbers.white, to_string(*format), channel.opaque));
    }
    if (given == 3) {
        numbers = data::padded(data::converted(std::move(numbers), channel.scalar), channel.opaque);
    }
    const ElementType pixel{channel.scalar, static_cast<std::uint8_t>(stored), format->pixel_bytes()};
    DeviceArray array = describe_buffer(std::move(name), pixel, std::move(numbers));
    array.layout = layout;
    return array;
}

ImageFormat parse_format(std::string_view text) {
    for (const ChannelOrder order : orders) {
        for (const Channel& channel : channels) {
            if (data::lowered(to_string(ImageFormat{order, channel.type})) == data::lowered(text)) {
                return {order, channel.type};
            }
        }
    }
    throw UsageError(
        fmt::format("--format: '{}' is no format. One is R, Rg or Rgba, and then 8Unorm, 16Unorm, "
                    "8Snorm, 16Snorm, 16Float, 32Float, or 8, 16 or 32 and Sint or Uint",
                    text));
}

Sampled sampled_of(const ImageFormat& format) {
    return channel_of(format).sampled;
}

} // namespace oclpp::cli
