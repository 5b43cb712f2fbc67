#include "support/images.hpp"

namespace oclpp::test {
namespace {

struct TooSmallPixel {
    static constexpr ImageFormat format{ChannelOrder::rgba, ChannelType::unorm16};
    std::uint16_t bits;
};

} // namespace

TEST_CASE_FIXTURE(OnQueue, "every format that the device has keeps its bits through write, fill and read") {
    const std::vector<ImageFormat> formats = Image<>::supported_formats(context);
    CHECK(std::ranges::count(formats, Rgba8Unorm::format) == 1);
    for (const ImageFormat& format : formats) {
        CAPTURE(format);
        const std::size_t size = format.pixel_bytes();
        if (size == 0) {
            continue;
        }
        const auto image = Image<>::builder().queue(queue).format(format).dims({5, 3}).build();
        Bytes model = pattern(15 * size);
        image.write(model).enq();
        const auto fill_with = [&]<std::size_t Size>(std::array<std::uint8_t, Size> pixel) {
            if (Size == size) {
                std::ranges::copy(pattern(Size, 9), pixel.begin());
                pixel.front() = 0x80;
                image.fill(pixel).origin({1, 1}).region({3, 1}).enq();
                for (std::size_t x = 6; x < 9; ++x) {
                    std::ranges::copy(pixel, &model[x * size]);
                }
            }
        };
        [&]<std::size_t... Size>(std::index_sequence<Size...>) {
            (fill_with(std::array<std::uint8_t, Size + 1>()), ...);
        }(std::make_index_sequence<16>());
        CHECK(image.read_vec<std::uint8_t>() == model);
    }
}

TEST_CASE_FIXTURE(OnQueue, "a fill stores every value of a normalised channel exactly") {
    const auto narrow = Image<Rgba8Unorm>::builder().queue(queue).dims({64, 1}).build();
    const auto wide = Image<Rgba16Unorm>::builder().queue(queue).dims({64, 1}).build();
    const Bytes bytes = iota<std::uint8_t>(256);
    std::vector<ushort> words(256);
    std::ranges::transform(bytes, words.begin(),
                           [](unsigned i) { return static_cast<ushort>((i * 257) - (i % 255)); });
    for (std::size_t x = 0; x < 64; ++x) {
        narrow.fill({bytes[4 * x], bytes[(4 * x) + 1], bytes[(4 * x) + 2], bytes[(4 * x) + 3]})
            .origin({x, 0})
            .region({1, 1})
            .enq();
        wide.fill({words[4 * x], words[(4 * x) + 1], words[(4 * x) + 2], words[(4 * x) + 3]})
            .origin({x, 0})
            .region({1, 1})
            .enq();
    }
    CHECK(narrow.read_vec<uchar>() == bytes);
    CHECK(wide.read_vec<ushort>() == words);
}

TEST_CASE_FIXTURE(OnQueue, "a fill by copies covers a box larger than its seed") {
    const Rgba16Float pixel{half(1), half(-2), half(0.5F), half(8)};
    const auto image = Image<Rgba16Float>::builder().queue(queue).dims({1031, 1031}).fill_val(pixel).build();
    CHECK(std::ranges::count(image.read_vec(), pixel) == 1031 * 1031);
}

TEST_CASE_FIXTURE(OnQueue, "fill_color converts as a kernel's write does") {
    const auto filled = [&]<class P>(P /*pixel*/, auto color) {
        const auto image = Image<P>::builder().queue(queue).dims({2, 2}).build();
        image.fill_color(color).enq();
        return image.read_vec().back();
    };
    CHECK(filled(Rgba8Unorm(), float4{1, 0, 0.2F, 7}) == Rgba8Unorm{255, 0, 51, 255});
    CHECK(filled(Bgra8Unorm(), float4{1, 0, 0.2F, 1}) == Bgra8Unorm{.b = 51, .g = 0, .r = 255, .a = 255});
    CHECK(filled(Rgba16Sint(), int4{-1, 2, -3, 4}) == Rgba16Sint{-1, 2, -3, 4});
    CHECK(filled(Rgba32Uint(), uint4{1, 2, 3, 4000000000}) == Rgba32Uint{1, 2, 3, 4000000000});
}

TEST_CASE_FIXTURE(OnQueue, "an unsupported format lists near ones") {
    const ImageFormat three{ChannelOrder::rgb, ChannelType::float32};
    CHECK_FAILS_AS(Unsupported, Image<>::builder().queue(queue).format(three).dims({2, 2}).build(),
                   queue.device().name(), "image2d of format Rgb32Float", "the nearest are Rgba32Float, ");
    CHECK_FAILS(Image<>::builder().queue(queue).format({ChannelOrder{7}, ChannelType::uint8}).dims(1).build(),
                "order 7");
    CHECK_FAILS(Image<TooSmallPixel>::builder().queue(queue).dims(1).build(), "has 8 bytes",
                "the pixel type has 2");
}

TEST_CASE_FIXTURE(OnQueue, "typed and run-time formats convert") {
    const auto typed = Image<Rgba8Uint>::builder()
                           .queue(queue)
                           .dims({2, 1})
                           .copy_host_slice(std::vector<uchar4>{{1, 2, 3, 4}, {5, 6, 7, 8}})
                           .build();
    const Image<> any = typed;
    CHECK(any.format() == Rgba8Uint::format);
    CHECK(any.read_vec().size() == 8);
    CHECK(any.map().read().enq().row().size() == 8);
    CHECK(any.as<Rgba8Uint>().read_vec()[1] == Rgba8Uint{5, 6, 7, 8});
    CHECK_FAILS(any.as<Rgba8Unorm>(), "format is Rgba8Uint, not Rgba8Unorm");
    CHECK_FAILS(any.read_vec<float4>(), "8 bytes is no whole number");
    CHECK(printed(any) == "Image<Rgba8Uint>(image2d 2x1, read_write | copy_host_ptr)");
    CHECK(printed(any.mem_info(MemInfo::type)) == "image2d");
    CHECK(printed(Image<>()) == "Image(empty)");
}

TEST_CASE_FIXTURE(OnQueue, "a foreign image is described by the driver") {
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    description.image_width = 3;
    description.image_height = 2;
    description.image_array_size = 4;
    const auto image = Image<>::adopt(
        clCreateImage(context.handle(), CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr));
    CHECK(image.dims() == Dims(3, 2));
    CHECK(image.layers() == 4);
    image.as<Rgba32Float>().fill({1, 2, 3, 4}).queue(queue).enq();
    CHECK(image.read_vec<float4>(queue) == std::vector(24, float4{1, 2, 3, 4}));
}

} // namespace oclpp::test
