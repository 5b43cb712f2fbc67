#include "support/images.hpp"

namespace oclpp::test {
namespace {

constexpr const char* source = R"(
kernel void twice(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, 2 * read_imagef(from, at));
}
kernel void sample(image2d_t image, sampler_t sampler, float x, global float* out) {
    *out = read_imagef(image, sampler, (float2)(x, 0.5f)).x;
}
kernel void kinds(image1d_t a, image1d_array_t b, image2d_array_t c, image3d_t d, global float* out) {
    out[0] = read_imagef(a, 1).x;
    out[1] = read_imagef(b, (int2)(1, 1)).x;
    out[2] = read_imagef(c, (int4)(1, 1, 1, 0)).x;
    out[3] = read_imagef(d, (int4)(1, 0, 1, 0)).x;
}
kernel void line(image1d_buffer_t image, global float* out) { *out = read_imagef(image, 2).x; })";

struct WithImages : OnQueue {
    [[nodiscard]] Kernel named(std::string_view name) const {
        return Kernel::builder().program(program).name(name).queue(queue).build();
    }
    [[nodiscard]] ImageBuilder<R32Float> counting() const {
        return Image<R32Float>::builder().queue(queue).copy_host_slice(iota<float>(2048));
    }

    Program program = Program::builder().src(source).build(context);
    Buffer<float> out = buffer(Floats(4));
};

} // namespace

TEST_CASE_FIXTURE(WithImages, "kernels read and write images, in order with other queues") {
    const auto from = counting().dims({37, 29}).build();
    const auto to = counting().dims({37, 29}).build();
    const Kernel twice = named("twice");
    twice.cmd().args(from, to).for_each(to.extent()).enq();
    twice.cmd().args(to, from).for_each(to.extent()).enq();
    CHECK(from.read_vec()[1000].r == 4000);

    const UserEvent gate(context);
    const Queue other = make_queue();
    twice.cmd().args(from, to).for_each(to.extent()).ewait(gate).enq();
    CHECK(from.read_vec(other).back().r == 4 * 1072);
    auto written = to.read_vec_async(other);
    CHECK_FALSE(written.wait_for(10ms));
    gate.complete();
    CHECK(written.get().back().r == 8 * 1072);
}

TEST_CASE_FIXTURE(WithImages, "each kind of image reaches its kind of parameter") {
    named("kinds")
        .cmd()
        .args(counting().dims(2).build(), counting().dims(2).layers(2).build(),
              counting().dims({2, 2}).layers(2).build(), counting().dims({2, 2, 2}).build(), out)
        .for_each(1)
        .enq();
    CHECK(out.read_vec() == Floats{1, 3, 7, 5});

    const auto line = Image<R32Float>::builder().buffer(buffer(Floats(4))).build();
    line.write(Floats{6}).origin(2).region(1).enq();
    named("line").cmd().args(line, out).for_each(1).enq();
    CHECK(out.read_vec()[0] == 6);
}

TEST_CASE_FIXTURE(WithImages, "a sampler sets addressing and filtering") {
    const Kernel sample = named("sample");
    sample.set_arg(
        "image",
        Image<R32Float>::builder().queue(queue).dims({4, 1}).copy_host_slice(Floats{10, 20, 30, 40}).build());
    sample.set_arg("out", out);
    const auto read = [&](SamplerBuilder builder, float x) {
        sample.set_arg("sampler", builder.context(context).build());
        sample.cmd().arg("x", x).for_each(1).enq();
        return out.read_vec()[0];
    };
    CHECK(read({}, 9) == 40);
    CHECK(read(Sampler::builder().addressing(Addressing::clamp), 9) == 0);
    CHECK(read(Sampler::builder().filter(FilterMode::linear), 2) == 25);
    CHECK(read(Sampler::builder().normalized_coords().addressing(Addressing::repeat), 1.3F) == 20);

    const Sampler sampler =
        Sampler::builder().context(context).normalized_coords().filter(FilterMode::linear).build();
    CHECK(printed(sampler) == "Sampler(normalized, clamp_to_edge, linear)");
    CHECK(Sampler::retain(sampler.handle()) == sampler);
    CHECK(sampler.context() == context);
    CHECK_FAILS(Sampler::builder().context(context).addressing(Addressing::repeat).build(),
                "normalized_coords");
    CHECK_FAILS(Sampler::builder().build(), "needs a context");
}

TEST_CASE_FIXTURE(WithImages, "typedefs of images and samplers are checked as what they stand for") {
    const Kernel k = kernel_of(R"(typedef read_only image2d_t Picture;
        typedef sampler_t Way;
        kernel void k(Picture image, Way way, global float* out) { *out = read_imagef(image, way, (int2)(1, 0)).x; })");
    k.set_arg("image", counting().dims({2, 2}).build());
    try {
        k.cmd().arg("way", Sampler::builder().context(context).build()).arg("out", out).for_each(1).enq();
        CHECK(out.read_vec()[0] == 1);
    } catch (const Unsupported& error) {
        check_parts(error.what(), {"'Way way'", "write sampler_t"});
        skipped(true, "a driver that takes a typedef of sampler_t");
    }
    CHECK_FAILS_AS(ArgError, k.set_arg("way", std::uint64_t{1}), "got ulong");
    CHECK_FAILS_AS(ArgError, k.set_arg("image", counting().dims(2).build()), "got an image1d_t");
}

TEST_CASE_FIXTURE(WithImages, "a kernel writes an image over a buffer, or that is Unsupported") {
    const Kernel k = kernel_of(
        "kernel void k(write_only image1d_buffer_t image) { write_imagef(image, 1, (float4)(3)); }");
    try {
        k.cmd().args(Image<R32Float>::builder().buffer(out).build()).for_each(1).enq();
        CHECK(out.read_vec() == Floats{0, 3, 0, 0});
    } catch (const Unsupported& error) {
        check_parts(error.what(), {"write an image over a buffer"});
        skipped(true, "kernels that write an image over a buffer");
    }
}

TEST_CASE_FIXTURE(WithImages, "an image over a buffer lasts until its launch has run") {
    const auto busy = Buffer<int>::with_capacity(queue, 1 << 22);
    for (const float x : {1.0F, 2.0F, 3.0F, 4.0F}) {
        const auto storage = buffer(Floats(4, x));
        busy.fill(0).enq();
        {
            auto launch =
                named("line").cmd().args(Image<R32Float>::builder().buffer(storage).build(), out).for_each(1);
            (x > 2 ? launch.unordered() : launch).enq();
        }
        CHECK(out.read_vec()[0] == x);
    }
}

TEST_CASE_FIXTURE(WithImages, "images and samplers bind in an ArgSet") {
    const auto image = counting().dims({4, 1}).build();
    const ArgSet set =
        ArgSet().bind(image, Access::read_only).bind(Sampler::builder().context(context).build());
    named("sample").cmd().args(set, 2.5F, out).for_each(1).enq();
    CHECK(out.read_vec()[0] == 2);
    CHECK_FAILS_AS(
        ArgError, named("twice").cmd().args(image, ArgSet().bind(image, Access::read_only)).for_each(1).enq(),
        "'to'", "read-only", "write_only image2d_t");
}

TEST_CASE_FIXTURE(WithImages, "the wrong kind or access of image is an ArgError, also from a saved binary") {
    const auto flat = counting().dims({2, 2}).build();
    const auto flagged = [&](MemFlags flags) { return counting().dims({2, 2}).flags(flags).build(); };
    for (const Program& each :
         {Program(program), Program::builder().binary(program.binary()).build(context)}) {
        program = each;
        const Kernel twice = named("twice");
        CHECK(twice.signature() == "twice(read_only image2d_t from, write_only image2d_t to)");
        CHECK_FAILS_AS(ArgError, twice.set_arg(0, counting().dims({2, 2, 2}).build()), "argument 0 'from'",
                       "expected read_only image2d_t, got an image3d_t");
        CHECK_FAILS_AS(ArgError, twice.set_arg(0, flagged(MemFlags::write_only)),
                       "an image that is write_only");
        CHECK_FAILS_AS(ArgError, twice.set_arg(1, flagged(MemFlags::read_only)),
                       "an image that is read_only");
        twice.cmd().args(flagged(MemFlags::read_only), flagged(MemFlags::write_only)).for_each({2, 2}).enq();
    }
    const Kernel sample = named("sample");
    CHECK_FAILS_AS(ArgError, sample.set_arg("image", out), "got Buffer<float>");
    CHECK_FAILS_AS(ArgError, sample.set_arg("image", nullptr), "got nullptr");
    CHECK_FAILS_AS(ArgError, sample.set_arg("out", flat), "expected global float*, got an Image");
    CHECK_FAILS_AS(ArgError, sample.set_arg("sampler", 1), "expected sampler_t, got int");
    CHECK_FAILS_AS(ArgError, sample.set_arg("x", Sampler::builder().context(context).build()),
                   "got a Sampler");
    CHECK_FAILS_AS(ArgError, sample.set_arg("sampler", Sampler()), "Sampler is an empty handle");
    CHECK_FAILS_AS(ArgError, sample.set_arg("image", Image<>()), "Image is an empty handle");
    CHECK_FAILS_AS(ArgError,
                   sample.set_arg("sampler", Sampler::builder().context(Context::builder().build()).build()),
                   "different contexts");

    const auto none = counting().dims({0, 2}).build();
    named("twice").cmd().args(flat, none).for_each(none.extent()).enq();
    CHECK_FAILS_AS(ArgError, named("twice").cmd().args(flat, none).for_each({1, 1}).enq(), "no pixels");
}

} // namespace oclpp::test
