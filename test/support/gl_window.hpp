#pragma once

#include <oclpp/base/callback.hpp>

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

} // namespace oclpp::test
