#include <oclpp/kernels/histogram.hpp>

#include "checks.hpp"
#include "histogram_cpu.cl.hpp"
#include "histogram_gpu.cl.hpp"
#include "variant.hpp"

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
    : compute_units_(queue.device().compute_units()) {
    const auto describe = [&](Tuning shaped) -> detail::VariantSource {
        if (shaped == Tuning::cpu) {
            tile_len_ = cuts_loops_short(queue.device()) ? short_stretch : histogram_cpu_tile_len;
            return {Program::builder()
                        .define("TILE_LEN", static_cast<int>(tile_len_))
                        .src(embedded::histogram_cpu_cl),
                    {"histogram"}};
        }
        tile_len_ = gpu_group * histogram_gpu_loads * 16;
        return {Program::builder()
                    .define("COPIES", int{gpu_copies})
                    .define("LOADS", int{histogram_gpu_loads})
                    .src(embedded::histogram_gpu_cl),
                {"histogram"}};
    };
    const detail::Variant variant = detail::build_variant(queue, tuning, describe, site);
    tuning_ = variant.tuning;
    kernel_ = variant.built[0];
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
