#include "memory/buffer/box.hpp"

#include "driver/quirks.hpp"
#include "memory/spacing.hpp"

namespace oclpp::detail {
namespace {

/// Restates a box of one slice in two dimensions, so that its slice pitch no longer matters.
void flatten(ByteBox& box) {
    if (box.extent[2] == 1) {
        box.origin[1] += std::exchange(box.origin[2], 0) * (box.slice_pitch / box.row_pitch);
        box.slice_pitch = box.row_pitch * box.extent[1];
    }
}

bool suits_drivers(const ByteBox& box) {
    const std::size_t axis = box.extent[2] > 1 ? 2 : 1;
    const std::size_t pitch = axis == 2 ? box.slice_pitch : box.row_pitch;
    return quirks::takes_rectangle(box.origin[axis], box.extent[axis], pitch, box.available);
}

ByteBox part_of(ByteBox box, std::size_t axis, std::size_t first, std::size_t count) {
    box.origin[axis] += first;
    box.extent[axis] = count;
    box.hull.begin += first * (axis == 2 ? box.slice_pitch : box.row_pitch);
    box.hull.length = box.row_start(box.rows() - 1) + box.extent[0] - box.hull.begin;
    return box;
}

} // namespace

ByteBox lay_out(const BufferRect& rect, RectSide side, std::size_t element_size, std::size_t available_bytes,
                std::string_view holder) {
    if (rect.extent.rank() == 0) {
        refuse(CL_INVALID_VALUE, "the BufferRect has no extent; give it one with .extent = {width, height}");
    }
    const bool is_src = side == RectSide::src;
    const std::string_view prefix = is_src ? "src_" : "dst_";
    const auto add = [](std::size_t a, std::size_t b) {
        return checked_add(a, b, "the rectangle's position");
    };
    const auto times = [](std::size_t a, std::size_t b) {
        return checked_multiply(a, b, "the rectangle's position");
    };
    const Triple extent = rect.extent.padded(1);
    const Dims& origin_dims = is_src ? rect.src_origin : rect.dst_origin;
    const Triple origin = origin_dims.padded(0);
    if (rect.extent.len() == 0) {
        return {};
    }

    const Spacing given = is_src ? Spacing{rect.src_row_pitch, rect.src_slice_pitch}
                                 : Spacing{rect.dst_row_pitch, rect.dst_slice_pitch};
    const Spacing spacing = resolve_spacing(extent, given, prefix);
    const std::size_t row = spacing.row;
    const std::size_t slice = spacing.slice;
    const auto position = [&](const Triple& at) {
        return add(add(at[0], times(at[1], row)), times(at[2], slice));
    };
    const std::size_t first = position(origin);
    const std::size_t end = add(first, position({extent[0], extent[1] - 1, extent[2] - 1}));
    if (end > available_bytes / element_size) {
        refuse(CL_INVALID_VALUE, "a rectangle of ", rect.extent,
               origin_dims.rank() != 0 ? cat(" at ", origin_dims) : "", " with row pitch ", row, " needs ",
               counted(end, "element"), ", but ", holder, " has ", available_bytes / element_size);
    }
    // The specification lets a box run over its row's end, which is seldom meant, unless X is a plain offset.
    const bool is_one_row = extent[1] * extent[2] == 1 && origin[1] == 0 && origin[2] == 0;
    if (origin_dims.rank() > 1 && !is_one_row && origin[0] + extent[0] > row) {
        refuse(CL_INVALID_VALUE, "a rectangle of ", rect.extent, " at ", origin_dims,
               " passes the end of a row of ", row, "; give the ", prefix,
               "row_pitch, or one number as the origin for a plain offset");
    }
    if ((extent[2] > 1 || origin[2] > 0) && origin[1] + extent[1] > slice / row) {
        refuse(CL_INVALID_VALUE, "a box of ", rect.extent, " at ", origin_dims,
               " passes the end of a slice of ", counted(slice / row, "row"), "; give the ", prefix,
               "slice_pitch");
    }
    return {.extent = {extent[0] * element_size, extent[1], extent[2]},
            .origin = {origin[0] * element_size, origin[1], origin[2]},
            .row_pitch = times(row, element_size),
            .slice_pitch = times(slice, element_size),
            .hull = {first * element_size, (end - first) * element_size},
            .available = available_bytes};
}

bool share_a_byte(const ByteBox& a, std::size_t a_origin, const ByteBox& b, std::size_t b_origin) {
    // The rows of each box ascend, so one merging pass finds any that meet.
    for (std::size_t i = 0, j = 0; i < a.rows() && j < b.rows();) {
        const std::size_t a_start = a_origin + a.row_start(i);
        const std::size_t b_start = b_origin + b.row_start(j);
        if (a_start + a.extent[0] <= b_start) {
            ++i;
        } else if (b_start + b.extent[0] <= a_start) {
            ++j;
        } else {
            return true;
        }
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the boxes
void for_pieces(ByteBox a, ByteBox b, const Callback<void(const ByteBox&, const ByteBox&)>& visit) {
    flatten(a);
    flatten(b);
    if (a.rows() == 1 || (suits_drivers(a) && suits_drivers(b))) {
        visit(a, b);
        return;
    }
    const std::size_t axis = a.extent[2] > 1 ? 2 : 1;
    const std::size_t half = a.extent[axis] / 2;
    const std::size_t rest = a.extent[axis] - half;
    for_pieces(part_of(a, axis, 0, half), part_of(b, axis, 0, half), visit);
    for_pieces(part_of(a, axis, half, rest), part_of(b, axis, half, rest), visit);
}

} // namespace oclpp::detail
