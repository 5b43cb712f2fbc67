#include "memory/host_transfer.hpp"
#include "memory/spacing.hpp"
#include "runtime/issue.hpp"
#include "runtime/quirks.hpp"

#include <oclpp/memory/rect.hpp>

namespace oclpp::detail {
namespace {

/// One side of a rectangular command, in bytes, as the driver wants it.
struct Box {
    Triple extent{};
    Triple origin{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    /// From its first byte to just past its last.
    ByteRange hull;

    [[nodiscard]] std::size_t rows() const { return extent[1] * extent[2]; }
    [[nodiscard]] std::size_t row_start(std::size_t row) const {
        return hull.begin + (row / extent[1] * slice_pitch) + (row % extent[1] * row_pitch);
    }
};

enum class Side : std::uint8_t { src, dst };

Box lay_out(const BufferRect& rect, Side side, std::size_t element_size, std::size_t available_bytes,
            std::string_view holder) {
    if (rect.extent.rank() == 0) {
        refuse(CL_INVALID_VALUE, "the BufferRect has no extent; give it one with .extent = {width, height}");
    }
    const bool is_src = side == Side::src;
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
            .hull = {first * element_size, (end - first) * element_size}};
}

/// The rows of each box ascend, so one merging pass finds any that meet.
bool share_a_byte(const Box& a, std::size_t a_origin, const Box& b, std::size_t b_origin) {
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

bool goes_row_by_row(const Box& a, const Box& b) {
    return std::max(a.row_pitch, b.row_pitch) > quirks::largest_row_pitch;
}

void copy_box(Issue& issue, cl_mem source, const Box& from, cl_mem destination, const Box& to) {
    if (!goes_row_by_row(from, to)) {
        issue.call("clEnqueueCopyBufferRect", clEnqueueCopyBufferRect, source, destination,
                   from.origin.data(), to.origin.data(), from.extent.data(), from.row_pitch, from.slice_pitch,
                   to.row_pitch, to.slice_pitch);
        return;
    }
    for (std::size_t row = 0; row < from.rows(); ++row) {
        issue.call("clEnqueueCopyBuffer", clEnqueueCopyBuffer, source, destination, from.row_start(row),
                   to.row_start(row), from.extent[0]);
    }
}

struct RectTransferOp final : Cloneable<RectTransferOp, TransferOp> {
    void prepare(QueueState& target) override {
        plan.name = reads() ? "read_rect" : "write_rect";
        const MemoryState& buffer = memory_on(memory, target);
        host_bytes = prepare_host(*this, buffer, plan);
        in_buffer = lay_out(rect, reads() ? Side::src : Side::dst, element_size, buffer.bytes, "the buffer");
        in_host =
            lay_out(rect, reads() ? Side::dst : Side::src, element_size, host_bytes.size(), "the host range");
        plan.bytes = in_buffer.extent[0] * in_buffer.rows();
        if (plan.bytes != 0) {
            plan.uses.push_back(buffer.use(in_buffer.hull.begin, in_buffer.hull.length, reads(), !reads()));
        }
    }

    void issue(Issue& issue) override {
        const auto call = [&](std::string_view name, auto function) {
            issue.call(name, function, memory_of(memory).handle.get(), issue.blocking(),
                       in_buffer.origin.data(), in_host.origin.data(), in_buffer.extent.data(),
                       in_buffer.row_pitch, in_buffer.slice_pitch, in_host.row_pitch, in_host.slice_pitch,
                       host_bytes.data());
        };
        if (goes_row_by_row(in_buffer, in_host)) {
            for (std::size_t row = 0; row < in_buffer.rows(); ++row) {
                transfer_bytes(issue, direction, memory_of(memory).handle.get(), in_buffer.row_start(row),
                               host_bytes.subspan(in_host.row_start(row), in_host.extent[0]));
            }
        } else if (plan.bytes != 0 && reads()) {
            call("clEnqueueReadBufferRect", clEnqueueReadBufferRect);
        } else if (plan.bytes != 0) {
            call("clEnqueueWriteBufferRect", clEnqueueWriteBufferRect);
        }
    }

    BufferRect rect;
    std::span<std::byte> host_bytes;
    Box in_buffer;
    Box in_host;
};

struct RectCopyOp final : Cloneable<RectCopyOp, RangeOp> {
    void prepare(QueueState& target) override {
        plan.name = "copy_rect";
        const MemoryState& source = memory_on(memory, target, "the source buffer");
        const MemoryState& destination = memory_on(dst, target, "the destination buffer");
        from = lay_out(rect, Side::src, element_size, source.bytes, "the source buffer");
        to = lay_out(rect, Side::dst, element_size, destination.bytes, "the destination buffer");
        plan.bytes = from.extent[0] * from.rows();
        if (plan.bytes == 0) {
            return;
        }
        if (source.tracker == destination.tracker &&
            share_a_byte(from, source.origin, to, destination.origin)) {
            refuse(CL_MEM_COPY_OVERLAP, "the source and the destination of a rectangle of ", rect.extent,
                   " overlap; copy through a second buffer");
        }
        plan.uses = {source.use(from.hull.begin, from.hull.length, true, false),
                     destination.use(to.hull.begin, to.hull.length, false, true)};
    }

    void issue(Issue& issue) override {
        if (plan.bytes == 0) {
            return;
        }
        const MemoryState& source = memory_of(memory);
        const MemoryState& destination = memory_of(dst);
        const bool same_layout = from.row_pitch == to.row_pitch && from.slice_pitch == to.slice_pitch;
        if (source.tracker != destination.tracker || (same_layout && &source == &destination)) {
            copy_box(issue, source.handle.get(), from, destination.handle.get(), to);
            return;
        }
        // Within one allocation, drivers refuse differing pitches and disagree about what overlaps.
        const auto between = scratch_buffer(*source.context, plan.bytes);
        const Box tight = lay_out({.extent = rect.extent}, Side::src, element_size, plan.bytes, {});
        copy_box(issue, source.handle.get(), from, between.get(), tight);
        copy_box(issue, between.get(), tight, destination.handle.get(), to);
    }

    Ref<MemoryHead> dst;
    BufferRect rect;
    Box from;
    Box to;
};

} // namespace

TransferOp* make_rect_transfer(const Memory& buffer, std::size_t element_size, Direction direction,
                               HostData host, const BufferRect& rect) {
    auto* operation =
        with_host(make_range_op<RectTransferOp>(buffer, element_size), direction, std::move(host));
    operation->rect = rect;
    return operation;
}

Operation* make_rect_copy(const Memory& src, const Memory& dst, std::size_t element_size,
                          const BufferRect& rect) {
    auto* operation = make_range_op<RectCopyOp>(src, element_size);
    operation->dst = second_memory(*operation, dst);
    operation->rect = rect;
    return operation;
}

} // namespace oclpp::detail
