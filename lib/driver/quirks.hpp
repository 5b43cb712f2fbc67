#pragma once

// What the library knows about particular drivers. quirks.cpp says which driver has which quirk, and no other
// file asks for a vendor's name.

#include "driver/api.hpp"

#include <oclpp/base/callback.hpp>
#include <oclpp/driver/traits.hpp>

#include <array>
#include <string_view>
#include <utility>

namespace oclpp::detail {

/// The ways in which one device departs from the specification. The defaults are those of a faultless one.
struct Quirks : DeviceTraits {
    // Queues and events.

    /// The driver has no locks, and runs commands on whichever thread flushes their queue.
    bool serves_one_thread_at_a_time = false;
    /// clFinish may return while commands that were flushed earlier are still running.
    bool finish_misses_flushed_work = false;
    /// It compiles on its own threads at a launch, and crashes if the exit destroys its compiler then.
    bool must_be_idle_at_exit = false;
    /// It hangs if a command holds the last reference to an out-of-order queue.
    bool queues_must_outlive_commands = false;
    /// It frees a released sub-device while that is still in use, and crashes on an image command there.
    bool sub_devices_are_fragile = false;
    /// The unit of profiling times.
    double nanoseconds_per_tick = 1;

    // Buffers and shared virtual memory.

    /// It crashes if a sub-buffer is made or released while another thread enqueues on any part of its root,
    /// or is released before a younger one that overlaps it.
    bool sub_buffers_are_fragile = false;
    /// It uploads a buffer's first contents at its first use, and that can overwrite what another queue has
    /// meanwhile written to one of its sub-buffers.
    bool first_upload_races = false;
    /// Beyond this byte of a buffer, a fill writes other memory or faults.
    std::size_t reach_of_fills = SIZE_MAX;
    /// It may refuse an unmap that is enqueued before its map has run.
    bool unmaps_only_finished_maps = false;
    /// It never frees a context in which it has filled shared virtual memory.
    bool svm_fill_leaks_context = false;
    /// It fails to allocate shared virtual memory while another thread frees some.
    bool svm_heap_is_unlocked = false;
    /// It crashes if an unmap of shared virtual memory is to give an event.
    bool svm_unmap_gives_no_event = false;

    // Images.

    /// Beyond this byte, a copy between an image and a buffer, or between 2D arrays, takes other memory.
    std::size_t reach_of_image_copies = SIZE_MAX;
    /// It copies between a buffer and a 1D array only if that is the array's first layer alone.
    bool copies_only_first_1d_layer = false;
    /// It fills a 3D image before the call returns, and takes many times as long as copies do.
    bool fills_3d_images_slowly = false;
    /// It maps a 1D array from its first layer, whatever the origin.
    bool maps_1d_arrays_from_first_layer = false;
    /// It writes all of an image back at an unmap, over what other commands wrote beside the mapped box.
    bool unmap_writes_whole_image = false;
    /// It crashes on a launch that may write a 1D image over a buffer.
    bool cannot_write_buffer_images = false;
    /// It frees an image over a buffer when that is released, though a launch has yet to use it.
    bool frees_buffer_images_in_use = false;

    // Sharing with OpenGL.

    /// It has cl_khr_gl_sharing under GLX, whether or not it lists it.
    bool shares_with_glx_unlisted = false;
    /// For an object of fewer bytes, sharing takes longer than copying it on the device.
    std::size_t gl_copies_beat_sharing_below = 0;
    /// OpenGL keeps a copy of an imported object on the host, until it believes that the device has written
    /// it.
    bool gl_misses_writes_to_imports = false;
    /// It crashes on a sub-buffer of a shared buffer.
    bool shared_buffers_have_no_parts = false;
    /// It gives wrong pixels for a shared 2D array texture.
    bool garbles_shared_2d_arrays = false;
    /// OpenGL refuses to resize a texture while it is shared.
    bool sharing_freezes_textures = false;

    // Programs.

    /// The device reports a linker, but the library in between can't compile apart or link.
    bool cannot_link = false;
    /// With -cl-kernel-arg-info, it fails to build a kernel that has no parameters.
    bool arg_info_needs_parameters = false;
    /// It knows a sampler parameter by its type's name, and crashes on a launch with a typedef of it.
    bool needs_sampler_t_by_name = false;
    /// Its binaries leave out what it needs to report errors by source line.
    bool binaries_lack_source_lines = false;
    /// When a kernel goes wrong, it quotes the line that has that number in the text as a whole, whatever
    /// #line says.
    bool quotes_lines_by_position = false;
    /// It compiles a kernel at its first launch, and all the others too when the binary is fetched.
    bool binary_compiles_all_kernels = false;
    /// Its binary holds machine code only for the launches made before it was first fetched, and no cache of
    /// its own has the rest.
    bool binary_is_best_after_launches = false;

    // Launches.

    /// It reports 256 as every kernel's largest work-group, and runs larger ones if the registers allow.
    bool understates_kernel_work_group_size = false;
    /// Its own thread reads freed memory if a kernel and its buffers are all released during a launch.
    bool kernels_must_outlive_launches = false;
    /// It compiles a kernel anew for each local size, at the first launch with it.
    bool compiles_for_each_local_size = false;
    /// It keeps the private memory of a whole work-group on a stack of this size, and crashes if that is too
    /// small. It doesn't report how much a kernel needs.
    std::size_t group_stack_bytes = SIZE_MAX;
    /// It gives wrong ids for a larger work offset.
    std::size_t largest_work_offset = SIZE_MAX;
    /// Along an axis with more groups than this, it launches several times, with work offsets of its own.
    std::array<std::size_t, 3> most_groups_at_once{SIZE_MAX, SIZE_MAX, SIZE_MAX};
    /// It crashes on a launch with more work-groups.
    std::uint64_t most_work_groups = UINT64_MAX;
};

Backend backend_of(std::string_view platform_name);

/// Asks the driver who it is, and fills in the table. A context keeps the table of each of its devices.
OCLPP_API Quirks quirks_of(cl_device_id device);

/// For tests: has `change` edit every table that is filled from now on. An empty one ends that.
void override_quirks(Callback<void(Quirks&)> change);

// What follows goes by a driver's own text or bytes, or costs so little that it is done for every driver.
namespace quirks {

/// Whether a failed build looks like those of `Quirks::arg_info_needs_parameters`: it has bad PTX, or it is a
/// link, which has no log then.
bool may_be_broken_by_arg_info(cl_int status, std::string_view log);

/// Whether any driver takes `count` rows or slices from `first` on, in a buffer of `bytes`. NVIDIA refuses
/// them unless the buffer has room for the padding behind the last one. The limit on the pitch is CUDA's.
inline bool takes_rectangle(std::size_t first, std::size_t count, std::size_t pitch, std::size_t bytes) {
    return pitch <= INT32_MAX && (first + count) * pitch <= bytes;
}

/// This variable names more launches for a PoCL binary to hold machine code for: here the whole groups and
/// the tail of a large `for_each` in one dimension. It takes a local size for large grids or for small ones,
/// not both.
inline constexpr std::pair binary_shapes{"POCL_BINARY_SPECIALIZE_WG", "1024-1-1-goffs0,1-1-1-smallgrid"};

/// With PoCL's cache off, its binary names the scratch folder that it is unpacked into, and that releasing
/// the program removes. This is where the name's six random letters are, which each load needs its own of.
std::size_t scratch_name_in_binary(std::string_view binary);

/// PoCL's headers put this before the name of every built-in function, and so of a kernel called `step`.
inline constexpr std::string_view builtin_prefix = "_cl_";

inline std::string_view name_in_source(std::string_view driver_name) {
    return driver_name.substr(driver_name.starts_with(builtin_prefix) ? builtin_prefix.size() : 0);
}

/// Environment variables that change what a driver builds from the same source and options.
inline constexpr std::array build_variables{"POCL_EXTRA_BUILD_FLAGS", "POCL_WORK_GROUP_METHOD",
                                            "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"};

/// Whether a file name in a build log is a driver's name for the text that it was given. Some drivers use
/// it in spite of #line.
bool names_submitted_source(std::string_view file);

/// Whether a line of a log is a driver's chatter, which says nothing about the source.
bool is_log_noise(std::string_view line);

} // namespace quirks
} // namespace oclpp::detail
