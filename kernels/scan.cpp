#include <oclpp/kernels/scan.hpp>

#include "algorithms/call.hpp"

namespace oclpp::kernels {
namespace {

Chain scan_buffer(detail::KeptKernels& kept, const detail::Column& y, const detail::Column& x,
                  bool is_exclusive, Site site) {
    const ArgumentChecks check("scan", site);
    check.can_compute(x.type, kept.device);
    check.same_len({"y", y.memory, y.len}, {"x", x.memory, x.len});
    check.same_or_apart({"y", y.memory, y.len}, {"x", x.memory, x.len});
    return scan_steps(kept, y, detail::Term::each(x.memory, x.type, site), {}, is_exclusive, site);
}

} // namespace

template <Number T>
Scan<T>::Scan(const Queue& queue, Tuning tuning, Site site)
    : kept_(std::make_shared<detail::KeptKernels>(queue, tuning, site)) {
    // Steps for no elements build the kernels.
    const detail::Column none = temporary(*kept_, element_type<T>(), 0, site);
    scan_buffer(*kept_, none, none, false, site);
}

template <Number T>
Chain Scan<T>::steps(const Buffer<T>& y, const Buffer<T>& x, bool is_exclusive, Site site) const {
    return scan_buffer(*kept_, y, x, is_exclusive, site);
}

#define OCLPP_INSTANTIATE(T) template class Scan<T>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
