#include "support/images.hpp"

#include <oclpp/d3d11.hpp>

#include <d3d11.h>
#include <wrl/client.h>

namespace oclpp::test {
namespace {

using Microsoft::WRL::ComPtr;

ComPtr<ID3D11Device> make_device() {
    ComPtr<ID3D11Device> device;
    REQUIRE(SUCCEEDED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                        D3D11_SDK_VERSION, &device, nullptr, nullptr)));
    return device;
}

ID3D11Device* shared_device() {
    static ID3D11Device* const device = make_device().Detach();
    return device;
}

const Context& interop_context() {
    static const Context& context = *new Context(d3d11::context_from(shared_device()));
    return context;
}

ULONG references(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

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

} // namespace

TEST_CASE_FIXTURE(OnD3d11, "the context takes the path that the device allows, and says why not the other") {
    REQUIRE(d3d11::path_of(context) == path());
    const auto vertices = d3d_buffer({1});
    CHECK(Buffer<int>::from_d3d11_buffer(context, {}, vertices.Get()).interop_path() == path());
    const Context staged = d3d11::context_from(device, InteropPath::staged);
    CHECK(d3d11::path_of(staged) == InteropPath::staged);
    CHECK_FAILS_AS(Unsupported,
                   Buffer<int>::from_d3d11_buffer(staged, {}, vertices.Get(), InteropPath::shared),
                   "does not share");
    if (path() == InteropPath::staged) {
        CHECK_FAILS_AS(Unsupported, d3d11::context_from(device, InteropPath::shared), context.device().name(),
                       "no cl_khr_d3d11_sharing");
    } else {
        CHECK(context.device().supports("cl_nv_d3d11_sharing") == (variable("OCLPP_TEST_SHARING") == "NV"));
    }
    CHECK_FAILS(d3d11::context_from(nullptr), "null pointer");
}

TEST_CASE_FIXTURE(OnD3d11, "Direct3D and a chain take turns on a buffer") {
    const auto vertices = d3d_buffer({0, 0});
    const auto data = Buffer<int>::from_d3d11_buffer(queue, {}, vertices.Get());
    Chain frame;
    frame.then(data.cmd().d3d11_acquire())
        .then(kernel("add").cmd().args(data, 10).for_each(1))
        .then(data.cmd().d3d11_release());
    for (int round = 1; round <= 3; ++round) {
        immediate->UpdateSubresource(vertices.Get(), 0, nullptr, Ints{round, -round}.data(), 0, 0);
        frame.enq();
        CHECK(contents(vertices.Get()) == Ints{round + 10, -round});
    }
}

TEST_CASE_FIXTURE(OnD3d11, "2D textures go both ways, with padded rows") {
    bool padded = false;
    for (const auto& [format, expected] : {std::pair{DXGI_FORMAT_R8_UNORM, R8Unorm::format},
                                           {DXGI_FORMAT_R32_FLOAT, R32Float::format},
                                           {DXGI_FORMAT_R16G16B16A16_SINT, Rgba16Sint::format},
                                           {DXGI_FORMAT_B8G8R8A8_UNORM, Bgra8Unorm::format}}) {
        CAPTURE(expected);
        const std::size_t row = 37 * expected.pixel_bytes();
        const Bytes before = pattern(row * 5);
        const Bytes after = pattern(row * 5, 1);
        // The second level of the second layer.
        const auto texture = texture2d(format, 74, 10, 2, 2);
        immediate->UpdateSubresource(texture.Get(), 3, nullptr, before.data(), static_cast<UINT>(row), 0);
        const auto image = Image<>::from_d3d11_texture2d(queue, {}, texture.Get(), 3);
        CHECK(image.format() == expected);
        CHECK(image.dims() == Dims(37, 5));
        CHECK(image.interop_path() == (format == DXGI_FORMAT_B8G8R8A8_UNORM ? InteropPath::staged : path()));
        exchange(image, before, after);
        const Fetched fetched = fetch(texture.Get(), texture2d(format, 74, 10, 2, 2, true).Get(), 3, row, 5);
        CHECK(fetched.bytes == after);
        padded = padded || fetched.row_pitch > row;
    }
    CHECK(padded);
}

TEST_CASE_FIXTURE(OnD3d11, "a 3D texture goes both ways") {
    D3D11_TEXTURE3D_DESC description{
        37, 5, 3, 1, DXGI_FORMAT_R8_UNORM, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE, 0, 0};
    const Bytes before = pattern(std::size_t{37} * 5 * 3);
    const Bytes after = pattern(before.size(), 1);
    const D3D11_SUBRESOURCE_DATA data{before.data(), 37, 37 * 5};
    ComPtr<ID3D11Texture3D> texture;
    ComPtr<ID3D11Texture3D> twin;
    REQUIRE(SUCCEEDED(device->CreateTexture3D(&description, &data, &texture)));
    description = {37, 5, 3, 1, DXGI_FORMAT_R8_UNORM, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, 0};
    REQUIRE(SUCCEEDED(device->CreateTexture3D(&description, nullptr, &twin)));
    exchange(Image<R8Unorm>::from_d3d11_texture3d(queue, {}, texture.Get()), before, after);
    CHECK(fetch(texture.Get(), twin.Get(), 0, 37, 5, 3).bytes == after);
}

TEST_CASE_FIXTURE(OnD3d11, "a kernel reads what Direct3D rendered, and writes a texture") {
    const auto rendered = texture2d(DXGI_FORMAT_R8_UNORM, 37, 2);
    const auto result = texture2d(DXGI_FORMAT_R8_UNORM, 37, 2);
    ComPtr<ID3D11RenderTargetView> view;
    REQUIRE(SUCCEEDED(device->CreateRenderTargetView(rendered.Get(), nullptr, &view)));
    const auto from = Image<R8Unorm>::from_d3d11_texture2d(queue, MemFlags::read_only, rendered.Get());
    const auto to = Image<R8Unorm>::from_d3d11_texture2d(queue, MemFlags::write_only, result.Get());
    immediate->ClearRenderTargetView(view.Get(), std::array{0.2F, 0.0F, 0.0F, 0.0F}.data());
    {
        const auto held = d3d11::acquire(queue, from, to);
        kernel_of(R"(kernel void k(read_only image2d_t from, write_only image2d_t to) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, 1 - read_imagef(from, at)); })")
            .cmd()
            .args(from, to)
            .for_each(to.extent())
            .enq();
    }
    CHECK(fetch(result.Get(), texture2d(DXGI_FORMAT_R8_UNORM, 37, 2, 1, 1, true).Get(), 0, 37, 2).bytes ==
          Bytes(74, 204));
}

TEST_CASE_FIXTURE(OnD3d11, "references are held while a wrapper lives, and no longer") {
    auto vertices = d3d_buffer({4});
    const ULONG on_device = references(device);
    {
        const auto data = Buffer<int>::from_d3d11_buffer(queue, {}, vertices.Get());
        CHECK(references(vertices.Get()) > 1);
        d3d11::acquire(queue, data).release();
    }
    CHECK_FAILS(Buffer<int2>::from_d3d11_buffer(queue, {}, vertices.Get()), "4 bytes", "no whole number");
    CHECK(eventually([&] { return references(vertices.Get()) == 1 && references(device) == on_device; }));

    const auto data = Buffer<int>::from_d3d11_buffer(queue, {}, vertices.Get());
    vertices.Reset();
    const auto held = d3d11::acquire(queue, data);
    CHECK(data.read_vec() == Ints{4});
}

TEST_CASE_FIXTURE(OnD3d11, "use out of turn, and what can't be wrapped, is refused") {
    const auto vertices = d3d_buffer({1});
    const auto data = Buffer<int>::from_d3d11_buffer(queue, {}, vertices.Get());
    CHECK_FAILS(data.fill(0).enq(), "fill uses the Direct3D 11 buffer", "d3d11_acquire()");
    CHECK_FAILS(data.d3d11_release().enq(), "cannot be released");
    CHECK_FAILS(data.gl_acquire().enq(), "came from OpenGL");
    {
        const auto held = d3d11::acquire(queue, data);
        CHECK_FAILS(data.d3d11_acquire().enq(), "already acquired");
        data.fill(2).enq();
    }
    CHECK(contents(vertices.Get()) == Ints{2});

    const auto fixed = d3d_buffer({7}, D3D11_USAGE_IMMUTABLE);
    CHECK_FAILS(Buffer<int>::from_d3d11_buffer(queue, {}, fixed.Get()), "immutable", "for writing");
    CHECK_FAILS_AS(
        Unsupported,
        Buffer<int>::from_d3d11_buffer(queue, MemFlags::read_only, fixed.Get(), InteropPath::shared),
        "cannot be shared");
    const auto input = Buffer<int>::from_d3d11_buffer(queue, MemFlags::read_only, fixed.Get());
    const auto held = d3d11::acquire(queue, input);
    CHECK(input.read_vec() == Ints{7});

    CHECK_FAILS(Buffer<int>::from_d3d11_buffer(queue, {}, nullptr), "null pointer");
    CHECK_FAILS_AS(
        Unsupported,
        Image<>::from_d3d11_texture2d(queue, {}, texture2d(DXGI_FORMAT_R11G11B10_FLOAT, 2, 2).Get()),
        "unsupported DXGI_FORMAT 26");
    CHECK_FAILS(Image<>::from_d3d11_texture2d(queue, {}, texture2d(DXGI_FORMAT_R8_UNORM, 2, 2).Get(), 1),
                "1 subresource");
}

} // namespace oclpp::test
