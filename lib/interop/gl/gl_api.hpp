#pragma once

#include "base/windows.hpp"
#include "interop/sharing.hpp"

// Only for the functions' types.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace oclpp::detail {

/// The OpenGL context that is current on this thread. Its functions come from whichever of EGL, GLX and WGL
/// the program has loaded, so the module links none.
class CurrentGl {
public:
    /// Throws Error, saying that `who` needs one, if there is none, and Unsupported unless it is desktop
    /// OpenGL 3.1 or later.
    explicit CurrentGl(std::string_view who);

    /// The properties that name this context and its display to OpenCL.
    ContextProperties properties;
    std::string renderer;
    [[nodiscard]] cl_context_properties handle() const noexcept { return properties[1]; }
    /// Any thread may ask this, at any later time. The functions below need the context to be current.
    [[nodiscard]] bool is_current() const noexcept;
    [[nodiscard]] bool at_least(int major_version, int minor_version) const;
    /// Whether it has a feature of this version, or the extension that brings it earlier.
    [[nodiscard]] bool has(int major_version, int minor_version, std::string_view extension) const;
    [[nodiscard]] bool has(std::string_view extension) const;
    [[nodiscard]] GLint integer(GLenum name) const;

    template <class Function>
    Function find(const char* name) const {
        return reinterpret_cast<Function>(address_of(name));
    }

private:
    [[nodiscard]] void* address_of(const char* name) const;

    void* (*look_up_)(const char*) = nullptr;
    void* (*current_context_)() = nullptr;
    std::pair<int, int> version_;
};

} // namespace oclpp::detail

/// `OCLPP_GL(gl, Finish)()` calls glFinish.
#define OCLPP_GL(current, name) (current).find<decltype(&gl##name)>("gl" #name)
