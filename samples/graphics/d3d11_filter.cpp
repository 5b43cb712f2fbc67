// A kernel finds the edges in one Direct3D 11 texture and writes them to another, which is then printed.
#include <oclpp/d3d11.hpp>

#include <d3d11.h>
#include <wrl/client.h>

#include <iostream>

using namespace oclpp;
using Microsoft::WRL::ComPtr;

namespace {

constexpr UINT width = 37;
constexpr UINT height = 13;

constexpr const char* source = R"(
constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE;

kernel void edges(read_only image2d_t from, write_only image2d_t to) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 around = read_imagef(from, clamped, at + (int2)(1, 0)) + read_imagef(from, clamped, at - (int2)(1, 0)) +
                          read_imagef(from, clamped, at + (int2)(0, 1)) + read_imagef(from, clamped, at - (int2)(0, 1));
    write_imagef(to, at, 4 * read_imagef(from, clamped, at) - around);
})";

void must(HRESULT result) {
    if (FAILED(result)) {
        throw std::runtime_error("a Direct3D call failed with " + std::to_string(result));
    }
}

ComPtr<ID3D11Texture2D> make_texture(ID3D11Device& device, bool for_host) {
    const D3D11_TEXTURE2D_DESC description{width,
                                           height,
                                           1,
                                           1,
                                           DXGI_FORMAT_R8_UNORM,
                                           {1, 0},
                                           for_host ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT,
                                           for_host ? 0U : UINT{D3D11_BIND_SHADER_RESOURCE},
                                           for_host ? UINT{D3D11_CPU_ACCESS_READ} : 0U,
                                           0};
    ComPtr<ID3D11Texture2D> texture;
    must(device.CreateTexture2D(&description, nullptr, &texture));
    return texture;
}

std::vector<uchar> filled_ellipse() {
    std::vector<uchar> pixels;
    for (int y = -6; y <= 6; ++y) {
        for (int x = -18; x <= 18; ++x) {
            pixels.push_back((x * x) + (9 * y * y) < 256 ? 255 : 0);
        }
    }
    return pixels;
}

} // namespace

int main() try {
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> immediate;
    must(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                           &device, nullptr, &immediate));
    const auto input = make_texture(*device.Get(), false);
    const auto output = make_texture(*device.Get(), false);
    immediate->UpdateSubresource(input.Get(), 0, nullptr, filled_ellipse().data(), width, 0);

    const auto pq = ProQue::builder()
                        .context(d3d11::context_from(device.Get()))
                        .src(source)
                        .dims({width, height})
                        .build();
    const auto from = Image<R8Unorm>::from_d3d11_texture2d(pq.queue(), MemFlags::read_only, input.Get());
    const auto to = Image<R8Unorm>::from_d3d11_texture2d(pq.queue(), MemFlags::write_only, output.Get());
    {
        const auto held = d3d11::acquire(pq.queue(), from, to);
        pq.kernel_builder("edges").args(from, to).build().enq();
    }

    const auto readable = make_texture(*device.Get(), true);
    immediate->CopyResource(readable.Get(), output.Get());
    D3D11_MAPPED_SUBRESOURCE mapped{};
    must(immediate->Map(readable.Get(), 0, D3D11_MAP_READ, 0, &mapped));
    int count = 0;
    for (std::size_t y = 0; y < height; ++y) {
        for (const uchar pixel :
             std::span(static_cast<const uchar*>(mapped.pData) + (y * mapped.RowPitch), width)) {
            std::cout << (pixel != 0 ? '#' : ' ');
            count += pixel != 0 ? 1 : 0;
        }
        std::cout << '\n';
    }
    immediate->Unmap(readable.Get(), 0);
    std::cout << count << " edge pixels, on the " << to.interop_path() << " path\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
