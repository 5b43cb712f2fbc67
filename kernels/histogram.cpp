#include <oclpp/kernels/histogram.hpp>

#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

constexpr std::size_t histogram_cpu_tile_len = std::size_t{512} * 1024;
constexpr std::size_t gpu_copies = 32;
constexpr std::size_t histogram_gpu_loads = 4;
constexpr std::size_t histogram_gpu_groups_per_unit = 12;
/// A group counts in 32 bits.
constexpr std::size_t gpu_most_bytes_per_group = std::size_t{1} << 31U;

} // namespace

Histogram::Histogram(const Queue& queue, Tuning tuning, Site site)
    : tuning_(resolve(tuning, queue.device(), site)), compute_units_(queue.device().compute_units()) {
    do {
        if (cuts_loops_short(queue.device())) {
            tile_len_ = short_stretch;
            kernel_ = offload::kernel<"histogram_cpu", constant<short_stretch>>(queue, site);
        } else if (tuning_ == Tuning::cpu) {
            tile_len_ = histogram_cpu_tile_len;
            kernel_ = offload::kernel<"histogram_cpu", constant<histogram_cpu_tile_len>>(queue, site);
        } else {
            tile_len_ = gpu_group * histogram_gpu_loads * 16;
            kernel_ = offload::kernel<"histogram_gpu", constant<gpu_copies>, constant<histogram_gpu_loads>>(
                queue, site);
        }
    } while (falls_back(tuning_, tuning, {&kernel_}, site));
}

Chain Histogram::operator()(const Buffer<std::uint64_t>& counts, const Buffer<std::uint8_t>& bytes,
                            Site site) const {
    const Checks check("histogram", site);
    check.has_len({"counts", counts}, bins);
    check.apart({"counts", counts}, {"bytes", bytes});

    const std::size_t n = bytes.len();
    const std::size_t tiles = tiles_in(n, tile_len_);
    const std::size_t enough =
        std::max(compute_units_ * histogram_gpu_groups_per_unit, tiles_in(n, gpu_most_bytes_per_group));
    const std::size_t groups = tuning_ == Tuning::cpu ? tiles : std::min(tiles, enough);
    // The fill is to run where the kernel does, whatever the caller's default queue.
    return Chain()
        .then(Buffer(counts).set_default_queue(kernel_.default_queue(), site).fill(0))
        .then(in_groups(kernel_, groups, tuning_).args(counts, bytes, n));
}

} // namespace oclpp::kernels
