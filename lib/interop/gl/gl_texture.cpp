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

bool has_immutable_textures(const CurrentGl& gl) {
    return gl.has(4, 2, "GL_ARB_texture_storage");
}

class GlTexture final : public GlObject {
public:
    GlTexture(const ExternalRequest& request, GLuint id, unsigned level)
        : GlObject(request, "texture", id), level_(static_cast<GLint>(std::min(level, 64U))) {
        may_freeze_ = request.path == InteropPath::shared;
        name += level != 0 ? cat(", level ", level) : "";
        require_texture();
        const auto found = std::ranges::find_if(
            targets, [&](const Target& target) { return has_target(home(), id, target); });
        if (found == targets.end()) {
            throw Unsupported(
                name +
                " is of an unsupported kind; OpenCL takes 1D, 2D and 3D textures, rectangles and arrays");
        }
        target_ = *found;
        ImageShape measured;
        std::tie(format_, measured) = measure();
        set_shape(measured);
    }

    /// A new one.
    GlTexture(const ExternalRequest& request, const ImageFormat& format, const Dims& dims)
        : GlObject(request, "texture"), format_(gl_format(format)) {
        const auto found = std::ranges::find(targets, dims.rank(), &Target::rank);
        if (found == targets.end()) {
            refuse(CL_INVALID_IMAGE_SIZE, "a texture needs a size of one, two or three dimensions");
        }
        // The plain kind is the first of its rank in `targets`.
        target_ = *found;
        const auto largest = static_cast<std::size_t>(largest_side());
        if (std::ranges::max(dims.padded(1)) > largest) {
            refuse(CL_INVALID_IMAGE_SIZE, "a texture of ", dims, " is above OpenGL's limit of ", largest,
                   " pixels a side");
        }
        set_shape({target_.kind, format, dims});
    }

private:
    Handle<cl_mem> share(cl_context context, cl_mem_flags flags, const Quirks& quirks) override {
        if (quirks.garbles_shared_2d_arrays && target_.name == GL_TEXTURE_2D_ARRAY) {
            throw Unsupported("the driver gives wrong pixels for 2D array textures");
        }
        if (quirks.sharing_freezes_textures && !may_freeze_ && !is_immutable()) {
            throw Unsupported("OpenGL could no longer resize it");
        }
        return create("clCreateFromGLTexture, which needs a complete texture,", clCreateFromGLTexture,
                      context, flags, target_.name, level_, id());
    }

    GLuint generate(OwnedNames& owned) const override {
        const GLuint made = owned.make("glGenTextures", "glDeleteTextures");
        GlScope scope(home());
        scope.bind_texture(target_.name, target_.binding, made);
        // With these, a texture of one level and of any format is complete.
        OCLPP_GL(home(), TexParameteri)(target_.name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        OCLPP_GL(home(), TexParameteri)(target_.name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        return made;
    }

    void allocate() const override {
        const CurrentGl& gl = home();
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id());
        scope.plain_pixel_store(0, 0);
        const auto internal = static_cast<GLenum>(format_.internal);
        const bool fixed = has_immutable_textures(gl);
        if (target_.rank == 1) {
            fixed ? OCLPP_GL(gl, TexStorage1D)(target_.name, 1, internal, along(0))
                  : OCLPP_GL(gl, TexImage1D)(target_.name, 0, format_.internal, along(0), 0, format_.layout,
                                             format_.type, nullptr);
        } else if (target_.rank == 2) {
            fixed ? OCLPP_GL(gl, TexStorage2D)(target_.name, 1, internal, along(0), along(1))
                  : OCLPP_GL(gl, TexImage2D)(target_.name, 0, format_.internal, along(0), along(1), 0,
                                             format_.layout, format_.type, nullptr);
        } else {
            fixed ? OCLPP_GL(gl, TexStorage3D)(target_.name, 1, internal, along(0), along(1), along(2))
                  : OCLPP_GL(gl, TexImage3D)(target_.name, 0, format_.internal, along(0), along(1), along(2),
                                             0, format_.layout, format_.type, nullptr);
        }
    }

    [[nodiscard]] GLsizei along(std::size_t axis) const { return static_cast<GLsizei>(shape().extent[axis]); }

    [[nodiscard]] GLint largest_side() const {
        return home().integer(target_.name == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
    }

    [[nodiscard]] bool is_immutable() const {
        GlScope scope(home());
        scope.bind_texture(target_.name, target_.binding, id());
        GLint immutable = GL_FALSE;
        if (has_immutable_textures(home())) {
            OCLPP_GL(home(), GetTexParameteriv)(target_.name, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
        }
        return immutable != GL_FALSE;
    }

    void require_texture() const {
        if (OCLPP_GL(home(), IsTexture)(id()) == GL_FALSE) {
            refuse(CL_INVALID_GL_OBJECT, "the name ", id(),
                   " is not a texture of the current OpenGL context, or has no storage since it was never "
                   "bound");
        }
    }

    [[nodiscard]] std::pair<GlFormat, ImageShape> measure() const {
        const CurrentGl& gl = home();
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id());
        // Asking about a level that no texture of its kind can have is an OpenGL error.
        const GLint largest = largest_side();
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

    [[nodiscard]] std::string describe() const override {
        require_texture();
        if (!has_target(home(), id(), target_)) {
            return "another kind of texture";
        }
        const ImageShape now = measure().second;
        return cat(now.extent, ' ', now.format);
    }

    void download(Place to) const override {
        const CurrentGl& gl = home();
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id());
        scope.plain_pixel_store(to.buffer, 0);
        OCLPP_GL(gl, GetTexImage)(target_.name, level_, format_.layout, format_.type, to.host);
    }

    void upload(Place from) const override {
        const CurrentGl& gl = home();
        GlScope scope(gl);
        scope.bind_texture(target_.name, target_.binding, id());
        scope.plain_pixel_store(0, from.buffer);
        if (target_.rank == 1) {
            OCLPP_GL(gl, TexSubImage1D)(target_.name, level_, 0, along(0), format_.layout, format_.type,
                                        from.host);
        } else if (target_.rank == 2) {
            OCLPP_GL(gl, TexSubImage2D)(target_.name, level_, 0, 0, along(0), along(1), format_.layout,
                                        format_.type, from.host);
        } else {
            OCLPP_GL(gl, TexSubImage3D)(target_.name, level_, 0, 0, 0, along(0), along(1), along(2),
                                        format_.layout, format_.type, from.host);
        }
    }

    GLint level_ = 0;
    /// The caller has asked for the shared path, whatever it does to the texture.
    bool may_freeze_ = false;
    Target target_{};
    GlFormat format_{};
};

} // namespace

Memory wrap_gl_texture(const ExternalRequest& request, unsigned name, unsigned level) {
    return located(request.site, [&] {
        const auto texture = make_ref<GlTexture>(request, name, level);
        return external_image(request, texture, texture->shape());
    });
}

Memory create_gl_texture(const ExternalRequest& request, const ImageFormat& format, const Dims& dims) {
    return located(request.site, [&] {
        const auto texture = make_ref<GlTexture>(request, format, dims);
        return external_image(request, texture, texture->shape());
    });
}

} // namespace oclpp::detail
