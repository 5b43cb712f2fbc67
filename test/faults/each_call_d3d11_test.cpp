#include "faults/each_call.hpp"
#include "support/d3d11_device.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnD3d11, "Direct3D buffers and textures") {
    const auto vertices = d3d_buffer(Ints(4));
    const auto texture = texture2d(DXGI_FORMAT_R32_FLOAT, 2, 1);
    fail_each_call([&] {
        const Ints start{1, 2, 3, 4};
        immediate->UpdateSubresource(vertices.Get(), 0, nullptr, start.data(), 0, 0);
        immediate->UpdateSubresource(texture.Get(), 0, nullptr, &start[2], 2 * sizeof(int), 0);

        const Queue own = Queue::builder().context(d3d11::context_from(device, path())).build();
        const auto data = Buffer<int>::from_d3d11_buffer(own, {}, vertices.Get(), path());
        const auto image = Image<>::from_d3d11_texture2d(own, MemFlags::read_only, texture.Get(), 0, path());
        {
            const auto held = d3d11::acquire(own, data, image);
            image.copy_to_buffer(data).enq();
        }
        return contents(vertices.Get()) == Ints{3, 4, 3, 4};
    });
    CHECK(eventually([&] { return references(vertices.Get()) == 1 && references(texture.Get()) == 1; }));
}

} // namespace oclpp::test
