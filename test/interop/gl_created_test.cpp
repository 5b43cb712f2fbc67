// Buffers and textures that oclpp makes, and many frames on each kind of object.
#include "support/gl_context.hpp"

namespace oclpp::test {
namespace {

struct OnCreated : OnGl {
    /// The path of an object that could be imported, if `otherwise` is that of one that couldn't.
    [[nodiscard]] static InteropPath best_path(InteropPath otherwise) {
        const bool is_default =
            path_under_test() == InteropPath::automatic && can_take(InteropPath::imported);
        return is_default || path_under_test() == InteropPath::imported ? InteropPath::imported : otherwise;
    }

    /// In a way that works on any storage.
    static void write_through_gl(GLuint name, const Ints& values) {
        const GLuint source = gl_buffer(values);
        GL(BindBuffer)(GL_COPY_WRITE_BUFFER, name);
        GL(CopyBufferSubData)(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                              static_cast<GLsizeiptr>(values.size() * sizeof(int)));
        GL(DeleteBuffers)(1, &source);
    }

    static bool has_version(int wanted) {
        std::array<GLint, 2> version{};
        GL(GetIntegerv)(GL_MAJOR_VERSION, version.data());
        GL(GetIntegerv)(GL_MINOR_VERSION, &version[1]);
        return (10 * version[0]) + version[1] >= wanted;
    }

    template <class P>
    void exchange_texture(const Dims& dims, GLenum layout, GLenum type) const {
        CAPTURE(P::format);
        CAPTURE(dims);
        const Image<> image = gl::create_texture<P>(queue, dims);
        CHECK(image.dims() == dims);
        CHECK(image.interop_path() == (dims.rank() == 2 ? best_path(path()) : path()));
        Bytes before = pattern(image.size_bytes());
        // No float is a NaN.
        std::ranges::transform(before, before.begin(),
                               [](uchar byte) { return static_cast<uchar>(byte % 120); });
        const Bytes after(before.rbegin(), before.rend());
        const GLenum target =
            std::array<GLenum, 3>{GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D}.at(dims.rank() - 1);
        gl_texture(target);
        GL(BindTexture)(target, gl::name_of(image));
        const auto along = [&](std::size_t axis) { return static_cast<GLsizei>(dims[axis]); };
        if (dims.rank() == 1) {
            GL(TexSubImage1D)(target, 0, 0, along(0), layout, type, before.data());
        } else if (dims.rank() == 2) {
            GL(TexSubImage2D)(target, 0, 0, 0, along(0), along(1), layout, type, before.data());
        } else {
            GL(TexSubImage3D)(target, 0, 0, 0, 0, along(0), along(1), along(2), layout, type, before.data());
        }
        {
            const auto held = gl::acquire(queue, image);
            CHECK(image.read_vec<std::uint8_t>() == before);
            image.write(after).enq();
        }
        Bytes texels(after.size());
        GL(GetTexImage)(target, 0, layout, type, texels.data());
        CHECK(texels == after);
    }
};

} // namespace

TEST_CASE_FIXTURE(OnCreated, "a buffer that oclpp makes is an ordinary one of OpenGL's, at any length") {
    for (const std::size_t len : {0U, 1U, 1001U, 1U << 20U}) {
        CAPTURE(len);
        const auto data = gl::create_buffer<int>(queue, len);
        CHECK(data.len() == len);
        CHECK((len == 0 || data.interop_path() == best_path(path())));
        const GLuint name = gl::name_of(data);
        REQUIRE(GL(IsBuffer)(name) == GL_TRUE);
        write_through_gl(name, iota(len));
        {
            const auto held = gl::acquire(queue, data);
            kernel("add").cmd().args(data, 5).for_each(len).enq();
        }
        CHECK(contents(name) == iota(len, 5));
    }
    CHECK_FAILS(gl::create_buffer<int>(queue, 1).fill(0).enq(), "OpenGL buffer", "not acquired");
    CHECK(gl::create_buffer<int>(context, 1, {}, InteropPath::staged).interop_path() == InteropPath::staged);
    CHECK_FAILS(gl::create_buffer<int>(queue, SIZE_MAX / 2), "above the limit", "gl_created_test.cpp");
    CHECK_FAILS(gl::name_of(buffer({1})), "gl::name_of is for memory that came from OpenGL", "OpenCL's own");
    if (!can_take(InteropPath::imported)) {
        CHECK_FAILS_AS(Unsupported, gl::create_buffer<int>(queue, 1, {}, InteropPath::imported),
                       "cannot be imported");
    }
}

TEST_CASE_FIXTURE(OnCreated, "where both work, a buffer is shared, but a small one is copied on NVIDIA") {
    if (skipped(!can_take(InteropPath::shared) || !can_take(InteropPath::copied),
                "a device that both shares and imports")) {
        return;
    }
    const Context automatic = gl::context_from_current();
    CHECK(Buffer<int>::from_gl_buffer(automatic, {}, gl_buffer(Ints(1U << 20U))).interop_path() ==
          (on_nvidia() ? InteropPath::copied : InteropPath::shared));
    CHECK(Buffer<int>::from_gl_buffer(automatic, {}, gl_buffer(Ints(4U << 20U))).interop_path() ==
          InteropPath::shared);
}

TEST_CASE_FIXTURE(OnCreated, "a buffer that is shared without a copy has sub-buffers, except on NVIDIA") {
    const bool shares =
        path_under_test() == InteropPath::automatic || path_under_test() == InteropPath::shared;
    if (skipped(!shares || !can_take(InteropPath::shared), "a context that shares")) {
        return;
    }
    const auto direct = Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints{1, 2}), InteropPath::shared);
    if (on_nvidia()) {
        CHECK_FAILS_AS(Unsupported, direct.create_sub_buffer({}, 0, 1),
                       "wrap it with InteropPath::automatic");
    } else {
        CHECK(direct.create_sub_buffer({}, 0, 1).mem_info<MemInfo::associated_memobject>() ==
              direct.handle());
    }
    {
        const auto held = gl::acquire(queue, direct);
        kernel("add").cmd().args(direct, 5).for_each(2).enq();
    }
    CHECK(contents(gl::name_of(direct)) == Ints{6, 7});
}

TEST_CASE_FIXTURE(OnCreated, "textures that oclpp makes go both ways, in each shape and format") {
    for (const Dims& dims : {Dims(1, 1), Dims(37, 3), Dims(5, 70), Dims(1001, 603)}) {
        exchange_texture<Rgba8Unorm>(dims, GL_RGBA, GL_UNSIGNED_BYTE);
        exchange_texture<R8Unorm>(dims, GL_RED, GL_UNSIGNED_BYTE);
        exchange_texture<R32Float>(dims, GL_RED, GL_FLOAT);
        exchange_texture<Rgba16Float>(dims, GL_RGBA, GL_HALF_FLOAT);
        exchange_texture<Rgba32Sint>(dims, GL_RGBA_INTEGER, GL_INT);
    }
    exchange_texture<Rgba8Unorm>(Dims(48), GL_RGBA, GL_UNSIGNED_BYTE);
    exchange_texture<Rgba8Unorm>({6, 4, 3}, GL_RGBA, GL_UNSIGNED_BYTE);
    gl::acquire(queue, gl::create_texture<Rgba8Unorm>(queue, {0, 4})).release();
    CHECK_FAILS(gl::create_texture<Rgba8Unorm>(queue, {1U << 20U, 1}), "above OpenGL's limit");
    CHECK_FAILS(gl::create_texture<Rgba8Unorm>(queue, Dims()), "one, two or three dimensions");
    CHECK_FAILS_AS(Unsupported, gl::create_texture<Bgra8Unorm>(queue, {2, 2}), "OpenGL has no textures",
                   "Bgra8Unorm");
}

TEST_CASE_FIXTURE(OnCreated, "a kernel sees what OpenGL has rendered into a texture of oclpp's") {
    const auto image = gl::create_texture<Rgba8Unorm>(queue, {640, 480}, MemFlags::read_only);
    gl_framebuffer(0);
    GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, gl::name_of(image), 0);
    const auto reds = Buffer<int>::with_capacity(queue, image.len());
    const Kernel red_of = kernel_of(R"(kernel void k(read_only image2d_t from, global int* to) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        to[at.y * 640 + at.x] = rint(255 * read_imagef(from, at).x); })");
    for (const int red : {255, 0, 51}) {
        GL(ClearBufferfv)(GL_COLOR, 0, std::array{static_cast<float>(red) / 255, 0.0F, 0.0F, 1.0F}.data());
        const auto held = gl::acquire(queue, image);
        red_of.cmd().args(image, reds).for_each(image.extent()).enq();
        CHECK(reds.read_vec() == Ints(image.len(), red));
    }
    GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
}

TEST_CASE_FIXTURE(OnCreated, "what oclpp has made is deleted in its own context, whichever thread drops it") {
    auto data = gl::create_buffer<int>(queue, 4);
    auto image = gl::create_texture<R8Unorm>(queue, {2, 2});
    const GLuint buffer_name = gl::name_of(data);
    const GLuint texture_name = gl::name_of(image);
    const auto other = gl::create_buffer<int>(queue, 4);
    data = {};
    CHECK(GL(IsBuffer)(buffer_name) == GL_FALSE);

    Thread([&] { image = {}; }).join();
    CHECK(GL(IsTexture)(texture_name) == GL_TRUE);
    gl::acquire(queue, other).release();
    CHECK(GL(IsTexture)(texture_name) == GL_FALSE);
}

TEST_CASE_FIXTURE(OnCreated, "in a thousand frames, each side sees what the other wrote") {
    constexpr int side = 64;
    constexpr std::size_t len = std::size_t{side} * side;
    const GLuint own_texture = gl_texture(GL_TEXTURE_2D);
    GL(TexStorage2D)(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    const std::array buffers{gl::create_buffer<int>(queue, len),
                             Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints(len)))};
    const std::array<Image<>, 2> images{gl::create_texture<Rgba8Unorm>(queue, {side, side}),
                                        Image<Rgba8Unorm>::from_gl_texture(queue, {}, own_texture)};
    const Kernel add = kernel("add");
    int wrong = 0;
    for (int frame = 0; frame < 1000; ++frame) {
        for (std::size_t i = 0; i < 2; ++i) {
            write_through_gl(gl::name_of(buffers.at(i)), iota(len, frame));
            GL(BindTexture)(GL_TEXTURE_2D, gl::name_of(images.at(i)));
            GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE,
                              iota(len, -frame).data());
        }
        {
            const auto held = gl::acquire(queue, buffers[0], buffers[1], images[0], images[1]);
            for (std::size_t i = 0; i < 2; ++i) {
                wrong += buffers.at(i).read_vec() != iota(len, frame) ||
                                 images.at(i).read_vec<int>() != iota(len, -frame)
                             ? 1
                             : 0;
                add.cmd().args(buffers.at(i), 7).for_each(len).enq();
                images.at(i).copy_from_buffer(buffers.at(i)).enq();
            }
        }
        for (std::size_t i = 0; i < 2; ++i) {
            Ints texels(len);
            GL(BindTexture)(GL_TEXTURE_2D, gl::name_of(images.at(i)));
            GL(GetTexImage)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
            wrong += texels != iota(len, frame + 7) || contents(gl::name_of(buffers.at(i))) != texels ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(OnCreated, "an acquire sees what a shader has stored") {
    if (skipped(!has_version(43), "OpenGL 4.3")) {
        return;
    }
    constexpr std::size_t len = 1U << 18U;
    const char* const source =
        "#version 430\nlayout(local_size_x = 64) in; layout(std430, binding = 0) buffer Data { int data[]; };"
        "void main() { data[gl_GlobalInvocationID.x] += 1; }";
    GL(UseProgram)(GL(CreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &source));
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(iota(len)));
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, gl::name_of(data));
    for (int round = 1; round <= 5; ++round) {
        GL(DispatchCompute)(len / 64, 1, 1);
        const auto held = gl::acquire(queue, data);
        CHECK(data.read_vec() == iota(len, round)); // NOLINT(*-suspicious-call-argument)
    }
    GL(UseProgram)(0);
}

TEST_CASE_FIXTURE(OnCreated, "no file descriptor and no memory leaks") {
    if (skipped(on_windows, "the files of /proc")) {
        return;
    }
    constexpr std::size_t side = 1024;
    const GLuint own = gl_buffer(Ints(side * side));
    const auto round = [&] {
        const auto made = gl::create_buffer<int>(queue, side * side);
        const Image<> image = gl::create_texture<Rgba8Unorm>(queue, {side, side});
        const auto wrapped = Buffer<int>::from_gl_buffer(queue, {}, own);
        const auto held = gl::acquire(queue, made, image, wrapped);
        wrapped.copy(made).enq();
        image.copy_from_buffer(made).enq();
    };
    check_no_leak(side * side * 4, round, [&] {
        // GL_NVX_gpu_memory_info tells the free KiB.
        GLint free = 0;
        GL(Finish)();
        if (context.device().type() == DeviceType::gpu && on_nvidia()) {
            GL(GetIntegerv)(0x9049, &free);
        }
        return -1024.0 * free;
    });
}

} // namespace oclpp::test
