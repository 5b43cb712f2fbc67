#include "tunable.hpp"

#include "checks.hpp"

#include <oclpp/kernels/algorithms.hpp>
#include <oclpp/kernels/tune.hpp>

namespace oclpp::kernels {

TunerBuilder Tunable::tuner(const Queue& queue) const {
    TunerBuilder builder = Tuner::builder().queue(queue).program(program).name(kernel).tolerance(0);
    for (const auto& [name, values] : macros) {
        builder.define(name, values);
    }
    return builder;
}

detail::VariantSource Tunable::source(const Queue& queue, Site site) const {
    detail::VariantSource chosen{program, {kernel}};
    const std::optional<Choice> winner = tuner(queue).remembered(site);
    for (const auto& [name, values] : macros) {
        const std::int64_t value = winner ? (*winner)[name] : values.front();
        chosen.program.define(name, static_cast<int>(value));
        chosen.sizes.values.emplace_back(name, value);
    }
    return chosen;
}

TunerBuilder tuner_for(std::string_view kernel, const Queue& queue, Tuning tuning, Site site) {
    const ArgumentChecks check(kernel, site);
    const Device device = queue.device();
    const Tuning resolved = resolve(tuning, device, site);
    if (kernel != "histogram" && kernel != "transpose" && kernel != "sgemm") {
        check.refuse("has nothing to tune; histogram, transpose and sgemm have");
    }
    if (kernel == "sgemm" && resolved != Tuning::cpu) {
        check.refuse("has nothing to tune on a GPU, where it chooses a tile for each shape, and another tile "
                     "would round otherwise");
    }
    if (cuts_loops_short(device)) {
        check.lacks(device, "loops of any length, to be tuned");
    }
    // More than the caches hold. The words are floats from 0 to 1.
    const auto floats = Buffer<float>::with_capacity(
        queue, std::size_t{1} << (device.type() == DeviceType::cpu ? 24U : 26U), site);
    Algorithms(queue, tuning, site).assign(floats, uniform<float>(1), site).enq(site);
    const Buffer<uint> words = floats.as<uint>(site);
    if (kernel == "sgemm") {
        return sgemm_tuner(words, site);
    }
    return (kernel == "histogram" ? histogram_tuner : transpose_tuner)(words, resolved, site);
}

} // namespace oclpp::kernels
