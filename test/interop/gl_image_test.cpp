#include "support/gl_context.hpp"

#include <map>

namespace oclpp::test {
namespace {

constexpr const char* invert_source = R"(kernel void k(read_only image2d_t from, write_only image2d_t to) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, 1 - read_imagef(from, at)); })";

Bytes texels(GLenum target, int level, GLenum layout, GLenum type, std::size_t bytes) {
    Bytes pixels(bytes);
    GL(GetTexImage)(target, level, layout, type, pixels.data());
    return pixels;
}

/// Checks that the image has `before`, and leaves `after` in it.
void exchange(const Queue& queue, const Image<>& image, const Bytes& before, const Bytes& after) {
    const auto held = gl::acquire(queue, image);
    CHECK(image.read_vec<std::uint8_t>() == before);
    image.write(after).enq();
}

std::map<GLenum, GLint> gl_state() {
    std::map<GLenum, GLint> state;
    for (const GLenum name : std::initializer_list<GLenum>{GL_ARRAY_BUFFER_BINDING,
                                                           GL_COPY_READ_BUFFER_BINDING,
                                                           GL_COPY_WRITE_BUFFER_BINDING,
                                                           GL_PIXEL_PACK_BUFFER_BINDING,
                                                           GL_PIXEL_UNPACK_BUFFER_BINDING,
                                                           GL_TEXTURE_BINDING_2D,
                                                           GL_TEXTURE_BINDING_3D,
                                                           GL_ACTIVE_TEXTURE,
                                                           GL_RENDERBUFFER_BINDING,
                                                           GL_READ_FRAMEBUFFER_BINDING,
                                                           GL_DRAW_FRAMEBUFFER_BINDING,
                                                           GL_SCISSOR_TEST,
                                                           GL_RASTERIZER_DISCARD,
                                                           GL_PACK_ALIGNMENT,
                                                           GL_UNPACK_ALIGNMENT,
                                                           GL_PACK_ROW_LENGTH,
                                                           GL_UNPACK_ROW_LENGTH,
                                                           GL_PACK_SKIP_ROWS,
                                                           GL_UNPACK_SKIP_PIXELS,
                                                           GL_PACK_SWAP_BYTES}) {
        GL(GetIntegerv)(name, &state[name]);
    }
    return state;
}

} // namespace

TEST_CASE_FIXTURE(OnGl, "a kernel reads what OpenGL rendered, and writes a texture") {
    const GLuint rendered = gl_renderbuffer(GL_RGBA8, 37, 5);
    gl_framebuffer(rendered);
    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, 37, 5, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    const auto from = Image<Rgba8Unorm>::from_gl_renderbuffer(queue, MemFlags::read_only, rendered);
    const auto to = Image<Rgba8Unorm>::from_gl_texture(queue, MemFlags::write_only, texture);
    CHECK(from.interop_path() == path());
    CHECK(to.dims() == Dims(37, 5));
    const Kernel invert = kernel_of(invert_source);
    for (const float red : {0.0F, 1.0F}) {
        GL(ClearColor)(red, 0.2F, 0, 1);
        GL(Clear)(GL_COLOR_BUFFER_BIT);
        {
            const auto held = gl::acquire(queue, from, to);
            invert.cmd().args(from, to).for_each(to.extent()).enq();
        }
        const Bytes pixels = texels(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, to.size_bytes());
        CHECK(Bytes(pixels.end() - 4, pixels.end()) == Bytes{red == 0 ? uchar{255} : uchar{0}, 204, 255, 0});
    }
    GL(ClearColor)(0, 0, 0, 0);
}

TEST_CASE_FIXTURE(OnGl, "textures of each format go both ways bit for bit") {
    struct Case {
        GLint internal;
        GLenum layout;
        GLenum type;
        ImageFormat format;
    };
    for (const Case& each : {Case{GL_R8, GL_RED, GL_UNSIGNED_BYTE, R8Unorm::format},
                             Case{GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, Rgba16Unorm::format},
                             Case{GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, Rgba8Uint::format},
                             Case{GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, Rgba32Sint::format},
                             Case{GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, Rgba16Float::format},
                             Case{GL_R32F, GL_RED, GL_FLOAT, R32Float::format}}) {
        CAPTURE(each.format);
        const std::size_t bytes = each.format.pixel_bytes() * 37 * 3;
        Bytes before = pattern(bytes);
        // No float is a NaN.
        std::ranges::transform(before, before.begin(),
                               [](uchar byte) { return static_cast<uchar>(byte % 120); });
        const Bytes after(before.rbegin(), before.rend());
        const GLuint texture = gl_texture(GL_TEXTURE_2D);
        GL(TexImage2D)(GL_TEXTURE_2D, 0, each.internal, 37, 3, 0, each.layout, each.type, before.data());
        const auto image = Image<>::from_gl_texture(queue, {}, texture, 0, path());
        CHECK(image.format() == each.format);
        exchange(queue, image, before, after);
        CHECK(texels(GL_TEXTURE_2D, 0, each.layout, each.type, bytes) == after);
    }
}

TEST_CASE_FIXTURE(OnGl, "a mip level, and textures of the other kinds") {
    const Bytes before = pattern(std::size_t{4} * 6 * 4 * 2);
    const Bytes after = pattern(before.size(), 1);
    const auto round_trip = [&](GLenum target, GLuint texture, unsigned level, ImageKind kind,
                                const Dims& extent) {
        CAPTURE(target);
        const bool is_garbled = on_nvidia() && path() == InteropPath::shared && target == GL_TEXTURE_2D_ARRAY;
        if (is_garbled) {
            CHECK_FAILS_AS(Unsupported, Image<>::from_gl_texture(queue, {}, texture, level, path()),
                           "wrong pixels");
        }
        const auto image = Image<Rgba8Unorm>::from_gl_texture(queue, {}, texture, level,
                                                              is_garbled ? InteropPath::automatic : path());
        CHECK(image.kind() == kind);
        CHECK(image.extent() == extent);
        exchange(queue, image, before, after);
        CHECK(texels(target, static_cast<int>(level), GL_RGBA, GL_UNSIGNED_BYTE, after.size()) == after);
    };
    for (const auto& [target, kind] : {std::pair<GLenum, ImageKind>{GL_TEXTURE_3D, ImageKind::image3d},
                                       {GL_TEXTURE_2D_ARRAY, ImageKind::image2d_array}}) {
        const GLuint texture = gl_texture(target);
        GL(TexImage3D)(target, 0, GL_RGBA8, 12, 8, target == GL_TEXTURE_3D ? 4 : 2, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, nullptr);
        GL(TexImage3D)(target, 1, GL_RGBA8, 6, 4, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, before.data());
        round_trip(target, texture, 1, kind, {6, 4, 2});
    }
    for (const auto& [target, kind] : {std::pair<GLenum, ImageKind>{GL_TEXTURE_RECTANGLE, ImageKind::image2d},
                                       {GL_TEXTURE_1D_ARRAY, ImageKind::image1d_array}}) {
        const GLuint texture = gl_texture(target);
        GL(TexImage2D)(target, 0, GL_RGBA8, 12, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, before.data());
        round_trip(target, texture, 0, kind, {12, 4});
    }
    const GLuint line = gl_texture(GL_TEXTURE_1D);
    GL(TexImage1D)(GL_TEXTURE_1D, 0, GL_RGBA8, 48, 0, GL_RGBA, GL_UNSIGNED_BYTE, before.data());
    round_trip(GL_TEXTURE_1D, line, 0, ImageKind::image1d, 48);
}

TEST_CASE_FIXTURE(OnGl, "the user's OpenGL state neither disturbs a transfer nor is disturbed") {
    const Bytes before = pattern(std::size_t{2} * 37 * 3);
    const Bytes after = pattern(before.size(), 1);
    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_R16, 37, 3, 0, GL_RED, GL_UNSIGNED_SHORT, before.data());
    const GLuint renderbuffer = gl_renderbuffer(GL_R16, 37, 3);
    const GLuint framebuffer = gl_framebuffer(renderbuffer);
    GL(Clear)(GL_COLOR_BUFFER_BIT);
    const GLuint vertices = gl_buffer(Ints{1});

    const GLuint other = gl_buffer(Ints(4096));
    gl_texture(GL_TEXTURE_2D);
    gl_framebuffer(gl_renderbuffer(GL_RGBA8, 1, 1));
    const auto set_awkward = [&](bool on) {
        for (const GLenum target : std::array<GLenum, 4>{GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                                                         GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) {
            GL(BindBuffer)(target, on ? other : 0);
        }
        for (const GLenum name :
             std::array<GLenum, 5>{GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES}) {
            GL(PixelStorei)(name, on ? 1 : 0);
        }
        GL(PixelStorei)(GL_PACK_ALIGNMENT, on ? 8 : 1);
        GL(PixelStorei)(GL_UNPACK_ALIGNMENT, on ? 8 : 1);
        GL(Scissor)(0, 0, 1, 1);
        (on ? GL(Enable) : GL(Disable))(GL_SCISSOR_TEST);
        (on ? GL(Enable) : GL(Disable))(GL_RASTERIZER_DISCARD);
    };
    set_awkward(true);
    const auto state = gl_state();
    exchange(queue, Image<>::from_gl_texture(queue, {}, texture), before, after);
    exchange(queue, Image<>::from_gl_renderbuffer(queue, {}, renderbuffer), Bytes(after.size()), after);
    gl::acquire(queue, Buffer<int>::from_gl_buffer(queue, {}, vertices)).release();
    CHECK(gl_state() == state);
    set_awkward(false);

    GL(BindTexture)(GL_TEXTURE_2D, texture);
    CHECK(texels(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_SHORT, after.size()) == after);
    Bytes rendered(after.size());
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(ReadPixels)(0, 0, 37, 3, GL_RED, GL_UNSIGNED_SHORT, rendered.data());
    CHECK(rendered == after);
}

TEST_CASE_FIXTURE(OnGl, "a texture that the driver won't share takes another path") {
    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_R8, 2, 2, 0, GL_RED, GL_UNSIGNED_BYTE, pattern(4).data());
    // NVIDIA shares even an incomplete texture when it is asked to.
    if (!on_nvidia()) {
        CHECK_FAILS_AS(Unsupported, Image<>::from_gl_texture(queue, {}, texture, 0, InteropPath::shared),
                       "cannot be shared");
    }
    const auto image = Image<>::from_gl_texture(queue, {}, texture);
    CHECK(image.interop_path() != InteropPath::shared);
    exchange(queue, image, pattern(4), pattern(4, 1));
}

TEST_CASE_FIXTURE(OnGl, "a texture is not shared if that would keep OpenGL from resizing it") {
    const GLuint resizable = gl_texture(GL_TEXTURE_2D);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_R8, 2, 2, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    const GLuint fixed = gl_texture(GL_TEXTURE_2D);
    GL(TexStorage2D)(GL_TEXTURE_2D, 1, GL_R8, 2, 2);
    CHECK(Image<>::from_gl_texture(queue, {}, fixed).interop_path() == path());
    CHECK((Image<>::from_gl_texture(queue, {}, resizable).interop_path() != path()) ==
          (on_nvidia() && path() == InteropPath::shared));
}

TEST_CASE_FIXTURE(OnGl, "what is no usable texture or renderbuffer is refused") {
    using Any = Image<>;
    CHECK_FAILS(Any::from_gl_texture(queue, {}, 54321), "54321 is not a texture");
    CHECK_FAILS(Any::from_gl_renderbuffer(queue, {}, 54321), "54321 is not a renderbuffer");
    CHECK_FAILS(Any::from_gl_renderbuffer(queue, {}, gl_renderbuffer(GL_RGBA8, 0, 0)), "has no storage");
    CHECK_FAILS_AS(Unsupported,
                   Any::from_gl_renderbuffer(queue, {}, gl_renderbuffer(GL_DEPTH24_STENCIL8, 2, 2)),
                   "unsupported internal format 0x88f0");
    const GLuint smooth = gl_renderbuffer(GL_RGBA8, 2, 2);
    GL(RenderbufferStorageMultisample)(GL_RENDERBUFFER, 4, GL_RGBA8, 2, 2);
    CHECK_FAILS_AS(Unsupported, Any::from_gl_renderbuffer(queue, {}, smooth), "multisampled");
    CHECK_FAILS_AS(Unsupported, Any::from_gl_texture(queue, {}, gl_texture(GL_TEXTURE_CUBE_MAP)),
                   "unsupported kind");

    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    const auto define = [](GLint format, int width) {
        GL(TexImage2D)(GL_TEXTURE_2D, 0, format, width, 2, 0, GL_RGB, GL_FLOAT, nullptr);
    };
    CHECK_FAILS(Any::from_gl_texture(queue, {}, texture), "has no storage");
    define(GL_RGB8, 2);
    CHECK_FAILS_AS(Unsupported, Any::from_gl_texture(queue, {}, texture), "unsupported internal format");
    define(GL_RGBA8, 2);
    CHECK_FAILS(Any::from_gl_texture(queue, {}, texture, 1), "level 1 has no storage");
    CHECK_FAILS(Any::from_gl_texture(queue, {}, texture, 1000), "level 1000 has no storage");
    CHECK_FAILS(Image<R32Float>::from_gl_texture(queue, {}, texture), "format is Rgba8Unorm, not R32Float");

    const auto image = Any::from_gl_texture(queue, {}, texture);
    CHECK_FAILS(image.read_vec(), "read_image uses OpenGL texture", "not acquired");
    define(GL_RGBA8, 4);
    CHECK_FAILS(image.cmd().gl_acquire().enq(), "from 2x2 Rgba8Unorm to 4x2 Rgba8Unorm");
}

} // namespace oclpp::test
