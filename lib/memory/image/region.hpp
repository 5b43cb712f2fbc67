#pragma once

// The checks and the geometry that image commands share.

#include "base/triple.hpp"
#include "memory/range.hpp"

#include <oclpp/memory/region_command.hpp>

namespace oclpp::detail {

/// A box of an image, in pixels, as the driver wants it.
struct PixelBox {
    [[nodiscard]] std::size_t len() const noexcept { return size[0] * size[1] * size[2]; }

    Triple origin{};
    Triple size{};
};

/// Cuts a box into pieces of up to `most` pixels, the largest first, which follow each other in memory order.
std::vector<PixelBox> pieces_of(const PixelBox& box, std::size_t most);

/// How a box lies in linear memory, in bytes.
struct Pitches {
    /// Where a pixel is, from the first.
    [[nodiscard]] std::size_t position(const Triple& at) const noexcept {
        return (at[0] * pixel) + (at[1] * row) + (at[2] * slice);
    }

    // What the driver takes for images of a kind, in which a 1D array's layers are slices.
    [[nodiscard]] std::size_t row_for(ImageKind kind) const noexcept;
    [[nodiscard]] std::size_t slice_for(ImageKind kind) const noexcept;

    std::size_t pixel = 0;
    std::size_t row = 0;
    std::size_t slice = 0;
};

/// An image's state, with its shape at hand.
struct ImageRef {
    /// The box at `origin` of size `region`, or to the far corner. Throws Error, naming `what`, if it isn't
    /// inside.
    [[nodiscard]] PixelBox resolve(const Dims& origin, const Dims& region, std::string_view what) const;
    /// Images are tracked as if they were linear, so this spans from the box's first pixel to its last.
    [[nodiscard]] Use use(const PixelBox& box, Touch touch) const;
    [[nodiscard]] std::size_t bytes(const PixelBox& box) const noexcept {
        return box.len() * shape.pixel_bytes;
    }
    [[nodiscard]] cl_mem handle() const noexcept { return state.handle.get(); }
    /// For a 1D image over a buffer, that buffer; else null. Commands work on the buffer, since drivers crash
    /// on such images or misplace their pixels.
    [[nodiscard]] cl_mem buffer_of_1d() const noexcept {
        return shape.kind == ImageKind::image1d_buffer && state.parent ? state.parent->handle.get() : nullptr;
    }
    [[nodiscard]] std::size_t start_in_buffer(const PixelBox& box) const noexcept {
        return box.origin[0] * shape.pixel_bytes;
    }

    // These copy a box to and from `buffer`. `offset` is in bytes.
    void copy_out(Issue& issue, const PixelBox& box, cl_mem buffer, std::size_t offset = 0) const;
    void copy_in(Issue& issue, const PixelBox& box, cl_mem buffer, std::size_t offset = 0) const;

    /// A box to or from host memory.
    void transfer(Issue& issue, Direction direction, const PixelBox& box, const Pitches& pitches,
                  std::byte* host) const;

    /// An image of this format, one pixel high, for the use of one command.
    [[nodiscard]] Handle<cl_mem> scratch_row(ImageKind kind, std::size_t width) const;

    MemoryState& state;
    const ImageLayout& shape;
};

/// Throws Error if the handle is empty.
ImageRef image_of(const Ref<MemoryHead>& head);
/// The image of a command that is to run on `queue`. Throws Error if it is empty or of another context.
ImageRef image_on(const Ref<MemoryHead>& head, const QueueState& queue, std::string_view what = "the image");

/// The pitches of a box of `size`, from the user's in pixels, where 0 stands for no padding. Throws Error if
/// they are too small, or don't apply to an image of `rank` dimensions.
Pitches resolve_pitches(const Triple& size, std::size_t rank, std::size_t pixel_bytes, std::size_t row_pitch,
                        std::size_t slice_pitch);

template <class Op>
Op* make_region_op(const Memory& image) {
    auto* operation = new Op;
    operation->queue = image.default_queue();
    operation->memory = Internals::state(image);
    return operation;
}

} // namespace oclpp::detail
