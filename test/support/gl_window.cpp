#include "support/gl_window.hpp"

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#ifdef _WIN32
#include <windows.h>
#else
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
    const char* const binding = std::getenv("OCLPP_TEST_GL");
    return binding != nullptr && std::string(binding) == "glx" ? open_glx() : open_egl();
}

#endif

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

} // namespace oclpp::test
