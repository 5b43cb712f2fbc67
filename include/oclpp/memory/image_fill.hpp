#pragma once

#include <oclpp/memory/region_command.hpp>

#include <span>

namespace oclpp {
namespace detail {

OCLPP_API RegionOp* make_image_fill(const Memory& image, std::span<const std::byte> pixel);
/// `color` is four of `channel`.
OCLPP_API RegionOp* make_color_fill(const Memory& image, std::span<const std::byte> color, Scalar channel);

} // namespace detail

/// Sets each pixel of a box to one value. It does not block.
class [[nodiscard]] ImageFillCmd : public RegionCommand<ImageFillCmd, detail::RegionOp> {
    friend detail::Internals;
    explicit ImageFillCmd(detail::RegionOp* operation) : RegionCommand(operation) {}
};

} // namespace oclpp
