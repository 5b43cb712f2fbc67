#pragma once

// Everything that the library knows about particular drivers.

#include "base/text.hpp"

#include <oclpp/runtime/platform.hpp>

#include <array>

namespace oclpp::detail::quirks {

inline Backend backend_of(std::string_view platform_name) {
    const std::string name = lowered(platform_name);
    for (const auto& [part, backend] : {std::pair{"nvidia", Backend::nvidia},
                                        {"portable computing language", Backend::pocl},
                                        {"rusticl", Backend::rusticl},
                                        {"oclgrind", Backend::oclgrind},
                                        {"amd", Backend::amd},
                                        {"intel", Backend::intel},
                                        {"apple", Backend::apple}}) {
        if (contains(name, part)) {
            return backend;
        }
    }
    return Backend::other;
}

/// With -cl-kernel-arg-info, NVIDIA writes bad PTX for a kernel that has no parameters. A link then fails
/// with no log.
inline bool arg_info_broke_the_build(Backend backend, cl_int status, std::string_view log) {
    return backend == Backend::nvidia &&
           (status == CL_LINK_PROGRAM_FAILURE || (contains(log, "ptxas") && contains(log, "syntax error")));
}

/// NVIDIA copies between a buffer and a 1D array only if that is its first layer alone.
inline bool copies_only_first_1d_layer(Backend backend) {
    return backend == Backend::nvidia;
}

/// NVIDIA reports 256 as every kernel's largest work-group, and runs larger ones if the registers allow.
inline bool understates_kernel_work_group_size(Backend backend) {
    return backend == Backend::nvidia;
}

/// NVIDIA crashes if a sub-buffer is released before a younger one that overlaps it. It and PoCL 7 crash if
/// one is made or released while another thread enqueues on any part of its root; PoCL 3 doesn't.
inline bool sub_buffers_are_fragile(Backend backend, std::string_view driver_version) {
    return backend == Backend::nvidia ||
           (backend == Backend::pocl && leading_number<int>(driver_version) != 3);
}

/// NVIDIA's own thread reads freed memory if a kernel and its buffers are all released during a launch.
inline bool kernels_must_outlive_launches(Backend backend) {
    return backend == Backend::nvidia;
}

/// NVIDIA uploads a buffer's first contents at its first use, and that can overwrite what another queue has
/// meanwhile written to one of its sub-buffers.
inline bool first_upload_races(Backend backend) {
    return backend == Backend::nvidia;
}

/// NVIDIA cuts a fill's offset and size to signed numbers of 32 bits, and so fills other memory, or faults.
inline std::size_t reach_of_fills(Backend backend) {
    return backend == Backend::nvidia ? INT32_MAX : SIZE_MAX;
}

/// NVIDIA never frees a context in which it has filled shared virtual memory.
inline bool svm_fill_leaks_context(Backend backend) {
    return backend == Backend::nvidia;
}

/// NVIDIA cuts an offset to 32 bits in a copy between an image and a buffer, and between two 2D arrays.
inline std::size_t reach_of_image_copies(Backend backend) {
    return backend == Backend::nvidia ? UINT32_MAX : SIZE_MAX;
}

/// NVIDIA fills a 3D image before the call returns, and takes many times as long as copies do.
inline bool fills_3d_images_slowly(Backend backend) {
    return backend == Backend::nvidia;
}

/// Whether any driver takes `count` rows or slices from `first` on, in a buffer of `bytes`. NVIDIA refuses
/// them unless the buffer has room for the padding behind the last one. The limit on the pitch is CUDA's.
inline bool takes_rectangle(std::size_t first, std::size_t count, std::size_t pitch, std::size_t bytes) {
    return pitch <= INT32_MAX && (first + count) * pitch <= bytes;
}

/// NVIDIA cuts a work offset to a signed number of 32 bits.
inline std::size_t largest_work_offset(Backend backend) {
    return backend == Backend::nvidia ? INT32_MAX : SIZE_MAX;
}

/// Along an axis with more groups than this, NVIDIA launches several times, with work offsets of its own.
inline std::size_t most_groups_at_once(Backend backend, std::size_t axis) {
    const std::size_t on_nvidia = axis == 0 ? INT32_MAX : UINT16_MAX;
    return backend == Backend::nvidia ? on_nvidia : SIZE_MAX;
}

/// rusticl's clFinish may return while commands that were flushed earlier are still running.
inline bool finish_misses_flushed_work(Backend backend) {
    return backend == Backend::rusticl;
}

/// rusticl maps a 1D array from its first layer, whatever the origin.
inline bool maps_1d_arrays_from_first_layer(Backend backend) {
    return backend == Backend::rusticl;
}

/// rusticl may refuse an unmap that is enqueued before its map has run.
inline bool unmaps_only_finished_maps(Backend backend) {
    return backend == Backend::rusticl;
}

/// rusticl writes all of an image back at an unmap, over what other commands wrote beside the mapped box.
inline bool unmap_writes_whole_image(Backend backend) {
    return backend == Backend::rusticl;
}

/// PoCL frees a released sub-device while its threads still use it, and crashes on an image command in its
/// queue.
inline bool sub_devices_are_fragile(Backend backend) {
    return backend == Backend::pocl;
}

/// PoCL compiles on its own threads at a launch, and crashes if the process's exit destroys its compiler
/// then.
inline bool must_be_idle_at_exit(Backend backend) {
    return backend == Backend::pocl;
}

/// PoCL before 7 crashes on a launch that may write a 1D image over a buffer.
inline bool cannot_write_buffer_images(Backend backend, std::string_view driver_version) {
    return backend == Backend::pocl && leading_number<int>(driver_version) < 7;
}

/// PoCL 6 crashes if an unmap of shared virtual memory is to give an event.
inline bool svm_unmap_gives_no_event(Backend backend, std::string_view driver_version) {
    return backend == Backend::pocl && leading_number<int>(driver_version) == 6;
}

/// PoCL frees an image over a buffer when it is released, though a launch has yet to use it.
inline bool frees_buffer_images_in_use(Backend backend) {
    return backend == Backend::pocl;
}

/// PoCL knows a sampler parameter by its type's name, and crashes on a launch with a typedef of it.
inline bool needs_sampler_t_by_name(Backend backend) {
    return backend == Backend::pocl;
}

/// PoCL counts a launch's work-groups in 32 bits, and crashes on more.
inline std::uint64_t most_work_groups(Backend backend) {
    return backend == Backend::pocl ? UINT32_MAX : UINT64_MAX;
}

/// PoCL compiles a kernel anew for each local size, at the first launch with it.
inline bool compiles_for_each_local_size(Backend backend) {
    return backend == Backend::pocl;
}

/// So its binary holds machine code only for the launches made before it was first fetched. That matters
/// when its own cache, which would have the rest, is off.
inline bool binary_is_best_after_launches(Backend backend) {
    return compiles_for_each_local_size(backend) && environment("POCL_KERNEL_CACHE") == "0";
}

/// This variable names more launches for a PoCL binary to hold machine code for: here the whole groups and
/// the tail of a large `for_each` in one dimension. It takes a local size for large grids or for small ones,
/// not both.
inline constexpr std::pair binary_shapes{"POCL_BINARY_SPECIALIZE_WG", "1024-1-1-goffs0,1-1-1-smallgrid"};

/// With that cache off, a PoCL binary names the scratch folder that it is unpacked into, and that releasing
/// the program removes. This is where the name's six random letters are, which each load needs its own of.
inline std::size_t scratch_name_in_binary(std::string_view binary) {
    constexpr std::string_view mark = "_UNCACHED_";
    const std::size_t at = binary.substr(0, 128).find(mark);
    return binary.starts_with("poclbin") && at != std::string_view::npos ? at + mark.size()
                                                                         : std::string_view::npos;
}

/// PoCL's headers put this before the name of every built-in function, and so of a kernel called `step`.
inline constexpr std::string_view builtin_prefix = "_cl_";

inline std::string_view name_in_source(std::string_view driver_name) {
    return driver_name.substr(driver_name.starts_with(builtin_prefix) ? builtin_prefix.size() : 0);
}

/// Environment variables that change what a driver builds from the same source and options.
inline constexpr std::array build_variables{"POCL_EXTRA_BUILD_FLAGS", "POCL_WORK_GROUP_METHOD",
                                            "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"};

/// Oclgrind has no locks, and runs commands on whichever thread flushes their queue.
inline bool serves_one_thread_at_a_time(Backend backend) {
    return backend == Backend::oclgrind;
}

/// Oclgrind's binaries leave out what it needs to report errors by source line.
inline bool binaries_are_worth_caching(Backend backend) {
    return backend != Backend::oclgrind;
}

/// Whether a file name in a build log is a driver's name for the text that it was given. Some drivers use
/// it in spite of #line.
inline bool names_submitted_source(std::string_view file) {
    const std::string_view base = file.substr(file.find_last_of("/\\") + 1);
    return file == "<kernel>" || file == "<source>" || file == "<stdin>" || file == "input.cl" ||
           base == "CompileSource" || (base.starts_with("tempfile") && base.ends_with(".cl"));
}

/// Lines that a driver adds to every log, whatever the source.
inline bool is_log_noise(std::string_view line) {
    return contains(line, "is a kernel, so overriding noinline attribute");
}

} // namespace oclpp::detail::quirks
