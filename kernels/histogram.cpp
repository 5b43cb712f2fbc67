#include <oclpp/kernels/histogram.hpp>

#include "checks.hpp"
#include "histogram_cpu.cl.hpp"
#include "histogram_gpu.cl.hpp"
#include "tunable.hpp"

namespace oclpp::kernels {
namespace {

constexpr std::size_t histogram_gpu_groups_per_unit = 12;
/// A group counts in 32 bits.
constexpr std::size_t gpu_most_bytes_per_group = std::size_t{1} << 31U;

Tunable histogram_kernel(const Device& device, Tuning tuning) {
    if (tuning != Tuning::cpu) {
        return {Program::builder().src(embedded::histogram_gpu_cl),
                "histogram",
                {{"COPIES", {32, 16, 8, 4}}, {"LOADS", {4, 1, 2, 8}}}};
    }
    using Lens = std::vector<std::int64_t>;
    return {Program::builder().src(embedded::histogram_cpu_cl),
            "histogram",
            {{"TILE_LEN",
              cuts_loops_short(device) ? Lens{short_stretch} : Lens{524288, 32768, 131072, 2097152}}}};
}

std::size_t histogram_tile_len(const Choice& sizes, Tuning tuning) {
    return static_cast<std::size_t>(tuning == Tuning::cpu ? sizes["TILE_LEN"]
                                                          : sizes["LOADS"] * 16 * int{gpu_group});
}

std::size_t histogram_groups(std::size_t n, std::size_t tile_len, std::size_t compute_units, Tuning tuning) {
    const std::size_t enough =
        std::max(compute_units * histogram_gpu_groups_per_unit, tiles_in(n, gpu_most_bytes_per_group));
    return tuning == Tuning::cpu ? tiles_in(n, tile_len) : std::min(tiles_in(n, tile_len), enough);
}

} // namespace

TunerBuilder histogram_tuner(const Buffer<uint>& words, Tuning tuning, Site site) {
    const Queue& queue = words.default_queue();
    const auto counts = Buffer<ulong>::builder().queue(queue).len(Histogram::bins).fill_val(0).build(site);
    return histogram_kernel(queue.device(), tuning)
        .tuner(queue)
        .launch([=](const Kernel& kernel, const Choice& choice) {
            const std::size_t groups =
                histogram_groups(words.size_bytes(), histogram_tile_len(choice, tuning),
                                 queue.device().compute_units(), tuning);
            return in_groups(kernel, groups, tuning).args(counts, words.as<uchar>(), words.size_bytes());
        });
}

Histogram::Histogram(const Queue& queue, Tuning tuning, Site site)
    : compute_units_(queue.device().compute_units()) {
    const auto describe = [&](Tuning shaped) {
        return histogram_kernel(queue.device(), shaped).source(queue, site);
    };
    const detail::Variant variant = detail::build_variant(queue, tuning, describe, site);
    tuning_ = variant.tuning;
    kernel_ = variant.built[0];
    tile_len_ = histogram_tile_len(variant.sizes, tuning_);
}

Chain Histogram::operator()(const Buffer<std::uint64_t>& counts, const Buffer<std::uint8_t>& bytes,
                            Site site) const {
    const ArgumentChecks check("histogram", site);
    check.has_len({"counts", counts}, bins);
    check.apart({"counts", counts}, {"bytes", bytes});

    const std::size_t n = bytes.len();
    const std::size_t groups = histogram_groups(n, tile_len_, compute_units_, tuning_);
    // The fill is to run where the kernel does, whatever the caller's default queue.
    return Chain()
        .then(Buffer(counts).set_default_queue(kernel_.default_queue(), site).fill(0))
        .then(in_groups(kernel_, groups, tuning_).args(counts, bytes, n));
}

} // namespace oclpp::kernels
