#include "memory/buffer/box.hpp"
#include "memory/transfer/host_transfer.hpp"
#include "runtime/schedule/issue.hpp"

#include <oclpp/memory/rect.hpp>

namespace oclpp::detail {
namespace {

void transfer_box(Issue& issue, Direction direction, cl_mem buffer, const ByteBox& in_buffer,
                  std::span<std::byte> host, const ByteBox& in_host) {
    for_pieces(in_buffer, in_host, [&](const ByteBox& a, const ByteBox& b) {
        const auto call = [&](auto function) {
            issue.call(function, buffer, issue.blocking(), a.origin.data(), b.origin.data(), a.extent.data(),
                       a.row_pitch, a.slice_pitch, b.row_pitch, b.slice_pitch, host.data());
        };
        if (a.rows() == 1) {
            transfer_bytes(issue, direction, buffer, a.hull.begin, host.subspan(b.hull.begin, b.hull.length));
        } else if (direction == Direction::to_host) {
            call(clEnqueueReadBufferRect);
        } else {
            call(clEnqueueWriteBufferRect);
        }
    });
}

void copy_box(Issue& issue, cl_mem source, const ByteBox& from, cl_mem destination, const ByteBox& to) {
    for_pieces(from, to, [&](const ByteBox& a, const ByteBox& b) {
        if (a.rows() == 1) {
            issue.call(clEnqueueCopyBuffer, source, destination, a.hull.begin, b.hull.begin, a.hull.length);
        } else {
            issue.call(clEnqueueCopyBufferRect, source, destination, a.origin.data(), b.origin.data(),
                       a.extent.data(), a.row_pitch, a.slice_pitch, b.row_pitch, b.slice_pitch);
        }
    });
}

struct RectTransferOp final : Cloneable<RectTransferOp, TransferOp> {
    void prepare(QueueState& target) override {
        plan.name = reads() ? "read_rect" : "write_rect";
        const MemoryState& buffer = checked_memory(memory, target);
        host_bytes = prepare_host(*this, buffer, plan);
        in_buffer =
            lay_out(rect, reads() ? RectSide::src : RectSide::dst, element_size, buffer.bytes, "the buffer");
        in_host = lay_out(rect, reads() ? RectSide::dst : RectSide::src, element_size, host_bytes.size(),
                          "the host range");
        plan.bytes = in_buffer.extent[0] * in_buffer.rows();
        if (plan.bytes != 0) {
            plan.uses.push_back(buffer.use(in_buffer.hull.begin, in_buffer.hull.length,
                                           reads() ? Touch::read : Touch::write));
        }
    }

    void issue(Issue& issue) override {
        if (plan.bytes != 0) {
            transfer_box(issue, direction, memory_of(memory).handle.get(), in_buffer, host_bytes, in_host);
        }
    }

    void run_on_host(QueueState& target) override {
        if (plan.bytes != 0) {
            transfer_through_copy(*this, target, direction, host_bytes, in_host.hull);
        }
    }

    BufferRect rect;
    std::span<std::byte> host_bytes;
    ByteBox in_buffer;
    ByteBox in_host;
};

struct RectCopyOp final : Cloneable<RectCopyOp, RangeOp> {
    void prepare(QueueState& target) override {
        plan.name = "copy_rect";
        const MemoryState& source = checked_memory(memory, target, "the source buffer");
        const MemoryState& destination = checked_memory(dst, target, "the destination buffer");
        from = lay_out(rect, RectSide::src, element_size, source.bytes, "the source buffer");
        to = lay_out(rect, RectSide::dst, element_size, destination.bytes, "the destination buffer");
        plan.bytes = from.extent[0] * from.rows();
        if (plan.bytes == 0) {
            return;
        }
        if (source.tracker == destination.tracker &&
            share_a_byte(from, source.origin, to, destination.origin)) {
            refuse(CL_MEM_COPY_OVERLAP, "the source and the destination of a rectangle of ", rect.extent,
                   " overlap; copy through a second buffer");
        }
        plan.uses = {source.use(from.hull.begin, from.hull.length, Touch::read),
                     destination.use(to.hull.begin, to.hull.length, Touch::write)};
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
        const ByteBox tight = lay_out({.extent = rect.extent}, RectSide::src, element_size, plan.bytes, {});
        copy_box(issue, source.handle.get(), from, between.get(), tight);
        copy_box(issue, between.get(), tight, destination.handle.get(), to);
    }

    Ref<MemoryHead> dst;
    BufferRect rect;
    ByteBox from;
    ByteBox to;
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
    operation->dst = attach_second_memory(*operation, dst);
    operation->rect = rect;
    return operation;
}

} // namespace oclpp::detail
