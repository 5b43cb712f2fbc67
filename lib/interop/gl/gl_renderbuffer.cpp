#include "interop/gl/gl_format.hpp"
#include "interop/gl/gl_object.hpp"

namespace oclpp::detail {
namespace {

/// The host can reach a renderbuffer only through a framebuffer, so its pixels go by way of a texture.
class GlRenderbuffer final : public GlObject {
public:
    GlRenderbuffer(const ExternalRequest& request, GLuint id) : GlObject(request, "renderbuffer", id) {
        ImageShape shape;
        std::tie(format_, shape) = measure();
        set_shape(shape);
    }

private:
    Handle<cl_mem> share(cl_context context, cl_mem_flags flags, const Quirks& /*quirks*/) override {
        return create("clCreateFromGLRenderbuffer", clCreateFromGLRenderbuffer, context, flags, id());
    }

    [[nodiscard]] std::pair<GlFormat, ImageShape> measure() const {
        const CurrentGl& gl = home();
        if (OCLPP_GL(gl, IsRenderbuffer)(id()) == GL_FALSE) {
            refuse(CL_INVALID_GL_OBJECT, "the name ", id(),
                   " is not a renderbuffer of the current OpenGL context, or has no storage since it was "
                   "never bound");
        }
        GlScope scope(gl);
        scope.bind_renderbuffer(id());
        const auto parameter = [&](GLenum which) {
            GLint value = 0;
            OCLPP_GL(gl, GetRenderbufferParameteriv)(GL_RENDERBUFFER, which, &value);
            return value;
        };
        const Dims size(parameter(GL_RENDERBUFFER_WIDTH), parameter(GL_RENDERBUFFER_HEIGHT));
        if (size.len() == 0) {
            refuse(CL_INVALID_GL_OBJECT, name,
                   " has no storage; give it some with glRenderbufferStorage first");
        }
        if (parameter(GL_RENDERBUFFER_SAMPLES) != 0) {
            throw Unsupported(name + " is multisampled; resolve it into one that is not");
        }
        const GlFormat format =
            gl_format(parameter(GL_RENDERBUFFER_INTERNAL_FORMAT), parameter(GL_RENDERBUFFER_RED_SIZE), name);
        return {format, {ImageKind::image2d, format.format, size}};
    }

    [[nodiscard]] std::string describe() const override {
        const ImageShape now = measure().second;
        return cat(now.extent, ' ', now.format);
    }

    /// Makes and binds a texture of `pixels`, or a blank one, and copies between it and the renderbuffer,
    /// which is on `own_side`.
    void blit(GlScope& scope, GLenum own_side, const std::byte* pixels) const {
        const CurrentGl& gl = home();
        const auto width = static_cast<GLint>(shape().extent[0]);
        const auto height = static_cast<GLint>(shape().extent[1]);
        const GLenum other_side = own_side == GL_READ_FRAMEBUFFER ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
        const GLuint texture = scope.new_texture_2d();
        OCLPP_GL(gl, TexImage2D)(GL_TEXTURE_2D, 0, format_.internal, width, height, 0, format_.layout,
                                 format_.type, pixels);
        scope.new_framebuffer(own_side);
        scope.new_framebuffer(other_side);
        OCLPP_GL(gl, FramebufferRenderbuffer)(own_side, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, id());
        OCLPP_GL(gl, FramebufferTexture2D)(other_side, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        for (const GLenum side : {own_side, other_side}) {
            if (OCLPP_GL(gl, CheckFramebufferStatus)(side) != GL_FRAMEBUFFER_COMPLETE) {
                throw Unsupported(
                    cat(name, " cannot be copied: OpenGL does not render to its format, ", shape().format));
            }
        }
        for (const GLenum capability :
             std::array<GLenum, 3>{GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB}) {
            scope.disable(capability);
        }
        OCLPP_GL(gl, BlitFramebuffer)(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                                      GL_NEAREST);
    }

    void download(Place to) const override {
        GlScope scope(home());
        scope.plain_pixel_store(to.buffer, 0);
        blit(scope, GL_READ_FRAMEBUFFER, nullptr);
        OCLPP_GL(home(), GetTexImage)(GL_TEXTURE_2D, 0, format_.layout, format_.type, to.host);
    }

    void upload(Place from) const override {
        GlScope scope(home());
        scope.plain_pixel_store(0, from.buffer);
        blit(scope, GL_DRAW_FRAMEBUFFER, from.host);
    }

    GlFormat format_{};
};

} // namespace

Memory wrap_gl_renderbuffer(const ExternalRequest& request, unsigned name) {
    return located(request.site, [&] {
        const auto renderbuffer = make_ref<GlRenderbuffer>(request, name);
        return external_image(request, renderbuffer, renderbuffer->shape());
    });
}

} // namespace oclpp::detail
