#pragma once

#include "support/images.hpp"

#include <oclpp/gl.hpp>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace oclpp::test {

/// A context with no visible window, one for the process. It is made through WGL on Windows, and
/// elsewhere through EGL, or GLX if OCLPP_TEST_GL says so.
void make_gl_current(bool current = true);
void* gl_function(const char* name);

/// A second context, current while this lives. Only one thread may ever use it, since its window goes with
/// that.
class OtherGlContext {
public:
    OtherGlContext();
    OtherGlContext(const OtherGlContext&) = delete;
    OtherGlContext& operator=(const OtherGlContext&) = delete;
    ~OtherGlContext() { make_current_(false); }

private:
    Callback<void(bool)> make_current_;
};

/// `GL(Finish)()` calls glFinish.
#define GL(name) reinterpret_cast<decltype(&gl##name)>(::oclpp::test::gl_function("gl" #name))

/// A fixture with that context current, and a queue that goes with it. A test must leave no OpenGL error.
struct OnGl : OnQueue {
    OnGl();
    OnGl(const OnGl&) = delete;
    OnGl& operator=(const OnGl&) = delete;
    ~OnGl();

    /// The path that this run is to test: OCLPP_TEST_PATH's, by default the staged one.
    static InteropPath path();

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
