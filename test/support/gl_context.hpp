#pragma once

#include "support/gl_window.hpp"
#include "support/interop.hpp"

#include <oclpp/gl.hpp>

namespace oclpp::test {

/// A fixture with an OpenGL context current, and a queue that goes with it. A test must leave no OpenGL
/// error.
struct OnGl : OnQueue {
    OnGl();
    OnGl(const OnGl&) = delete;
    OnGl& operator=(const OnGl&) = delete;
    ~OnGl();

    /// The path that the application's buffers take in this run.
    [[nodiscard]] InteropPath path() const;
    /// Whether a context can be made for that path.
    static bool can_take(InteropPath path);
    [[nodiscard]] bool on_nvidia() const { return context.platform().backend() == Backend::nvidia; }

    template <class T>
    static GLuint gl_buffer(const std::vector<T>& values) {
        GLuint name = 0;
        GL(GenBuffers)(1, &name);
        GL(BindBuffer)(GL_ARRAY_BUFFER, name);
        GL(BufferData)(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(),
                       GL_DYNAMIC_DRAW);
        return name;
    }
    static Ints contents(GLuint buffer);
    /// Bound, and complete with the levels that it is given.
    static GLuint gl_texture(GLenum target);
    static GLuint gl_renderbuffer(GLenum format, int width, int height);
    /// Bound, with the renderbuffer as its colour.
    static GLuint gl_framebuffer(GLuint renderbuffer);
};

} // namespace oclpp::test
