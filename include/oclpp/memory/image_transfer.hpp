#pragma once

#include <oclpp/memory/region_command.hpp>
#include <oclpp/memory/transfer.hpp>

namespace oclpp {
namespace detail {

struct ImageTransferOp : RegionOp, HostSide {
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

OCLPP_API ImageTransferOp* make_image_transfer(const Memory& image, Direction direction, HostData host);

} // namespace detail

/// The options of the commands that move a box of pixels to or from the start of a host range. `enq()`
/// blocks. It throws Error if the host range is too small for the box, or the image's flags deny the host
/// that access.
template <class Derived>
class ImageTransferCommand : public HostCommand<Derived, RegionCommand<Derived, detail::ImageTransferOp>> {
public:
    /// The pixels from one row to the next in the host range; by default the box's width. The layers of a 1D
    /// array count as rows.
    Derived& row_pitch(std::size_t pixels) & {
        this->op().row_pitch = pixels;
        return this->self();
    }
    Derived row_pitch(std::size_t pixels) && { return std::move(row_pitch(pixels)); }

    /// Likewise from one slice, or 2D layer, to the next; by default the row pitch times the box's height.
    Derived& slice_pitch(std::size_t pixels) & {
        this->op().slice_pitch = pixels;
        return this->self();
    }
    Derived slice_pitch(std::size_t pixels) && { return std::move(slice_pitch(pixels)); }

protected:
    using ImageTransferCommand::HostCommand::HostCommand;
};

class [[nodiscard]] ImageReadCmd : public ImageTransferCommand<ImageReadCmd> {
    friend detail::Internals;
    explicit ImageReadCmd(detail::ImageTransferOp* operation) : ImageTransferCommand(operation) {}
};

class [[nodiscard]] ImageWriteCmd : public ImageTransferCommand<ImageWriteCmd> {
    friend detail::Internals;
    explicit ImageWriteCmd(detail::ImageTransferOp* operation) : ImageTransferCommand(operation) {}
};

} // namespace oclpp
