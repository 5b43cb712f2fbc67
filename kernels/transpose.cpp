#include <oclpp/kernels/transpose.hpp>

#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

constexpr std::size_t transpose_cpu_tile = 64;
/// The larger one would not fit into 32 KiB of local memory with elements of 8 bytes.
template <class T>
constexpr std::size_t transpose_gpu_tile = sizeof(T) <= 4 ? 64 : 32;

/// The unsigned integer of `T`'s size.
template <class T>
using Bits = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uchar, ushort>,
                                std::conditional_t<sizeof(T) == 4, uint, ulong>>;

} // namespace

template <Number T>
Transpose<T>::Transpose(const Queue& queue, Tuning tuning, Site site)
    : tuning_(resolve(tuning, queue.device(), site)) {
    do {
        if (tuning_ == Tuning::cpu) {
            kernel_ = offload::kernel<"transpose_cpu", Bits<T>, constant<transpose_cpu_tile>>(queue, site);
        } else {
            kernel_ = offload::kernel<"transpose_gpu", Bits<T>, constant<gpu_group>,
                                      constant<transpose_gpu_tile<T>>>(queue, site);
        }
    } while (falls_back(tuning_, tuning, {&kernel_}, site));
}

template <Number T>
Chain Transpose<T>::operator()(const Buffer<T>& y, const Buffer<T>& x, std::size_t rows, std::size_t columns,
                               Site site) const {
    const Checks check("transpose", site);
    check.is_matrix({"x", x}, rows, columns);
    check.same_len({"y", y}, {"x", x});
    check.apart({"y", y}, {"x", x});

    const std::size_t tile = tuning_ == Tuning::cpu ? transpose_cpu_tile : transpose_gpu_tile<T>;
    return Chain().then(in_groups(kernel_, tiles_in(rows, tile) * tiles_in(columns, tile), tuning_)
                            .args(y.template as<Bits<T>>(site), x.template as<Bits<T>>(site), rows, columns));
}

#define OCLPP_INSTANTIATE(T) template class Transpose<T>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
