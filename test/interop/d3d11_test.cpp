#include "support/d3d11_device.hpp"

namespace oclpp::test {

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
    CHECK_FAILS_AS(Unsupported, d3d11::context_from(device, InteropPath::copied),
                   "only the shared and the staged");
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

TEST_CASE_FIXTURE(OnD3d11, "an acquire and a release that wait for another thread stay on their own") {
    const auto vertices = d3d_buffer({1});
    const auto data = Buffer<int>::from_d3d11_buffer(queue, {}, vertices.Get());
    const UserEvent gate(context);
    data.d3d11_acquire().ewait(gate).enq();
    kernel("add").cmd().args(data, 1).for_each(1).enq();
    const Thread opener([&] {
        std::this_thread::sleep_for(20ms);
        gate.complete();
    });
    data.d3d11_release().enq();
    CHECK(contents(vertices.Get()) == Ints{2});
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
        CHECK(image.interop_path() == path());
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
