#pragma once

#include <oclpp/memory/map_command.hpp>
#include <oclpp/memory/region_command.hpp>

#include <span>

namespace oclpp {
namespace detail {

struct ImageMapOp : RegionOp, MapOpener {};

OCLPP_API ImageMapOp* make_image_map(const Memory& image);
[[noreturn]] OCLPP_API void refuse_map_position(const Dims& position, const Dims& size);

} // namespace detail

/// A box of an image, mapped into host memory. Its rows may be padded, so it is no contiguous range.
/// Positions count from the box's origin. `T` is the pixel type, or for a run-time format `std::byte`, and
/// then `x` and the width are in bytes.
template <class T>
class [[nodiscard]] ImageMap : public Mapping {
public:
    using value_type = std::remove_const_t<T>;

    ImageMap() = default;

    // These are 0 once it is unmapped. The layers of an array count as its last dimension.
    [[nodiscard]] std::size_t width() const noexcept { return along(0) / sizeof(T); }
    [[nodiscard]] std::size_t height() const noexcept { return along(1); }
    [[nodiscard]] std::size_t depth() const noexcept { return along(2); }
    [[nodiscard]] std::size_t row_pitch_bytes() const noexcept { return is_mapped() ? state_->row_pitch : 0; }
    [[nodiscard]] std::size_t slice_pitch_bytes() const noexcept {
        return is_mapped() ? state_->slice_pitch : 0;
    }

    /// Throws Error if the row is outside the box.
    [[nodiscard]] std::span<T> row(std::size_t y = 0, std::size_t z = 0) const {
        return {&(*this)(0, y, z), width()};
    }

    /// Throws Error if the pixel is outside the box.
    T& operator()(std::size_t x, std::size_t y = 0, std::size_t z = 0) const {
        if (x >= width() || y >= height() || z >= depth()) {
            detail::refuse_map_position({x, y, z}, {width(), height(), depth()});
        }
        std::byte* const start = static_cast<std::byte*>(state_->data) + state_->start +
                                 (y * state_->row_pitch) + (z * state_->slice_pitch);
        return reinterpret_cast<T*>(start)[x];
    }

private:
    friend detail::Internals;
    explicit ImageMap(detail::Ref<detail::LiveView> state) : Mapping(std::move(state)) {}

    [[nodiscard]] std::size_t along(std::size_t axis) const noexcept {
        return is_mapped() ? state_->extent[axis] : 0;
    }
};

/// Maps a box of an image.
template <class T>
class [[nodiscard]] ImageMapCmd
    : public MapCommand<ImageMapCmd, ImageMap, T, RegionCommand<ImageMapCmd<T>, detail::ImageMapOp>> {
    friend detail::Internals;
    explicit ImageMapCmd(detail::ImageMapOp* operation) : ImageMapCmd::MapCommand(operation) {}
};

} // namespace oclpp
