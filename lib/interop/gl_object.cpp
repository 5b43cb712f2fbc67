#include "interop/gl_object.hpp"

#include <CL/cl_gl.h>

namespace oclpp::detail {
namespace {

/// Pinned if that helps and can be had, which spares the driver a copy of its own.
std::shared_ptr<std::byte> allocate_staging(const Context& context, std::size_t bytes) {
    if (!context.device().shares_host_memory()) {
        try {
            return {static_cast<std::byte*>(allocate_pinned(context, bytes, 1, 1)), free_pinned};
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): ordinary memory serves too
        }
    }
    const auto block = std::make_shared<std::vector<std::byte>>(blank_vector<std::byte>(bytes));
    return {block, block->data()};
}

} // namespace

GlObject::GlObject(const ExternalRequest& request, std::string_view noun, GLuint id)
    : id_(id), context_(checked_context(request)) {
    api = GraphicsApi::gl;
    name = cat("OpenGL ", noun, ' ', id);
    home_ = CurrentGl(cat("wrapping ", name)).properties;
    shared = takes_shared_path(
        request, *this,
        gl::path_of(context_) == InteropPath::shared ? "" : "its context does not share with OpenGL");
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
        staging_ = allocate_staging(context_, bytes_);
        view_.data = staging_.get();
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
