// Enlarges a 2 by 2 image with a filtering sampler, and looks at the result through a map.
#include <oclpp/oclpp.hpp>

#include <cstdio>

using namespace oclpp;

constexpr const char* source = R"(
kernel void resize(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 place = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(to));
    write_imagef(to, at, read_imagef(from, sampler, place));
})";

int main() {
    const auto pq = ProQue::builder().src(source).dims({4, 4}).build();
    const auto corners =
        pq.image_builder<R32Float>().dims({2, 2}).copy_host_slice({{0}, {16}, {32}, {48}}).build();
    const auto enlarged = pq.image_builder<R32Float>().build();
    const auto smooth =
        Sampler::builder().context(pq.context()).normalized_coords().filter(FilterMode::linear).build();

    pq.kernel_builder("resize").args(corners, smooth, enlarged).build().enq();

    const ImageMap<const R32Float> map = enlarged.map().read().enq();
    for (std::size_t y = 0; y < map.height(); ++y) {
        for (const R32Float pixel : map.row(y)) {
            std::printf(" %2.0f", pixel.r);
        }
        std::puts("");
    }
}
