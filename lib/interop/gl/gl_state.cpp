#include "interop/gl/gl_state.hpp"

namespace oclpp::detail {

GlScope::~GlScope() {
    for (; !undo_.empty(); undo_.pop_back()) {
        undo_.back()();
    }
}

template <class Function>
void GlScope::bind(Function function, GLenum target, GLenum binding, GLuint name) {
    undo_.emplace_back(
        [function, target, old = static_cast<GLuint>(gl_.integer(binding))] { function(target, old); });
    function(target, name);
}

template <class Make, class Delete>
GLuint GlScope::make(Make generate, Delete remove) {
    GLuint name = 0;
    generate(1, &name);
    undo_.emplace_back([remove, name] { remove(1, &name); });
    return name;
}

void GlScope::bind_buffer(GLenum target, GLenum binding, GLuint name) {
    bind(OCLPP_GL(gl_, BindBuffer), target, binding, name);
}

void GlScope::bind_texture(GLenum target, GLenum binding, GLuint name) {
    bind(OCLPP_GL(gl_, BindTexture), target, binding, name);
}

void GlScope::bind_renderbuffer(GLuint name) {
    bind(OCLPP_GL(gl_, BindRenderbuffer), GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, name);
}

void GlScope::new_buffer(GLenum target) {
    bind_buffer(target, target, make(OCLPP_GL(gl_, GenBuffers), OCLPP_GL(gl_, DeleteBuffers)));
}

GLuint GlScope::new_texture_2d() {
    const GLuint name = make(OCLPP_GL(gl_, GenTextures), OCLPP_GL(gl_, DeleteTextures));
    bind_texture(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, name);
    return name;
}

void GlScope::new_framebuffer(GLenum target) {
    bind(OCLPP_GL(gl_, BindFramebuffer), target,
         target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING,
         make(OCLPP_GL(gl_, GenFramebuffers), OCLPP_GL(gl_, DeleteFramebuffers)));
}

void GlScope::plain_pixel_store(GLuint pack, GLuint unpack) {
    bind_buffer(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, pack);
    bind_buffer(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, unpack);
    constexpr std::array<GLenum, 14> names{
        GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,
        GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
        GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,    GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES,
        GL_PACK_SWAP_BYTES,   GL_UNPACK_SWAP_BYTES};
    const auto store = OCLPP_GL(gl_, PixelStorei);
    for (const GLenum name : names) {
        const GLint plain = name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT ? 1 : 0;
        if (const GLint old = gl_.integer(name); old != plain) {
            undo_.emplace_back([store, name, old] { store(name, old); });
            store(name, plain);
        }
    }
}

void GlScope::disable(GLenum capability) {
    if (OCLPP_GL(gl_, IsEnabled)(capability) == GL_FALSE) {
        return;
    }
    // Each viewport has a scissor test of its own, and only the first counts here.
    if (capability == GL_SCISSOR_TEST && gl_.has(4, 1, "GL_ARB_viewport_array")) {
        undo_.emplace_back([enable = OCLPP_GL(gl_, Enablei), capability] { enable(capability, 0); });
        OCLPP_GL(gl_, Disablei)(capability, 0);
    } else {
        undo_.emplace_back([enable = OCLPP_GL(gl_, Enable), capability] { enable(capability); });
        OCLPP_GL(gl_, Disable)(capability);
    }
}

} // namespace oclpp::detail
