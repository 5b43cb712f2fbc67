#include <oclpp/kernels/scan.hpp>

#include "checks.hpp"
#include "shapes.hpp"

namespace oclpp::kernels {
namespace {

/// Look-back adds in an order that differs from run to run, which would show in floating-point sums.
template <class T>
Tuning algorithm_for(Tuning tuning) {
    return tuning == Tuning::nvidia && std::floating_point<T> ? Tuning::gpu : tuning;
}

} // namespace

template <Number T>
Scan<T>::Scan(const Queue& queue, Tuning tuning, Site site)
    : tuning_(algorithm_for<T>(resolve(tuning, queue.device(), site))), scratch_(queue) {
    Checks("scan", site).can_compute(element_type<T>(), queue.device());
    using A = Addend<T>;
    using Group = constant<gpu_group>;
    do {
        if (tuning_ == Tuning::cpu) {
            sum_tiles_ = offload::kernel<"sum_tiles_cpu", A, constant<scan_cpu_tile_len>>(queue, site);
            scan_tiles_ = offload::kernel<"scan_tiles_cpu", A, constant<scan_cpu_tile_len>>(queue, site);
        } else if (tuning_ == Tuning::gpu) {
            sum_tiles_ = offload::kernel<"sum_tiles_gpu", A, Group, constant<gpu_packs>>(queue, site);
            scan_tiles_ = offload::kernel<"scan_tiles_gpu", A, Group, constant<gpu_packs>>(queue, site);
        } else if constexpr (std::integral<T>) {
            using Packs = constant<nvidia_packs>;
            using Pitch = constant<post_pitch>;
            if (queue.device().traits().takes_ptx) {
                scan_tiles_ =
                    offload::kernel<"scan_nvidia", A, Group, Packs, Pitch, constant<1>>(queue, site);
            } else {
                scan_tiles_ =
                    offload::kernel<"scan_nvidia", A, Group, Packs, Pitch, constant<0>>(queue, site);
            }
        }
    } while (falls_back(tuning_, tuning, {&sum_tiles_, &scan_tiles_}, site));
}

template <Number T>
// NOLINTNEXTLINE(misc-no-recursion): each level has thousands of times fewer elements
Chain Scan<T>::steps(const Buffer<T>& y, const Buffer<T>& x, bool is_exclusive, Site site) const {
    const Checks check("scan", site);
    check.same_len({"y", y}, {"x", x});
    check.same_or_apart({"y", y}, {"x", x});

    using A = Addend<T>;
    const Buffer<A> from = x.template as<A>(site);
    const std::size_t tiles = tiles_in(x.len(), scan_tile_len(tuning_, sizeof(T)));
    const auto scan_tiles = [&](const auto& helper) {
        return in_groups(scan_tiles_, tiles, tuning_)
            .args(y.template as<A>(site), from, x.len(), helper, is_exclusive ? 1U : 0U);
    };

    if (tuning_ == Tuning::nvidia) {
        const Buffer<ulong> board = scratch_.get<ulong>((1 + tiles) * post_pitch, site);
        return Chain().then(board.fill(0)).then(scan_tiles(board));
    }
    if (tiles <= 1) {
        return Chain().then(scan_tiles(nullptr));
    }
    const Buffer<T> carries = scratch_.get<T>(tiles, site);
    return Chain()
        .then(in_groups(sum_tiles_, tiles, tuning_).args(carries.template as<A>(), from, x.len()))
        .then(steps(carries, carries, true, site))
        .then(scan_tiles(carries.template as<A>()));
}

#define OCLPP_INSTANTIATE(T) template class Scan<T>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
