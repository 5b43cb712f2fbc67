#include "program/launch/launch_plan.hpp"

#include "base/triple.hpp"
#include "program/launch/resize_rule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace oclpp::detail {
namespace {

bool has(const LaunchSettings& settings, unsigned bits) {
    return (settings.given & bits) != 0;
}

void check_rank(const Dims& dims, std::string_view what, const Dims& extent) {
    if (dims.rank() != extent.rank()) {
        refuse(CL_INVALID_WORK_DIMENSION, "the ", what, ' ', dims, " has ", counted(dims.rank(), "dimension"),
               ", but the work size ", extent, " has ", extent.rank());
    }
}

void check_local_size(const Dims& local, const LaunchRequest& request) {
    const DeviceFacts& device = request.device;
    if (local.len() == 0) {
        refuse(CL_INVALID_WORK_GROUP_SIZE, "the local size ", local, " has no work-items");
    }
    const std::size_t limit = device.quirks.understates_kernel_work_group_size
                                  ? device.max_work_group_size
                                  : request.limits.work_group_size;
    if (local.len() > limit) {
        refuse(CL_INVALID_WORK_GROUP_SIZE, "the local size ", local, " has ", local.len(),
               " work-items, above the limit of ", limit, " on device '", device.name, '\'');
    }
    for (std::size_t axis = 0; axis < local.rank(); ++axis) {
        if (local[axis] > device.max_work_item_sizes[axis]) {
            refuse(CL_INVALID_WORK_ITEM_SIZE, "the local size ", local, " is above the limit of ",
                   first_of(device.max_work_item_sizes, 3), " for each dimension on device '", device.name,
                   '\'');
        }
    }
    if (request.limits.required[0] != 0 && local.padded(1) != request.limits.required) {
        refuse(CL_INVALID_WORK_GROUP_SIZE, "the local size ", local,
               " is not the kernel's reqd_work_group_size of ", first_of(request.limits.required, 3));
    }
}

/// Whether the global size need not be a multiple of the local size.
bool allows_smaller_last_group(const LaunchRequest& request) {
    return request.device.has_non_uniform_groups && request.kernel.allows_non_uniform_groups;
}

NdRange whole_range(const LaunchRequest& request) {
    const LaunchSettings& settings = request.settings;
    NdRange range{.rank = static_cast<cl_uint>(settings.extent.rank()), .global = settings.extent.padded(1)};
    if (has(settings, LaunchSettings::has_local) || request.limits.required[0] != 0) {
        const Dims local = has(settings, LaunchSettings::has_local)
                               ? settings.local
                               : first_of(request.limits.required, range.rank);
        check_rank(local, "local size", settings.extent);
        check_local_size(local, request);
        range.has_local = true;
        range.local = local.padded(1);
    } else if (has(settings, LaunchSettings::has_groups)) {
        refuse(CL_INVALID_WORK_GROUP_SIZE, "groups(", settings.extent,
               ") needs the size of a group; add .local_work_size(n)");
    }
    if (has(settings, LaunchSettings::has_offset)) {
        check_rank(settings.offset, "work offset", settings.extent);
        range.has_offset = true;
        range.offset = settings.offset.padded(0);
    }
    for (std::size_t axis = 0; axis < range.rank; ++axis) {
        if (has(settings, LaunchSettings::has_groups)) {
            range.global[axis] =
                checked_multiply(range.global[axis], range.local[axis], "groups times the local size");
        } else if (range.has_local && range.global[axis] % range.local[axis] != 0 &&
                   !allows_smaller_last_group(request)) {
            refuse(CL_INVALID_WORK_GROUP_SIZE, "the global size ", settings.extent,
                   " is not a multiple of the local size ", first_of(range.local, range.rank),
                   has(settings, LaunchSettings::has_local) ? "" : " of the kernel's reqd_work_group_size",
                   "; round it up and test the id in the kernel",
                   request.limits.required[0] != 0 ? "" : ", or use for_each",
                   request.device.has_non_uniform_groups
                       ? ", or allow a smaller last group with the option -cl-std=CL2.0 or later"
                       : "");
        }
        checked_add(range.offset[axis], range.global[axis], "the work offset plus the global size");
    }
    return range;
}

/// The most work-items whose private memory a group has room for.
std::size_t room_for_items(const LaunchRequest& request) {
    // The rest of the stack is for what the estimate misses.
    const std::uint64_t room = request.device.quirks.group_stack_bytes / 4;
    return std::max<std::size_t>(1, room / std::max<std::uint64_t>(1, request.kernel.private_bytes));
}

/// Chooses the local size in the driver's place, if that might choose one that has no room.
void keep_group_small(NdRange& range, const LaunchRequest& request) {
    std::size_t budget = room_for_items(request);
    if (range.has_local || budget >= request.limits.work_group_size) {
        return;
    }
    range.has_local = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::size_t& local = range.local[axis];
        for (local = std::min(budget, request.device.max_work_item_sizes[axis]);
             range.global[axis] % local != 0;) {
            --local;
        }
        budget /= local;
    }
}

/// A group that fills the device: as wide as it can be along x, where neighbours touch neighbouring memory.
Triple group_for(const NdRange& whole, const LaunchRequest& request) {
    const bool few_shapes = request.device.quirks.compiles_for_each_local_size;
    const std::size_t wanted =
        std::min<std::size_t>(request.device.type == DeviceType::cpu ? 1024 : 256, room_for_items(request));
    std::size_t budget = std::bit_floor(std::clamp<std::size_t>(request.limits.work_group_size, 1, wanted));
    Triple group{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t limit = std::min(budget, request.device.max_work_item_sizes[axis]);
        group[axis] = std::min(limit, few_shapes ? std::bit_floor(whole.global[axis]) : whole.global[axis]);
        budget /= group[axis];
    }
    return group;
}

/// Cuts each axis into whole groups and a tail, and adds a launch for each combination.
void split_off_tails(const NdRange& whole, const LaunchRequest& request, std::vector<NdRange>& ranges) {
    const Triple group = group_for(whole, request);
    const std::size_t largest_offset = request.device.quirks.largest_work_offset;
    for (unsigned tails = 0; tails < (1U << whole.rank); ++tails) {
        NdRange part = whole;
        part.has_local = true;
        part.local = group;
        for (unsigned axis = 0; axis < whole.rank; ++axis) {
            const std::size_t tail = whole.global[axis] % group[axis];
            part.global[axis] -= tail;
            // Behind the whole groups the tail leaves their accesses aligned, but it may start too far out.
            const bool tail_leads = whole.offset[axis] + part.global[axis] > largest_offset;
            if (((tails >> axis) & 1U) != 0) {
                part.offset[axis] += tail_leads ? 0 : part.global[axis];
                part.global[axis] = tail;
                part.local[axis] = request.device.quirks.compiles_for_each_local_size ? 1 : tail;
            } else if (tail_leads) {
                part.offset[axis] += tail;
            }
        }
        part.has_offset = whole.has_offset || part.offset != whole.offset;
        if (std::ranges::find(part.global, 0U) == part.global.end()) {
            ranges.push_back(part);
        }
    }
}

bool is_split(const LaunchRequest& request) {
    return has(request.settings, LaunchSettings::has_for_each) && request.kernel.can_split &&
           request.limits.required[0] == 0;
}

/// Refuses a launch that has more groups, or larger ids, than the driver can count.
void check_reach(const NdRange& range, const LaunchRequest& request) {
    const DeviceFacts& device = request.device;
    const std::size_t group = range.has_local ? first_of(range.local, 3).len() : device.max_work_group_size;
    if (const std::uint64_t limit = device.quirks.most_work_groups;
        first_of(range.global, 3).len() / group > limit) {
        refuse(CL_INVALID_GLOBAL_WORK_SIZE, "the work size ", request.settings.extent,
               " makes more work-groups than the limit of ", limit, " on device '", device.name,
               "'; use larger groups, or several launches");
    }
    const std::size_t largest_offset = device.quirks.largest_work_offset;
    for (std::size_t axis = 0; axis < range.rank; ++axis) {
        if (range.offset[axis] + range.global[axis] <= largest_offset) {
            continue;
        }
        if (range.offset[axis] > largest_offset) {
            refuse(CL_INVALID_GLOBAL_OFFSET, "the work offset ", request.settings.offset,
                   " is above the limit of ", largest_offset, " on device '", device.name,
                   "'; give it to the kernel as an argument");
        }
        // A driver's own choice is a divisor of the global size, and no smaller than this one.
        const std::size_t local = range.has_local ? range.local[axis] : std::gcd(range.global[axis], 256U);
        if (const std::size_t limit = device.quirks.most_groups_at_once[axis];
            range.global[axis] / local > limit) {
            refuse(CL_INVALID_GLOBAL_WORK_SIZE, "the work size ", request.settings.extent, " has ids above ",
                   largest_offset, " in dimension ", axis, ", where device '", device.name,
                   "' then takes at most ", limit, " work-groups; use larger groups, or several launches");
        }
    }
}

} // namespace

void require_built(const KernelLimits& limits, const DeviceFacts& device) {
    if (!limits.is_built) {
        refuse(CL_INVALID_PROGRAM_EXECUTABLE, "the program was not built for device '", device.name,
               "'; add that with ProgramBuilder::device, or use a queue of one of Program::devices()");
    }
}

void check_settings(const LaunchRequest& request) {
    require_built(request.limits, request.device);
    const LaunchSettings& settings = request.settings;
    if (!has(settings, LaunchSettings::has_extent) || settings.extent.rank() == 0) {
        refuse(CL_INVALID_GLOBAL_WORK_SIZE,
               "there is no work size; give one with .for_each(n), .global_work_size(n) or .groups(n)");
    }
    if (has(settings, LaunchSettings::has_for_each) &&
        (has(settings, LaunchSettings::has_local) || request.local_bytes != 0)) {
        refuse(CL_INVALID_WORK_GROUP_SIZE, "for_each runs independent items, so it cannot have ",
               request.local_bytes != 0 ? "local memory" : "a local size",
               "; use global_work_size or groups");
    }
    const std::uint64_t local_limit = request.device.local_mem_bytes;
    if (request.limits.local_bytes > local_limit ||
        request.local_bytes > local_limit - request.limits.local_bytes) {
        refuse(CL_OUT_OF_RESOURCES, "local memory: arguments of ", request.local_bytes,
               " bytes and the kernel's own ", request.limits.local_bytes, " are above the limit of ",
               request.device.local_mem_bytes, " on device '", request.device.name, '\'');
    }
}

void plan_launch(const LaunchRequest& request, std::vector<NdRange>& ranges) {
    check_settings(request);
    const NdRange whole = whole_range(request);
    ranges.clear();
    if (first_of(whole.global, whole.rank).len() == 0) {
        return;
    }
    if (is_split(request)) {
        split_off_tails(whole, request, ranges);
    } else {
        keep_group_small(ranges.emplace_back(whole), request);
    }
    for (const NdRange& range : ranges) {
        check_reach(range, request);
    }
}

ResizeRule ResizeRule::of(const LaunchRequest& request, std::vector<NdRange>& ranges) {
    // With no axis longer than this, for each rank, there are fewer than 2^32 work-items.
    constexpr std::array<std::size_t, 3> longest{UINT32_MAX, UINT16_MAX, 1625};
    const Quirks& quirks = request.device.quirks;
    const NdRange whole = whole_range(request);
    const bool splits = is_split(request);
    if (ranges.front().has_offset || quirks.most_work_groups < UINT32_MAX ||
        (splits ? whole.rank != 1 : whole.has_local != ranges.front().has_local)) {
        return {};
    }
    const bool counts_groups = has(request.settings, LaunchSettings::has_groups);
    const bool must_divide = whole.has_local && !counts_groups && !allows_smaller_last_group(request);
    ResizeRule rule;
    rule.rank = whole.rank;
    for (std::size_t axis = 0; axis < whole.rank; ++axis) {
        const std::size_t scale = counts_groups ? whole.local[axis] : 1;
        rule.axes.at(axis) = {.largest =
                                  std::min(longest.at(whole.rank - 1), quirks.largest_work_offset) / scale,
                              .multiple = must_divide ? whole.local[axis] : 1,
                              .scale = scale};
    }
    if (splits) {
        rule.full_group = group_for({.global = {SIZE_MAX, 1, 1}}, request)[0];
        rule.few_shapes = quirks.compiles_for_each_local_size;
        ranges.resize(2, {.rank = 1, .has_offset = true, .has_local = true});
    }
    return rule;
}

LaunchSettings with_defaults(const LaunchSettings& settings, const LaunchSettings& defaults) {
    // A launch on another thread may be clearing `changed`.
    LaunchSettings merged{.given = settings.given,
                          .extent = settings.extent,
                          .local = settings.local,
                          .offset = settings.offset};
    const auto inherit = [&](Dims LaunchSettings::* field, unsigned bits) {
        if (!has(settings, bits)) {
            merged.*field = defaults.*field;
            merged.given |= defaults.given & bits;
        }
    };
    inherit(&LaunchSettings::extent, LaunchSettings::has_extent);
    inherit(&LaunchSettings::local, LaunchSettings::has_local);
    inherit(&LaunchSettings::offset, LaunchSettings::has_offset);
    return merged;
}

} // namespace oclpp::detail
