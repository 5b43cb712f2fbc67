#include <oclpp/kernels/transpose.hpp>

#include "checks.hpp"
#include "transpose_cpu.cl.hpp"
#include "transpose_gpu.cl.hpp"
#include "variant.hpp"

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
Transpose<T>::Transpose(const Queue& queue, Tuning tuning, Site site) {
    const auto describe = [](Tuning shaped) -> detail::VariantSource {
        ProgramBuilder program = Program::builder().define("T", element_type<Bits<T>>().name());
        if (shaped == Tuning::cpu) {
            return {program.define("TILE", int{transpose_cpu_tile}).src(embedded::transpose_cpu_cl),
                    {"transpose"}};
        }
        return {program.define("GROUP", int{gpu_group})
                    .define("TILE", int{transpose_gpu_tile<T>})
                    .src(embedded::transpose_gpu_cl),
                {"transpose"}};
    };
    const detail::Variant variant = detail::build_variant(queue, tuning, describe, site);
    tuning_ = variant.tuning;
    kernel_ = variant.built[0];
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
