#pragma once

// It includes no OpenGL header, so it goes with any loader. Everything here needs a current OpenGL context,
// of version 3.1 or later and not OpenGL ES, and leaves its bindings and pixel-store state as they were.

#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>

namespace oclpp {
namespace detail {

OCLPP_MODULE_API Memory create_gl_buffer(const ExternalRequest& request, std::size_t len,
                                         const ElementType& element);
OCLPP_MODULE_API Memory create_gl_texture(const ExternalRequest& request, const ImageFormat& format,
                                          const Dims& dims);

} // namespace detail

namespace gl {

/// A context on the device that drives this thread's EGL, GLX or WGL context, else on `Device::select()`.
/// `OCLPP_DEVICE` overrides the choice. Its objects try `path` first. Throws Unsupported, with the reason, if
/// the device can't take that path.
[[nodiscard]] OCLPP_MODULE_API Context context_from_current(InteropPath path = InteropPath::automatic,
                                                            Site site = Site::current());

/// The path that a small buffer of the application's takes by default in this context. Another may be faster
/// for a large one, or necessary for a texture.
[[nodiscard]] OCLPP_MODULE_API InteropPath path_of(const Context& context);

/// A new OpenGL buffer of `len` elements with undefined contents. It takes the `imported` path where that
/// works, and is otherwise like one from `Buffer::from_gl_buffer`. It is deleted after its last handle is
/// gone. Don't map it, resize it or delete it through OpenGL.
template <Element T>
[[nodiscard]] Buffer<T> create_buffer(const QueueOrContext& where, std::size_t len, MemFlags flags = {},
                                      InteropPath path = InteropPath::automatic,
                                      Site site = Site::current()) {
    return detail::Internals::make<Buffer<T>>(
        detail::create_gl_buffer({where, flags, path, site}, len, element_type<T>()));
}

/// Likewise a 1D, 2D or 3D texture, with one level and `GL_NEAREST` filters. Throws Unsupported if OpenGL or
/// the device lacks the format.
template <Pixel P>
[[nodiscard]] Image<P> create_texture(const QueueOrContext& where, const Dims& dims, MemFlags flags = {},
                                      InteropPath path = InteropPath::automatic,
                                      Site site = Site::current()) {
    return detail::as_image<P>(detail::create_gl_texture({where, flags, path, site}, P::format, dims), site);
}

/// OpenGL's name of a buffer or an image that was made here or wrapped. Throws Error for other memory.
[[nodiscard]] OCLPP_MODULE_API unsigned name_of(const Memory& object, Site site = Site::current());

/// Acquires buffers and images together, until the result is destroyed. It throws as an AcquireCmd does.
template <std::derived_from<Memory>... Objects>
    requires(sizeof...(Objects) != 0)
Acquisition acquire(const LocatedQueue& on, const Objects&... objects) {
    return detail::Internals::make<Acquisition>(detail::GraphicsApi::gl, on.queue,
                                                std::vector<Memory>{objects...}, on.site);
}

} // namespace gl

namespace detail {

OCLPP_MODULE_API Memory wrap_gl_buffer(const ExternalRequest& request, unsigned name,
                                       const ElementType& element);
OCLPP_MODULE_API Memory wrap_gl_texture(const ExternalRequest& request, unsigned name, unsigned level);
OCLPP_MODULE_API Memory wrap_gl_renderbuffer(const ExternalRequest& request, unsigned name);

template <class Object>
struct NeedsGlHeader {
    static constexpr auto buffer = wrap_gl_buffer;
    static constexpr auto texture = wrap_gl_texture;
    static constexpr auto renderbuffer = wrap_gl_renderbuffer;
};

} // namespace detail
} // namespace oclpp
