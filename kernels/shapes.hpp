#pragma once

// How reductions and scans divide their work, for the ready kernels and the algorithms alike.

#include "launch.hpp"

#include <oclpp/kernels/reduce.hpp>

#include <limits>

namespace oclpp::kernels {

constexpr std::size_t reduce_gpu_loads = 4;
constexpr std::size_t reduce_gpu_groups_per_unit = 32;
constexpr std::size_t cpu_most_parts = 1024;
constexpr std::size_t cpu_least_part_bytes = std::size_t{128} * 1024;

template <class R>
R identity(Reduction kind) {
    using Limits = std::numeric_limits<R>;
    switch (kind) {
    case Reduction::minimum: return Limits::has_infinity ? Limits::infinity() : (Limits::max)();
    case Reduction::maximum:
        return Limits::has_infinity ? static_cast<R>(-Limits::infinity()) : Limits::lowest();
    default: return 0;
    }
}

inline std::size_t count_parts(std::size_t len, std::size_t bytes, Tuning tuning, std::size_t compute_units,
                               bool on_llvmpipe) {
    if (on_llvmpipe) {
        return std::max<std::size_t>(tiles_in(len, 3 * short_stretch), 1);
    }
    const std::size_t parts = tuning == Tuning::cpu
                                  ? std::min(tiles_in(bytes, cpu_least_part_bytes), cpu_most_parts)
                                  : std::min(tiles_in(bytes, gpu_group * reduce_gpu_loads * 16),
                                             compute_units * reduce_gpu_groups_per_unit);
    return std::max<std::size_t>(parts, 1);
}

constexpr std::size_t scan_cpu_tile_len = 16384;
/// How many packs of 16 bytes a work-item has.
constexpr std::size_t gpu_packs = 4;
constexpr std::size_t nvidia_packs = 7;
/// The words from one tile's post to the next. Groups that post close together hold each other up.
constexpr std::size_t post_pitch = 8;

constexpr std::size_t scan_tile_len(Tuning tuning, std::size_t element_size) {
    const std::size_t packs = tuning == Tuning::nvidia ? nvidia_packs : gpu_packs;
    return tuning == Tuning::cpu ? scan_cpu_tile_len : packs * gpu_group * 16 / element_size;
}

} // namespace oclpp::kernels
