#include <oclpp/kernels/radix_sort.hpp>

#include "algorithms/call.hpp"

namespace oclpp::kernels {

RadixSort::RadixSort(const Queue& queue, Tuning tuning, Site site)
    : kept_(std::make_shared<detail::KeptKernels>(queue, tuning, site)) {
    // Steps for no keys build the kernels of the passes.
    (void)steps(Scalar::u32, kept_->scratch.get<uint>(0, site), {}, site);
}

Chain RadixSort::steps(Scalar key_type, const Buffer<uint>& keys, const Buffer<uint>& values,
                       Site site) const {
    const ArgumentChecks check("radix sort", site);
    check.exists({"keys", keys});
    if (values) {
        check.same_len({"values", values}, {"keys", keys});
        check.apart({"values", values}, {"keys", keys});
    }
    return sort_steps(*kept_, {keys.as<std::byte>(), {key_type, 1, sizeof(uint)}}, values, Order::ascending,
                      site);
}

} // namespace oclpp::kernels
