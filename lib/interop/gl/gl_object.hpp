#pragma once

#include "interop/gl/gl_state.hpp"

#include <oclpp/interop/gl.hpp>

namespace oclpp::detail {

/// What OpenGL's buffers, textures and renderbuffers have in common. It owns nothing of OpenGL's, since any
/// thread may destroy it.
class GlObject : public External {
public:
    void check_thread() const final;
    void check() const final;
    HostView open(bool fetch) final;
    void close(bool store) final;
    void synchronise() const final;

protected:
    /// Chooses the path. `noun` is "buffer" or the like.
    GlObject(const ExternalRequest& request, std::string_view noun, GLuint id);

    /// Its size and format now, in words. Throws Error if it is gone or has no storage.
    [[nodiscard]] virtual std::string describe(const CurrentGl& gl) const = 0;
    virtual void download(const CurrentGl& gl, std::byte* to) const = 0;
    virtual void upload(const CurrentGl& gl, const std::byte* from) const = 0;

    GLuint id_;
    /// Set by the constructor of each kind: what `describe` gave then, the bytes, and their layout.
    std::string as_wrapped_;
    std::size_t bytes_ = 0;
    HostView view_;

private:
    Context context_;
    /// The OpenGL context that it was wrapped in. In another, its name may be a stranger's.
    ContextProperties home_;
    std::shared_ptr<void> staging_;
};

} // namespace oclpp::detail
