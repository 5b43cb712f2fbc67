// The algorithms in which each position is on its own.

#include "algorithms/call.hpp"
#include "assign.cl.hpp"

namespace oclpp::detail {

Chain UntypedAlgorithms::assign(const Column& y, const Term& value, Site site) const {
    AlgorithmCall call(*kernels_, "assign", {&value}, site);
    call.writes_in_step(y, "y");
    // A GPU needs accesses of 16 bytes, where a CPU's compiler makes its own vectors.
    const auto has_packs = [is_scalar = y.type.width == 1](kernels::Tuning tuning) {
        return is_scalar && tuning != kernels::Tuning::cpu;
    };
    const Variant& variant = kernels_->get(
        call.input.key += 'a',
        [&](kernels::Tuning tuning) {
            return VariantSource{
                call.program(define_line("IN_PACKS", has_packs(tuning) ? 1 : 0), embedded::assign_cl),
                {"assign"}};
        },
        site);
    KernelCmd launch = variant.built[0].cmd();
    if (has_packs(variant.tuning)) {
        launch.args(unchecked(y.memory), call.arguments(), y.len)
            .groups(kernels::tiles_in(y.len, kernels::gpu_group * 16 / y.type.size))
            .local_work_size(kernels::gpu_group);
    } else {
        launch.args(unchecked(y.memory), call.arguments()).for_each(y.len);
    }
    return call.steps(Chain().then(std::move(launch)));
}

Chain UntypedAlgorithms::scatter(const Column& y, const Term& index, const Term& value, Site site) const {
    constexpr std::string_view output = R"(
#define IN_PACKS 0
#define OUTPUT_PARAMETERS global T* y
#define OUTPUT(i, value) const ulong place = SECOND_INPUT(i); if (place != ULONG_MAX) y[place] = (value)
)";
    const Term place = checked_index(index, y.len, "y");
    AlgorithmCall call(*kernels_, "scatter", {&value, &place}, site);
    const std::size_t len = call.len();
    call.writes_anywhere(y, "y");
    const Variant& variant = kernels_->get(
        call.input.key += 's',
        [&](kernels::Tuning) {
            return VariantSource{call.program(std::string(output), embedded::assign_cl), {"assign"}};
        },
        site);
    return call.steps(
        Chain().then(variant.built[0].cmd().args(unchecked(y.memory), call.arguments()).for_each(len)));
}

} // namespace oclpp::detail
