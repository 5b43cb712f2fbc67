#include "measure/measure.hpp"

#include "measure/task.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <sstream>

namespace oclpp::measure {

std::vector<Benchmark> benchmarks(const std::vector<std::string>& names) {
    std::vector<Benchmark> all;
    for (const Sample& sample : samples()) {
        all.push_back({sample.name, [&sample](const Bench& bench) { contest(bench, sample); }});
    }
    all.insert(all.end(), {{"for_each", for_each},
                           {"launch", launch},
                           {"transfers", transfers},
                           {"sizes", sizes},
                           {"pipeline", pipeline},
                           {"pool", pool},
                           {"waiting", waiting},
                           {"cache", cache}});
    std::vector<Benchmark> chosen;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(all, name, &Benchmark::name);
        if (found == all.end()) {
            std::string message = "there is no benchmark '" + name + "'; there are:";
            for (const Benchmark& benchmark : all) {
                message.append(" ").append(benchmark.name);
            }
            throw std::invalid_argument(message);
        }
        chosen.push_back(*found);
    }
    return names.empty() ? all : chosen;
}

std::string to_string(const Figure& figure) {
    std::ostringstream line;
    const int digits = figure.value < 1 ? 3 : 2;
    line << std::fixed << std::setprecision(digits) << std::left << std::setw(36) << figure.name << std::right
         << std::setw(10) << figure.value << ' ' << std::left << std::setw(8) << figure.unit
         << std::setprecision(3) << figure.ratio() << std::setprecision(digits) << " of "
         << figure.baseline_name << " (" << figure.baseline << ')';
    for (const auto& [name, value] : figure.others) {
        line << ", " << name << ' ' << value;
    }
    return line.str();
}

double seconds_of(const Callback<void()>& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<std::vector<double>> race_runs(const std::vector<Callback<void()>>& jobs, double budget,
                                           const Callback<void()>& prepare) {
    const auto run = [&](const Callback<void()>& job) {
        if (prepare) {
            prepare();
        }
        return seconds_of(job);
    };
    std::ranges::for_each(jobs, run);
    std::vector<std::vector<double>> times(jobs.size());
    for (std::size_t round = 0; round < 3 || budget > 0; ++round) {
        for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
            // Each goes first in turn, so that none always finds the caches as one other left them.
            const std::size_t job = (turn + round) % jobs.size();
            budget -= times[job].emplace_back(run(jobs[job]));
        }
    }
    std::ranges::for_each(times, std::ranges::sort);
    return times;
}

std::vector<double> race(const std::vector<Callback<void()>>& jobs, double budget) {
    std::vector<double> medians;
    for (const std::vector<double>& runs : race_runs(jobs, budget)) {
        medians.push_back(runs[runs.size() / 2]);
    }
    return medians;
}

void must(cl_int status, Site site) {
    if (status != CL_SUCCESS) {
        throw Error(status, "the baseline failed with " + status_name(status), site);
    }
}

std::size_t fitting_bytes(const Device& device, std::size_t wanted, std::size_t copies) {
    while (wanted > device.max_alloc_bytes() || wanted * copies > device.global_mem_bytes() / 2) {
        wanted /= 2;
    }
    return wanted;
}

std::vector<float> random_floats(std::size_t count, std::uint32_t seed) {
    std::vector<float> values(count);
    std::ranges::generate(values, [random = Random(seed)]() mutable { return random.fraction(); });
    return values;
}

std::string size_name(std::size_t bytes) {
    std::size_t unit = 0;
    for (; bytes >= 1024 && bytes % 1024 == 0 && unit < 3; bytes /= 1024) {
        ++unit;
    }
    return std::to_string(bytes) + std::array{" B", " KiB", " MiB", " GiB"}.at(unit);
}

} // namespace oclpp::measure
