#pragma once

#include "memory/range.hpp"

#include <oclpp/memory/transfer.hpp>

namespace oclpp::detail {

/// What linear and rectangular reads and writes have in common.
struct HostTransferOp : TransferOp {
    [[nodiscard]] bool reads() const noexcept { return direction == Direction::to_host; }

    /// Checks the buffer, looks at the host memory, and fills in what that says about the plan.
    MemoryState& prepare_host(const QueueState& target) {
        MemoryState& buffer = memory_on(memory, target);
        check_host_access(buffer, reads(), !reads());
        host_bytes = host.bytes();
        if (host_bytes.data() == nullptr && !host_bytes.empty()) {
            refuse(CL_INVALID_HOST_PTR, "the host range has a length but a null pointer");
        }
        plan.host = host.is_owned() ? Plan::Host::owned : Plan::Host::borrowed;
        plan.blocks = block;
        return buffer;
    }

    std::span<std::byte> host_bytes;
};

template <class Op>
Op* make_host_transfer(const Memory& buffer, std::size_t element_size, Direction direction, HostData host) {
    auto* operation = make_range_op<Op>(buffer, element_size);
    operation->direction = direction;
    operation->host = std::move(host);
    return operation;
}

} // namespace oclpp::detail
