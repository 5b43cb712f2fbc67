#pragma once

// The geometry of a buffer's rectangles.

#include "base/triple.hpp"
#include "memory/range.hpp"

#include <oclpp/memory/rect.hpp>

namespace oclpp::detail {

/// One side of a rectangular command, in bytes, as the driver wants it.
struct ByteBox {
    Triple extent{};
    Triple origin{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    /// From its first byte to just past its last.
    ByteRange hull;
    /// The size of the memory that it lies in.
    std::size_t available = 0;

    [[nodiscard]] std::size_t rows() const { return extent[1] * extent[2]; }
    [[nodiscard]] std::size_t row_start(std::size_t row) const {
        return hull.begin + (row / extent[1] * slice_pitch) + (row % extent[1] * row_pitch);
    }
};

enum class RectSide : std::uint8_t { src, dst };

/// Throws Error, naming `holder`, if the box doesn't lie within `available_bytes`.
ByteBox lay_out(const BufferRect& rect, RectSide side, std::size_t element_size, std::size_t available_bytes,
                std::string_view holder);

/// The origins say where each box's memory starts in the allocation of both.
bool share_a_byte(const ByteBox& a, std::size_t a_origin, const ByteBox& b, std::size_t b_origin);

/// Cuts two boxes of one extent into pieces that every driver takes: each is a single row, or a box that
/// passes `quirks::takes_rectangle`.
void for_pieces(ByteBox a, ByteBox b, const Callback<void(const ByteBox&, const ByteBox&)>& visit);

} // namespace oclpp::detail
