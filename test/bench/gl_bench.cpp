// A frame on each path that the driver has, beside the same work in plain calls. OCLPP_TEST_GL=glx takes GLX
// for EGL.
#include "frames.hpp"
#include "support/gl_window.hpp"

#include <oclpp/gl.hpp>

#include <CL/cl_gl.h>

using namespace oclpp;

namespace {

/// A buffer or a texture of the application's own.
struct GlObject {
    explicit GlObject(const Dims& of) : size(of) {
        if (is_texture()) {
            GL(CreateTextures)(GL_TEXTURE_2D, 1, &name);
            GL(TextureStorage2D)(name, 1, GL_RGBA8, side(), side());
            GL(TextureParameteri)(name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        } else {
            GL(CreateBuffers)(1, &name);
            GL(NamedBufferData)(name, bytes(), nullptr, GL_DYNAMIC_DRAW);
        }
        write(measure::random_floats(size.len(), 1).data());
        GL(Finish)();
    }

    [[nodiscard]] bool is_texture() const { return size.rank() == 2; }
    [[nodiscard]] GLsizei side() const { return static_cast<GLsizei>(size[0]); }
    [[nodiscard]] GLsizei bytes() const { return static_cast<GLsizei>(4 * size.len()); }

    void read(void* to) const {
        is_texture() ? GL(GetTextureImage)(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes(), to)
                     : GL(GetNamedBufferSubData)(name, 0, bytes(), to);
    }
    void write(const void* from) const {
        is_texture() ? GL(TextureSubImage2D)(name, 0, 0, 0, side(), side(), GL_RGBA, GL_UNSIGNED_BYTE, from)
                     : GL(NamedBufferSubData)(name, 0, bytes(), from);
    }
    /// Between two objects like this one.
    void copy(GLuint from, GLuint to) const {
        is_texture() ? GL(CopyImageSubData)(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0,
                                            side(), side(), 1)
                     : GL(CopyNamedBufferSubData)(from, to, 0, 0, bytes());
    }

    Dims size;
    GLuint name = 0;
};

Memory imported(const Queue& queue, const Dims& size) {
    if (size.rank() == 2) {
        return gl::create_texture<Rgba8Unorm>(queue, size, {}, InteropPath::imported);
    }
    return gl::create_buffer<uint>(queue, size.len(), {}, InteropPath::imported);
}

/// Throws Unsupported if the path can't be had.
Callback<void()> our_frame(const frames::Work& work, const Dims& size, InteropPath path) {
    const auto frame_of = [&](const auto& object) -> Callback<void()> {
        return [&work, object, size] {
            const auto held = gl::acquire(work.queue, object);
            work.launch(object, size);
        };
    };
    if (path == InteropPath::imported) {
        return size.rank() == 2 ? frame_of(gl::create_texture<Rgba8Unorm>(work.queue, size, {}, path))
                                : frame_of(gl::create_buffer<uint>(work.queue, size.len(), {}, path));
    }
    const GLuint name = GlObject(size).name;
    return size.rank() == 2 ? frame_of(Image<Rgba8Unorm>::from_gl_texture(work.queue, {}, name, 0, path))
                            : frame_of(Buffer<uint>::from_gl_buffer(work.queue, {}, name, path));
}

Callback<void()> plain_staged_frame(const frames::Work& work, const GlObject& own) {
    const Memory memory = own.is_texture()
                              ? Memory(Image<Rgba8Unorm>::builder().queue(work.queue).dims(own.size).build())
                              : Memory(Buffer<uint>::with_capacity(work.queue, own.size.len()));
    return [&work, own, memory, host = std::vector<uint>(own.size.len())]() mutable {
        cl_command_queue queue = work.raw_queue.handle();
        const auto transfer = [&](auto for_buffer, auto for_image, cl_bool blocks) {
            constexpr std::array<std::size_t, 3> origin{};
            measure::must(own.is_texture()
                              ? for_image(queue, memory.handle(), blocks, origin.data(),
                                          own.size.padded(1).data(), 0, 0, host.data(), 0, nullptr, nullptr)
                              : for_buffer(queue, memory.handle(), blocks, 0, memory.size_bytes(),
                                           host.data(), 0, nullptr, nullptr));
        };
        own.read(host.data());
        transfer(clEnqueueWriteBuffer, clEnqueueWriteImage, CL_FALSE);
        work.launch_plainly(memory.handle(), own.size);
        transfer(clEnqueueReadBuffer, clEnqueueReadImage, CL_TRUE);
        own.write(host.data());
    };
}

/// oclpp only allocates the imported memory for these.
Callback<void()> plain_frame(const frames::Work& work, const Dims& size, InteropPath path) {
    if (path == InteropPath::imported) {
        return [&work, size, memory = imported(work.queue, size)] {
            GL(Finish)();
            work.plain_imported_frame(memory.handle(), size);
        };
    }
    const GlObject own(size);
    if (path == InteropPath::copied) {
        const Memory memory = imported(work.queue, size);
        return [&work, own, memory, twin = gl::name_of(memory)] {
            own.copy(own.name, twin);
            GL(Finish)();
            work.plain_imported_frame(memory.handle(), own.size);
            own.copy(twin, own.name);
        };
    }
    if (path == InteropPath::staged) {
        return plain_staged_frame(work, own);
    }
    cl_context context = work.queue.context().handle();
    cl_int status = CL_SUCCESS;
    const std::shared_ptr<_cl_mem> shared(
        own.is_texture()
            ? clCreateFromGLTexture(context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, own.name, &status)
            : clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, own.name, &status),
        clReleaseMemObject);
    measure::must(status);
    return [&work, shared, size] {
        GL(Finish)();
        work.plain_frame(clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects, shared.get(), size);
    };
}

Callback<void()> finished(const Callback<void()>& frame) {
    return [frame] {
        frame();
        GL(Finish)();
    };
}

} // namespace

int main() try {
    test::make_gl_current();
    const frames::Work work(gl::context_from_current());
    std::cout << work.queue.device().name() << ", with " << GL(GetString)(GL_RENDERER)
              << "; the default path is " << gl::path_of(work.queue.context()) << '\n';
    for (const Dims& size : frames::sizes()) {
        for (const auto& [path, limit] : {std::pair{InteropPath::imported, 1.2},
                                          {InteropPath::copied, 1.2},
                                          {InteropPath::shared, 1.05},
                                          {InteropPath::staged, 1.1}}) {
            try {
                const Callback<void()> ours = our_frame(work, size, path);
                frames::compare(frames::name_of("OpenGL", size, path), size == frames::sizes()[0] ? limit : 0,
                                finished(ours), finished(plain_frame(work, size, path)));
                if (path == InteropPath::shared && size.rank() == 1) {
                    frames::compare(frames::name_of("OpenGL", size, InteropPath::automatic), 0,
                                    finished(our_frame(work, size, InteropPath::automatic)),
                                    finished(plain_frame(work, size, path)), "plain calls that share");
                }
            } catch (const Unsupported&) {
                std::cout << "        " << frames::name_of("OpenGL", size, path) << ": not on this driver\n";
            }
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
