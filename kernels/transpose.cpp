#include <oclpp/kernels/transpose.hpp>

#include "checks.hpp"
#include "transpose_cpu.cl.hpp"
#include "transpose_gpu.cl.hpp"
#include "tunable.hpp"

namespace oclpp::kernels {
namespace {

Tunable transpose_kernel(const ElementType& bits, Tuning tuning) {
    ProgramBuilder program = Program::builder().define("T", bits.name());
    if (tuning == Tuning::cpu) {
        return {program.src(embedded::transpose_cpu_cl), "transpose", {{"TILE", {64, 8, 16, 32, 128, 256}}}};
    }
    program.define("GROUP", int{gpu_group}).src(embedded::transpose_gpu_cl);
    // The largest tile would not fit into 32 KiB of local memory with elements of 8 bytes.
    return bits.size <= 4 ? Tunable{program, "transpose", {{"TILE", {64, 32, 16}}}}
                          : Tunable{program, "transpose", {{"TILE", {32, 16}}}};
}

/// The unsigned integer of `T`'s size.
template <class T>
using Bits = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uchar, ushort>,
                                std::conditional_t<sizeof(T) == 4, uint, ulong>>;

} // namespace

template <Number T>
Transpose<T>::Transpose(const Queue& queue, Tuning tuning, Site site) {
    const auto describe = [&](Tuning shaped) {
        return transpose_kernel(element_type<Bits<T>>(), shaped).source(queue, site);
    };
    const detail::Variant variant = detail::build_variant(queue, tuning, describe, site);
    tuning_ = variant.tuning;
    kernel_ = variant.built[0];
    tile_ = static_cast<std::size_t>(variant.sizes["TILE"]);
}

template <Number T>
Chain Transpose<T>::operator()(const Buffer<T>& y, const Buffer<T>& x, std::size_t rows, std::size_t columns,
                               Site site) const {
    const ArgumentChecks check("transpose", site);
    check.is_matrix({"x", x}, rows, columns);
    check.same_len({"y", y}, {"x", x});
    check.apart({"y", y}, {"x", x});

    return Chain().then(in_groups(kernel_, tiles_in(rows, tile_) * tiles_in(columns, tile_), tuning_)
                            .args(y.template as<Bits<T>>(site), x.template as<Bits<T>>(site), rows, columns));
}

TunerBuilder transpose_tuner(const Buffer<uint>& words, Tuning tuning, Site site) {
    const std::size_t side = std::size_t{1} << (static_cast<unsigned>(std::countr_zero(words.len())) / 2);
    const auto turned =
        Buffer<uint>::builder().queue(words.default_queue()).len(words.len()).fill_val(0).build(site);
    return transpose_kernel(element_type<uint>(), tuning)
        .tuner(words.default_queue())
        .launch([=](const Kernel& kernel, const Choice& choice) {
            const std::size_t across = tiles_in(side, static_cast<std::size_t>(choice["TILE"]));
            return in_groups(kernel, across * across, tuning).args(turned, words, side, side);
        });
}

#define OCLPP_INSTANTIATE(T) template class Transpose<T>;
OCLPP_FOR_EACH_NUMBER(OCLPP_INSTANTIATE)
#undef OCLPP_INSTANTIATE

} // namespace oclpp::kernels
