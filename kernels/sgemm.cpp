#include <oclpp/kernels/sgemm.hpp>

#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

/// Multiples of 6 and 16.
constexpr std::size_t cpu_tile_height = 192;
constexpr std::size_t cpu_tile_width = 128;
constexpr std::size_t cpu_depth = 256;
/// The kernel's layout fixes the tile. A depth of 16 needs more local memory than OpenCL promises.
constexpr std::size_t gpu_tile = 128;
constexpr std::size_t gpu_depth = 8;

} // namespace

Sgemm::Sgemm(const Queue& queue, Tuning tuning, Site site) : tuning_(resolve(tuning, queue.device(), site)) {
    if (tuning_ == Tuning::cpu) {
        kernel_ = offload::kernel<"sgemm_cpu", constant<cpu_tile_height>, constant<cpu_tile_width>,
                                  constant<cpu_depth>>(queue, site);
    } else {
        kernel_ = offload::kernel<"sgemm_gpu", constant<gpu_depth>>(queue, site);
    }
}

Chain Sgemm::operator()(const Buffer<float>& c, const Buffer<float>& a, const Buffer<float>& b,
                        const Product& product, Site site) const {
    const auto [m, n, k, alpha, beta] = product;
    const Checks check("sgemm", site);
    check.is_matrix({"a", a}, m, k);
    check.is_matrix({"b", b}, k, n);
    check.is_matrix({"c", c}, m, n);
    check.apart({"c", c}, {"a", a});
    check.apart({"c", c}, {"b", b});

    const std::size_t tiles = tuning_ == Tuning::cpu
                                  ? tiles_in(m, cpu_tile_height) * tiles_in(n, cpu_tile_width)
                                  : tiles_in(m, gpu_tile) * tiles_in(n, gpu_tile);
    const std::size_t terms = alpha == 0 ? 0 : k;
    return Chain().then(
        in_groups(kernel_, tiles, tuning_).args(c, a, b, m, n, terms, terms == 0 ? 0 : alpha, beta));
}

} // namespace oclpp::kernels
