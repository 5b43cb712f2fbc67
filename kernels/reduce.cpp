#include <oclpp/kernels/reduce.hpp>

#include "algorithms/call.hpp"

namespace oclpp::kernels {
namespace {

Chain reduce_steps(detail::KeptKernels& kept, Reduction kind, const detail::Column& result,
                   const detail::Column& x, Site site) {
    const ArgumentChecks check("reduce", site);
    check.has_len({"result", result.memory, result.len}, 1);
    check.exists({"x", x.memory, x.len});
    // A Fold starts with the same kinds.
    return fold_steps(kept, "reduce", static_cast<detail::Fold>(kind),
                      detail::Term::each(x.memory, x.type, site), result.memory, site);
}

/// Makes steps for no elements, which builds the kernels.
std::shared_ptr<detail::KeptKernels> build_reduce(const Queue& queue, Tuning tuning, Reduction kind,
                                                  const ElementType& type, Site site) {
    auto kept = std::make_shared<detail::KeptKernels>(queue, tuning, site);
    const detail::Column none = temporary(*kept, type, 0, site);
    fold_steps(*kept, "reduce", static_cast<detail::Fold>(kind), detail::Term::each(none.memory, type, site),
               none.memory, site);
    return kept;
}

} // namespace

template <Number T, Reduction Kind>
Reduce<T, Kind>::Reduce(const Queue& queue, Tuning tuning, Site site)
    : kept_(build_reduce(queue, tuning, Kind, element_type<T>(), site)) {}

template <Number T, Reduction Kind>
Chain Reduce<T, Kind>::operator()(const Buffer<Result>& result, const Buffer<T>& x, Site site) const {
    return reduce_steps(*kept_, Kind, result, x, site);
}

template <Number T, Reduction Kind>
auto Reduce<T, Kind>::of(const Buffer<T>& x, Site site) const -> Result {
    const Buffer<Result> result = kept_->scratch.get<Result>(1, site);
    (*this)(result, x, site).enq(site);
    return result.read_at(0, {}, site);
}

#define OCLPP_INSTANTIATE(T)                                                                                 \
    template class Reduce<T, Reduction::sum>;                                                                \
    template class Reduce<T, Reduction::minimum>;                                                            \
    template class Reduce<T, Reduction::maximum>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
