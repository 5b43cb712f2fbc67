#pragma once

// It includes no Windows header. The staged path uses the device's immediate context, on the thread that
// enqueues, and changes none of its state.

#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>

struct ID3D11Device;

namespace oclpp {
namespace d3d11 {

/// A context on the OpenCL device that drives `device`, else on `Device::select()`. `OCLPP_DEVICE` overrides
/// the choice. With `shared`, it throws Unsupported, with the reason, if that device can't share.
[[nodiscard]] OCLPP_MODULE_API Context context_from(ID3D11Device* device,
                                                    InteropPath path = InteropPath::automatic,
                                                    Site site = Site::current());

/// The path that objects of this context take by default. Any context can take the staged one.
[[nodiscard]] OCLPP_MODULE_API InteropPath path_of(const Context& context);

/// Acquires buffers and images together, until the result is destroyed. It throws as an AcquireCmd does.
template <std::derived_from<Memory>... Objects>
    requires(sizeof...(Objects) != 0)
Acquisition acquire(const LocatedQueue& on, const Objects&... objects) {
    return detail::Internals::make<Acquisition>(detail::GraphicsApi::d3d11, on.queue,
                                                std::vector<Memory>{objects...}, on.site);
}

} // namespace d3d11

namespace detail {

OCLPP_MODULE_API Memory wrap_d3d11_buffer(const ExternalRequest& request, ID3D11Buffer* buffer,
                                          const ElementType& element);
OCLPP_MODULE_API Memory wrap_d3d11_texture2d(const ExternalRequest& request, ID3D11Texture2D* texture,
                                             unsigned subresource);
OCLPP_MODULE_API Memory wrap_d3d11_texture3d(const ExternalRequest& request, ID3D11Texture3D* texture,
                                             unsigned subresource);

template <class Object>
struct NeedsD3d11Header {
    static constexpr auto buffer = wrap_d3d11_buffer;
    static constexpr auto texture2d = wrap_d3d11_texture2d;
    static constexpr auto texture3d = wrap_d3d11_texture3d;
};

} // namespace detail
} // namespace oclpp
