#include <oclpp/kernels/sgemm.hpp>

#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

/// Multiples of 6 and 16.
constexpr std::size_t cpu_tile_height = 192;
constexpr std::size_t cpu_tile_width = 128;
constexpr std::size_t cpu_depth = 256;
/// One block, which takes up to 25 turns for each term.
constexpr std::size_t llvmpipe_tile_height = 6;
constexpr std::size_t llvmpipe_tile_width = 16;
constexpr std::size_t llvmpipe_terms_per_launch = 2048;
/// The kernel's layout fixes these.
constexpr std::size_t sgemm_gpu_tile = 128;
constexpr std::size_t gpu_depth = 8;
/// The kernel counts its slices in an `int`, to save a register.
constexpr std::uint64_t gpu_most_terms = gpu_depth * std::uint64_t{INT32_MAX};

} // namespace

Sgemm::Sgemm(const Queue& queue, Tuning tuning, Site site)
    : tuning_(resolve(tuning, queue.device(), site)), on_llvmpipe_(cuts_loops_short(queue.device())) {
    do {
        if (on_llvmpipe_) {
            kernel_ = offload::kernel<"sgemm_cpu", constant<llvmpipe_tile_height>,
                                      constant<llvmpipe_tile_width>, constant<cpu_depth>>(queue, site);
        } else if (tuning_ == Tuning::cpu) {
            kernel_ = offload::kernel<"sgemm_cpu", constant<cpu_tile_height>, constant<cpu_tile_width>,
                                      constant<cpu_depth>>(queue, site);
        } else {
            kernel_ = offload::kernel<"sgemm_gpu", constant<0>>(queue, site);
            aligned_kernel_ = offload::kernel<"sgemm_gpu", constant<1>>(queue, site);
        }
    } while (falls_back(tuning_, tuning, {&kernel_, &aligned_kernel_}, site));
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

    const std::size_t terms = alpha == 0 ? 0 : k;
    const float factor = terms == 0 ? 0 : alpha;
    if (tuning_ != Tuning::cpu) {
        const std::size_t tiles = tiles_in(m, sgemm_gpu_tile) * tiles_in(n, sgemm_gpu_tile);
        if (tiles != 0 && terms > gpu_most_terms) {
            check.refuse("takes a k of up to ", gpu_most_terms, " with this tuning, but got ", k,
                         "; use Tuning::cpu");
        }
        const bool aligned = n % 4 == 0 && terms != 0 && terms % gpu_depth == 0 && is_aligned(a) &&
                             is_aligned(b) && is_aligned(c);
        return Chain().then(in_groups(aligned ? aligned_kernel_ : kernel_, tiles, tuning_)
                                .args(c, a, b, m, n, terms, factor, beta));
    }

    const std::size_t tiles = on_llvmpipe_
                                  ? tiles_in(m, llvmpipe_tile_height) * tiles_in(n, llvmpipe_tile_width)
                                  : tiles_in(m, cpu_tile_height) * tiles_in(n, cpu_tile_width);
    // With no tiles, `terms` may be any number.
    const std::size_t per_launch = on_llvmpipe_ && tiles != 0 ? llvmpipe_terms_per_launch : terms;
    Chain chain;
    for (std::size_t first = 0;; first += per_launch) {
        const std::size_t end = std::min(first + per_launch, terms);
        chain.then(in_groups(kernel_, tiles, tuning_).args(c, a, b, m, n, terms, first, end, factor, beta));
        if (end == terms) {
            return chain;
        }
    }
}

} // namespace oclpp::kernels
