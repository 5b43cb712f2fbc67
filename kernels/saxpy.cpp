#include <oclpp/kernels/saxpy.hpp>

#include "checks.hpp"
#include "saxpy.cl.hpp"
#include "variant.hpp"

namespace oclpp::kernels {

Saxpy::Saxpy(const Queue& queue, Tuning tuning, Site site) : tuning_(resolve(tuning, queue.device(), site)) {
    const auto built = detail::build_kernels(
        queue, {Program::builder().src(embedded::saxpy_cl), {"saxpy_quads", "saxpy_singles"}}, site);
    quads_ = built[0];
    singles_ = built[1];
}

Chain Saxpy::operator()(const Buffer<float>& y, const Buffer<float>& x, float a, Site site) const {
    const ArgumentChecks check("saxpy", site);
    check.same_len({"y", y}, {"x", x});
    check.same_or_apart({"y", y}, {"x", x});

    const std::uint64_t n = y.len();
    if (tuning_ != Tuning::cpu && is_aligned(y) && is_aligned(x)) {
        return Chain().then(quads_.cmd().args(y, x, a, n).for_each(tiles_in(n, 4)));
    }
    return Chain().then(singles_.cmd().args(y, x, a).for_each(n));
}

} // namespace oclpp::kernels
