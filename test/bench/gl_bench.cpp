// A staged round trip of an OpenGL buffer, beside the same copies written by hand.
#include "../../samples/graphics/headless_gl.hpp"
#include "measure/measure.hpp"

#include <oclpp/gl.hpp>

#include <iostream>

using namespace oclpp;

int main() try {
    constexpr std::size_t bytes = std::size_t{64} << 20U;
    std::vector<float> host = measure::random_floats(bytes / sizeof(float), 1);
    open_headless_gl();
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, bytes, host.data(), GL_DYNAMIC_DRAW);

    const Queue queue = Queue::builder().context(gl::context_from_current(InteropPath::staged)).build();
    const auto wrapped = Buffer<float>::from_gl_buffer(queue, {}, name);
    const auto plain = Buffer<float>::with_capacity(queue, host.size());
    const auto ours = [&] {
        gl::acquire(queue, wrapped).release();
        glFinish();
    };
    const auto by_hand = [&] {
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, bytes, host.data());
        measure::must(clEnqueueWriteBuffer(queue.handle(), plain.handle(), CL_FALSE, 0, bytes, host.data(), 0,
                                           nullptr, nullptr));
        measure::must(clEnqueueReadBuffer(queue.handle(), plain.handle(), CL_TRUE, 0, bytes, host.data(), 0,
                                          nullptr, nullptr));
        glBufferSubData(GL_ARRAY_BUFFER, 0, bytes, host.data());
        glFinish();
    };
    const std::vector<double> times = measure::race({ours, by_hand}, 4);
    const measure::Figure figure{"OpenGL round trip 64 MiB", "ms", times[0] * 1e3, "by hand", times[1] * 1e3};
    std::cout << queue.device().name() << ", with " << glGetString(GL_RENDERER) << '\n'
              << (figure.ratio() <= 1.1 ? "met     " : "MISSED  ") << to_string(figure) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
