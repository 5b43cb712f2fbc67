#include <oclpp/kernels/radix_sort.hpp>

#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

constexpr std::size_t sort_cpu_tile_len = 65536;
/// How many keys a work-item has.
constexpr std::size_t gpu_items = 16;
constexpr std::size_t nvidia_items = 24;
constexpr std::size_t counting_groups_per_unit = 16;

constexpr std::size_t digits = 256;
constexpr uint passes = 4;
/// A post has 30 bits for a count, and the filling of the last tile counts too.
constexpr std::size_t most_keys_to_sweep = (std::size_t{1} << 30U) - (nvidia_items * gpu_group) - 1;

/// See digit_of in sort_digit.h.
uint2 flips_for(Scalar key_type) {
    constexpr uint sign = 1U << 31U;
    switch (key_type) {
    case Scalar::i32: return {sign, sign};
    case Scalar::f32: return {sign, ~0U};
    default: return {0, 0};
    }
}

} // namespace

RadixSort::RadixSort(const Queue& queue, Tuning tuning, Site site)
    : tuning_(resolve(tuning, queue.device(), site)), scratch_(queue, queue.device().global_mem_bytes() / 8),
      scan_(queue, tuning, site) {
    do {
        if (cuts_loops_short(queue.device())) {
            tile_len_ = short_stretch;
            count_ = offload::kernel<"sort_count_cpu", constant<short_stretch>>(queue, site);
            scatter_ = offload::kernel<"sort_scatter_cpu", constant<short_stretch>>(queue, site);
            return;
        }
        if (tuning_ == Tuning::cpu) {
            tile_len_ = sort_cpu_tile_len;
            count_ = offload::kernel<"sort_count_cpu", constant<sort_cpu_tile_len>>(queue, site);
            scatter_ = offload::kernel<"sort_scatter_cpu", constant<sort_cpu_tile_len>>(queue, site);
            return;
        }
        tile_len_ = gpu_items * gpu_group;
        count_ = offload::kernel<"sort_count_gpu", constant<gpu_items>>(queue, site);
        scatter_ = offload::kernel<"sort_scatter_gpu", constant<gpu_items>>(queue, site);
        if (tuning_ == Tuning::nvidia && queue.device().traits().takes_ptx) {
            count_all_ = offload::kernel<"sort_count_all", constant<nvidia_items>, constant<1>>(queue, site);
            sweep_ = offload::kernel<"sort_sweep", constant<nvidia_items>, constant<1>>(queue, site);
        } else if (tuning_ == Tuning::nvidia) {
            count_all_ = offload::kernel<"sort_count_all", constant<nvidia_items>, constant<0>>(queue, site);
            sweep_ = offload::kernel<"sort_sweep", constant<nvidia_items>, constant<0>>(queue, site);
        }
    } while (falls_back(tuning_, tuning, {&count_, &scatter_, &count_all_, &sweep_}, site));
}

Chain RadixSort::steps(Scalar key_type, const Buffer<uint>& keys, const Buffer<uint>& values,
                       Site site) const {
    const Checks check("radix sort", site);
    if (values) {
        check.same_len({"values", values}, {"keys", keys});
        check.apart({"values", values}, {"keys", keys});
    }
    check.can_sort({"keys", keys});
    const std::size_t n = keys.len();

    // Each pass moves the data to the other side, so the fourth brings it back. An empty buffer is a null
    // pointer.
    const std::array key_sides{keys, scratch_.get<uint>(n, site)};
    const std::array value_sides{values ? values : scratch_.get<uint>(0),
                                 scratch_.get<uint>(values.len(), site)};
    const uint2 flips = flips_for(key_type);
    const auto move_data = [&](const Kernel& kernel, std::size_t tiles, uint pass, const auto&... more) {
        const uint from = pass % 2;
        return in_groups(kernel, tiles, tuning_)
            .args(key_sides[1 - from], value_sides[1 - from], key_sides[from], value_sides[from], n, flips,
                  pass, more...);
    };

    Chain chain;
    if (tuning_ == Tuning::nvidia && n <= most_keys_to_sweep) {
        const std::size_t tiles = tiles_in(n, nvidia_items * gpu_group);
        const std::size_t groups = sweep_.default_queue().device().compute_units() * counting_groups_per_unit;
        const Buffer<uint> counts = scratch_.get<uint>(passes * digits, site);
        const Buffer<uint> board = scratch_.get<uint>((tiles * digits) + 1, site);
        chain.then(counts.fill(0))
            .then(in_groups(count_all_, std::min(tiles, groups), tuning_).args(counts, keys, n, flips))
            .then(scan_.exclusive(counts, counts, site));
        for (uint pass = 0; pass < passes; ++pass) {
            chain.then(board.fill(0)).then(move_data(sweep_, tiles, pass, counts, board));
        }
        return chain;
    }

    const std::size_t tiles = tiles_in(n, tile_len_);
    const Buffer<uint> counts = scratch_.get<uint>(tiles * digits, site);
    const Chain scan_counts = scan_.exclusive(counts, counts, site);
    for (uint pass = 0; pass < passes; ++pass) {
        chain.then(in_groups(count_, tiles, tuning_).args(counts, key_sides[pass % 2], n, flips, pass))
            .then(scan_counts)
            .then(move_data(scatter_, tiles, pass, counts));
    }
    return chain;
}

} // namespace oclpp::kernels
