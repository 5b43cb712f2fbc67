#include "faults/each_call.hpp"
#include "support/gl_context.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnGl, "OpenGL buffers and textures") {
    const GLuint vertices = gl_buffer(Ints(4));
    const GLuint texture = gl_texture(GL_TEXTURE_2D);
    fail_each_call([&] {
        const Ints start{1, 2, 3, 4};
        GL(BufferSubData)(GL_ARRAY_BUFFER, 0, 4 * sizeof(int), start.data());
        GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_R32I, 2, 1, 0, GL_RED_INTEGER, GL_INT, start.data() + 2);

        const Queue own = Queue::builder().context(gl::context_from_current()).build();
        const auto data = Buffer<int>::from_gl_buffer(own, {}, vertices);
        const auto image = Image<>::from_gl_texture(own, MemFlags::read_only, texture);
        {
            const auto held = gl::acquire(own, data, image);
            image.copy_to_buffer(data).enq();
        }
        return contents(vertices) == Ints{3, 4, 3, 4};
    });
}

} // namespace oclpp::test
