#pragma once

// The way down to CLHPP and back. It is compiled with the program's own CL_HPP_* settings; where there are
// none, it asks for OpenCL 3.0 and keeps the older calls. (Debian 12's CLHPP doesn't compile with 1.2 as the
// floor, so that is 1.1.)

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#ifdef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#else
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#endif
#if !defined(CL_HPP_MINIMUM_OPENCL_VERSION) && !defined(CL_HPP_)
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif

#if !__has_include(<CL/opencl.hpp>)
#error "<oclpp/core.hpp> needs OpenCL-CLHPP (Debian and Ubuntu: opencl-clhpp-headers)"
#endif
#include <CL/opencl.hpp>

#include <oclpp/oclpp.hpp>

namespace oclpp {
namespace detail {

/// `cl::Image` itself can only be a base.
struct CoreImage : cl::Image {
    CoreImage(cl_mem raw, bool retain) : cl::Image(raw, retain) {}
};

template <class Core>
constexpr std::optional<ImageKind> kind_of_core() {
    for (const auto& [is, kind] : {std::pair{std::same_as<Core, cl::Image1D>, ImageKind::image1d},
                                   {std::same_as<Core, cl::Image1DBuffer>, ImageKind::image1d_buffer},
                                   {std::same_as<Core, cl::Image1DArray>, ImageKind::image1d_array},
                                   {std::same_as<Core, cl::Image2D>, ImageKind::image2d},
                                   {std::same_as<Core, cl::Image2DArray>, ImageKind::image2d_array},
                                   {std::same_as<Core, cl::Image3D>, ImageKind::image3d}}) {
        if (is) {
            return kind;
        }
    }
    return std::nullopt;
}

} // namespace detail

// Each gives a CLHPP object with a reference of its own. Work done through it is outside automatic ordering.

inline cl::Platform as_core(const Platform& platform) {
    return cl::Platform(platform.handle(), true);
}
inline cl::Device as_core(const Device& device) {
    return cl::Device(device.handle(), true);
}
inline cl::Context as_core(const Context& context) {
    return cl::Context(context.handle(), true);
}
inline cl::CommandQueue as_core(const Queue& queue) {
    return cl::CommandQueue(queue.handle(), true);
}
inline cl::Event as_core(const Event& event) {
    return cl::Event(event.handle(), true);
}
inline cl::UserEvent as_core(const UserEvent& event) {
    cl::UserEvent core;
    static_cast<cl::Event&>(core) = cl::Event(event.handle(), true);
    return core;
}
inline cl::vector<cl::Event> as_core(const EventList& list) {
    cl::vector<cl::Event> events;
    for (const Event& event : list.events()) {
        events.push_back(as_core(event));
    }
    return events;
}
template <class T>
cl::Buffer as_core(const Buffer<T>& buffer) {
    return cl::Buffer(buffer.handle(), true);
}
/// As a `cl::Image`, or as the class of its kind: `as_core<cl::Image2D>(image)`. Throws Error if it is of
/// another.
template <std::derived_from<cl::Image> Core = detail::CoreImage, class P>
Core as_core(const Image<P>& image) {
    if (const auto kind = detail::kind_of_core<Core>(); kind && image && *kind != image.kind()) {
        detail::throw_error(CL_INVALID_MEM_OBJECT,
                            "this image is an " + to_string(image.kind()) + ", not an " + to_string(*kind));
    }
    return Core(image.handle(), true);
}
inline cl::Sampler as_core(const Sampler& sampler) {
    return cl::Sampler(sampler.handle(), true);
}
inline cl::Program as_core(const ProgramObject& object) {
    return cl::Program(object.handle(), true);
}
inline cl::Program as_core(const Program& program) {
    return cl::Program(program.handle(), true);
}
inline cl::Kernel as_core(const Kernel& kernel) {
    return cl::Kernel(kernel.handle(), true);
}

/// Wraps a CLHPP object as `Object`, with a reference of its own: `from_core<Buffer<float>>(raw)`.
template <class Object, class Core>
    requires requires(const Core& core) { Object::retain(core()); }
[[nodiscard]] Object from_core(const Core& core) {
    return Object::retain(core());
}
template <std::same_as<EventList> Object>
[[nodiscard]] Object from_core(const cl::vector<cl::Event>& events) {
    Object list;
    for (const cl::Event& event : events) {
        list.push_back(from_core<Event>(event));
    }
    return list;
}

namespace detail {

/// Runs a CLHPP query so that it fails with Error, whether CLHPP's exceptions are on or off.
template <class Query>
auto checked_query(cl_uint name, Query query) {
    cl_int status = CL_SUCCESS;
#ifdef CL_HPP_ENABLE_EXCEPTIONS
    try {
#endif
        auto value = query(&status);
        if (status == CL_SUCCESS) {
            return value;
        }
#ifdef CL_HPP_ENABLE_EXCEPTIONS
    } catch (const cl::Error& error) {
        status = error.err();
    }
#endif
    throw_error(status,
                "the information query " + std::to_string(name) + " failed with " + status_name(status));
}

} // namespace detail

/// Any `CL_...` query of an object, with the type that CLHPP's tables give it:
/// `info<CL_DEVICE_NAME>(device)`, or `device.info<CL_DEVICE_NAME>()`. Profiling queries work on events.
/// Throws Error.
template <cl_uint Name, class Object>
[[nodiscard]] auto info(const Object& object) {
    return detail::checked_query(Name, [&](cl_int* status) {
        if constexpr (Name >= CL_PROFILING_COMMAND_QUEUED && Name <= CL_PROFILING_COMMAND_END + 1) {
            return as_core(object).template getProfilingInfo<Name>(status);
        } else if constexpr (Name >= CL_IMAGE_FORMAT && Name <= CL_IMAGE_NUM_SAMPLES) {
            return as_core(object).template getImageInfo<Name>(status);
        } else {
            return as_core(object).template getInfo<Name>(status);
        }
    });
}

/// The queries that are answered for one device: a program's build, and a kernel's work-group.
template <cl_uint Name>
[[nodiscard]] auto info(const Program& program, const Device& device) {
    return detail::checked_query(
        Name, [&](cl_int* status) { return as_core(program).getBuildInfo<Name>(as_core(device), status); });
}
template <cl_uint Name>
[[nodiscard]] auto info(const Kernel& kernel, const Device& device) {
    return detail::checked_query(Name, [&](cl_int* status) {
        return as_core(kernel).getWorkGroupInfo<Name>(as_core(device), status);
    });
}
/// The `CL_KERNEL_ARG_...` queries.
template <cl_uint Name>
[[nodiscard]] auto info(const Kernel& kernel, cl_uint index) {
    return detail::checked_query(
        Name, [&](cl_int* status) { return as_core(kernel).getArgInfo<Name>(index, status); });
}

template <class Object, cl_uint Name>
struct detail::InfoNeedsCoreHeader {
    static auto get(const Object& object) { return oclpp::info<Name>(object); }
};

} // namespace oclpp
