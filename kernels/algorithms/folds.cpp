// The reductions in which the order of the elements doesn't matter. They run the kernels of Reduce.

#include "algorithms/call.hpp"
#include "shapes.hpp"

namespace oclpp::detail {
namespace {

/// What the kernels compute in: the type R, its size, and the kernels' Start.
struct FoldResult {
    std::string type;
    std::size_t size;
    std::vector<std::byte> identity;
};

template <class R>
FoldResult fold_result(std::string type, const R& identity) {
    const auto bytes = std::as_bytes(std::span(&identity, 1));
    return {std::move(type), sizeof identity, {bytes.begin(), bytes.end()}};
}

template <class T>
FoldResult fold_result_for(Fold kind) {
    using kernels::Reduction;
    if (kind == Fold::sum) {
        using Sum = std::conditional_t<std::integral<T>, ulong, T>;
        return fold_result(element_type<Sum>().name(), Sum{});
    }
    const T worst = kernels::identity<T>(kind == Fold::minimum || kind == Fold::argmin ? Reduction::minimum
                                                                                       : Reduction::maximum);
    FoldResult result = fold_result(element_type<T>().name(), worst);
    if (kind == Fold::argmin || kind == Fold::argmax) {
        result.type = "Located";
        result.size = 2 * sizeof(ulong);
    }
    return result;
}

FoldResult fold_result_for(Fold kind, const ElementType& type) {
#define OCLPP_IF_TYPE(T)                                                                                     \
    if (type == element_type<T>()) {                                                                         \
        return fold_result_for<T>(kind);                                                                     \
    }
    OCLPP_FOR_EACH_NUMBER(OCLPP_IF_TYPE)
#undef OCLPP_IF_TYPE
    // Conditions are read as uints, which keeps a pack of them as short as one of floats.
    return kind == Fold::sum ? fold_result_for<uint>(kind)
                             : fold_result("uchar", static_cast<uchar>(kind == Fold::minimum));
}

} // namespace

PendingValue UntypedAlgorithms::fold(std::string_view name, Fold kind, const Term& value, Site site) const {
    using namespace kernels;
    const Term element = value.type() == truth_type ? Term::cast(element_type<uint>(), value) : value;
    const AlgorithmCall call(*kernels_, name, {&element}, site);
    const std::size_t len = call.len();
    const FoldResult result = fold_result_for(kind, value.type());
    const BuiltVariant& built = kernels_->get(
        call.input.key + 'f' + static_cast<char>(kind) + result.type, call.input, kernels_->tuning,
        [&](Tuning tuning) {
            return KernelVariant{
                tuning == Tuning::cpu ? KernelVariant::reduce_cpu : KernelVariant::reduce_gpu,
                define_line("R", result.type) + define_line("KIND", static_cast<std::size_t>(kind)) +
                    define_line("FLOATING", is_floating(element.type()) ? 1 : 0) +
                    define_line("GROUP", gpu_group) + define_line("LOADS", reduce_gpu_loads)};
        },
        site);

    const Device device = kernels_->queue.device();
    const std::size_t count = count_parts(len, len * element.type().size, built.tuning,
                                          device.compute_units(), cuts_loops_short(device));
    call.check.can_loop(count, "parts", device);
    const auto identity = unchecked(std::span<const std::byte>(result.identity));
    const Buffer<std::byte> parts = kernels_->scratch.get<std::byte>(count * result.size, site);
    const Buffer<std::byte> whole = kernels_->scratch.get<std::byte>(result.size, site);
    return {call.steps(Chain()
                           .then(in_groups(built.first, count, built.tuning)
                                     .args(unchecked(parts), call.arguments(), len, identity))
                           .then(in_groups(built.second, 1, built.tuning)
                                     .args(unchecked(whole), unchecked(parts), count, identity))),
            whole};
}

} // namespace oclpp::detail
