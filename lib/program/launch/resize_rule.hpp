#pragma once

#include "program/launch/launch_plan.hpp"

#include <bit>

namespace oclpp::detail {

/// Gives the ranges that `plan_launch` would, in a few instructions, when only the work size of a launch has
/// changed. It declines every size that is unusual or invalid. launch_plan.cpp makes it.
struct ResizeRule {
    /// `ranges` are those that were planned for `request`. It adds room for a tail if there may be one.
    static ResizeRule of(const LaunchRequest& request, std::vector<NdRange>& ranges);

    /// False if the size has to be planned, and the ranges may then be spoiled.
    OCLPP_INLINE bool apply(const Dims& extent, NdRange* ranges, bool& has_tail) const noexcept {
        if (extent.rank() != rank) {
            return false;
        }
        for (std::size_t axis = 0; axis < extent.rank(); ++axis) {
            const std::size_t size = extent[axis];
            if (size - 1 >= axes[axis].largest || size % axes[axis].multiple != 0) {
                return false;
            }
            ranges[0].global[axis] = size * axes[axis].scale;
        }
        if (full_group != 0) {
            const std::size_t size = ranges[0].global[0];
            const std::size_t group = std::min(full_group, few_shapes ? std::bit_floor(size) : size);
            const std::size_t tail = size % group;
            ranges[0].local[0] = group;
            ranges[1].offset[0] = ranges[0].global[0] = size - tail;
            ranges[1].global[0] = tail;
            ranges[1].local[0] = few_shapes ? 1 : tail;
            has_tail = tail != 0;
        }
        return true;
    }

    struct Axis {
        std::size_t largest = 0;
        std::size_t multiple = 1;
        /// The local size, if the work size counts groups.
        std::size_t scale = 1;
    };

    /// With this rank, it declines all.
    std::size_t rank = SIZE_MAX;
    std::array<Axis, 3> axes;
    /// For a `for_each` that is cut into whole groups and a tail; else 0.
    std::size_t full_group = 0;
    bool few_shapes = false;
};

} // namespace oclpp::detail
