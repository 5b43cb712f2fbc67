// The reductions in which the order of the elements doesn't matter.

#include "algorithms/call.hpp"
#include "reduce_cpu.cl.hpp"
#include "reduce_gpu.cl.hpp"

namespace oclpp::detail {
namespace {

using kernels::tiles_in;
using kernels::Tuning;

constexpr std::size_t reduce_gpu_loads = 4;
constexpr std::size_t reduce_gpu_groups_per_unit = 8;
/// One group is done with so many tiles before several could have met.
constexpr std::size_t reduce_gpu_tiles_alone = 4;
constexpr std::size_t cpu_most_parts = 1024;
constexpr std::size_t cpu_least_part_bytes = std::size_t{128} * 1024;

/// What the kernels compute in, and their Start.
struct FoldResult {
    template <class R>
    explicit FoldResult(const R& start) : type(element_type<R>()) {
        std::memcpy(identity.data(), &start, sizeof start);
    }

    ElementType type;
    std::array<std::byte, 8> identity{};
};

template <class T>
FoldResult fold_result_for(Fold kind) {
    using Limits = std::numeric_limits<T>;
    if (kind == Fold::sum) {
        // Signed overflow is undefined, and unsigned addition gives the same bits.
        return FoldResult(std::conditional_t<std::integral<T>, ulong, T>{});
    }
    if (kind == Fold::minimum || kind == Fold::argmin) {
        return FoldResult(Limits::has_infinity ? Limits::infinity() : (Limits::max)());
    }
    return FoldResult(Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest());
}

FoldResult fold_result_for(Fold kind, const ElementType& type) {
#define OCLPP_IF_TYPE(T)                                                                                     \
    if (type == element_type<T>()) {                                                                         \
        return fold_result_for<T>(kind);                                                                     \
    }
    OCLPP_FOR_EACH_NUMBER(OCLPP_IF_TYPE)
#undef OCLPP_IF_TYPE
    return kind == Fold::sum ? FoldResult(ulong{0}) : FoldResult(static_cast<uchar>(kind == Fold::minimum));
}

std::size_t count_parts(const KeptKernels& kept, Tuning tuning, std::size_t len, std::size_t bytes) {
    if (kernels::cuts_loops_short(kept.device)) {
        return std::max<std::size_t>(tiles_in(len, 3 * kernels::short_stretch), 1);
    }
    if (tuning == Tuning::cpu) {
        return std::clamp<std::size_t>(tiles_in(bytes, cpu_least_part_bytes), 1, cpu_most_parts);
    }
    const std::size_t tiles = tiles_in(bytes, kernels::gpu_group * reduce_gpu_loads * 16);
    return tiles <= reduce_gpu_tiles_alone ? 1
                                           : std::min({tiles, kept.compute_units * reduce_gpu_groups_per_unit,
                                                       (KeptKernels::board_words - 1) / 2});
}

/// A position and a value.
constexpr std::size_t located_bytes = 2 * sizeof(ulong);

bool finds_position(Fold kind) {
    return kind == Fold::argmin || kind == Fold::argmax;
}

} // namespace

Chain fold_steps(KeptKernels& kept, std::string_view name, Fold kind, const Term& value,
                 const Buffer<std::byte>& result, Site site) {
    // Conditions are read as uints, which keeps a pack of them as short as one of floats.
    const bool is_condition = value.type() == truth_type;
    const Term element = is_condition ? Term::cast(element_type<uint>(), value) : value;
    AlgorithmCall call(kept, name, {&element}, site);
    const std::size_t len = call.len();
    const FoldResult working = fold_result_for(kind, value.type());
    const Variant& variant = kept.get(
        call.input.key += {'f', static_cast<char>(kind), static_cast<char>(is_condition)},
        [&](Tuning tuning) {
            const std::string defines =
                define_line("R", finds_position(kind) ? "Located" : working.type.name()) +
                define_line("Lane", is_condition && kind == Fold::sum ? "uint" : "R") +
                define_line("KIND", static_cast<std::size_t>(kind)) +
                define_line("FLOATING", is_floating(element.type()) ? 1 : 0) +
                define_line("AT_ONCE", tuning == Tuning::nvidia ? 1 : 0) +
                define_line("PTX", kept.device.traits().takes_ptx ? 1 : 0) +
                define_line("GROUP", kernels::gpu_group) + define_line("LOADS", reduce_gpu_loads);
            return VariantSource{
                call.program(defines,
                             tuning == Tuning::cpu ? embedded::reduce_cpu_cl : embedded::reduce_gpu_cl),
                {"reduce_parts", tuning == Tuning::nvidia ? "reduce_at_once" : "reduce_finish"}};
        },
        site);

    const std::size_t count = count_parts(kept, variant.tuning, len, len * element.type().size);
    call.check.can_loop(count, "parts", kept.device);
    const auto identity = unchecked(std::span<const std::byte>(working.identity).first(working.type.size));
    if (count > 1 && variant.tuning == Tuning::nvidia) {
        return call.steps(Chain().then(variant.in_groups(1, count).args(
            unchecked(result), call.arguments(), len, identity, kept.clean_board(site))));
    }
    const std::size_t part_bytes = finds_position(kind) ? located_bytes : working.type.size;
    const Buffer<std::byte> parts =
        count == 1 ? result : kept.scratch.get<std::byte>(count * part_bytes, site);
    Chain own =
        Chain().then(variant.in_groups(0, count).args(unchecked(parts), call.arguments(), len, identity));
    if (count > 1) {
        own.then(variant.in_groups(1, 1).args(unchecked(result), unchecked(parts), count, identity));
    }
    return call.steps(std::move(own));
}

PendingValue UntypedAlgorithms::fold(std::string_view name, Fold kind, const Term& value, Site site) const {
    const Buffer<std::byte> result = kernels_->scratch.get<std::byte>(located_bytes, site);
    return {fold_steps(*kernels_, name, kind, value, result, site), result};
}

} // namespace oclpp::detail
