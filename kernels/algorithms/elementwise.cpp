// The algorithms in which each position is on its own.

#include "algorithms/call.hpp"
#include "launch.hpp"

namespace oclpp::detail {

Chain UntypedAlgorithms::assign(const Column& y, const Term& value, Site site) const {
    const AlgorithmCall call(*kernels_, "assign", {&value}, site);
    call.writes_in_step(y, "y");
    // A GPU needs accesses of 16 bytes, where a CPU's compiler makes its own vectors.
    const auto has_packs = [is_scalar = y.type.width == 1](kernels::Tuning tuning) {
        return is_scalar && tuning != kernels::Tuning::cpu;
    };
    const BuiltVariant& built = kernels_->get(
        call.input.key + 'a', call.input, kernels_->tuning,
        [&](kernels::Tuning tuning) {
            return KernelVariant{has_packs(tuning) ? KernelVariant::assign_packs
                                                   : KernelVariant::assign_singles};
        },
        site);
    KernelCmd launch = built.first.cmd();
    if (has_packs(built.tuning)) {
        launch.args(unchecked(y.memory), call.arguments(), y.len)
            .for_each(kernels::tiles_in(y.len, 16 / y.type.size));
    } else {
        launch.args(unchecked(y.memory), call.arguments()).for_each(y.len);
    }
    return call.steps(Chain().then(launch));
}

Chain UntypedAlgorithms::scatter(const Column& y, const Term& index, const Term& value, Site site) const {
    const Term place = checked_index(index, y.len, "y");
    AlgorithmCall call(*kernels_, "scatter", {&value, &place}, site);
    const std::size_t len = call.len();
    call.writes_anywhere(y, "y");
    const BuiltVariant& built = kernels_->get(
        call.input.key + 's', call.input, kernels::Tuning::cpu,
        [](kernels::Tuning) {
            return KernelVariant{
                KernelVariant::assign_singles,
                define_line("OUTPUT_PARAMETERS", "global T* y") +
                    define_line(
                        "OUTPUT(i, value)",
                        "const ulong place = SECOND_INPUT(i); if (place != ULONG_MAX) y[place] = (value)")};
        },
        site);
    return call.steps(
        Chain().then(built.first.cmd().args(unchecked(y.memory), call.arguments()).for_each(len)));
}

} // namespace oclpp::detail
