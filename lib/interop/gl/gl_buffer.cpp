#include "interop/gl/gl_object.hpp"

namespace oclpp::detail {
namespace {

// The two targets that no drawing looks at. Each is also the query for what is bound to it.
constexpr GLenum target = GL_COPY_WRITE_BUFFER;
constexpr GLenum source = GL_COPY_READ_BUFFER;

GLint parameter(const CurrentGl& gl, GLenum name) {
    GLint value = 0;
    OCLPP_GL(gl, GetBufferParameteriv)(target, name, &value);
    return value;
}

class GlBuffer final : public GlObject {
public:
    GlBuffer(const ExternalRequest& request, GLuint id) : GlObject(request, "buffer", id) {
        bytes_ = size(CurrentGl(name));
        as_wrapped_ = counted(bytes_, "byte");
    }

    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    Handle<cl_mem> share(cl_context context, cl_mem_flags flags) override {
        return create("clCreateFromGLBuffer", clCreateFromGLBuffer, context, flags, id_);
    }

private:
    [[nodiscard]] std::size_t size(const CurrentGl& gl) const {
        if (OCLPP_GL(gl, IsBuffer)(id_) == GL_FALSE) {
            refuse(
                CL_INVALID_GL_OBJECT, "the name ", id_,
                " is not a buffer of the current OpenGL context, or has no storage since it was never bound");
        }
        GlScope scope(gl);
        scope.bind_buffer(target, target, id_);
        GLint64 size = 0;
        if (gl.at_least(3, 2)) {
            OCLPP_GL(gl, GetBufferParameteri64v)(target, GL_BUFFER_SIZE, &size);
        } else {
            size = parameter(gl, GL_BUFFER_SIZE);
        }
        if (size <= 0) {
            refuse(CL_INVALID_GL_OBJECT, name, " has no storage; give it some with glBufferData first");
        }
        if (parameter(gl, GL_BUFFER_MAPPED) != 0 &&
            (static_cast<GLbitfield>(parameter(gl, GL_BUFFER_ACCESS_FLAGS)) & GL_MAP_PERSISTENT_BIT) == 0) {
            refuse(CL_INVALID_GL_OBJECT, name, " is mapped; call glUnmapBuffer first");
        }
        return static_cast<std::size_t>(size);
    }

    [[nodiscard]] std::string describe(const CurrentGl& gl) const override {
        return counted(size(gl), "byte");
    }

    void download(const CurrentGl& gl, std::byte* to) const override {
        GlScope scope(gl);
        scope.bind_buffer(target, target, id_);
        OCLPP_GL(gl, GetBufferSubData)(target, 0, static_cast<GLsizeiptr>(bytes_), to);
    }

    void upload(const CurrentGl& gl, const std::byte* from) const override {
        const auto size = static_cast<GLsizeiptr>(bytes_);
        GlScope scope(gl);
        scope.bind_buffer(target, target, id_);
        const bool host_may_write =
            !gl.has(4, 4, "GL_ARB_buffer_storage") || parameter(gl, GL_BUFFER_IMMUTABLE_STORAGE) == 0 ||
            (static_cast<GLbitfield>(parameter(gl, GL_BUFFER_STORAGE_FLAGS)) & GL_DYNAMIC_STORAGE_BIT) != 0;
        if (host_may_write) {
            OCLPP_GL(gl, BufferSubData)(target, 0, size, from);
        } else {
            // Such storage is fixed only against the host, and a kernel on the shared path could write it
            // too.
            scope.new_buffer(source);
            OCLPP_GL(gl, BufferData)(source, size, from, GL_STREAM_DRAW);
            OCLPP_GL(gl, CopyBufferSubData)(source, target, 0, 0, size);
        }
        if (parameter(gl, GL_BUFFER_MAPPED) != 0) {
            // A persistent map is read without OpenGL's knowledge.
            OCLPP_GL(gl, Finish)();
        }
    }
};

} // namespace

Memory wrap_gl_buffer(const ExternalRequest& request, unsigned name, const ElementType& element) {
    return located(request.site, [&] {
        const auto buffer = make_ref<GlBuffer>(request, name);
        return external_buffer(request, buffer, buffer->bytes(), element);
    });
}

} // namespace oclpp::detail
