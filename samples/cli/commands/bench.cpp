#include "commands/commands.hpp"
#include "commands/setup.hpp"
#include "measure/measure.hpp"
#include "results/json.hpp"
#include "results/progress.hpp"

namespace oclpp::cli {

void bench(const Options& options) {
    std::vector<measure::Benchmark> chosen;
    try {
        chosen = measure::benchmarks(options.names);
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    }
    std::string running;
    std::optional<Progress> progress;
    Json figures = Json::array();
    const auto report = [&](const measure::Figure& figure) {
        Json others = Json::array();
        for (const auto& [name, value] : figure.others) {
            others.push_back({{"name", name}, {"value", value}});
        }
        figures.push_back({{"benchmark", running},
                           {"name", figure.name},
                           {"value", figure.value},
                           {"unit", figure.unit},
                           {"baseline", figure.baseline_name},
                           {"baseline_value", figure.baseline},
                           {"ratio", figure.ratio()},
                           {"others", others}});
        if (!options.json) {
            progress.reset();
            fmt::print("{}\n", to_string(figure));
            (void)std::fflush(stdout);
            progress.emplace("measuring " + running);
        }
    };
    const measure::Bench bench{
        .queue = open_queue(options), .peers = {}, .report = report, .tunings = {tuning_of(options)}};
    warn_if_checked(bench.queue);
    if (!options.json) {
        fmt::print("{}\n", bench.queue.device().name());
    }
    for (const measure::Benchmark& benchmark : chosen) {
        running = benchmark.name;
        progress.emplace("measuring " + running);
        benchmark.run(bench);
    }
    progress.reset();
    if (options.json) {
        print_json({{"device", bench.queue.device().name()}, {"figures", figures}});
    }
}

} // namespace oclpp::cli
