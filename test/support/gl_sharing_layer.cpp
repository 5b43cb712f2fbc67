// A loader layer that emulates cl_khr_gl_sharing over any driver, for EGL and GLX. Like a real driver it
// reaches the objects through an OpenGL context of its own, so it sees only the work that the program has had
// finished, and a release is over only when its event is. With OCLPP_TEST_SHARING=NVIDIA it does as that
// driver: it doesn't list the extension, has it only under GLX, crashes on a sub-buffer of a shared buffer,
// and garbles 2D arrays.
#include "support/sharing_emulation.hpp"

#include <EGL/egl.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
// Keeps the old header, whose declarations clash with the core profile's, out of GLX's.
#define __gl_h_
#include <GL/glx.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <thread>

namespace {

using emulation::fail;
using emulation::Object;
using emulation::real;

bool is_like_nvidia() {
    const char* const driver = std::getenv("OCLPP_TEST_SHARING");
    return driver != nullptr && std::string(driver) == "NVIDIA";
}

/// Makes a context that shares with `users` current, or with a null one, none.
bool make_current_in_egl(EGLDisplay display, EGLContext users) {
    static auto& own = *new std::map<EGLContext, EGLContext>;
    if (users == nullptr) {
        return eglReleaseThread() != 0;
    }
    eglBindAPI(EGL_OPENGL_API);
    if (!own.contains(users)) {
        const std::array version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
        own[users] = eglCreateContext(display, nullptr, users, version.data());
    }
    return eglMakeCurrent(display, nullptr, nullptr, own[users]) != 0;
}

bool make_current_in_glx(Display* display, GLXContext users) {
    static auto& own = *new std::map<GLXContext, GLXContext>{{nullptr, nullptr}};
    if (!own.contains(users)) {
        const std::array wanted{GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0};
        int count = 0;
        GLXFBConfig* const configs = glXChooseFBConfig(display, 0, wanted.data(), &count);
        const std::array version{GLX_CONTEXT_MAJOR_VERSION_ARB, 4, GLX_CONTEXT_MINOR_VERSION_ARB, 5, 0};
        const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
            glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
        own[users] = create(display, *configs, users, 1, version.data());
        XFree(static_cast<void*>(configs));
    }
    return glXMakeContextCurrent(display, 0, 0, own[users]) != 0;
}

/// Runs `body` on a thread of its own, in an OpenGL context that shares with that of `context`.
void with_gl(cl_context context, const std::function<void()>& body) {
    static auto& mutex = *new std::mutex;
    const auto handle = [&](cl_context_properties name) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<void*>(emulation::property(context, name));
    };
    const auto make_current = [egl = handle(CL_EGL_DISPLAY_KHR),
                               glx = handle(CL_GLX_DISPLAY_KHR)](void* users) {
        return egl != nullptr
                   ? make_current_in_egl(egl, users)
                   : make_current_in_glx(static_cast<Display*>(glx), static_cast<GLXContext>(users));
    };
    void* const users = handle(CL_GL_CONTEXT_KHR);
    const std::scoped_lock lock(mutex);
    std::thread([&] {
        if (make_current(users)) {
            glPixelStorei(GL_PACK_ALIGNMENT, 1);
            glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
            body();
            glFinish();
        }
        make_current(nullptr);
    }).join();
}

struct Format {
    GLint internal;
    cl_image_format format;
    GLenum layout;
    GLenum type;
};

/// Those of the specification's table that the tests use.
constexpr std::array<Format, 9> formats{
    {{GL_RGBA, {CL_RGBA, CL_UNORM_INT8}, GL_RGBA, GL_UNSIGNED_BYTE},
     {GL_RGBA8, {CL_RGBA, CL_UNORM_INT8}, GL_RGBA, GL_UNSIGNED_BYTE},
     {GL_RGBA16, {CL_RGBA, CL_UNORM_INT16}, GL_RGBA, GL_UNSIGNED_SHORT},
     {GL_RGBA8UI, {CL_RGBA, CL_UNSIGNED_INT8}, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
     {GL_RGBA32I, {CL_RGBA, CL_SIGNED_INT32}, GL_RGBA_INTEGER, GL_INT},
     {GL_RGBA16F, {CL_RGBA, CL_HALF_FLOAT}, GL_RGBA, GL_HALF_FLOAT},
     {GL_R8, {CL_R, CL_UNORM_INT8}, GL_RED, GL_UNSIGNED_BYTE},
     {GL_R16, {CL_R, CL_UNORM_INT16}, GL_RED, GL_UNSIGNED_SHORT},
     {GL_R32F, {CL_R, CL_FLOAT}, GL_RED, GL_FLOAT}}};

/// A texture's level or a renderbuffer. A renderbuffer is copied through a texture of the layer's own.
struct Picture {
    GLenum target;
    GLuint name;
    GLint level = 0;
    GLint internal = 0;
    std::array<GLint, 3> size{0, 1, 1};
};

void transfer(const Picture& picture, const Format& format, std::span<char> to, std::span<const char> from) {
    const auto [width, height, depth] = picture.size;
    GLuint texture = picture.name;
    const auto copy = [&](GLuint a, GLenum a_target, GLuint b, GLenum b_target) {
        glCopyImageSubData(a, a_target, 0, 0, 0, 0, b, b_target, 0, 0, 0, 0, picture.size[0], picture.size[1],
                           1);
    };
    const bool indirect = picture.target == GL_RENDERBUFFER;
    if (indirect) {
        glCreateTextures(GL_TEXTURE_2D, 1, &texture);
        glTextureStorage2D(texture, 1, static_cast<GLenum>(picture.internal), width, height);
        copy(picture.name, GL_RENDERBUFFER, texture, GL_TEXTURE_2D);
    }
    if (from.empty()) {
        glGetTextureImage(texture, picture.level, format.layout, format.type, static_cast<GLsizei>(to.size()),
                          to.data());
        if (picture.target == GL_TEXTURE_2D_ARRAY && is_like_nvidia()) {
            std::ranges::reverse(to);
        }
    } else if (picture.target == GL_TEXTURE_1D) {
        glTextureSubImage1D(texture, picture.level, 0, width, format.layout, format.type, from.data());
    } else if (picture.target == GL_TEXTURE_3D || picture.target == GL_TEXTURE_2D_ARRAY) {
        glTextureSubImage3D(texture, picture.level, 0, 0, 0, width, height, depth, format.layout, format.type,
                            from.data());
    } else {
        glTextureSubImage2D(texture, picture.level, 0, 0, width, height, format.layout, format.type,
                            from.data());
    }
    if (indirect) {
        copy(texture, GL_TEXTURE_2D, picture.name, GL_RENDERBUFFER);
        glDeleteTextures(1, &texture);
    }
}

cl_image_desc shape_of(const Picture& picture) {
    const auto along = [&](std::size_t axis) { return static_cast<std::size_t>(picture.size.at(axis)); };
    const auto shape = [&](cl_mem_object_type type, std::size_t height, std::size_t depth,
                           std::size_t layers) {
        return cl_image_desc{type, along(0), height, depth, layers, 0, 0, 0, 0, {}};
    };
    switch (picture.target) {
    case GL_TEXTURE_1D: return shape(CL_MEM_OBJECT_IMAGE1D, 0, 0, 0);
    case GL_TEXTURE_1D_ARRAY: return shape(CL_MEM_OBJECT_IMAGE1D_ARRAY, 0, 0, along(1));
    case GL_TEXTURE_2D_ARRAY: return shape(CL_MEM_OBJECT_IMAGE2D_ARRAY, along(1), 0, along(2));
    case GL_TEXTURE_3D: return shape(CL_MEM_OBJECT_IMAGE3D, along(1), along(2), 0);
    default: return shape(CL_MEM_OBJECT_IMAGE2D, along(1), 0, 0);
    }
}

cl_mem wrap_picture(cl_context context, cl_mem_flags flags, const Picture& picture, cl_int* status) {
    const auto format = std::ranges::find(formats, picture.internal, &Format::internal);
    if (picture.size[0] == 0 || format == formats.end()) {
        return fail(status, picture.size[0] == 0 ? CL_INVALID_GL_OBJECT : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
    return emulation::wrap(
        context, flags,
        {shape_of(picture), format->format,
         [=](std::span<char> to) { with_gl(context, [&] { transfer(picture, *format, to, {}); }); },
         [=](std::span<const char> from) {
             with_gl(context, [&] { transfer(picture, *format, {}, from); });
         }},
        status);
}

cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                    cl_int* status) {
    Picture picture{target, name, level};
    with_gl(context, [&] {
        GLint actual = 0;
        glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &actual);
        GLint filter = 0;
        glGetTextureParameteriv(name, GL_TEXTURE_MIN_FILTER, &filter);
        // It must be complete. The tests' textures have no full set of levels, so they must not ask for one.
        if (static_cast<GLenum>(actual) == target && (filter == GL_NEAREST || filter == GL_LINEAR)) {
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_INTERNAL_FORMAT, &picture.internal);
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, picture.size.data());
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &picture.size[1]);
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_DEPTH, &picture.size[2]);
        }
    });
    return wrap_picture(context, flags, picture, status);
}

cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    Picture picture{GL_RENDERBUFFER, name};
    with_gl(context, [&] {
        glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_INTERNAL_FORMAT, &picture.internal);
        glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_WIDTH, picture.size.data());
        glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_HEIGHT, &picture.size[1]);
    });
    return wrap_picture(context, flags, picture, status);
}

cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    GLint size = 0;
    with_gl(context, [&] { glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size); });
    if (size == 0) {
        return fail(status, CL_INVALID_GL_OBJECT);
    }
    Object object;
    object.shape.image_width = static_cast<std::size_t>(size);
    object.download = [=](std::span<char> to) {
        with_gl(context, [&] { glGetNamedBufferSubData(name, 0, size, to.data()); });
    };
    object.upload = [=](std::span<const char> from) {
        with_gl(context, [&] {
            GLuint between = 0;
            glCreateBuffers(1, &between);
            glNamedBufferData(between, size, from.data(), GL_STREAM_DRAW);
            glCopyNamedBufferSubData(between, name, 0, 0, size);
            glDeleteBuffers(1, &between);
        });
    };
    return emulation::wrap(context, flags, std::move(object), status);
}

/// The platform's last device drives every OpenGL context.
cl_int context_info(const cl_context_properties* properties, cl_gl_context_info name, std::size_t room,
                    void* to, std::size_t* /*size*/) {
    std::map<cl_context_properties, cl_context_properties> given;
    for (; *properties != 0; properties += 2) {
        given[properties[0]] = properties[1];
    }
    if (is_like_nvidia() && given[CL_GLX_DISPLAY_KHR] == 0) {
        end_process("emulation: the extension, which is not listed, was tried outside GLX");
    }
    if (given[CL_GL_CONTEXT_KHR] == 0 || (given[CL_EGL_DISPLAY_KHR] == 0 && given[CL_GLX_DISPLAY_KHR] == 0)) {
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
    auto* const platform =
        reinterpret_cast<cl_platform_id>(given[CL_CONTEXT_PLATFORM]); // NOLINT(performance-no-int-to-ptr)
    cl_device_id device = emulation::last_device(platform);
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR || room < sizeof(cl_device_id) || device == nullptr) {
        return CL_INVALID_VALUE;
    }
    *static_cast<cl_device_id*>(to) = device;
    return CL_SUCCESS;
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    emulation::install(table, {.extension = is_like_nvidia() ? "" : "cl_khr_gl_sharing",
                               .properties = {CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR},
                               .find =
                                   [](const std::string& name) {
                                       return name == "clGetGLContextInfoKHR"
                                                  ? reinterpret_cast<void*>(context_info)
                                                  : nullptr;
                                   },
                               .already_acquired = CL_INVALID_GL_OBJECT,
                               .not_acquired = CL_INVALID_GL_OBJECT,
                               .lazily = true});
    table.clCreateSubBuffer = [](cl_mem root, auto... rest) {
        if (is_like_nvidia() && emulation::is_wrapped(root)) {
            end_process("emulation: a sub-buffer was made of a shared buffer");
        }
        return real.clCreateSubBuffer(root, rest...);
    };
    table.clGetGLContextInfoKHR = context_info;
    table.clCreateFromGLBuffer = from_buffer;
    table.clCreateFromGLTexture = from_texture;
    table.clCreateFromGLRenderbuffer = from_renderbuffer;
    table.clEnqueueAcquireGLObjects = emulation::acquire;
    table.clEnqueueReleaseGLObjects = emulation::release;
}
