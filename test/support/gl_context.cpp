#include "support/gl_context.hpp"

#ifndef _WIN32
#include <EGL/egl.h>
#include <EGL/eglext.h>
// Keeps the old header, whose declarations clash with the core profile's, out of GLX's.
#define __gl_h_
#include <GL/glx.h>
#endif

namespace oclpp::test {
namespace {

void must(bool succeeded, const char* what) {
    if (!succeeded) {
        throw std::runtime_error(std::string("cannot make an OpenGL context: ") + what + " failed");
    }
}

#ifdef _WIN32

Callback<void(bool)> open_context() {
    HDC surface = GetDC(CreateWindowW(L"STATIC", L"", 0, 0, 0, 16, 16, nullptr, nullptr, nullptr, nullptr));
    PIXELFORMATDESCRIPTOR format{};
    format.nSize = sizeof format;
    format.dwFlags = PFD_SUPPORT_OPENGL | PFD_DRAW_TO_WINDOW;
    must(SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format) != 0, "SetPixelFormat");
    HGLRC context = wglCreateContext(surface);
    return [=](bool current) {
        must(wglMakeCurrent(surface, current ? context : nullptr) != 0, "wglMakeCurrent");
    };
}

#else

Callback<void(bool)> open_glx() {
    Display* const display = XOpenDisplay(nullptr);
    must(display != nullptr, "XOpenDisplay");
    const std::array wanted{GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0};
    int count = 0;
    GLXFBConfig* const configs = glXChooseFBConfig(display, 0, wanted.data(), &count);
    must(count != 0, "glXChooseFBConfig");
    const std::array size{GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, 0};
    const GLXPbuffer surface = glXCreatePbuffer(display, *configs, size.data());
    GLXContext context = glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, nullptr, 1);
    XFree(static_cast<void*>(configs));
    return [=](bool current) {
        must(glXMakeCurrent(display, current ? surface : 0, current ? context : nullptr) != 0,
             "glXMakeCurrent");
    };
}

Callback<void(bool)> open_egl() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    must(eglInitialize(display, nullptr, nullptr) != 0 && eglBindAPI(EGL_OPENGL_API) != 0, "eglInitialize");
    const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, nullptr, nullptr, version.data());
    must(context != nullptr, "eglCreateContext");
    return [=](bool current) {
        must(eglMakeCurrent(display, nullptr, nullptr, current ? context : nullptr) != 0, "eglMakeCurrent");
    };
}

Callback<void(bool)> open_context() {
    return variable("OCLPP_TEST_GL") == "glx" ? open_glx() : open_egl();
}

#endif

const Context& interop_context() {
    make_gl_current();
    static const Context& context = *new Context(gl::context_from_current());
    return context;
}

} // namespace

void make_gl_current(bool current) {
    static const auto& make_current = *new Callback<void(bool)>(open_context());
    make_current(current);
}

OtherGlContext::OtherGlContext() {
    // Kept, since nothing destroys a context.
    static const auto& second = *new Callback<void(bool)>(open_context());
    make_current_ = second;
    make_current_(true);
}

void* gl_function(const char* name) {
#ifdef _WIN32
    const PROC old = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return reinterpret_cast<void*>(old != nullptr ? old : wglGetProcAddress(name));
#else
    // libglvnd's functions serve both bindings.
    return reinterpret_cast<void*>(eglGetProcAddress(name));
#endif
}

OnGl::OnGl() : OnQueue{interop_context()} {}

OnGl::~OnGl() {
    CHECK(GL(GetError)() == GL_NO_ERROR);
}

InteropPath OnGl::path() {
    return variable("OCLPP_TEST_PATH") == "shared" ? InteropPath::shared : InteropPath::staged;
}

Ints OnGl::contents(GLuint buffer) {
    GLint bytes = 0;
    GL(BindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(GetBufferParameteriv)(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &bytes);
    Ints values(static_cast<std::size_t>(bytes) / sizeof(int));
    GL(GetBufferSubData)(GL_ARRAY_BUFFER, 0, bytes, values.data());
    return values;
}

GLuint OnGl::gl_texture(GLenum target) {
    GLuint name = 0;
    GL(GenTextures)(1, &name);
    GL(BindTexture)(target, name);
    GL(TexParameteri)(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(TexParameteri)(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    GL(PixelStorei)(GL_PACK_ALIGNMENT, 1);
    GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 1);
    return name;
}

GLuint OnGl::gl_renderbuffer(GLenum format, int width, int height) {
    GLuint name = 0;
    GL(GenRenderbuffers)(1, &name);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, name);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, format, width, height);
    return name;
}

GLuint OnGl::gl_framebuffer(GLuint renderbuffer) {
    GLuint name = 0;
    GL(GenFramebuffers)(1, &name);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, name);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return name;
}

} // namespace oclpp::test
