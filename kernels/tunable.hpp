#pragma once

#include "variant.hpp"

namespace oclpp::kernels {

/// A ready kernel with macros whose values change nothing but its speed. The first of each is the default.
struct Tunable {
    /// It lacks only a launch.
    [[nodiscard]] TunerBuilder tuner(const Queue& queue) const;
    /// With the values that the tuner has found for this device, or else the defaults.
    [[nodiscard]] detail::VariantSource source(const Queue& queue, Site site) const;

    ProgramBuilder program;
    std::string_view kernel;
    std::vector<std::pair<std::string_view, std::vector<std::int64_t>>> macros;
};

// The tuners of `tuner_for`. `words` is random data, of which they take what they need.
TunerBuilder histogram_tuner(const Buffer<uint>& words, Tuning tuning, Site site);
TunerBuilder sgemm_tuner(const Buffer<uint>& words, Site site);
TunerBuilder transpose_tuner(const Buffer<uint>& words, Tuning tuning, Site site);

} // namespace oclpp::kernels
