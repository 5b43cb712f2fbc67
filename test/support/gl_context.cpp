#include "support/gl_context.hpp"

#include <map>

namespace oclpp::test {
namespace {

const Context& interop_context() {
    make_gl_current();
    static const Context& context = *new Context(gl::context_from_current(path_under_test()));
    return context;
}

} // namespace

OnGl::OnGl() : OnQueue{interop_context()} {}

OnGl::~OnGl() {
    CHECK(GL(GetError)() == GL_NO_ERROR);
}

InteropPath OnGl::path() const {
    return gl::path_of(context);
}

bool OnGl::can_take(InteropPath path) {
    // A GPU takes long to make a context.
    static auto& known = *new std::map<InteropPath, bool>;
    if (!known.contains(path)) {
        known[path] =
            has(thrown<Unsupported>([&] { (void)gl::context_from_current(path); }), "nothing was thrown");
    }
    return known[path];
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
