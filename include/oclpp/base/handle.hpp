#pragma once

#include <oclpp/base/config.hpp>

#include <utility>

namespace oclpp::detail {

template <class Raw>
struct HandleTraits;

#define OCLPP_HANDLE_TRAITS(Raw, Name)                                                                       \
    template <>                                                                                              \
    struct HandleTraits<Raw> {                                                                               \
        static void retain(Raw raw) noexcept {                                                               \
            clRetain##Name(raw);                                                                             \
        }                                                                                                    \
        static void release(Raw raw) noexcept {                                                              \
            clRelease##Name(raw);                                                                            \
        }                                                                                                    \
    }
OCLPP_HANDLE_TRAITS(cl_device_id, Device);
OCLPP_HANDLE_TRAITS(cl_context, Context);
OCLPP_HANDLE_TRAITS(cl_command_queue, CommandQueue);
OCLPP_HANDLE_TRAITS(cl_event, Event);
OCLPP_HANDLE_TRAITS(cl_mem, MemObject);
OCLPP_HANDLE_TRAITS(cl_sampler, Sampler);
OCLPP_HANDLE_TRAITS(cl_program, Program);
OCLPP_HANDLE_TRAITS(cl_kernel, Kernel);
#undef OCLPP_HANDLE_TRAITS

/// Owns one of the driver's references to an OpenCL object.
template <class Raw>
class Handle {
public:
    Handle() = default;
    Handle(const Handle& other) noexcept : Handle(retain(other.raw_)) {}
    Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
    Handle& operator=(Handle other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        if (raw_ != nullptr) {
            HandleTraits<Raw>::release(raw_);
        }
    }

    static Handle adopt(Raw raw) noexcept {
        Handle handle;
        handle.raw_ = raw;
        return handle;
    }
    static Handle retain(Raw raw) noexcept {
        if (raw != nullptr) {
            HandleTraits<Raw>::retain(raw);
        }
        return adopt(raw);
    }

    [[nodiscard]] Raw get() const noexcept { return raw_; }
    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const Handle&, const Handle&) = default;

private:
    Raw raw_ = nullptr;
};

} // namespace oclpp::detail
