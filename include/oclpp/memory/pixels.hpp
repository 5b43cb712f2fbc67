#pragma once

#include <oclpp/base/element.hpp>
#include <oclpp/memory/host_data.hpp>
#include <oclpp/memory/image_format.hpp>

namespace oclpp {

/// A pixel as it is in memory. Any type can be one: it needs a `static constexpr ImageFormat format`, and
/// that format's size. With a `Channel` type, an image also takes host ranges of that.
template <class T>
concept Pixel = Element<T> && std::convertible_to<decltype(T::format), ImageFormat>;

/// Stands for the pixel of an image whose format is chosen at run time.
struct AnyPixel {};

template <class T, ChannelType Type>
struct PixelR {
    using Channel = T;
    static constexpr ImageFormat format{ChannelOrder::r, Type};
    T r;
    friend bool operator==(const PixelR&, const PixelR&) = default;
};

template <class T, ChannelType Type>
struct PixelRg {
    using Channel = T;
    static constexpr ImageFormat format{ChannelOrder::rg, Type};
    T r, g;
    friend bool operator==(const PixelRg&, const PixelRg&) = default;
};

template <class T, ChannelType Type>
struct PixelRgba {
    using Channel = T;
    static constexpr ImageFormat format{ChannelOrder::rgba, Type};
    T r, g, b, a;
    friend bool operator==(const PixelRgba&, const PixelRgba&) = default;
};

struct Bgra8Unorm {
    using Channel = std::uint8_t;
    static constexpr ImageFormat format{ChannelOrder::bgra, ChannelType::unorm8};
    std::uint8_t b, g, r, a;
    friend bool operator==(const Bgra8Unorm&, const Bgra8Unorm&) = default;
};

#define OCLPP_PIXEL_TYPES(name, T, type)                                                                     \
    using R##name = PixelR<T, ChannelType::type>;                                                            \
    using Rg##name = PixelRg<T, ChannelType::type>;                                                          \
    using Rgba##name = PixelRgba<T, ChannelType::type>
OCLPP_PIXEL_TYPES(8Unorm, std::uint8_t, unorm8);
OCLPP_PIXEL_TYPES(8Snorm, std::int8_t, snorm8);
OCLPP_PIXEL_TYPES(8Uint, std::uint8_t, uint8);
OCLPP_PIXEL_TYPES(8Sint, std::int8_t, sint8);
OCLPP_PIXEL_TYPES(16Unorm, std::uint16_t, unorm16);
OCLPP_PIXEL_TYPES(16Snorm, std::int16_t, snorm16);
OCLPP_PIXEL_TYPES(16Uint, std::uint16_t, uint16);
OCLPP_PIXEL_TYPES(16Sint, std::int16_t, sint16);
OCLPP_PIXEL_TYPES(16Float, half, float16);
OCLPP_PIXEL_TYPES(32Uint, std::uint32_t, uint32);
OCLPP_PIXEL_TYPES(32Sint, std::int32_t, sint32);
OCLPP_PIXEL_TYPES(32Float, float, float32);
#undef OCLPP_PIXEL_TYPES

/// What an Image can be of.
template <class P>
concept ImagePixel = std::same_as<P, AnyPixel> || Pixel<P>;

namespace detail {

template <class Range>
using RangeValue = std::remove_cvref_t<decltype(*std::data(std::declval<Range&>()))>;

template <class T, class P>
concept ChannelsOf = std::same_as<T, typename P::Channel> ||
                     (sizeof(T) == sizeof(P) && element_type<T>().scalar == scalar_of<typename P::Channel>());

} // namespace detail

/// What pixels of type `P` can be held as: as they are, as single channels, or as vectors such as `uchar4`.
/// For AnyPixel, anything.
template <class T, class P>
concept PixelData =
    Element<T> && (std::same_as<P, AnyPixel> || std::same_as<T, P> || detail::ChannelsOf<T, P>);

/// Contiguous host memory that holds such data.
template <class Range, class P>
concept PixelRange = PixelData<detail::RangeValue<Range>, P> && HostRange<Range, detail::RangeValue<Range>>;

/// The same, writable and no temporary container.
template <class Range, class P>
concept LastingPixelRange = PixelRange<Range, P> && LastingHostRange<Range, detail::RangeValue<Range>>;

namespace detail {

template <class Range>
HostData pixel_data(Range&& range) {
    return HostData::of<RangeValue<Range>>(std::forward<Range>(range));
}

/// What a `P` is on the host.
template <class P>
using HostPixel = std::conditional_t<std::same_as<P, AnyPixel>, std::byte, P>;

} // namespace detail
} // namespace oclpp
