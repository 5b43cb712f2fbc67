#pragma once

#include "program/arguments/arg_check.hpp"
#include "program/kernel_state.hpp"

namespace oclpp::detail {

/// A launch that has been validated, as checked mode and the tuner see it. It refers to its operation.
struct PreparedLaunch {
    /// The memory of an argument that the kernel can touch, or null.
    [[nodiscard]] MemoryState* memory(std::size_t index) const {
        return driver_args[index].use.tracker != nullptr ? &memory_in(args[index]) : nullptr;
    }

    const KernelState& kernel;
    std::span<const Arg> args;
    std::span<const DriverArg> driver_args;
    const LaunchSettings& settings;
    /// There is at least one.
    std::span<const NdRange> ranges;
    /// All the memory that it touches, also through pointers in its arguments.
    std::span<const Use> uses;
    /// It has been taken out of automatic ordering.
    bool is_unordered;
    /// Makes the driver calls on a queue. Where `buffers` has a handle, that replaces the argument.
    Callback<void(const QueueCore& queue, std::span<const cl_mem> buffers)> issue;
};

/// For the prepared snapshot of a kernel command that has work-items; else nothing.
std::optional<PreparedLaunch> as_launch(Operation& run);

} // namespace oclpp::detail
