#pragma once

#include "memory/range.hpp"
#include "memory/svm/svm.hpp"
#include "runtime/schedule/issue.hpp"

#include <oclpp/memory/transfer.hpp>

#include <algorithm>

namespace oclpp::detail {

/// Checks that the host may make this transfer, and fills in what it says about the plan. Gives the host
/// memory as it is now.
inline std::span<std::byte> prepare_host(const HostSide& side, const MemoryState& memory, Plan& plan) {
    check_host_access(memory, side.reads(), !side.reads());
    const std::span<std::byte> bytes = side.host.bytes();
    if (bytes.data() == nullptr && !bytes.empty()) {
        refuse(CL_INVALID_HOST_PTR, "the host range has a length but a null pointer");
    }
    plan.host = side.host.is_owned() ? Plan::Host::owned : Plan::Host::borrowed;
    plan.fills_its_future = side.reads() && side.host.is_owned();
    plan.blocks = side.block;
    // An SvmVector is device memory too. Its container keeps it alive for the command.
    if (const auto shared = find_svm(bytes.data());
        shared && shared->in_container() && shared->context == memory.context && !bytes.empty()) {
        plan.uses.push_back(shared->use(static_cast<std::size_t>(bytes.data() - shared->svm_at(0)),
                                        bytes.size(), side.reads() ? Touch::write : Touch::read));
        plan.on_host = shared->stays_mapped();
    }
    return bytes;
}

/// Does a transfer whose host side is a coarse SvmVector. No driver command may touch that while it is
/// mapped, and unmapped it is no host memory. So `host`, which `transfer` takes its memory from, points to a
/// copy meanwhile. `used` is the part that the transfer may touch.
inline void transfer_through_copy(Operation& transfer, QueueState& target, Direction direction,
                                  std::span<std::byte>& host, ByteRange used) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): the part that is not used is never touched
    const std::unique_ptr<std::byte[]> copy(new std::byte[used.begin + used.length]);
    const std::span<std::byte> original =
        std::exchange(host, {copy.get(), used.begin + used.length}).subspan(used.begin, used.length);
    // A read needs this too, for the gaps between its rows.
    std::ranges::copy(original, copy.get() + used.begin);
    Issue issue(*target.core, {}, Issue::Wants::completion);
    transfer.issue(issue);
    if (direction == Direction::to_host) {
        std::ranges::copy(host.subspan(used.begin), original.begin());
    }
}

inline void transfer_bytes(Issue& issue, Direction direction, cl_mem buffer, std::size_t offset,
                           std::span<std::byte> host) {
    if (direction == Direction::to_host) {
        issue.call(clEnqueueReadBuffer, buffer, issue.blocking(), offset, host.size(), host.data());
    } else {
        issue.call(clEnqueueWriteBuffer, buffer, issue.blocking(), offset, host.size(), host.data());
    }
}

template <class Op>
Op* with_host(Op* operation, Direction direction, HostData host) noexcept {
    operation->direction = direction;
    operation->host = std::move(host);
    return operation;
}

} // namespace oclpp::detail
