#pragma once

#include "interop/gl/gl_names.hpp"
#include "interop/gl/gl_state.hpp"

#include <oclpp/interop/gl.hpp>

namespace oclpp::detail {

/// What OpenGL's buffers, textures and renderbuffers have in common. Any thread may destroy it.
class GlObject : public External {
public:
    void check_reachable() const final;
    void check_unchanged() const final;
    Handle<cl_mem> connect(cl_mem_flags flags) final;
    HostView open(bool fetch) final;
    void close(bool store) final;

    [[nodiscard]] GLuint id() const noexcept { return id_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
    /// Of a texture or a renderbuffer.
    [[nodiscard]] const ImageShape& shape() const noexcept { return shape_; }

protected:
    /// For an object of the application's. `noun` is "buffer" or the like.
    GlObject(const ExternalRequest& request, std::string_view noun, GLuint id);
    /// For one of oclpp's, which gets its name and its storage with its path.
    GlObject(const ExternalRequest& request, std::string_view noun);

    /// Where the contents are copied to or from, with no padding: an OpenGL buffer, or else host memory.
    struct Place {
        GLuint buffer = 0;
        std::byte* host = nullptr;
    };

    /// Its size and format now, in words. Throws Error if it is gone or has no storage.
    [[nodiscard]] virtual std::string describe() const = 0;
    virtual void download(Place to) const = 0;
    virtual void upload(Place from) const = 0;
    /// Through cl_khr_gl_sharing.
    virtual Handle<cl_mem> share(cl_context context, cl_mem_flags flags, const Quirks& quirks) = 0;
    /// For an object of oclpp's: the first makes it, with no storage, and the second gives it ordinary
    /// storage.
    virtual GLuint generate(OwnedNames& /*owned*/) const { return 0; }
    virtual void allocate() const {}

    /// The constructor of each kind calls one of these.
    void set_size(std::size_t bytes);
    void set_shape(const ImageShape& shape);

    /// The OpenGL context that it was wrapped in. In another, its name may be that of another object.
    [[nodiscard]] const CurrentGl& home() const noexcept { return home_; }

private:
    [[nodiscard]] bool copies() const noexcept {
        return path == InteropPath::staged || path == InteropPath::copied;
    }
    void take_new_name();
    Handle<cl_mem> import_storage();
    Handle<cl_mem> import_intermediate();
    Handle<cl_mem> share_with_driver(cl_mem_flags flags);

    Context context_;
    CurrentGl home_;
    bool has_memory_barrier_;
    bool keeps_host_copies_;
    /// Vulkan's memory, which outlives the OpenGL objects in it if it can.
    std::shared_ptr<void> allocation_;
    OwnedNames owned_{home_};
    GLuint id_;
    std::string_view noun_;
    bool lacks_storage_ = false;
    bool is_image_ = false;
    ImageShape shape_;
    std::size_t bytes_ = 0;
    /// What `describe` gave at first.
    std::string as_wrapped_;
    /// On the copied path a buffer in imported memory, and on the staged one `staging_`.
    Place intermediate_;
    std::shared_ptr<void> staging_;
};

} // namespace oclpp::detail
