#pragma once

#include "interop/gl/gl_api.hpp"

namespace oclpp::detail {

/// OpenGL objects that oclpp has made, and that outlive the call. Any thread may destroy this. If their
/// context is not current then, they are deleted by the next `delete_dropped` in it.
class OwnedNames {
public:
    explicit OwnedNames(const CurrentGl& gl) : gl_(gl) {}
    OwnedNames(const OwnedNames&) = delete;
    OwnedNames& operator=(const OwnedNames&) = delete;
    ~OwnedNames();

    /// Makes an object with the function named `generate`, such as "glGenBuffers". `remove` names the one
    /// that deletes it.
    GLuint make(const char* generate, const char* remove);

    static void delete_dropped(const CurrentGl& gl);

    /// What is needed to delete the objects.
    struct Record {
        cl_context_properties context = 0;
        /// A shader whose source is `tag`. A new context may get the handle of a destroyed one, and use the
        /// same names for objects of the application's. Only the right context has this shader.
        GLuint tag_shader = 0;
        std::string tag;
        std::vector<std::pair<const char*, GLuint>> names;
    };

private:
    const CurrentGl& gl_;
    Record record_;
};

} // namespace oclpp::detail
