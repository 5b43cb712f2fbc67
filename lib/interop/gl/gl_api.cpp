#include "interop/gl/gl_api.hpp"

#include <charconv>

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace oclpp::detail {
namespace {

/// A window system's binding, by the names of its functions.
struct Binding {
    const char* library;
    const char* current_context;
    const char* current_display;
    const char* look_up;
    cl_context_properties display_property;
};

#ifdef _WIN32
constexpr std::array bindings{
    Binding{"opengl32.dll", "wglGetCurrentContext", "wglGetCurrentDC", "wglGetProcAddress", CL_WGL_HDC_KHR}};

void* symbol_in_loaded(const char* library, const char* name) {
    const HMODULE module = GetModuleHandleA(library);
    return module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}
#else
constexpr std::array bindings{Binding{"libEGL.so.1", "eglGetCurrentContext", "eglGetCurrentDisplay",
                                      "eglGetProcAddress", CL_EGL_DISPLAY_KHR},
                              Binding{"libGLX.so.0", "glXGetCurrentContext", "glXGetCurrentDisplay",
                                      "glXGetProcAddressARB", CL_GLX_DISPLAY_KHR},
                              Binding{"libGL.so.1", "glXGetCurrentContext", "glXGetCurrentDisplay",
                                      "glXGetProcAddressARB", CL_GLX_DISPLAY_KHR}};

/// The library stays loaded from then on, so its functions can be kept.
void* symbol_in_loaded(const char* library, const char* name) {
    void* const module = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return module != nullptr ? dlsym(module, name) : nullptr;
}
#endif

cl_context_properties call_for_handle(const Binding& binding, const char* name) {
    auto* const function = reinterpret_cast<void* (*)()>(symbol_in_loaded(binding.library, name));
    return function != nullptr ? reinterpret_cast<cl_context_properties>(function()) : 0;
}

} // namespace

CurrentGl::CurrentGl(std::string_view who) {
    for (const Binding& binding : bindings) {
        if (const cl_context_properties context = call_for_handle(binding, binding.current_context)) {
            properties = {CL_GL_CONTEXT_KHR, context, binding.display_property,
                          call_for_handle(binding, binding.current_display)};
            look_up_ =
                reinterpret_cast<decltype(look_up_)>(symbol_in_loaded(binding.library, binding.look_up));
            current_context_ = reinterpret_cast<decltype(current_context_)>(
                symbol_in_loaded(binding.library, binding.current_context));
            break;
        }
    }
    if (look_up_ == nullptr) {
        refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, who,
               " needs a current OpenGL context, and this thread has none; make one current first");
    }
    const auto text = [this](GLenum name) {
        const GLubyte* const answer = OCLPP_GL(*this, GetString)(name);
        return std::string(answer != nullptr ? reinterpret_cast<const char*>(answer) : "");
    };
    renderer = text(GL_RENDERER);
    const std::string version = text(GL_VERSION);
    const char* const end = version.data() + version.size();
    const char* const dot = std::from_chars(version.data(), end, version_.first).ptr;
    std::from_chars(dot + (dot != end ? 1 : 0), end, version_.second);
    if (!at_least(3, 1)) {
        throw Unsupported(cat("oclpp needs desktop OpenGL 3.1 or later, and this context of '", renderer,
                              "' is ", version));
    }
}

bool CurrentGl::is_current() const noexcept {
    return reinterpret_cast<cl_context_properties>(current_context_()) == handle();
}

bool CurrentGl::has(int major_version, int minor_version, std::string_view extension) const {
    return at_least(major_version, minor_version) || has(extension);
}

bool CurrentGl::has(std::string_view extension) const {
    const auto name_of = OCLPP_GL(*this, GetStringi);
    for (auto index = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS)); index-- != 0;) {
        if (reinterpret_cast<const char*>(name_of(GL_EXTENSIONS, index)) == extension) {
            return true;
        }
    }
    return false;
}

bool CurrentGl::at_least(int major_version, int minor_version) const {
    return version_ >= std::pair(major_version, minor_version);
}

GLint CurrentGl::integer(GLenum name) const {
    GLint value = 0;
    OCLPP_GL(*this, GetIntegerv)(name, &value);
    return value;
}

void* CurrentGl::address_of(const char* name) const {
#ifdef _WIN32
    // WGL gives only the functions after OpenGL 1.1.
    if (void* const old = symbol_in_loaded(bindings.front().library, name)) {
        return old;
    }
#endif
    void* const address = look_up_(name);
    if (address == nullptr) {
        throw Unsupported(cat("this OpenGL context has no ", name));
    }
    return address;
}

} // namespace oclpp::detail
