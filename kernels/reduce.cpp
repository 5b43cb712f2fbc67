#include <oclpp/kernels/reduce.hpp>

#include "checks.hpp"
#include "shapes.hpp"

namespace oclpp::kernels {
namespace {

/// The type that the kernels compute a `Result` in.
template <class Result, Reduction Kind>
using Working = std::conditional_t<Kind == Reduction::sum, Addend<Result>, Result>;

} // namespace

template <Number T, Reduction Kind>
Reduce<T, Kind>::Reduce(const Queue& queue, Tuning tuning, Site site)
    : tuning_(resolve(tuning, queue.device(), site)), compute_units_(queue.device().compute_units()),
      on_llvmpipe_(cuts_loops_short(queue.device())), scratch_(queue) {
    Checks("reduce", site).can_compute(element_type<T>(), queue.device());
    using R = Working<Result, Kind>;
    using KindNumber = constant<static_cast<int>(Kind)>;
    using Floating = constant<int{std::floating_point<T>}>;
    do {
        if (tuning_ == Tuning::cpu) {
            parts_ = offload::kernel<"reduce_parts_cpu", T, R, KindNumber, Floating>(queue, site);
            finish_ = offload::kernel<"reduce_finish_cpu", T, R, KindNumber, Floating>(queue, site);
        } else {
            using Group = constant<gpu_group>;
            using Loads = constant<reduce_gpu_loads>;
            parts_ =
                offload::kernel<"reduce_parts_gpu", T, R, KindNumber, Floating, Group, Loads>(queue, site);
            finish_ =
                offload::kernel<"reduce_finish_gpu", T, R, KindNumber, Floating, Group, Loads>(queue, site);
        }
    } while (falls_back(tuning_, tuning, {&parts_, &finish_}, site));
}

template <Number T, Reduction Kind>
Chain Reduce<T, Kind>::operator()(const Buffer<Result>& result, const Buffer<T>& x, Site site) const {
    const Checks check("reduce", site);
    check.has_len({"result", result}, 1);
    check.exists({"x", x});

    using R = Working<Result, Kind>;
    const R start = identity<R>(Kind);
    const std::size_t count = count_parts(x.len(), x.size_bytes(), tuning_, compute_units_, on_llvmpipe_);
    check.can_loop(count, "parts", parts_.default_queue().device());
    const Buffer<R> parts = scratch_.get<R>(count, site);
    return Chain()
        .then(in_groups(parts_, parts.len(), tuning_).args(parts, x, x.len(), start))
        .then(in_groups(finish_, 1, tuning_).args(result.template as<R>(site), parts, parts.len(), start));
}

template <Number T, Reduction Kind>
auto Reduce<T, Kind>::of(const Buffer<T>& x, Site site) const -> Result {
    const Buffer<Result> result = scratch_.get<Result>(1, site);
    (*this)(result, x, site).enq(site);
    return result.read_vec({}, site).front();
}

#define OCLPP_INSTANTIATE(T)                                                                                 \
    template class Reduce<T, Reduction::sum>;                                                                \
    template class Reduce<T, Reduction::minimum>;                                                            \
    template class Reduce<T, Reduction::maximum>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
