#pragma once

// All that the library knows of memory that someone else owns. The graphics modules implement it.

#include "base/check.hpp"

#include <oclpp/memory/image.hpp>

namespace oclpp::detail {

/// An object's contents in host memory. The pitches are in bytes, and a 1D array's layers count as rows.
struct HostView {
    std::byte* data = nullptr;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

/// Functions are called on the thread that enqueues, unless they say otherwise, and throw Error.
class OCLPP_API External : public Shared {
public:
    /// Throws if this thread can't reach the object.
    virtual void check_thread() const = 0;
    /// Throws if it is no longer what was wrapped.
    virtual void check() const = 0;

    // The staged path.

    /// Gives memory for the contents, which lasts until `close`. With `fetch`, they are in it.
    virtual HostView open(bool fetch) = 0;
    /// With `store`, the contents go to the owner.
    virtual void close(bool store) = 0;

    // The shared path.

    virtual Handle<cl_mem> share(cl_context context, cl_mem_flags flags) = 0;
    /// Makes the owner's work so far visible to an acquire.
    virtual void synchronise() const = 0;
    /// The extension's functions, which any thread may call.
    using Transfer = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                          cl_event*);
    Transfer enqueue_acquire = nullptr;
    Transfer enqueue_release = nullptr;

    GraphicsApi api = GraphicsApi::gl;
    /// For messages: "OpenGL buffer 3".
    std::string name;
    /// Whether it takes the shared path. The core clears this if `share` fails and the other path will do.
    bool shared = false;
};

/// The request's context. Throws Error if that is an empty handle, or the flags are more than kernels'
/// access.
OCLPP_API Context checked_context(const ExternalRequest& request);

OCLPP_API Memory external_buffer(const ExternalRequest& request, const Ref<External>& object,
                                 std::size_t bytes, const ElementType& element);
OCLPP_API Memory external_image(const ExternalRequest& request, const Ref<External>& object,
                                const ImageShape& shape);

} // namespace oclpp::detail
