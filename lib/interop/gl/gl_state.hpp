#pragma once

#include "interop/gl/gl_api.hpp"

namespace oclpp::detail {

/// Changes OpenGL state for a while. When destroyed, it puts back what it found and deletes what it made.
class GlScope {
public:
    explicit GlScope(const CurrentGl& gl) : gl_(gl) {}
    GlScope(const GlScope&) = delete;
    GlScope& operator=(const GlScope&) = delete;
    ~GlScope();

    /// `binding` is the query for what is bound to `target`.
    void bind_buffer(GLenum target, GLenum binding, GLuint name);
    void bind_texture(GLenum target, GLenum binding, GLuint name);
    void bind_renderbuffer(GLuint name);
    /// Each makes an object and binds it.
    void new_buffer(GLenum target);
    GLuint new_texture_2d();
    void new_framebuffer(GLenum target);

    /// Has pixels go as they are, with no padding: into the buffer `pack`, and out of `unpack`. 0 stands for
    /// host memory.
    void plain_pixel_store(GLuint pack, GLuint unpack);
    void disable(GLenum capability);

private:
    template <class Function>
    void bind(Function function, GLenum target, GLenum binding, GLuint name);
    template <class Make, class Delete>
    GLuint make(Make generate, Delete remove);

    const CurrentGl& gl_;
    std::vector<Callback<void()>> undo_;
};

} // namespace oclpp::detail
