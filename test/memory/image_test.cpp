#include "support/images.hpp"

namespace oclpp::test {
namespace {

using Rgba = Rgba8Unorm;

struct Shape {
    ImageKind kind;
    Dims extent;
    Dims origin;
    Dims region;
};

const std::array<Shape, 6> shapes{{{ImageKind::image1d, 37, 5, 11},
                                   {ImageKind::image1d_buffer, 37, 5, 11},
                                   {ImageKind::image1d_array, {37, 5}, {5, 1}, {11, 3}},
                                   {ImageKind::image2d, {37, 5}, {5, 1}, {11, 3}},
                                   {ImageKind::image2d_array, {37, 5, 4}, {5, 1, 2}, {11, 3, 2}},
                                   {ImageKind::image3d, {37, 5, 4}, {5, 1, 2}, {11, 3, 2}}}};

/// An image of four bytes a pixel, beside a model of it.
struct Modelled {
    Modelled(const Queue& queue, const Shape& of, unsigned seed = 0) : shape(of), model(of.extent.len()) {
        std::memcpy(model.data(), pattern(4 * model.size(), seed).data(), 4 * model.size());
        auto builder = Image<Rgba>::builder().queue(queue).dims(shape.extent);
        if (shape.kind == ImageKind::image1d_array) {
            builder.dims(shape.extent[0]).layers(shape.extent[1]);
        } else if (shape.kind == ImageKind::image2d_array) {
            builder.dims({shape.extent[0], shape.extent[1]}).layers(shape.extent[2]);
        }
        image = shape.kind == ImageKind::image1d_buffer
                    ? builder.buffer(Buffer<Rgba>::from_slice(queue, model)).build()
                    : builder.copy_host_slice(model).build();
    }

    /// The model's pixel at a position in the box.
    Rgba& at(std::size_t x, std::size_t y, std::size_t z) {
        const auto origin = shape.origin.padded(0);
        const auto size = shape.extent.padded(1);
        return model.at(origin[0] + x + (size[0] * (origin[1] + y + (size[1] * (origin[2] + z)))));
    }
    std::vector<Rgba> box() {
        std::vector<Rgba> pixels;
        for_each_pixel(shape.region, [&](auto... position) { pixels.push_back(at(position...)); });
        return pixels;
    }
    void set_box(std::span<const Rgba> pixels) {
        for_each_pixel(shape.region,
                       [&, next = pixels.begin()](auto... position) mutable { at(position...) = *next++; });
    }
    template <class Cmd>
    Cmd on_box(Cmd command) const {
        return std::move(command).origin(shape.origin).region(shape.region);
    }
    [[nodiscard]] bool matches() const { return image.read_vec() == model; }

    Shape shape;
    std::vector<Rgba> model;
    Image<Rgba> image;
};

} // namespace

TEST_CASE_FIXTURE(OnQueue, "each kind of image is read, written and filled, whole and in a box") {
    for (const Shape& shape : shapes) {
        CAPTURE(shape.kind);
        Modelled one(queue, shape);
        CHECK(one.image.kind() == shape.kind);
        CHECK(one.image.extent() == shape.extent);
        CHECK(one.image.len() ==
              one.image.width() * one.image.height() * one.image.depth() * one.image.layers());
        CHECK(one.matches());

        std::vector<Rgba> part(shape.region.len());
        one.on_box(one.image.read(part)).enq();
        CHECK(part == one.box());

        std::ranges::reverse(part);
        one.on_box(one.image.write(part)).enq();
        one.set_box(part);
        CHECK(one.matches());

        one.on_box(one.image.cmd().fill({1, 127, 128, 255})).enq();
        one.set_box(std::vector(part.size(), Rgba{1, 127, 128, 255}));
        CHECK(one.image.read_vec_async().get() == one.model);
    }
}

TEST_CASE_FIXTURE(OnQueue, "host ranges may have padding") {
    for (const Shape& shape : std::span(shapes).subspan(2)) {
        CAPTURE(shape.kind);
        Modelled one(queue, shape);
        const std::size_t slice = shape.extent.rank() == 3 ? 52 : 0;
        const auto size = shape.region.padded(1);
        // It ends with the last pixel, and not with that row's padding.
        std::vector<Rgba> padded(size[0] + (13 * (size[1] - 1)) + (slice * (size[2] - 1)));
        std::vector<Rgba> expected = padded;
        for_each_pixel(shape.region, [&](auto x, auto y, auto z) {
            expected[x + (13 * y) + (slice * z)] = one.at(x, y, z);
        });
        one.on_box(one.image.read(padded)).row_pitch(13).slice_pitch(slice).enq();
        CHECK(padded == expected);

        Modelled other(queue, shape, 1);
        other.on_box(other.image.write(padded)).row_pitch(13).slice_pitch(slice).enq();
        other.set_box(one.box());
        CHECK(other.matches());
    }
    const Bytes rows = pattern(16);
    const auto image =
        Image<R8Uint>::builder().queue(queue).dims({3, 2}).row_pitch(8).copy_host_slice(rows).build();
    CHECK(image.read_vec<std::uint8_t>() == Bytes{rows[0], rows[1], rows[2], rows[8], rows[9], rows[10]});
}

TEST_CASE_FIXTURE(OnQueue, "a box is copied between images of any kinds, and through a buffer") {
    for (const Shape& from : shapes) {
        CAPTURE(from.kind);
        for (const Shape& to : shapes) {
            CAPTURE(to.kind);
            const std::size_t rank = std::min(from.extent.rank(), to.extent.rank());
            const auto cut = [&](Shape shape) {
                const std::size_t height = rank > 1 ? 3 : 1;
                shape.region = std::array{Dims(11), Dims(11, height), Dims(11, height, rank > 2 ? 2 : 1)}.at(
                    shape.extent.rank() - 1);
                return shape;
            };
            Modelled source(queue, cut(from));
            Modelled destination(queue, cut(to), 1);
            source.on_box(source.image.copy(destination.image)).dst_origin(to.origin).enq();
            destination.set_box(source.box());
            CHECK(destination.matches());
        }

        Modelled source(queue, from);
        Modelled destination(queue, from, 1);
        const auto between =
            Buffer<Rgba>::builder().queue(queue).len(from.region.len() + 3).fill_val({}).build();
        source.on_box(source.image.copy_to_buffer(between)).buffer_offset(3).enq();
        CHECK(std::ranges::equal(std::span<const Rgba>(between.read_vec()).subspan(3), source.box()));
        destination.on_box(destination.image.copy_from_buffer(between.as<uchar>())).buffer_offset(12).enq();
        destination.set_box(source.box());
        CHECK(destination.matches());
    }
}

TEST_CASE_FIXTURE(OnQueue, "a copy between kinds that takes several pieces keeps each pixel's place") {
    const Dims box(1024, 1024, 5);
    const Ints values = iota(box.len() * 4);
    const auto volume = Image<Rgba32Sint>::builder().queue(queue).dims({1024, 1024, 6}).build();
    const auto layers = Image<Rgba32Sint>::builder().queue(queue).dims({1025, 1026}).layers(5).build();
    volume.write(values).origin({0, 0, 1}).enq();
    volume.copy(layers).origin({0, 0, 1}).dst_origin({1, 2, 0}).enq();
    Ints seen(values.size());
    layers.read(seen).origin({1, 2, 0}).enq();
    CHECK(std::ranges::equal(seen, values));
}

TEST_CASE_FIXTURE(OnQueue, "a map honours the pitches") {
    for (const Shape& shape : shapes) {
        CAPTURE(shape.kind);
        Modelled one(queue, shape);
        {
            const ImageMap<const Rgba> map = one.on_box(one.image.map().read()).enq();
            CHECK(Dims(map.width(), map.height(), map.depth()).padded(1) == shape.region.padded(1));
            std::vector<Rgba> seen;
            for_each_pixel(shape.region, [&](auto x, auto y, auto z) { seen.push_back(map.row(y, z)[x]); });
            CHECK(seen == one.box());
            const auto bytes_to = [&](const Rgba& pixel) {
                return static_cast<std::size_t>(&pixel - &map(0)) * sizeof pixel;
            };
            CHECK(bytes_to(map(0, map.height() - 1, map.depth() - 1)) ==
                  ((map.height() - 1) * map.row_pitch_bytes()) +
                      ((map.depth() - 1) * map.slice_pitch_bytes()));
            CHECK_FAILS(map(11), "position 11x0x0", "outside an ImageMap of 11x");
            CHECK_FAILS(one.image.fill({}).enq(), "mapped for reading");
        }
        const ImageMap<Rgba> map = one.on_box(one.image.map().write()).enq_async().get();
        for_each_pixel(shape.region, [&](auto x, auto y, auto z) {
            map(x, y, z) =
                one.at(x, y, z) = {static_cast<uchar>(x), static_cast<uchar>(y), static_cast<uchar>(z), 9};
        });
        map.unmap().enq();
        CHECK(map.width() == 0);
        CHECK(one.matches());
    }
}

TEST_CASE_FIXTURE(OnQueue, "tiles of an image are mapped side by side") {
    const auto image = Image<R32Sint>::builder().queue(queue).dims({3, 2}).build();
    if (has_fault(Backend::rusticl, "writes all of an image back at an unmap")) {
        const auto left = image.map().write().region({1, 2}).enq();
        CHECK_FAILS(image.fill(5).origin({1, 0}).enq(), "mapped for writing");
        return;
    }
    {
        const auto left = image.map().write().origin({0, 0, 0}).region({1, 2, 1}).enq();
        const auto right = image.map().write().origin({2, 0}).enq();
        image.fill(5).origin({1, 0}).region({1, 2}).enq();
        CHECK_FAILS(image.map().origin({1, 1}).enq(), "mapped for writing");
        left(0, 0) = left(0, 1) = {1};
        right(0, 0) = right(0, 1) = {2};
    }
    CHECK(image.read_vec<int>() == Ints{1, 5, 2, 1, 5, 2});
}

TEST_CASE_FIXTURE(OnQueue, "an image over a buffer shares its memory and its ordering") {
    const auto data = buffer(Floats{1, 2, 3, 4});
    const auto image = Image<R32Float>::builder().buffer(data).build();
    CHECK(image.default_queue() == queue);
    CHECK(image.mem_info<MemInfo::associated_memobject>() == data.handle());
    const UserEvent gate(context);
    data.fill(7).len(2).ewait(gate).enq();
    auto read = Image<R32Float>::retain(image.handle()).read_vec_async<float>(make_queue());
    CHECK_FALSE(read.wait_for(10ms));
    gate.complete();
    CHECK(read.get() == Floats{7, 7, 3, 4});

    image.copy_to_buffer(data).origin(3).enq();
    CHECK(data.read_vec() == Floats{4, 7, 3, 4});
    image.fill_color(float4{0.5F, 0, 0, 0}).origin(1).enq();
    CHECK(data.read_vec() == Floats{4, 0.5, 0.5, 0.5});
    CHECK_FAILS(image.copy_to_buffer(data).enq(), "overlap");
    CHECK_FAILS(Image<R32Float>::builder().buffer(data).dims(5).build(), "needs 5 pixels", "buffer has 4");
    const auto fixed = Buffer<float>::builder().queue(queue).len(4).flags(MemFlags::read_only).build();
    CHECK(Image<R32Float>::builder().buffer(fixed).build().flags() == MemFlags::read_only);
    CHECK_FAILS(Image<R32Float>::builder().buffer(fixed).flags(MemFlags::write_only).build(),
                "only be narrowed");
}

TEST_CASE_FIXTURE(OnQueue, "a 2D image over a buffer works, or is Unsupported") {
    const auto data = buffer(iota<float>(1024));
    try {
        const auto image = Image<R32Float>::builder().buffer(data).dims({2, 2}).row_pitch(512).build();
        CHECK(image.read_vec<float>() == Floats{0, 1, 512, 513});
    } catch (const Unsupported& error) {
        check_parts(error.what(), {queue.device().name(), "2D images over a buffer"});
        skipped(true, "2D images over a buffer");
    }
}

TEST_CASE_FIXTURE(OnQueue, "images work in chains, across queues, and behind failed events") {
    const auto builder = Image<R32Sint>::builder().context(context).dims({2, 2});
    const auto first = builder.build();
    const auto second = ImageBuilder(builder).fill_val({5}).build();
    Ints out(4);
    Chain chain(queue);
    chain.then(first.write(Ints{1, 2, 3, 4}))
        .then(first.copy(second).region({2, 1}).queue(make_queue()))
        .then(second.migrate());
    chain.then(second.read(out)).enq();
    CHECK(out == Ints{1, 2, 5, 5});

    const UserEvent gate(context);
    auto skipped_fill = second.fill(0).queue(queue).ewait(gate).enq_async();
    gate.fail();
    CHECK_FAILS(skipped_fill.get(), "fill_image was skipped");
    CHECK(second.read_vec<int>(queue) == out);
}

TEST_CASE_FIXTURE(OnQueue, "use_host_slice shows an image's pixels while it is mapped") {
    Floats host(6);
    const auto image = Image<R32Float>::builder().queue(queue).dims({3, 2}).use_host_slice(host).build();
    image.fill(2.5F).origin({1, 1}).enq();
    {
        const auto map = image.map().read().enq();
        CHECK(host == Floats{0, 0, 0, 0, 2.5, 2.5});
    }
    queue.finish();
}

TEST_CASE_FIXTURE(OnQueue, "an image with no pixels, and a region with none, do nothing") {
    const auto none = Image<Rgba>::builder().queue(queue).dims({0, 4}).fill_val({}).build();
    CHECK(none.empty());
    CHECK(none.read_vec().empty());
    CHECK(none.map().enq().width() == 0);
    const Modelled one(queue, shapes[3]);
    const Event done;
    one.image.fill({}).region({0, 2}).enew(done).enq();
    none.copy(one.image).enq();
    one.image.write(std::vector<Rgba>()).origin({37, 5}).enq();
    done.wait();
    CHECK(one.matches());
}

TEST_CASE_FIXTURE(OnQueue, "mistakes with an image's commands say what is wrong") {
    Modelled one(queue, shapes[3]);
    const Image<Rgba>& image = one.image;
    std::vector<Rgba> few(184);
    CHECK_FAILS(image.read(few).enq(), "region of 37x5 needs 185 pixels", "host range has 184",
                "image_test.cpp");
    CHECK_FAILS(image.write(few).region({10, 5}).row_pitch(44).enq(), "needs 186 pixels");
    CHECK_FAILS(image.write(few).region({10, 5}).row_pitch(9).enq(), "row_pitch 9", "width of 10");
    CHECK_FAILS(image.write(few).region({10, 5}).row_pitch(SIZE_MAX / 2).enq(), "overflows");
    CHECK_FAILS(image.write(few).region({10, 5}).slice_pitch(50).enq(), "has no slice_pitch");
    CHECK_FAILS(image.fill({}).origin({30, 0}).region({8, 1}).enq(), "8x1", "origin 30x0",
                "outside an image of 37x5");
    CHECK_FAILS(image.fill({}).origin({1, 1}).region({SIZE_MAX, 1}).enq(), "outside");
    CHECK_FAILS(image.map().origin({38, 0}).enq(), "outside");
    CHECK_FAILS(image.fill({}).region(4).enq(), "has 1 dimension", "image2d of 37x5 has 2");
    CHECK_FAILS(image.fill({}).region({4, 1, 2}).enq(), "has 3 dimensions");
    CHECK_FAILS(image.fill(std::uint8_t{1}).enq(), "has 4 bytes", "the value has 1");
    CHECK_FAILS(image.fill_color(int4{}).enq(), "takes a float4, not a int4");
    CHECK_FAILS(image.copy(image).region({5, 2}).dst_origin({4, 1}).enq(), "overlap");
    CHECK_FAILS(image.copy(image).region({5, 2}).dst_origin({33, 1}).enq(), "the destination", "outside");
    CHECK_FAILS(image.copy(Modelled(queue, shapes[0]).image).enq(), "more dimensions than the destination");
    const Image<> other = Image<R32Float>::builder().queue(queue).dims({37, 5}).build();
    CHECK_FAILS(image.copy(other).enq(), "source is Rgba8Unorm and the destination R32Float");
    const auto bytes = Buffer<uchar>::with_capacity(queue, 742);
    CHECK_FAILS(image.copy_to_buffer(bytes).buffer_offset(4).enq(), "37x5", "740 elements", "buffer of 742");
    CHECK_FAILS(image.copy_from_buffer(bytes).buffer_offset(2).enq(), "middle of a pixel");
    const Queue foreign = Queue::builder().context(Context::builder().build()).build();
    CHECK_FAILS(image.fill({}).queue(foreign).enq(), "the image and the queue", "different contexts");
    CHECK_FAILS(Image<Rgba>().fill({}).enq(), "Image is an empty handle");
    const auto hidden = Image<Rgba>::builder().queue(queue).dims(4).flags(MemFlags::host_no_access).build();
    CHECK_FAILS(hidden.read_vec(), "may not read an image");
    CHECK(one.matches());

    image.copy(image).region({5, 2}).dst_origin({5, 1}).enq();
    CHECK(image.read_vec()[37 + 5] == one.model[0]);
}

TEST_CASE_FIXTURE(OnQueue, "mistakes in building an image say what is wrong") {
    const auto builder = [&] { return Image<Rgba>::builder().queue(queue); };
    CHECK_FAILS(builder().build(), "needs a size");
    CHECK_FAILS(Image<Rgba>::builder().dims(1).build(), "an image needs a queue or a context");
    CHECK_FAILS(Image<>::builder().queue(queue).dims(1).build(), "needs a format");
    CHECK_FAILS(builder().dims({2, 2, 2}).layers(2).build(), "no arrays of 3D images");
    CHECK_FAILS(builder().dims({1 << 30, 1}).build(), "above the limit of", queue.device().name());
    CHECK_FAILS(builder().dims({2, 2}).copy_host_slice(Bytes(15)).build(), "needs 4 pixels (16 bytes)",
                "15 bytes");
    CHECK_FAILS(builder().dims({2, 2}).row_pitch(4).build(), "a pitch describes");
    std::vector<float4> aligned(2);
    const std::span shifted(&aligned[0].y, 4);
    const auto wide = Image<Rgba32Float>::builder().queue(queue).dims(1);
    CHECK_FAILS(ImageBuilder(wide).use_host_slice(shifted).build(), "aligned to 16 bytes");
    CHECK_FAILS(ImageBuilder(wide)
                    .buffer(Buffer<float>::builder().queue(queue).use_host_slice(shifted).build())
                    .build(),
                "aligned to 16 bytes");
    CHECK_FAILS(ImageBuilder(wide).buffer(buffer(Floats(8)).create_sub_buffer({}, 0, 4)).build(),
                "over a sub-buffer");
    CHECK_FAILS(Image<>::retain(buffer({1}).handle()), "is a buffer");
    CHECK_FAILS(Buffer<int>::retain(builder().dims(1).build().handle()), "is an image");
}

} // namespace oclpp::test
