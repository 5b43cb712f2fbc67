#pragma once

#include <oclpp/memory/image_commands.hpp>

namespace oclpp {
namespace detail {

struct ImageShape {
    ImageKind kind = ImageKind::image2d;
    ImageFormat format;
    /// With an array's layers as the last dimension.
    Dims extent;
};

/// Throws Error if the handle is empty.
OCLPP_API const ImageShape& shape_of(const Memory& image);
OCLPP_API Dims dims_of(const ImageShape& shape);
OCLPP_API Memory wrap_image(Handle<cl_mem> handle);
OCLPP_API std::ostream& print_image(std::ostream& out, const Memory& image);

} // namespace detail

/// Pixels of type `P` in one, two or three dimensions, or an array of 1D or 2D layers. `Image<>` has its
/// format chosen at run time. Copies of the handle share the memory. Sizes and positions are in pixels.
template <ImagePixel P>
class Image : public ImageCommands<P>,
              public detail::Wrapper<Image<P>, cl_mem>,
              public DefaultQueueSetter<Image<P>> {
public:
    using value_type = detail::HostPixel<P>;

    Image() = default;
    /// Any image can stand for one with a run-time format.
    template <Pixel Q>
        requires std::same_as<P, AnyPixel>
    Image(const Image<Q>& typed) : ImageCommands<P>(typed) {}

    [[nodiscard]] static ImageBuilder<P> builder() { return {}; }

    [[nodiscard]] static std::vector<ImageFormat> supported_formats(const Context& context,
                                                                    ImageKind kind = ImageKind::image2d,
                                                                    MemFlags access = MemFlags::read_write,
                                                                    Site site = Site::current()) {
        return oclpp::supported_formats(context, kind, access, site);
    }

    // These work as `Buffer::from_gl_buffer` does. The kind, size and format are the object's: they throw
    // Error if that is not `P`'s, and Unsupported if OpenCL or the device lacks it.

    /// One mip level of a 1D, 2D, 3D, rectangle or array texture.
    [[nodiscard]] static Image from_gl_texture(const QueueOrContext& where, MemFlags flags, unsigned name,
                                               unsigned level = 0, InteropPath path = InteropPath::automatic,
                                               Site site = Site::current()) {
        return detail::as_image<P>(
            detail::NeedsGlHeader<Image>::texture({where, flags, path, site}, name, level), site);
    }
    [[nodiscard]] static Image from_gl_renderbuffer(const QueueOrContext& where, MemFlags flags,
                                                    unsigned name, InteropPath path = InteropPath::automatic,
                                                    Site site = Site::current()) {
        return detail::as_image<P>(
            detail::NeedsGlHeader<Image>::renderbuffer({where, flags, path, site}, name), site);
    }
    /// One subresource: a mip level of one layer.
    [[nodiscard]] static Image from_d3d11_texture2d(const QueueOrContext& where, MemFlags flags,
                                                    ID3D11Texture2D* texture, unsigned subresource = 0,
                                                    InteropPath path = InteropPath::automatic,
                                                    Site site = Site::current()) {
        return detail::as_image<P>(
            detail::NeedsD3d11Header<Image>::texture2d({where, flags, path, site}, texture, subresource),
            site);
    }
    [[nodiscard]] static Image from_d3d11_texture3d(const QueueOrContext& where, MemFlags flags,
                                                    ID3D11Texture3D* texture, unsigned subresource = 0,
                                                    InteropPath path = InteropPath::automatic,
                                                    Site site = Site::current()) {
        return detail::as_image<P>(
            detail::NeedsD3d11Header<Image>::texture3d({where, flags, path, site}, texture, subresource),
            site);
    }

    [[nodiscard]] ImageKind kind() const { return detail::shape_of(*this).kind; }
    [[nodiscard]] ImageFormat format() const { return detail::shape_of(*this).format; }
    /// Of one layer.
    [[nodiscard]] Dims dims() const { return detail::dims_of(detail::shape_of(*this)); }
    /// `dims()`, and for an array its layers: the work size that gives each pixel an item.
    [[nodiscard]] Dims extent() const { return detail::shape_of(*this).extent; }
    // Each is 1 for an image that doesn't have it.
    [[nodiscard]] std::size_t width() const { return dims().padded(1)[0]; }
    [[nodiscard]] std::size_t height() const { return dims().padded(1)[1]; }
    [[nodiscard]] std::size_t depth() const { return dims().padded(1)[2]; }
    [[nodiscard]] std::size_t layers() const { return dims() == extent() ? 1 : extent()[dims().rank()]; }
    /// The number of pixels; 0 for an empty handle.
    [[nodiscard]] std::size_t len() const { return *this ? extent().len() : 0; }
    [[nodiscard]] bool empty() const noexcept { return this->size_bytes() == 0; }

    /// Offers every command: `image.cmd().read(host)` is `image.read(host)`.
    [[nodiscard]] ImageCommands<P> cmd() const { return *this; }

    /// The same image with its pixel type known. Throws Error if the format is another.
    template <ImagePixel Q>
    [[nodiscard]] Image<Q> as(Site site = Site::current()) const {
        return detail::as_image<Q>(*this, site);
    }

    friend std::ostream& operator<<(std::ostream& out, const Image& image) {
        return detail::print_image(out, image);
    }

private:
    friend detail::Internals;
    explicit Image(Memory memory) : ImageCommands<P>(std::move(memory)) {}
    explicit Image(detail::Handle<cl_mem> handle)
        : Image(detail::as_image<P>(detail::wrap_image(std::move(handle)), {})) {}
};

} // namespace oclpp
