#pragma once

// OpenCL's side of memory and semaphores that Vulkan has exported: cl_khr_external_memory and
// cl_khr_external_semaphore. Each module compiles this for itself.

#include "interop/sharing.hpp"
#include "memory/image/image_format.hpp"

#include <optional>

#include <unistd.h>

namespace oclpp::detail {

/// Names a piece of hardware alike in OpenCL, OpenGL and Vulkan.
using Uuid = std::array<std::uint8_t, 16>;

/// A file descriptor. An import that succeeds takes it over.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    [[nodiscard]] int get() const noexcept { return number_; }
    void disown() noexcept { number_ = -1; }

private:
    int number_;
};

/// The extensions' numbers, which older headers lack.
namespace khr {
inline constexpr int device_uuid = 0x106A;
inline constexpr cl_ulong memory_device_list = 0x2051;
inline constexpr cl_ulong memory_opaque_fd = 0x2060;
inline constexpr cl_ulong semaphore_type = 0x203D;
inline constexpr cl_ulong semaphore_type_binary = 1;
inline constexpr cl_ulong semaphore_opaque_fd = 0x2055;
} // namespace khr

inline std::optional<Uuid> uuid_of(const Device& device) {
    if (!device.supports("cl_khr_device_uuid")) {
        return std::nullopt;
    }
    return query<Uuid>(clGetDeviceInfo, device.handle(), khr::device_uuid);
}

/// The UUID of the context's device. Throws Unsupported, with the reason, unless the context can import
/// memory.
inline Uuid importing_device(const Context& context) {
    const Device device = context.device();
    for (const char* const extension : {"cl_khr_external_memory_opaque_fd", "cl_khr_device_uuid"}) {
        if (!device.supports(extension)) {
            throw Unsupported(cat("device '", device.name(), "' has no ", extension));
        }
    }
    if (context.devices().size() != 1) {
        throw Unsupported("memory is imported only in a context of one device");
    }
    return uuid_of(device).value_or(Uuid());
}

/// A buffer of `bytes`, or with `shape` a 2D image, at the start of the exported memory. It sets the
/// functions of `driver`.
inline Handle<cl_mem> import_memory(const Context& context, Descriptor exported, std::size_t bytes,
                                    const ImageShape* shape, DriverAccess& driver) {
    const Platform platform = context.platform();
    driver.acquire = extension_function<HandoverFunction>(platform, "clEnqueueAcquireExternalMemObjectsKHR");
    driver.release = extension_function<HandoverFunction>(platform, "clEnqueueReleaseExternalMemObjectsKHR");
    const std::array<cl_ulong, 6> properties{khr::memory_opaque_fd, static_cast<cl_ulong>(exported.get()),
                                             khr::memory_device_list,
                                             reinterpret_cast<std::uintptr_t>(context.device().handle())};
    constexpr cl_mem_flags access = CL_MEM_READ_WRITE;
    Handle<cl_mem> memory;
    if (shape == nullptr) {
        memory = create("clCreateBufferWithProperties", clCreateBufferWithProperties, context.handle(),
                        properties.data(), access, bytes, nullptr);
    } else {
        const cl_image_format format = to_driver(shape->format);
        cl_image_desc description{};
        description.image_type = CL_MEM_OBJECT_IMAGE2D;
        description.image_width = shape->extent[0];
        description.image_height = shape->extent[1];
        memory = create("clCreateImageWithProperties", clCreateImageWithProperties, context.handle(),
                        properties.data(), access, &format, &description, nullptr);
    }
    exported.disown();
    return memory;
}

inline bool imports_semaphores(const Device& device) {
    return device.supports("cl_khr_external_semaphore_opaque_fd");
}

/// Gives a function that enqueues a wait for the exported binary semaphore.
inline decltype(DriverAccess::wait_for_owner) import_semaphore(const Context& context, Descriptor exported) {
    using Create = void*(CL_API_CALL*)(cl_context, const cl_ulong*, cl_int*);
    using Release = cl_int(CL_API_CALL*)(void*);
    using Wait = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, void* const*, const cl_ulong*, cl_uint,
                                      const cl_event*, cl_event*);
    const Platform platform = context.platform();
    const auto make = extension_function<Create>(platform, "clCreateSemaphoreWithPropertiesKHR");
    const auto release = extension_function<Release>(platform, "clReleaseSemaphoreKHR");
    const auto wait = extension_function<Wait>(platform, "clEnqueueWaitSemaphoresKHR");
    // A context of one device needs no list of devices, whose number has changed between revisions.
    const std::array<cl_ulong, 5> properties{khr::semaphore_type, khr::semaphore_type_binary,
                                             khr::semaphore_opaque_fd, static_cast<cl_ulong>(exported.get())};
    cl_int status = CL_SUCCESS;
    void* const raw = make(context.handle(), properties.data(), &status);
    check(status, "clCreateSemaphoreWithPropertiesKHR");
    exported.disown();
    return [wait, semaphore = std::shared_ptr<void>(raw, release)](cl_command_queue queue, cl_uint count,
                                                                   const cl_event* waits, cl_event* event) {
        void* const one = semaphore.get();
        return wait(queue, 1, &one, nullptr, count, waits, event);
    };
}

} // namespace oclpp::detail
