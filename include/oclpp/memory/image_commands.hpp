#pragma once

#include <oclpp/memory/external.hpp>
#include <oclpp/memory/image_builder.hpp>
#include <oclpp/memory/image_copy.hpp>
#include <oclpp/memory/image_fill.hpp>
#include <oclpp/memory/image_map.hpp>
#include <oclpp/memory/image_transfer.hpp>
#include <oclpp/memory/migrate.hpp>
#include <oclpp/memory/read_vec.hpp>

namespace oclpp {
namespace detail {

/// How many `element_size` bytes the whole image is. Throws Error if it is no whole number.
OCLPP_API std::size_t image_len_as(const Memory& image, std::size_t element_size, Site site);

} // namespace detail

/// Makes the commands of an image. `Image<P>` has all of these functions, and so has its `cmd()`. Commands
/// hold host memory as a buffer's do. Functions that take a `queue` use the default queue if it is empty.
template <ImagePixel P>
class ImageCommands : public Memory, public ExternalCommands<ImageCommands<P>> {
    using Internals = detail::Internals;
    using Host = detail::HostPixel<P>;

public:
    template <LastingPixelRange<P> Range>
    ImageReadCmd read(Range&& dst) const {
        return reader()(detail::pixel_data(std::forward<Range>(dst)));
    }

    template <PixelRange<P> Range = std::vector<Host>>
    ImageWriteCmd write(Range&& src) const {
        return Internals::make<ImageWriteCmd>(detail::make_image_transfer(
            *this, detail::Direction::to_device, detail::pixel_data(std::forward<Range>(src))));
    }

    /// Stores exactly these bits, which must be as many as a pixel has.
    template <PixelData<P> T = Host>
    ImageFillCmd fill(const T& pixel) const {
        return Internals::make<ImageFillCmd>(detail::make_image_fill(*this, detail::bytes_of(pixel)));
    }

    /// Stores red, green, blue and alpha as a kernel's `write_image` would: `int4` for signed integer
    /// channels, `uint4` for unsigned ones, and `float4` for the rest.
    template <class T = float>
        requires(std::same_as<T, float> || std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>)
    ImageFillCmd fill_color(const Vec<T, 4>& color) const {
        return Internals::make<ImageFillCmd>(
            detail::make_color_fill(*this, detail::bytes_of(color), detail::scalar_of<T>()));
    }

    template <class Q>
        requires(std::same_as<P, Q> || std::same_as<P, AnyPixel> || std::same_as<Q, AnyPixel>)
    ImageCopyCmd copy(const Image<Q>& dst) const {
        return Internals::make<ImageCopyCmd>(detail::make_image_copy(*this, dst));
    }

    template <PixelData<P> T>
    ImageBufferCopyCmd copy_to_buffer(const Buffer<T>& dst) const {
        return Internals::make<ImageBufferCopyCmd>(detail::make_copy_to_buffer(*this, dst, sizeof(T)));
    }
    template <PixelData<P> T>
    ImageBufferCopyCmd copy_from_buffer(const Buffer<T>& src) const {
        return Internals::make<ImageBufferCopyCmd>(detail::make_copy_from_buffer(*this, src, sizeof(T)));
    }

    ImageMapCmd<Host> map() const {
        return Internals::make<ImageMapCmd<Host>>(detail::make_image_map(*this));
    }

    MigrateCmd migrate() const { return Internals::make<MigrateCmd>(detail::make_migrate(*this)); }

    /// All the pixels, row by row with no padding; for AnyPixel, their bytes. Blocks.
    template <PixelData<P> T = Host>
    [[nodiscard]] std::vector<T> read_vec(const Queue& queue = {}, Site site = Site::current()) const {
        return detail::read_vec<T>(detail::image_len_as(*this, sizeof(T), site), reader(), queue, site);
    }
    template <PixelData<P> T = Host>
    Future<std::vector<T>> read_vec_async(const Queue& queue = {}, Site site = Site::current()) const {
        return detail::read_vec_async<T>(detail::image_len_as(*this, sizeof(T), site), reader(), queue, site);
    }

protected:
    ImageCommands() = default;
    explicit ImageCommands(Memory memory) : Memory(std::move(memory)) {}

private:
    [[nodiscard]] auto reader() const {
        return [this](detail::HostData host) {
            return Internals::make<ImageReadCmd>(
                detail::make_image_transfer(*this, detail::Direction::to_host, std::move(host)));
        };
    }
};

} // namespace oclpp
