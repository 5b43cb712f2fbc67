#include "measure/limit.hpp"
#include "measure/trial.hpp"

namespace oclpp::measure {

using kernels::Tuning;

const std::vector<Sample>& samples() {
    static const std::vector<Sample> all{
        saxpy_sample(),     reduce_sample(),    scan_sample(), sort_sample(),       sgemm_sample(),
        transpose_sample(), histogram_sample(), blur_sample(), mandelbrot_sample(), nbody_sample()};
    return all;
}

const Sample* find_sample(std::string_view name) {
    const auto found = std::ranges::find(samples(), name, &Sample::name);
    return found == samples().end() ? nullptr : &*found;
}

Tuning tuning_named(std::string_view name) {
    for (const Tuning tuning : {Tuning::automatic, Tuning::cpu, Tuning::gpu, Tuning::nvidia}) {
        if (to_string(tuning) == name) {
            return tuning;
        }
    }
    throw std::invalid_argument(text("there is no tuning '", name, "'; there are: automatic cpu gpu nvidia"));
}

Tuning algorithm_for(const Sample& sample, Tuning tuning, const Device& device) {
    if (sample.tunings.empty()) {
        return Tuning::automatic;
    }
    const Tuning resolved = resolve(tuning, device, {});
    return std::ranges::count(sample.tunings, resolved) != 0 ? resolved : Tuning::gpu;
}

Outcome run_sample(const Sample& sample, const Queue& queue, const Request& request) {
    const auto stage = [&](std::string_view name) {
        if (request.on_stage) {
            request.on_stage(name);
        }
    };
    Outcome outcome;
    outcome.tuning = algorithm_for(sample, request.tuning, queue.device());
    Task task(sample, queue, request);
    stage("preparing");
    const Trial trial = sample.prepare(task);
    stage("building");
    Job kernel;
    try {
        kernel = trial.build(outcome.tuning);
    } catch (const Unsupported&) {
        // The kernels would step down by themselves, but not say to what.
        if (request.tuning != Tuning::automatic || outcome.tuning <= Tuning::cpu) {
            throw;
        }
        outcome.tuning = Tuning::cpu;
        kernel = trial.build(outcome.tuning);
    }

    stage("timing");
    const Timing timing = time_beside_limit(queue, trial, {kernel}, request.budget);
    outcome.seconds = timing.seconds.front();
    outcome.rate = trial.rate(outcome.seconds);
    outcome.limit_name = timing.limit_name;
    outcome.limit = timing.limit;

    stage("verifying");
    outcome.verdict = trial.judge(kernel);
    outcome.n = trial.n;
    outcome.size = trial.size;
    outcome.unit = trial.unit.name;
    outcome.outputs = trial.outputs;
    outcome.picture = trial.picture;
    return outcome;
}

} // namespace oclpp::measure
