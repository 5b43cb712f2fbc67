#pragma once

// Memory that a graphics API owns. <oclpp/gl.hpp>, <oclpp/vulkan.hpp> and <oclpp/d3d11.hpp> make it.

#include <oclpp/memory/memory.hpp>
#include <oclpp/runtime/command.hpp>

struct ID3D11Buffer;
struct ID3D11Texture2D;
struct ID3D11Texture3D;

namespace oclpp {

/// How the contents get from a graphics API to OpenCL and back.
enum class InteropPath : std::uint8_t {
    /// Only a request: the fastest path that can be had.
    automatic,
    /// Through the driver's sharing extension for that API.
    shared,
    /// By copies through host memory, at each acquire and release.
    staged,
    /// With no copy: OpenCL has imported the very memory that the graphics API uses.
    imported,
    /// By copies on the device, at each acquire and release, through memory that OpenCL has imported.
    copied,
};

OCLPP_API std::ostream& operator<<(std::ostream& out, InteropPath path);

/// A context, or a queue that gives the context and becomes the default queue.
struct QueueOrContext {
    template <std::derived_from<Queue> Kind>
    QueueOrContext(Kind of) : queue(std::move(of)) {}
    QueueOrContext(Context of) : context(std::move(of)) {}

    Queue queue;
    Context context;
};

/// A queue with the caller's line, for a function whose last parameters are a pack.
struct LocatedQueue {
    template <std::derived_from<Queue> Kind>
    LocatedQueue(Kind of, Site where = Site::current()) : queue(std::move(of)), site(where) {}

    Queue queue;
    Site site;
};

namespace detail {

struct ExternalRequest {
    QueueOrContext where;
    MemFlags flags;
    InteropPath path;
    Site site;
};

enum class GraphicsApi : std::uint8_t { gl, d3d11, vulkan };

// <oclpp/gl.hpp> and <oclpp/d3d11.hpp> define these.
template <class Object>
struct NeedsGlHeader;
template <class Object>
struct NeedsD3d11Header;

OCLPP_API Operation* make_acquire(GraphicsApi api, const std::vector<Memory>& objects);
OCLPP_API Operation* make_release(GraphicsApi api, const std::vector<Memory>& objects);
OCLPP_API InteropPath interop_path(const Memory& memory);

} // namespace detail

/// Takes an object over from its graphics API, with all that has been drawn to it. Only then can commands use
/// it. It does not wait for the device. Throws Error if it is acquired already, has changed its size or
/// format, or its OpenGL context is not current.
class [[nodiscard]] AcquireCmd : public Command<AcquireCmd, detail::Operation> {
    friend detail::Internals;
    explicit AcquireCmd(detail::Operation* operation) : Command(operation) {}
};

/// Hands an object back. It blocks until the commands on it are done, also in `enq_async` and in a chain, so
/// the graphics API can use it at once. If one of them failed, it is released all the same and the failure is
/// passed on.
class [[nodiscard]] ReleaseCmd : public Command<ReleaseCmd, detail::Operation> {
    friend detail::Internals;
    explicit ReleaseCmd(detail::Operation* operation) : Command(operation) {}
};

/// The commands of a buffer or an image that came from a graphics API. For any other, `enq` throws Error.
template <class Derived>
class ExternalCommands {
    using Api = detail::GraphicsApi;
    using Internals = detail::Internals;

public:
    AcquireCmd gl_acquire() const {
        return Internals::make<AcquireCmd>(detail::make_acquire(Api::gl, {memory()}));
    }
    ReleaseCmd gl_release() const {
        return Internals::make<ReleaseCmd>(detail::make_release(Api::gl, {memory()}));
    }
    AcquireCmd d3d11_acquire() const {
        return Internals::make<AcquireCmd>(detail::make_acquire(Api::d3d11, {memory()}));
    }
    ReleaseCmd d3d11_release() const {
        return Internals::make<ReleaseCmd>(detail::make_release(Api::d3d11, {memory()}));
    }
    AcquireCmd vulkan_acquire() const {
        return Internals::make<AcquireCmd>(detail::make_acquire(Api::vulkan, {memory()}));
    }
    ReleaseCmd vulkan_release() const {
        return Internals::make<ReleaseCmd>(detail::make_release(Api::vulkan, {memory()}));
    }

    /// Never `automatic`. Throws Error for memory that is OpenCL's own.
    [[nodiscard]] InteropPath interop_path() const { return detail::interop_path(memory()); }

private:
    [[nodiscard]] const Memory& memory() const noexcept { return static_cast<const Derived&>(*this); }
};

/// Objects that are acquired until it is destroyed. A failure of the release then goes to the error handler;
/// call `release` to have it thrown. Destroyed by an exception, it cancels the commands on them, and in its
/// queue, that are still held.
class [[nodiscard]] OCLPP_API Acquisition {
public:
    Acquisition(Acquisition&& other) noexcept;
    Acquisition& operator=(Acquisition&&) = delete;
    ~Acquisition();

    /// Releases them now, and blocks as a ReleaseCmd does. A second call does nothing.
    void release(Site site = Site::current());

private:
    friend detail::Internals;
    Acquisition(detail::GraphicsApi api, Queue queue, std::vector<Memory> objects, Site site);

    detail::GraphicsApi api_;
    Queue queue_;
    std::vector<Memory> objects_;
    Site site_;
    int exceptions_at_start_;
};

} // namespace oclpp
