#pragma once

// What the host code of several kernels has in common.

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

#include <algorithm>

namespace oclpp::kernels {

/// The work-items in a group of the kernels for GPUs.
constexpr std::size_t gpu_group = 256;

constexpr std::size_t group_size(Tuning tuning) {
    return tuning == Tuning::cpu ? 1 : gpu_group;
}

/// How many tiles of `tile_len` it takes to cover `len`.
constexpr std::size_t tiles_in(std::size_t len, std::size_t tile_len) {
    return (len / tile_len) + (len % tile_len != 0 ? 1 : 0);
}

inline KernelCmd in_groups(const Kernel& kernel, std::size_t groups, Tuning tuning) {
    return kernel.cmd().groups(groups).local_work_size(group_size(tuning));
}

/// Whether it starts on 16 bytes, which only a buffer over host memory may not.
inline bool is_aligned(const Buffer<float>& buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer.mem_info<MemInfo::host_ptr>()) % alignof(float4) == 0;
}

/// Whether the device silently ends a work-item's loops after some turns, as llvmpipe does after 65,535. It
/// has small groups too. So the kernels give it short stretches, or refuse.
inline bool cuts_loops_short(const Device& device) {
    return device.traits().most_loop_turns != SIZE_MAX;
}

/// How many elements a work-item may take where loops are cut short.
constexpr std::size_t short_stretch = 16384;

} // namespace oclpp::kernels

/// Applies a macro to each Number.
#define OCLPP_FOR_EACH_NUMBER(apply)                                                                         \
    apply(std::int8_t) apply(std::uint8_t) apply(std::int16_t) apply(std::uint16_t) apply(std::int32_t)      \
        apply(std::uint32_t) apply(std::int64_t) apply(std::uint64_t) apply(float) apply(double)
