#pragma once

#include "program/program_state.hpp"

#include <oclpp/program/work_size.hpp>

namespace oclpp::detail {

/// What a kernel can do on one device.
struct KernelLimits {
    std::size_t work_group_size = 0;
    /// Its `reqd_work_group_size`, or zeros.
    std::array<std::size_t, 3> required{};
    /// What the kernel declares itself.
    std::uint64_t local_bytes = 0;
    /// Its program was built for the device.
    bool is_built = true;
};

/// The sizes of one `clEnqueueNDRangeKernel`.
struct NdRange {
    [[nodiscard]] const std::size_t* offset_or_null() const { return has_offset ? offset.data() : nullptr; }
    [[nodiscard]] const std::size_t* local_or_null() const { return has_local ? local.data() : nullptr; }

    cl_uint rank = 0;
    bool has_offset = false;
    bool has_local = false;
    std::array<std::size_t, 3> offset{};
    std::array<std::size_t, 3> global{};
    std::array<std::size_t, 3> local{};
};

struct LaunchRequest {
    const LaunchSettings& settings;
    const KernelLimits& limits;
    const DeviceFacts& device;
    /// Of the Local arguments.
    std::uint64_t local_bytes;
    const Signature& kernel;
};

void require_built(const KernelLimits& limits, const DeviceFacts& device);

/// Throws Error if there is no work size, or the settings or the local memory cannot be had whatever it is.
void check_settings(const LaunchRequest& request);

/// Replaces `ranges` by the launches that make up the request: none, one, or up to eight for `for_each`.
/// Throws Error, naming the limit, for sizes that the device would refuse.
void plan_launch(const LaunchRequest& request, std::vector<NdRange>& ranges);

/// `settings`, with what it leaves open taken from `defaults`.
LaunchSettings with_defaults(const LaunchSettings& settings, const LaunchSettings& defaults);

} // namespace oclpp::detail
