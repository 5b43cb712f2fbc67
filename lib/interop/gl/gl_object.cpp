#include "interop/gl/gl_object.hpp"

#include "memory/transfer/pinned_block.hpp"

namespace oclpp::detail {

GlObject::GlObject(const ExternalRequest& request, std::string_view noun, GLuint id)
    : id_(id), context_(checked_context(request)) {
    api = GraphicsApi::gl;
    name = cat("OpenGL ", noun, ' ', id);
    home_ = CurrentGl(cat("wrapping ", name)).properties;
    const char* obstacle = "";
    if (gl::path_of(context_) != InteropPath::shared) {
        obstacle = "its context does not share with OpenGL";
    } else if (property_of(context_, CL_GL_CONTEXT_KHR) != home_[1]) {
        // The driver would look the name up there.
        obstacle = "its context shares with another OpenGL context than the current one";
    }
    shared = takes_shared_path(request, *this, obstacle);
    enqueue_acquire = clEnqueueAcquireGLObjects;
    enqueue_release = clEnqueueReleaseGLObjects;
}

void GlObject::check_thread() const {
    if (CurrentGl(cat("acquiring or releasing ", name)).properties[1] != home_[1]) {
        refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, name,
               " was wrapped in another OpenGL context than the current one; make that current, or wrap it "
               "in this one");
    }
}

void GlObject::check() const {
    const CurrentGl gl(name);
    if (const std::string now = describe(gl); now != as_wrapped_) {
        refuse(CL_INVALID_GL_OBJECT, name, " was resized or redefined since it was wrapped, from ",
               as_wrapped_, " to ", now, "; wrap it again");
    }
}

HostView GlObject::open(bool fetch) {
    if (!staging_) {
        staging_ = transfer_memory(context_, context_.device(), bytes_, 1);
        view_.data = static_cast<std::byte*>(staging_.get());
    }
    if (fetch) {
        download(CurrentGl(name), view_.data);
    }
    return view_;
}

void GlObject::close(bool store) {
    if (store) {
        upload(CurrentGl(name), view_.data);
    }
}

void GlObject::synchronise() const {
    OCLPP_GL(CurrentGl(name), Finish)();
}

} // namespace oclpp::detail
