#include "driver/quirks.hpp"

#include "base/immortal.hpp"
#include "base/windows.hpp"
#include "driver/query.hpp"

#include <algorithm>
#include <mutex>

#ifdef __APPLE__
#include <mach/mach_time.h>
#endif
#ifndef _WIN32
#include <pthread.h>
#endif

namespace oclpp::detail {
namespace {

struct QuirksOverride {
    std::mutex mutex;
    Callback<void(Quirks&)> change;
};

/// The stack of a thread that is started with default attributes.
std::size_t default_stack_bytes() {
    std::size_t bytes = std::size_t{1} << 20U;
#ifndef _WIN32
    if (pthread_attr_t attributes{}; pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
#endif
    return bytes;
}

void add_nvidia(Quirks& table) {
    table.takes_ptx = true;
    table.groups_may_wait = true;
    table.sub_buffers_are_fragile = true;
    table.first_upload_races = true;
    table.reach_of_fills = INT32_MAX;
    table.svm_fill_leaks_context = true;
    table.svm_heap_is_unlocked = true;
    table.reach_of_image_copies = UINT32_MAX;
    table.copies_only_first_1d_layer = true;
    table.fills_3d_images_slowly = true;
    table.shares_with_glx_unlisted = true;
    table.gl_copies_beat_sharing_below = std::size_t{12} << 20U;
    table.gl_misses_writes_to_imports = true;
    table.shared_buffers_have_no_parts = true;
    table.garbles_shared_2d_arrays = true;
    table.sharing_freezes_textures = true;
    table.arg_info_needs_parameters = true;
    table.understates_kernel_work_group_size = true;
    table.kernels_must_outlive_launches = true;
    table.largest_work_offset = INT32_MAX;
    table.most_groups_at_once = {INT32_MAX, UINT16_MAX, UINT16_MAX};
}

void add_pocl(Quirks& table, int major_version, bool is_cpu) {
    table.groups_may_wait = true;
    table.must_be_idle_at_exit = true;
    table.sub_devices_are_fragile = true;
    table.sub_buffers_are_fragile = major_version != 3;
    table.svm_unmap_gives_no_event = major_version == 6;
    table.cannot_write_buffer_images = major_version < 7;
    table.frees_buffer_images_in_use = true;
    table.needs_sampler_t_by_name = true;
    table.binary_compiles_all_kernels = true;
    table.binary_is_best_after_launches = environment("POCL_KERNEL_CACHE") == "0";
    table.compiles_for_each_local_size = true;
    table.group_stack_bytes = is_cpu ? default_stack_bytes() : SIZE_MAX;
    table.most_work_groups = UINT32_MAX;
}

void add_rusticl(Quirks& table, bool is_llvmpipe) {
    table.most_loop_turns = is_llvmpipe ? UINT16_MAX : SIZE_MAX;
    table.finish_misses_flushed_work = true;
    table.unmaps_only_finished_maps = true;
    table.maps_1d_arrays_from_first_layer = true;
    table.unmap_writes_whole_image = true;
}

void add_oclgrind(Quirks& table) {
    table.groups_may_wait = true;
    table.is_simulated = true;
    table.serves_one_thread_at_a_time = true;
    table.binaries_lack_source_lines = true;
    table.quotes_lines_by_position = true;
}

/// Apple's driver gives times in ticks of the system's clock, which are nanoseconds only on Intel processors.
void add_apple([[maybe_unused]] Quirks& table) {
#ifdef __APPLE__
    if (mach_timebase_info_data_t tick{}; mach_timebase_info(&tick) == KERN_SUCCESS) {
        table.nanoseconds_per_tick = static_cast<double>(tick.numer) / tick.denom;
    }
#endif
}

bool runs_under_wine() {
#ifdef _WIN32
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
#else
    return false;
#endif
}

} // namespace

Backend backend_of(std::string_view platform_name) {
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

Quirks quirks_of(cl_device_id device) {
    auto* const platform = query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const bool is_cpu =
        (query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    Quirks table;
    switch (backend_of(query<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME))) {
    case Backend::nvidia: add_nvidia(table); break;
    case Backend::pocl:
        add_pocl(table, leading_number<int>(query<std::string>(clGetDeviceInfo, device, CL_DRIVER_VERSION)),
                 is_cpu);
        break;
    case Backend::rusticl: add_rusticl(table, is_cpu); break;
    case Backend::oclgrind: add_oclgrind(table); break;
    case Backend::intel: table.queues_must_outlive_commands = is_cpu; break;
    case Backend::apple: add_apple(table); break;
    default: break;
    }
    table.cannot_link = runs_under_wine();

    auto& installed = immortal<QuirksOverride>();
    const std::scoped_lock lock(installed.mutex);
    if (installed.change) {
        installed.change(table);
    }
    return table;
}

void override_quirks(Callback<void(Quirks&)> change) {
    auto& installed = immortal<QuirksOverride>();
    const std::scoped_lock lock(installed.mutex);
    installed.change = std::move(change);
}

bool quirks::may_be_broken_by_arg_info(cl_int status, std::string_view log) {
    return status == CL_LINK_PROGRAM_FAILURE || (contains(log, "ptxas") && contains(log, "syntax error"));
}

std::size_t quirks::scratch_name_in_binary(std::string_view binary) {
    constexpr std::string_view mark = "_UNCACHED_";
    const std::size_t at = binary.substr(0, 128).find(mark);
    return binary.starts_with("poclbin") && at != std::string_view::npos ? at + mark.size()
                                                                         : std::string_view::npos;
}

bool quirks::names_submitted_source(std::string_view file) {
    const std::string_view base = file.substr(file.find_last_of("/\\") + 1);
    return file == "<kernel>" || file == "<source>" || file == "<stdin>" || file == "input.cl" ||
           base == "CompileSource" || (base.starts_with("tempfile") && base.ends_with(".cl"));
}

bool quirks::is_log_noise(std::string_view line) {
    // Intel's runtime tells of each step, and of how it has vectorised each kernel.
    constexpr std::array steps{
        "Compilation started",  "Compilation done",  "Linking started", "Linking done",
        "Device build started", "Device build done", "Done.",           "Reload Program Binary Object."};
    constexpr std::array starts{"Options used by backend compiler:", "remark: <unknown>:"};
    return contains(line, "is a kernel, so overriding noinline attribute") ||
           std::ranges::count(steps, line) != 0 ||
           std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); }) ||
           (line.starts_with("Kernel ") && contains(line, " vectorized"));
}

} // namespace oclpp::detail
