#pragma once

#include "base/check.hpp"

#include <oclpp/tuner/tuner.hpp>

namespace oclpp::detail {

/// For each parameter, the position of a value in its list.
using Point = std::vector<std::size_t>;

/// What a TunerBuilder was told.
struct TunerSpec {
    struct Parameter {
        std::string name;
        std::vector<std::int64_t> values;
        bool is_macro;
    };

    [[nodiscard]] Choice choice_at(const Point& point) const;
    [[nodiscard]] bool allows(const Choice& choice) const;
    /// The program with the macros of `choice`.
    [[nodiscard]] ProgramBuilder program_for(const Choice& choice) const;
    [[nodiscard]] Kernel kernel_of(const Program& built) const;

    Queue queue;
    std::optional<ProgramBuilder> program;
    std::string name;
    std::vector<Parameter> parameters;
    TunerBuilder::Launch launch;
    std::vector<TunerBuilder::Test> constraints;
    TunerBuilder::Test check;
    TunerBuilder::Report on_trial;
    double tolerance = 1e-5;
    std::optional<double> time_limit;
    std::optional<std::size_t> max_trials;
    std::uint64_t seed = 1;
    std::string key;
    std::optional<Path> results;
    bool reuse = true;
};

} // namespace oclpp::detail
