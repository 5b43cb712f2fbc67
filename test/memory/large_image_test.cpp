// Commands on images, and between images and buffers, whose offsets and sizes don't fit into 32 bits.
#include "support/support.hpp"

#include <algorithm>

namespace oclpp::test {
namespace {

using Wide = Rgba32Uint;
using WideImage = Image<Wide>;

constexpr std::size_t pixels_in_2_gib = (std::size_t{1} << 31U) / sizeof(Wide);
constexpr std::size_t pixels_in_4_gib = 2 * pixels_in_2_gib;
/// Counted in memory order.
constexpr std::array<std::size_t, 5> wide_spots{0, pixels_in_2_gib - 1, pixels_in_2_gib, pixels_in_4_gib - 1,
                                                pixels_in_4_gib};

Wide red(int value) {
    return {static_cast<std::uint32_t>(value), 0, 0, 0};
}

Dims position_in(const WideImage& image, std::size_t spot) {
    const Dims extent = image.extent();
    const std::size_t row = spot / extent[0];
    return extent.rank() == 2 ? Dims(spot % extent[0], row)
                              : Dims(spot % extent[0], row % extent[1], row / extent[1]);
}

/// Makes `command` work on one pixel.
template <class Command>
Command on_spot(Command command, const WideImage& image, std::size_t spot) {
    return std::move(command).origin(position_in(image, spot)).region({1, 1, 1});
}

Ints reds_at_spots(const WideImage& image) {
    Ints values;
    for (const std::size_t spot : wide_spots) {
        std::vector<Wide> pixel(1);
        on_spot(image.read(pixel), image, spot).enq();
        values.push_back(static_cast<int>(pixel[0].r));
    }
    return values;
}

struct OnLargeImages : OnQueue {
    /// Calls `check` with an image of each kind that has 1 to 5 at the spots.
    template <class Check>
    void with_each_kind(Check check) const {
        for (const auto& [kind, extent] : {std::pair{ImageKind::image2d, Dims(16384, 16385)},
                                           {ImageKind::image3d, Dims(1024, 1024, 257)},
                                           {ImageKind::image2d_array, Dims(1024, 1024, 257)}}) {
            CAPTURE(kind);
            if (skips_long_test(extent.len() * sizeof(Wide)) ||
                skipped(!std::ranges::equal(extent.padded(1),
                                            max_image_extent(queue.device(), kind).padded(1),
                                            std::less_equal()),
                        "an image of " + printed(extent))) {
                continue;
            }
            const WideImage image = builder_of(kind, extent).build();
            int number = 0;
            for (const std::size_t spot : wide_spots) {
                on_spot(image.write(std::vector{red(++number)}), image, spot).enq();
            }
            REQUIRE(reds_at_spots(image) == iota(5, 1));
            check(image);
        }
    }

    ImageBuilder<Wide> builder_of(ImageKind kind, const Dims& extent) const {
        return kind == ImageKind::image2d_array
                   ? WideImage::builder().queue(queue).dims({extent[0], extent[1]}).layers(extent[2])
                   : WideImage::builder().queue(queue).dims(extent);
    }
};

} // namespace

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: fills") {
    with_each_kind([](const WideImage& image) {
        image.fill(red(7)).enq();
        CHECK(reds_at_spots(image) == Ints(5, 7));
        on_spot(image.fill(red(8)), image, pixels_in_2_gib).enq();
        on_spot(image.fill(red(9)), image, pixels_in_4_gib).enq();
        CHECK(reds_at_spots(image) == Ints{7, 7, 8, 7, 9});
    });
}

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: reads, writes and first contents") {
    with_each_kind([&](const WideImage& image) {
        std::vector<Wide> host = image.read_vec();
        for (const std::size_t spot : wide_spots) {
            host[spot].r += 10;
        }
        image.write(host).enq();
        CHECK(reds_at_spots(image) == iota(5, 11));
        CHECK(reds_at_spots(builder_of(image.kind(), image.extent()).copy_host_slice(host).build()) ==
              iota(5, 11));
    });
}

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: copies") {
    with_each_kind([&](const WideImage& image) {
        const WideImage to = builder_of(image.kind(), image.extent()).build();
        image.copy(to).enq();
        CHECK(reds_at_spots(to) == iota(5, 1));
        on_spot(image.copy(to), image, pixels_in_2_gib).dst_origin(position_in(to, pixels_in_4_gib)).enq();
        CHECK(reds_at_spots(to) == Ints{1, 2, 3, 4, 3});
    });
}

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: copies to and from a buffer") {
    with_each_kind([&](const WideImage& image) {
        const auto linear = Buffer<Wide>::with_capacity(queue, image.len());
        image.copy_to_buffer(linear).enq();
        on_spot(image.copy_to_buffer(linear), image, 0).buffer_offset(pixels_in_4_gib).enq();
        const WideImage to = builder_of(image.kind(), image.extent()).build();
        to.copy_from_buffer(linear).enq();
        CHECK(reds_at_spots(to) == Ints{1, 2, 3, 4, 1});
        on_spot(to.copy_from_buffer(linear), to, 0).buffer_offset(pixels_in_2_gib).enq();
        CHECK(reds_at_spots(to) == Ints{3, 2, 3, 4, 1});
    });
}

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: a small one, and the far end of a buffer") {
    if (skips_long_test((pixels_in_4_gib + 2) * sizeof(Wide))) {
        return;
    }
    const auto linear = Buffer<Wide>::with_capacity(queue, pixels_in_4_gib + 2);
    const auto end = linear.sub_buffer().offset(pixels_in_4_gib).len(2).build();
    const WideImage image = builder_of(ImageKind::image2d, {1, 1}).build();
    image.fill(red(1)).enq();
    image.copy_to_buffer(end).enq();
    image.fill(red(2)).enq();
    image.copy_to_buffer(linear).buffer_offset(pixels_in_4_gib + 1).enq();
    CHECK(end.read_vec() == std::vector{red(1), red(2)});
    image.copy_from_buffer(end).enq();
    CHECK(image.read_vec()[0].r == 1);
}

TEST_CASE_FIXTURE(OnLargeImages, "images beyond 4 GiB: maps") {
    with_each_kind([](const WideImage& image) {
        on_spot(image.map().write(), image, pixels_in_2_gib).enq()(0) = red(7);
        CHECK(reds_at_spots(image) == Ints{1, 2, 7, 4, 5});
        const auto last = position_in(image, pixels_in_4_gib).padded(0);
        CHECK(image.map().read().enq()(last[0], last[1], last[2]).r == 5);
    });
}

} // namespace oclpp::test
