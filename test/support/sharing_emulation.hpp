#pragma once

// What the emulations of cl_khr_gl_sharing, cl_khr_d3d11_sharing and cl_khr_external_memory have in common.
// They stand between a program and a real driver, keep each shared object in an ordinary one, and refuse what
// the specifications forbid.

#include "support/layer.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace emulation {

/// The real driver's functions, which `install` takes from its table.
extern cl_icd_dispatch real;

struct Settings {
    /// The names that devices report.
    std::string extension;
    /// The context properties that the extension adds. A context shares if it has the first, or if there are
    /// none.
    std::vector<cl_context_properties> properties;
    /// Its functions by name; null for other names.
    std::function<void*(const std::string&)> find;
    // The errors for an object that is acquired twice, and for one that is released unacquired.
    cl_int already_acquired;
    cl_int not_acquired;
    /// Whether objects change hands in the background and late, as far as the specification allows.
    bool lazily;
};

/// Replaces the entries of `table` that the emulation has to see.
void install(cl_icd_dispatch& table, Settings settings);

/// A context's property; 0 if it has none.
cl_context_properties property(cl_context context, cl_context_properties name);

/// The emulations pair this one with the graphics API, so that a program which takes the first is found out.
cl_device_id last_device(cl_platform_id platform);

/// Whether it came from `wrap`.
bool is_wrapped(cl_mem memory);

/// A graphics object. Its contents have no padding.
struct Object {
    /// For a buffer, only the width is set, in bytes.
    cl_image_desc shape{};
    cl_image_format format{};
    std::function<void(std::span<char>)> download;
    std::function<void(std::span<const char>)> upload;
};

/// Makes the memory object that stands for `object`, which lives as long as that.
cl_mem wrap(cl_context context, cl_mem_flags flags, Object object, cl_int* status);
cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event);
cl_int release(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event);

/// For a function that reports through its last parameter.
inline cl_mem fail(cl_int* status, cl_int with) {
    if (status != nullptr) {
        *status = with;
    }
    return nullptr;
}

} // namespace emulation
