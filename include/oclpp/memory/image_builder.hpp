#pragma once

#include <oclpp/memory/memory_builder.hpp>
#include <oclpp/memory/pixels.hpp>

namespace oclpp {

template <ImagePixel P = AnyPixel>
class Image;
template <Element T>
class Buffer;

namespace detail {

/// Throws Error unless `image` has this format, and that has pixels of this size.
OCLPP_API void check_pixel_type(const Memory& image, const ImageFormat& format, std::size_t size, Site site);

template <class P>
Image<P> as_image(Memory image, Site site) {
    if constexpr (!std::same_as<P, AnyPixel>) {
        check_pixel_type(image, P::format, sizeof(P), site);
    }
    return Internals::make<Image<P>>(std::move(image));
}

} // namespace detail

/// Needs a context or a queue, and dims. With no `fill_val`, host range or buffer, the contents are
/// undefined.
template <ImagePixel P>
class [[nodiscard]] ImageBuilder : public MemoryBuilder<ImageBuilder<P>> {
    using Host = detail::HostPixel<P>;

public:
    ImageBuilder() {
        if constexpr (!std::same_as<P, AnyPixel>) {
            this->untyped_.format(P::format);
        }
    }

    /// In pixels. Their number makes it a 1D, 2D or 3D image.
    ImageBuilder& dims(const Dims& dims) & {
        this->untyped_.dims(dims);
        return *this;
    }
    ImageBuilder dims(const Dims& dims) && { return std::move(this->dims(dims)); }

    /// Makes it an array of so many 1D or 2D images.
    ImageBuilder& layers(std::size_t count) & {
        this->untyped_.layers(count);
        return *this;
    }
    ImageBuilder layers(std::size_t count) && { return std::move(layers(count)); }

    ImageBuilder& format(const ImageFormat& format) &
        requires std::same_as<P, AnyPixel>
    {
        this->untyped_.format(format);
        return *this;
    }
    ImageBuilder format(const ImageFormat& format) &&
        requires std::same_as<P, AnyPixel>
    {
        return std::move(this->format(format));
    }

    template <PixelData<P> T = Host>
    ImageBuilder& fill_val(const T& pixel) & {
        this->untyped_.fill_val(detail::bytes_of(pixel));
        return *this;
    }
    template <PixelData<P> T = Host>
    ImageBuilder fill_val(const T& pixel) && {
        return std::move(fill_val(pixel));
    }

    /// Starts the image as a copy of `host`, taken in `build`.
    template <PixelRange<P> Range = std::vector<Host>>
    ImageBuilder& copy_host_slice(Range&& host) & {
        this->untyped_.copy_host_slice(detail::pixel_data(std::forward<Range>(host)));
        return *this;
    }
    template <PixelRange<P> Range = std::vector<Host>>
    ImageBuilder copy_host_slice(Range&& host) && {
        return std::move(copy_host_slice(std::forward<Range>(host)));
    }

    /// Makes `host` the image's storage. It must outlive the image and every command on it, and it is
    /// up to date only while mapped.
    template <LastingPixelRange<P> Range>
    ImageBuilder& use_host_slice(Range&& host) & {
        this->untyped_.use_host_slice(detail::pixel_data(std::forward<Range>(host)));
        return *this;
    }
    template <LastingPixelRange<P> Range>
    ImageBuilder use_host_slice(Range&& host) && {
        return std::move(use_host_slice(std::forward<Range>(host)));
    }

    /// Makes `buffer` the image's storage; commands on the two are ordered. The image takes the buffer's
    /// context, default queue and flags, and by default is 1D and as long as the buffer. Few devices can make
    /// it 2D.
    template <PixelData<P> T>
    ImageBuilder& buffer(const Buffer<T>& buffer) & {
        this->untyped_.storage(buffer);
        return *this;
    }
    template <PixelData<P> T>
    ImageBuilder buffer(const Buffer<T>& buffer) && {
        return std::move(this->buffer(buffer));
    }

    /// The pixels from one row to the next in the host range or the buffer, which must hold the last row's
    /// padding too. By default there is none. The layers of a 1D array count as rows.
    ImageBuilder& row_pitch(std::size_t pixels) & {
        this->untyped_.row_pitch(pixels);
        return *this;
    }
    ImageBuilder row_pitch(std::size_t pixels) && { return std::move(row_pitch(pixels)); }

    /// Likewise from one slice, or 2D layer, to the next.
    ImageBuilder& slice_pitch(std::size_t pixels) & {
        this->untyped_.slice_pitch(pixels);
        return *this;
    }
    ImageBuilder slice_pitch(std::size_t pixels) && { return std::move(slice_pitch(pixels)); }

    /// Throws Unsupported, listing near formats, if a device lacks this one, and Error if something is
    /// missing or contradictory, or the size is above a device's limit.
    [[nodiscard]] Image<P> build(Site site = Site::current()) const {
        return detail::as_image<P>(this->untyped_.build_image(site), site);
    }
};

} // namespace oclpp
