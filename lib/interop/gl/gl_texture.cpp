#include "base/triple.hpp"
#include "interop/gl/gl_format.hpp"
#include "interop/gl/gl_object.hpp"

namespace oclpp::detail {
namespace {

struct Target {
    GLenum name;
    GLenum binding;
    ImageKind kind;
    std::size_t rank;
};

constexpr std::array<Target, 6> targets{
    {{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, ImageKind::image2d, 2},
     {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, ImageKind::image3d, 3},
     {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, ImageKind::image2d_array, 3},
     {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, ImageKind::image2d, 2},
     {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, ImageKind::image1d, 1},
     {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, ImageKind::image1d_array, 2}}};

bool has_target(const CurrentGl& gl, GLuint id, const Target& target) {
    // Mesa answers this only in the core profile.
    if (gl.at_least(4, 5) && gl.integer(GL_CONTEXT_PROFILE_MASK) == GL_CONTEXT_CORE_PROFILE_BIT) {
        GLint actual = 0;
        OCLPP_GL(gl, GetTextureParameteriv)(id, GL_TEXTURE_TARGET, &actual);
        if (actual == 0) {
            OCLPP_GL(gl, GetError)();
        }
        return static_cast<GLenum>(actual) == target.name;
    }
    // Other contexts tell only by refusing to bind it, and that error is not the user's.
    GlScope scope(gl);
    scope.bind_texture(target.name, target.binding, id);
    const bool bound = static_cast<GLuint>(gl.integer(target.binding)) == id;
    if (!bound) {
        OCLPP_GL(gl, GetError)();
    }
    return bound;
}

class GlTexture final : public GlObject {
public:
    GlTexture(const ExternalRequest& request, GLuint id, unsigned level)
        : GlObject(request, "texture", id), level_(static_cast<GLint>(std::min(level, 64U))) {
        const CurrentGl gl(name);
        name += level != 0 ? cat(", level ", level) : "";
        require_texture(gl);
        const auto found =
            std::ranges::find_if(targets, [&](const Target& target) { return has_target(gl, id, target); });
        if (found == targets.end()) {
            throw Unsupported(
                name +
                " is of an unsupported kind; OpenCL takes 1D, 2D and 3D textures, rectangles and arrays");
        }
        target_ = *found;
        std::tie(format_, shape) = measure(gl);
        as_wrapped_ = GlTexture::describe(gl);
        const Triple size = shape.extent.padded(1);
        view_.row_pitch = size[0] * shape.format.pixel_bytes();
        view_.slice_pitch = view_.row_pitch * size[1];
        bytes_ = view_.slice_pitch * size[2];
    }

    Handle<cl_mem> share(cl_context context, cl_mem_flags flags) override {
        return create("clCreateFromGLTexture, which needs a complete texture,", clCreateFromGLTexture,
                      context, flags, target_.name, level_, id_);
    }

    ImageShape shape;

private:
    void require_texture(const CurrentGl& gl) const {
        if (OCLPP_GL(gl, IsTexture)(id_) == GL_FALSE) {
            refuse(CL_INVALID_GL_OBJECT, "the name ", id_,
                   " is not a texture of the current OpenGL context, or has no storage since it was never "
                   "bound");
        }
    }

    [[nodiscard]] std::pair<GlFormat, ImageShape> measure(const CurrentGl& gl) const {
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id_);
        // Asking about a level that no texture of its kind can have is an OpenGL error.
        const GLint largest =
            gl.integer(target_.name == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
        const bool possible = target_.name == GL_TEXTURE_RECTANGLE
                                  ? level_ == 0
                                  : std::cmp_less(level_, std::bit_width(static_cast<unsigned>(largest)));
        const auto parameter = [&](GLenum which) {
            GLint value = 0;
            if (possible) {
                OCLPP_GL(gl, GetTexLevelParameteriv)(target_.name, level_, which, &value);
            }
            return value;
        };
        const Dims size(parameter(GL_TEXTURE_WIDTH), parameter(GL_TEXTURE_HEIGHT),
                        parameter(GL_TEXTURE_DEPTH));
        if (size.len() == 0) {
            refuse(CL_INVALID_GL_OBJECT, name,
                   " has no storage; give it some with glTexStorage or glTexImage first");
        }
        const GlFormat format =
            gl_format(parameter(GL_TEXTURE_INTERNAL_FORMAT), parameter(GL_TEXTURE_RED_SIZE), name);
        return {format, {target_.kind, format.format, first_of(size.padded(1), target_.rank)}};
    }

    [[nodiscard]] std::string describe(const CurrentGl& gl) const override {
        require_texture(gl);
        if (!has_target(gl, id_, target_)) {
            return "another kind of texture";
        }
        const ImageShape now = measure(gl).second;
        return cat(now.extent, ' ', now.format);
    }

    void download(const CurrentGl& gl, std::byte* to) const override {
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id_);
        scope.plain_pixel_store();
        OCLPP_GL(gl, GetTexImage)(target_.name, level_, format_.layout, format_.type, to);
    }

    void upload(const CurrentGl& gl, const std::byte* from) const override {
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id_);
        scope.plain_pixel_store();
        const auto along = [&](std::size_t axis) { return static_cast<GLsizei>(shape.extent[axis]); };
        if (target_.rank == 1) {
            OCLPP_GL(gl, TexSubImage1D)(target_.name, level_, 0, along(0), format_.layout, format_.type,
                                        from);
        } else if (target_.rank == 2) {
            OCLPP_GL(gl, TexSubImage2D)(target_.name, level_, 0, 0, along(0), along(1), format_.layout,
                                        format_.type, from);
        } else {
            OCLPP_GL(gl, TexSubImage3D)(target_.name, level_, 0, 0, 0, along(0), along(1), along(2),
                                        format_.layout, format_.type, from);
        }
    }

    GLint level_;
    Target target_{};
    GlFormat format_{};
};

} // namespace

Memory wrap_gl_texture(const ExternalRequest& request, unsigned name, unsigned level) {
    return located(request.site, [&] {
        const auto texture = make_ref<GlTexture>(request, name, level);
        return external_image(request, texture, texture->shape);
    });
}

} // namespace oclpp::detail
