#pragma once

// It includes no OpenGL header, so it goes with any loader. Everything here needs a current OpenGL context,
// of version 3.1 or later and not OpenGL ES, and leaves its bindings and pixel-store state as they were.

#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>

namespace oclpp {
namespace gl {

/// A context on the device that drives this thread's EGL, GLX or WGL context, else on `Device::select()`.
/// `OCLPP_DEVICE` overrides the choice. With `shared`, it throws Unsupported, with the reason, if that device
/// can't share.
[[nodiscard]] OCLPP_MODULE_API Context context_from_current(InteropPath path = InteropPath::automatic,
                                                            Site site = Site::current());

/// The path that objects of this context take by default. Any context can take the staged one.
[[nodiscard]] OCLPP_MODULE_API InteropPath path_of(const Context& context);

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
