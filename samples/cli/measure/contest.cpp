// The sample kernels as benchmarks: each tuning that is asked for, and each peer, verified and then raced.
#include "measure/limit.hpp"

namespace oclpp::measure {
namespace {

/// Names and jobs, with ours first.
using Ways = std::vector<std::pair<std::string, Job>>;

Ways ways_for(const Bench& bench, const Sample& sample, const Trial& trial) {
    Ways ways;
    for (const kernels::Tuning wanted : bench.tunings) {
        const kernels::Tuning tuning = algorithm_for(sample, wanted, bench.queue.device());
        if (const std::string name = "Tuning::" + to_string(tuning);
            std::ranges::count(ways, name, &Ways::value_type::first) == 0) {
            ways.emplace_back(name, trial.build(tuning));
        }
    }
    for (const KernelPeer& peer : bench.kernel_peers) {
        if (const Job job = trial.of_peer ? trial.of_peer(peer) : Job()) {
            ways.emplace_back(peer.name, job);
        }
    }
    return ways;
}

void run_contest(const Bench& bench, const Sample& sample, const Request& request, const std::string& name) {
    Task task(sample, bench.queue, request);
    const Trial trial = sample.prepare(task);
    Ways ways = ways_for(bench, sample, trial);
    std::vector<Job> jobs;
    for (auto& [way, job] : ways) {
        if (const std::string mismatch = trial.judge(job).mismatch; !mismatch.empty()) {
            if (jobs.empty()) {
                throw std::runtime_error(text(name, " gave a wrong result: ", mismatch));
            }
            way += text(" (WRONG: ", mismatch, ')');
        }
        jobs.push_back(job);
    }

    const Timing timing = time_beside_limit(bench.queue, trial, jobs, 1.5);
    Figure figure{text(name, ", ", trial.size), std::string(trial.unit.name),
                  trial.rate(timing.seconds.front()), timing.limit_name, timing.limit};
    for (std::size_t way = 1; way < ways.size(); ++way) {
        figure.others.emplace_back(ways[way].first, trial.rate(timing.seconds[way]));
    }
    bench.report(figure);
}

} // namespace

void contest(const Bench& bench, const Sample& sample) {
    if (sample.needs_images && !bench.queue.device().supports_images()) {
        return;
    }
    if (sample.variants.empty()) {
        run_contest(bench, sample, {}, std::string(sample.name));
    }
    for (const std::string_view value : sample.variants) {
        run_contest(bench, sample,
                    {.settings = {{std::string(sample.settings.front().name), std::string(value)}}},
                    text(sample.name, ' ', value));
    }
}

} // namespace oclpp::measure
