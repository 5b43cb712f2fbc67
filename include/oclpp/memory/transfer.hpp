#pragma once

#include <oclpp/memory/host_data.hpp>
#include <oclpp/memory/range_command.hpp>

namespace oclpp {
namespace detail {

enum class Direction : std::uint8_t { to_host, to_device };

/// The part of an operation that moves data to or from the host.
struct HostSide {
    [[nodiscard]] bool reads() const noexcept { return direction == Direction::to_host; }

    Direction direction = Direction::to_host;
    HostData host;
    bool block = true;
};

struct TransferOp : RangeOp, HostSide {};

OCLPP_API TransferOp* make_transfer(const Memory& buffer, std::size_t element_size, Direction direction,
                                    HostData host);

/// Throws Error unless the buffer has `count` elements from `offset` on.
OCLPP_API void check_read(const Memory& buffer, std::size_t element_size, std::size_t offset,
                          std::size_t count, Site site);

} // namespace detail

/// Adds `block` to a command that moves data to or from the host.
template <class Derived, class Base>
class HostCommand : public Base {
public:
    /// With false, `enq()` returns at once. Borrowed host memory must then stay alive and untouched until
    /// the command is complete, and nothing checks that; `enq_async()` is the safe way.
    Derived& block(bool blocking) & {
        this->op().block = blocking;
        return this->self();
    }
    Derived block(bool blocking) && { return std::move(block(blocking)); }

protected:
    using Base::Base;
};

/// Copies elements from a buffer, starting at `offset()`, to the start of a host range. `enq()` blocks until
/// they have arrived. Throws Error if the range passes the end of either, or the host may not read the
/// buffer.
class [[nodiscard]] ReadCmd : public HostCommand<ReadCmd, RangeCommand<ReadCmd, detail::TransferOp>> {
    friend detail::Internals;
    explicit ReadCmd(detail::TransferOp* operation) : HostCommand(operation) {}
};

/// Copies elements from the start of a host range into a buffer at `offset()`. `enq()` blocks until the host
/// range may be reused. Throws Error if the range passes the end of either, or the host may not write.
class [[nodiscard]] WriteCmd : public HostCommand<WriteCmd, RangeCommand<WriteCmd, detail::TransferOp>> {
    friend detail::Internals;
    explicit WriteCmd(detail::TransferOp* operation) : HostCommand(operation) {}
};

} // namespace oclpp
