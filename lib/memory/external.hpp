#pragma once

// All that the library knows of memory that someone else owns. The graphics modules implement it.

#include "base/check.hpp"

#include <oclpp/base/callback.hpp>
#include <oclpp/memory/image.hpp>

namespace oclpp::detail {

/// An object's contents in host memory. The pitches are in bytes, and 0 stands for no padding. A 1D array's
/// layers count as rows.
struct HostView {
    std::byte* data = nullptr;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

/// A driver's function that acquires or releases memory objects.
using HandoverFunction = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint,
                                              const cl_event*, cl_event*);

/// How the OpenCL driver reaches an object. On the staged path it doesn't, and all of this is empty.
struct DriverAccess {
    HandoverFunction acquire = nullptr;
    HandoverFunction release = nullptr;
    /// Enqueues a wait for the owner's work, in front of an acquire. Empty if `open` waits for that.
    Callback<cl_int(cl_command_queue, cl_uint, const cl_event*, cl_event*)> wait_for_owner = {};
    /// `acquire` and `release` call the owner's API, so no thread of the library's may call them.
    bool needs_calling_thread = false;
    /// The driver's object is a buffer that the contents only pass through. Commands get ordinary memory,
    /// which is copied from and to that buffer on the device.
    bool is_transit = false;
    /// The driver's buffer can't have sub-buffers. So `is_transit` is set, unless the user has named the
    /// path.
    bool forbids_sub_buffers = false;
};

/// An object of a graphics API. Its functions are called on the thread that wraps it or enqueues, and throw
/// Error.
class OCLPP_API External : public Shared {
public:
    /// Throws if this thread can't reach the object now.
    virtual void check_reachable() const {}
    /// Throws if it is no longer what was wrapped.
    virtual void check_unchanged() const {}

    /// Readies the object for `path`, fills in `driver`, and gives the driver's memory object, or none on the
    /// staged path. Throws, with the reason, if that path can't be had; another may be tried then.
    virtual Handle<cl_mem> connect(cl_mem_flags flags) = 0;
    /// Makes the owner's work so far visible to an acquire. On the staged path it gives memory for the
    /// contents, which lasts until `close`. A path that copies does so only with `fetch`.
    virtual HostView open(bool fetch) = 0;
    /// Gives the object back to the owner. A path that copies does so only with `store`.
    virtual void close(bool store) = 0;

    GraphicsApi api = GraphicsApi::gl;
    /// For messages: "OpenGL buffer 3".
    std::string name;
    /// The paths that `automatic` tries in turn, before it stages.
    std::vector<InteropPath> candidates;
    InteropPath path = InteropPath::staged;
    DriverAccess driver;
};

/// What an API and its commands are called in messages.
struct ApiNames {
    const char* api;
    const char* acquire;
    const char* release;
};
const ApiNames& api_names(GraphicsApi api);

struct MemoryState;
/// Has the driver acquire or release the memory on a queue of the library's, and waits for that.
void hand_over_now(MemoryState& memory, bool acquires);

/// The request's context. Throws Error if that is an empty handle, or the flags are more than kernels'
/// access.
OCLPP_API Context checked_context(const ExternalRequest& request);

/// Throws Error, saying that `who` is for other memory, unless it is the whole of an object of that API's.
OCLPP_API External& external_of(const Memory& memory, GraphicsApi api, std::string_view who);

// These choose the object's path. They throw Unsupported if the request names one that can't be had.
OCLPP_API Memory external_buffer(const ExternalRequest& request, const Ref<External>& object,
                                 std::size_t bytes, const ElementType& element);
OCLPP_API Memory external_image(const ExternalRequest& request, const Ref<External>& object,
                                const ImageShape& shape);

} // namespace oclpp::detail
