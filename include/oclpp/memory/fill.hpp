#pragma once

#include <oclpp/memory/range_command.hpp>

#include <span>

namespace oclpp {
namespace detail {

OCLPP_API RangeOp* make_fill(const Memory& buffer, std::span<const std::byte> element);

} // namespace detail

/// Sets each element of a range to one value, of any size. It does not block.
class [[nodiscard]] FillCmd : public RangeCommand<FillCmd, detail::RangeOp> {
    friend detail::Internals;
    explicit FillCmd(detail::RangeOp* operation) : RangeCommand(operation) {}
};

} // namespace oclpp
