#pragma once

#include <oclpp/base/config.hpp>

#include <utility>

namespace oclpp::detail {

#define OCLPP_EACH_HANDLE(X)                                                                                 \
    X(cl_device_id, Device)                                                                                  \
    X(cl_context, Context)                                                                                   \
    X(cl_command_queue, CommandQueue)                                                                        \
    X(cl_event, Event) X(cl_mem, MemObject) X(cl_sampler, Sampler) X(cl_program, Program) X(cl_kernel, Kernel)

#define OCLPP_COUNT_REFERENCES(Raw, Name)                                                                    \
    OCLPP_API void retain_raw(Raw raw) noexcept;                                                             \
    OCLPP_API void release_raw(Raw raw) noexcept;
OCLPP_EACH_HANDLE(OCLPP_COUNT_REFERENCES)
#undef OCLPP_COUNT_REFERENCES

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
            release_raw(raw_);
        }
    }

    static Handle adopt(Raw raw) noexcept {
        Handle handle;
        handle.raw_ = raw;
        return handle;
    }
    static Handle retain(Raw raw) noexcept {
        if (raw != nullptr) {
            retain_raw(raw);
        }
        return adopt(raw);
    }

    [[nodiscard]] Raw get() const noexcept { return raw_; }
    [[nodiscard]] const Raw* address() const noexcept { return &raw_; }
    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const Handle&, const Handle&) = default;

private:
    Raw raw_ = nullptr;
};

} // namespace oclpp::detail
