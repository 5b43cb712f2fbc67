#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <array>
#include <stdexcept>

/// Makes an OpenGL 3.3 context that has no window current. A program with a window has this from its toolkit.
inline void open_headless_gl() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const bool ready = eglInitialize(display, nullptr, nullptr) != 0 && eglBindAPI(EGL_OPENGL_API) != 0;
    EGLContext context = ready ? eglCreateContext(display, nullptr, nullptr, version.data()) : nullptr;
    if (context == nullptr || eglMakeCurrent(display, nullptr, nullptr, context) == 0) {
        throw std::runtime_error("EGL gives no OpenGL 3.3 context without a window");
    }
}
