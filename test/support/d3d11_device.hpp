#pragma once

#include "support/images.hpp"

#include <oclpp/d3d11.hpp>

#include <d3d11.h>
#include <wrl/client.h>

namespace oclpp::test {

using Microsoft::WRL::ComPtr;

inline ComPtr<ID3D11Device> make_device() {
    ComPtr<ID3D11Device> device;
    REQUIRE(SUCCEEDED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                        D3D11_SDK_VERSION, &device, nullptr, nullptr)));
    return device;
}

inline ID3D11Device* shared_device() {
    static ID3D11Device* const device = make_device().Detach();
    return device;
}

inline const Context& interop_context() {
    static const Context& context = *new Context(d3d11::context_from(shared_device()));
    return context;
}

inline ULONG references(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

/// A fixture with a Direct3D 11 device, one for the process, and a queue that goes with it.
struct OnD3d11 : OnQueue {
    OnD3d11() : OnQueue{interop_context()} { device->GetImmediateContext(&immediate); }

    static InteropPath path() {
        return variable("OCLPP_TEST_SHARING").empty() ? InteropPath::staged : InteropPath::shared;
    }

    [[nodiscard]] ComPtr<ID3D11Buffer> d3d_buffer(const Ints& values,
                                                  D3D11_USAGE usage = D3D11_USAGE_DEFAULT) const {
        const D3D11_BUFFER_DESC description{
            static_cast<UINT>(4 * values.size()), usage, D3D11_BIND_VERTEX_BUFFER, 0, 0, 0};
        const D3D11_SUBRESOURCE_DATA data{values.data(), 0, 0};
        ComPtr<ID3D11Buffer> made;
        REQUIRE(SUCCEEDED(device->CreateBuffer(&description, &data, &made)));
        return made;
    }

    [[nodiscard]] Ints contents(ID3D11Buffer* of) const {
        D3D11_BUFFER_DESC description{};
        of->GetDesc(&description);
        description = {description.ByteWidth, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, 0, 0};
        ComPtr<ID3D11Buffer> twin;
        device->CreateBuffer(&description, nullptr, &twin);
        const Bytes bytes = fetch(of, twin.Get(), 0, description.ByteWidth).bytes;
        Ints values(bytes.size() / 4);
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    }

    /// With `twin`, one that the host can read.
    [[nodiscard]] ComPtr<ID3D11Texture2D> texture2d(DXGI_FORMAT format, UINT width, UINT height,
                                                    UINT levels = 1, UINT layers = 1,
                                                    bool twin = false) const {
        const D3D11_TEXTURE2D_DESC description{width,
                                               height,
                                               levels,
                                               layers,
                                               format,
                                               {1, 0},
                                               twin ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT,
                                               twin ? 0U
                                                    : D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET,
                                               twin ? UINT{D3D11_CPU_ACCESS_READ} : 0U,
                                               0};
        ComPtr<ID3D11Texture2D> made;
        REQUIRE(SUCCEEDED(device->CreateTexture2D(&description, nullptr, &made)));
        return made;
    }

    struct Fetched {
        Bytes bytes;
        std::size_t row_pitch;
    };
    [[nodiscard]] Fetched fetch(ID3D11Resource* resource, ID3D11Resource* twin, UINT subresource,
                                std::size_t row_bytes, std::size_t rows = 1, std::size_t slices = 1) const {
        immediate->CopyResource(twin, resource);
        D3D11_MAPPED_SUBRESOURCE mapped{};
        REQUIRE(SUCCEEDED(immediate->Map(twin, subresource, D3D11_MAP_READ, 0, &mapped)));
        Bytes bytes;
        for_each_pixel({row_bytes, rows, slices}, [&](auto x, auto y, auto z) {
            bytes.push_back(
                static_cast<const uchar*>(mapped.pData)[x + (y * mapped.RowPitch) + (z * mapped.DepthPitch)]);
        });
        immediate->Unmap(twin, subresource);
        return {bytes, mapped.RowPitch};
    }

    void exchange(const Image<>& image, const Bytes& before, const Bytes& after) const {
        const auto held = d3d11::acquire(queue, image);
        CHECK(image.read_vec<std::uint8_t>() == before);
        image.write(after).enq();
    }

    ID3D11Device* device = shared_device();
    ComPtr<ID3D11DeviceContext> immediate;
};

} // namespace oclpp::test
