#pragma once

#include <oclpp/memory/transfer.hpp>

namespace oclpp {

/// A box of elements, and where it lies in the source and in the destination. All is in elements. A pitch
/// is the distance from one row, or slice, to the next; 0 means that they are as tight as the box's own.
/// The box must lie within the rows and slices, unless its origin is one number, which is a plain offset.
struct BufferRect {
    // Each has an initialiser, which spares users -Wmissing-field-initializers.

    /// Width, height and depth.
    Dims extent = {};
    Dims src_origin = {};
    std::size_t src_row_pitch = 0;
    std::size_t src_slice_pitch = 0;
    Dims dst_origin = {};
    std::size_t dst_row_pitch = 0;
    std::size_t dst_slice_pitch = 0;
};

namespace detail {

OCLPP_API TransferOp* make_rect_transfer(const Memory& buffer, std::size_t element_size, Direction direction,
                                         HostData host, const BufferRect& rect);
OCLPP_API Operation* make_rect_copy(const Memory& src, const Memory& dst, std::size_t element_size,
                                    const BufferRect& rect);

} // namespace detail

/// Reads a box from a buffer, the source, into a host range. `enq()` blocks.
class [[nodiscard]] ReadRectCmd : public HostCommand<ReadRectCmd, Command<ReadRectCmd, detail::TransferOp>> {
    friend detail::Internals;
    explicit ReadRectCmd(detail::TransferOp* operation) : HostCommand(operation) {}
};

/// Writes a box from a host range, the source, into a buffer. `enq()` blocks.
class [[nodiscard]] WriteRectCmd
    : public HostCommand<WriteRectCmd, Command<WriteRectCmd, detail::TransferOp>> {
    friend detail::Internals;
    explicit WriteRectCmd(detail::TransferOp* operation) : HostCommand(operation) {}
};

/// Copies a box between buffers, or within one if the boxes share no element. It does not block.
class [[nodiscard]] CopyRectCmd : public Command<CopyRectCmd, detail::Operation> {
    friend detail::Internals;
    explicit CopyRectCmd(detail::Operation* operation) : Command(operation) {}
};

} // namespace oclpp
