#include "interop/gl/gl_object.hpp"

#include "interop/gl/gl_context.hpp"
#include "interop/gl/gl_format.hpp"
#include "interop/gl/gl_import.hpp"
#include "memory/transfer/pinned_block.hpp"

namespace oclpp {
namespace detail {
namespace {

/// A shader may write a buffer while it is resident, in the sense of GL_NV_shader_buffer_store. So making the
/// buffer resident has the driver drop its copy on the host, and unlike a real write gives the device no
/// work.
void note_device_write(const CurrentGl& gl, GLuint buffer) {
    const auto is_resident = gl.find<GLboolean (*)(GLuint)>("glIsNamedBufferResidentNV");
    const auto begin = gl.find<void (*)(GLuint, GLenum)>("glMakeNamedBufferResidentNV");
    const auto end = gl.find<void (*)(GLuint)>("glMakeNamedBufferNonResidentNV");
    const bool was_resident = is_resident(buffer) == GL_TRUE;
    if (was_resident) {
        end(buffer);
    }
    begin(buffer, GL_READ_WRITE);
    end(buffer);
    if (was_resident) {
        begin(buffer, GL_READ_WRITE);
    }
}

/// The same for a 2D texture: a barrier while it is bound for a shader's stores.
void note_device_write(const CurrentGl& gl, GLuint texture, const ImageFormat& format) {
    constexpr std::array<GLenum, 6> queries{GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                            GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                            GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
    std::array<GLint, 6> before{};
    for (std::size_t i = 0; i < queries.size(); ++i) {
        OCLPP_GL(gl, GetIntegeri_v)(queries.at(i), 0, &before.at(i));
    }
    const auto bind = OCLPP_GL(gl, BindImageTexture);
    bind(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, static_cast<GLenum>(gl_format(format).internal));
    OCLPP_GL(gl, MemoryBarrier)(GL_ALL_BARRIER_BITS);
    const auto [name, level, layered, layer, access, internal] = before;
    bind(0, static_cast<GLuint>(name), level, static_cast<GLboolean>(layered), layer,
         static_cast<GLenum>(access), static_cast<GLenum>(internal));
}

} // namespace

GlObject::GlObject(const ExternalRequest& request, std::string_view noun, GLuint id)
    : context_(checked_context(request)),
      home_(id != 0 ? cat("wrapping OpenGL ", noun, ' ', id) : cat("making an OpenGL ", noun)),
      has_memory_barrier_(home_.has(4, 2, "GL_ARB_shader_image_load_store")),
      keeps_host_copies_(state_of(context_).quirks().gl_misses_writes_to_imports &&
                         home_.has("GL_NV_shader_buffer_load")),
      id_(id), noun_(noun) {
    api = GraphicsApi::gl;
    name = cat("OpenGL ", noun, ' ', id);
    OwnedNames::delete_dropped(home_);
}

GlObject::GlObject(const ExternalRequest& request, std::string_view noun) : GlObject(request, noun, 0) {
    name = cat("a new OpenGL ", noun);
    lacks_storage_ = true;
}

void GlObject::take_new_name() {
    id_ = generate(owned_);
    name = cat("OpenGL ", noun_, ' ', id_);
}

void GlObject::set_shape(const ImageShape& shape) {
    is_image_ = true;
    shape_ = shape;
    set_size(shape.extent.len() * shape.format.pixel_bytes());
}

void GlObject::set_size(std::size_t bytes) {
    bytes_ = bytes;
    candidates = gl_candidates(context_, bytes);
}

void GlObject::check_reachable() const {
    if (!home_.is_current()) {
        const CurrentGl other(cat("acquiring or releasing ", name));
        refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, name,
               " was wrapped in another OpenGL context than the current one; make that current, or wrap it "
               "in this one");
    }
}

void GlObject::check_unchanged() const {
    if (const std::string now = bytes_ != 0 ? describe() : ""; now != as_wrapped_) {
        refuse(CL_INVALID_GL_OBJECT, name, " was resized or redefined since it was wrapped, from ",
               as_wrapped_, " to ", now, "; wrap it again");
    }
}

Handle<cl_mem> GlObject::connect(cl_mem_flags flags) {
    if (bytes_ == 0) {
        // It is a new one, and there is nothing to move on any path.
        take_new_name();
        return {};
    }
    Handle<cl_mem> handle;
    if (path == InteropPath::imported) {
        handle = import_storage();
    } else if (lacks_storage_) {
        take_new_name();
        allocate();
    }
    lacks_storage_ = false;
    as_wrapped_ = describe();
    if (path == InteropPath::copied) {
        handle = import_intermediate();
    } else if (path == InteropPath::shared) {
        handle = share_with_driver(flags);
    }
    return handle;
}

Handle<cl_mem> GlObject::import_storage() {
    if (!lacks_storage_ || (is_image_ && shape_.kind != ImageKind::image2d)) {
        throw Unsupported(
            "only the memory of gl::create_buffer, and of gl::create_texture in two dimensions, can be");
    }
    require_importing(home_, context_);
    // An import that fails leaves the name unusable, so the next path takes another.
    take_new_name();
    const ImportedMemory imported =
        import_into_both(home_, owned_, id_, context_, bytes_, is_image_ ? &shape_ : nullptr, driver);
    allocation_ = imported.allocation;
    return imported.handle;
}

Handle<cl_mem> GlObject::import_intermediate() {
    require_importing(home_, context_);
    const GLuint intermediate = owned_.make("glCreateBuffers", "glDeleteBuffers");
    const ImportedMemory imported =
        import_into_both(home_, owned_, intermediate, context_, bytes_, nullptr, driver);
    allocation_ = imported.allocation;
    intermediate_.buffer = intermediate;
    driver.is_transit = is_image_;
    return imported.handle;
}

Handle<cl_mem> GlObject::share_with_driver(cl_mem_flags flags) {
    if (!shares_with_gl(context_)) {
        throw Unsupported("its context does not share with OpenGL");
    }
    if (property_of(context_, CL_GL_CONTEXT_KHR) != home_.handle()) {
        // The driver would look the name up there.
        throw Unsupported("its context shares with another OpenGL context than the current one");
    }
    driver.acquire = clEnqueueAcquireGLObjects;
    driver.release = clEnqueueReleaseGLObjects;
    // The driver must find the storage that the object has just been given.
    OCLPP_GL(home_, Finish)();
    return share(context_.handle(), flags, state_of(context_).quirks());
}

HostView GlObject::open(bool fetch) {
    OwnedNames::delete_dropped(home_);
    if (bytes_ == 0) {
        return {};
    }
    if (copies() && has_memory_barrier_) {
        // Without it, a copy need not see what a shader has stored, or may be overwritten by that.
        OCLPP_GL(home_, MemoryBarrier)(GL_ALL_BARRIER_BITS);
    }
    if (path == InteropPath::staged && !staging_) {
        staging_ = transfer_memory(context_, context_.device(), bytes_, 1);
        intermediate_ = {.host = static_cast<std::byte*>(staging_.get())};
    }
    if (fetch && copies()) {
        download(intermediate_);
    }
    if (path == InteropPath::imported && is_image_ && keeps_host_copies_) {
        // This is work for the device, and so goes with the frame's other work.
        note_device_write(home_, id_, shape_.format);
    }
    if (path != InteropPath::staged) {
        OCLPP_GL(home_, Finish)();
    }
    return {.data = intermediate_.host};
}

void GlObject::close(bool store) {
    const GLuint imported = path == InteropPath::imported && !is_image_ ? id_ : intermediate_.buffer;
    if (imported != 0 && bytes_ != 0 && keeps_host_copies_) {
        note_device_write(home_, imported);
    }
    if (store && bytes_ != 0 && copies()) {
        upload(intermediate_);
    }
}

} // namespace detail

unsigned gl::name_of(const Memory& object, Site site) {
    return detail::located(site, [&] {
        return static_cast<const detail::GlObject&>(
                   detail::external_of(object, detail::GraphicsApi::gl, "gl::name_of"))
            .id();
    });
}

} // namespace oclpp
