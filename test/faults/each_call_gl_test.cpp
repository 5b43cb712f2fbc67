#include "faults/each_call.hpp"
#include "support/gl_context.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnGl, "OpenGL buffers and textures") {
    const GLuint vertices = gl_buffer(Ints(6));
    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    fail_each_call([&] {
        const Ints start{1, 2, 3, 4, 5, 6};
        GL(BufferSubData)(GL_ARRAY_BUFFER, 0, 6 * sizeof(int), start.data());
        GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA32I, 1, 1, 0, GL_RGBA_INTEGER, GL_INT, start.data() + 2);

        const Queue own = Queue::builder().context(gl::context_from_current(path())).build();
        const auto data = Buffer<int>::from_gl_buffer(own, {}, vertices, path());
        const auto image = Image<>::from_gl_texture(own, MemFlags::read_only, texture, 0, path());
        {
            const auto held = gl::acquire(own, data, image);
            image.copy_to_buffer(data).enq();
        }
        return contents(vertices) == Ints{3, 4, 5, 6, 5, 6};
    });
}

TEST_CASE_FIXTURE(OnGl, "a release that the driver refuses can be tried again") {
    if (skipped(path() != InteropPath::shared, "the emulation of a sharing extension")) {
        return;
    }
    const GLuint vertices = gl_buffer(Ints(2));
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, vertices);
    auto held = gl::acquire(queue, data);
    data.write(Ints{7, 8}).enq();
    fault_layer::fail("clEnqueueReleaseGLObjects");
    CHECK_FAILS(held.release(), "gl_release", "CL_OUT_OF_HOST_MEMORY");
    CHECK_FAILS(data.gl_acquire().enq(), "already acquired");
    held.release();
    CHECK(contents(vertices) == Ints{7, 8});
}

TEST_CASE_FIXTURE(OnGl, "an acquire that the driver refuses late can be made again") {
    if (skipped(path() != InteropPath::shared, "the emulation of a sharing extension")) {
        return;
    }
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints{7, 8}));
    const UserEvent gate(context);
    data.gl_acquire().ewait(gate).enq();
    fault_layer::fail("clEnqueueAcquireGLObjects");
    gate.complete();
    CHECK_FAILS(data.gl_release().enq(), "gl_acquire", "CL_OUT_OF_HOST_MEMORY");
    const auto held = gl::acquire(queue, data);
    CHECK(data.read_vec() == Ints{7, 8});
}

} // namespace oclpp::test
