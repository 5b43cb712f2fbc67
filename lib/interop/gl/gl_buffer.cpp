#include "interop/gl/gl_object.hpp"
#include "memory/memory_state.hpp"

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

bool host_may_write(const CurrentGl& gl) {
    return !gl.has(4, 4, "GL_ARB_buffer_storage") || parameter(gl, GL_BUFFER_IMMUTABLE_STORAGE) == 0 ||
           (static_cast<GLbitfield>(parameter(gl, GL_BUFFER_STORAGE_FLAGS)) & GL_DYNAMIC_STORAGE_BIT) != 0;
}

class GlBuffer final : public GlObject {
public:
    GlBuffer(const ExternalRequest& request, GLuint id) : GlObject(request, "buffer", id) {
        set_size(size());
    }

    /// A new one.
    GlBuffer(const ExternalRequest& request, std::size_t len, const ElementType& element)
        : GlObject(request, "buffer") {
        set_size(allocation_bytes(state_of(checked_context(request)), len, element.size));
    }

private:
    Handle<cl_mem> share(cl_context context, cl_mem_flags flags, const Quirks& quirks) override {
        driver.forbids_sub_buffers = quirks.shared_buffers_have_no_parts;
        return create("clCreateFromGLBuffer", clCreateFromGLBuffer, context, flags, id());
    }

    GLuint generate(OwnedNames& owned) const override {
        const GLuint made = owned.make("glGenBuffers", "glDeleteBuffers");
        // A name becomes a buffer when it is first bound.
        GlScope(home()).bind_buffer(target, target, made);
        return made;
    }

    void allocate() const override {
        GlScope scope(home());
        scope.bind_buffer(target, target, id());
        OCLPP_GL(home(), BufferData)(target, static_cast<GLsizeiptr>(bytes()), nullptr, GL_DYNAMIC_COPY);
    }

    [[nodiscard]] std::size_t size() const {
        const CurrentGl& gl = home();
        if (OCLPP_GL(gl, IsBuffer)(id()) == GL_FALSE) {
            refuse(
                CL_INVALID_GL_OBJECT, "the name ", id(),
                " is not a buffer of the current OpenGL context, or has no storage since it was never bound");
        }
        GlScope scope(gl);
        scope.bind_buffer(target, target, id());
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

    [[nodiscard]] std::string describe() const override { return counted(size(), "byte"); }

    void download(Place to) const override {
        const auto size = static_cast<GLsizeiptr>(bytes());
        GlScope scope(home());
        scope.bind_buffer(source, source, id());
        if (to.buffer != 0) {
            scope.bind_buffer(target, target, to.buffer);
            OCLPP_GL(home(), CopyBufferSubData)(source, target, 0, 0, size);
        } else {
            OCLPP_GL(home(), GetBufferSubData)(source, 0, size, to.host);
        }
    }

    void upload(Place from) const override {
        const CurrentGl& gl = home();
        const auto size = static_cast<GLsizeiptr>(bytes());
        GlScope scope(gl);
        scope.bind_buffer(target, target, id());
        if (from.buffer != 0) {
            scope.bind_buffer(source, source, from.buffer);
            OCLPP_GL(gl, CopyBufferSubData)(source, target, 0, 0, size);
        } else if (host_may_write(gl)) {
            OCLPP_GL(gl, BufferSubData)(target, 0, size, from.host);
        } else {
            // Such storage is fixed only against the host, and a kernel on the shared path could write it
            // too.
            scope.new_buffer(source);
            OCLPP_GL(gl, BufferData)(source, size, from.host, GL_STREAM_DRAW);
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

Memory create_gl_buffer(const ExternalRequest& request, std::size_t len, const ElementType& element) {
    return located(request.site, [&] {
        const auto buffer = make_ref<GlBuffer>(request, len, element);
        return external_buffer(request, buffer, buffer->bytes(), element);
    });
}

} // namespace oclpp::detail
