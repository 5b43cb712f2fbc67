#include "results/tuning_report.hpp"

#include "results/json.hpp"
#include "results/standard_output.hpp"

#include <algorithm>
#include <map>

namespace oclpp::cli {
namespace {

bool was_measured(const TunerTrial& trial) {
    return trial.outcome == TunerTrial::Outcome::measured;
}

Json json_of(const Choice& choice) {
    Json values = Json::object();
    for (const auto& [name, value] : choice.values) {
        values[name] = value;
    }
    return values;
}

void print_table(const Tuned& tuned) {
    // The winner comes first, then the others by their time, and last the failures in the order of trying.
    std::multimap<std::tuple<bool, bool, double>, const TunerTrial&> ranked;
    for (const TunerTrial& trial : tuned.trials()) {
        ranked.emplace(std::tuple(trial.choice != tuned.choice(), !was_measured(trial), trial.seconds),
                       trial);
    }
    const auto print_row = [&](const auto& cell, const std::string& rest) {
        for (const auto& [name, value] : tuned.choice().values) {
            fmt::print(standard_output(), "{:>{}}  ", cell(name), std::max<std::size_t>(name.size(), 7));
        }
        fmt::print(standard_output(), "{}\n", rest);
    };
    print_row([](const std::string& name) { return name; }, fmt::format("{:>10}  runs", "ms"));
    for (const auto& entry : ranked) {
        const TunerTrial& trial = entry.second;
        std::string why = trial.error.substr(0, trial.error.find('\n', trial.error.find("error")));
        std::ranges::replace(why, '\n', ' ');
        print_row([&](const std::string& name) { return trial.choice[name]; },
                  was_measured(trial) ? fmt::format("{:>10.4f}  {:>4}", trial.seconds * 1e3, trial.runs)
                                      : fmt::format("{}: {}", to_string(trial.outcome), why));
    }
}

} // namespace

void print_tuning(const Tuned& tuned, const std::string& command_line, bool as_json) {
    const TunerTrial& first = *std::ranges::find_if(tuned.trials(), was_measured);
    const double gain = tuned.seconds() > 0 ? first.seconds / tuned.seconds() : 1;
    if (!as_json) {
        print_table(tuned);
        fmt::print(standard_output(), "\nThe fastest is {}, {:.2f} times as fast as {}:\n{}\n",
                   to_string(tuned.choice()), gain, to_string(first.choice), command_line);
        return;
    }
    Json trials = Json::array();
    for (const TunerTrial& trial : tuned.trials()) {
        trials.push_back({{"choice", json_of(trial.choice)},
                          {"outcome", to_string(trial.outcome)},
                          {"seconds", was_measured(trial) ? Json(trial.seconds) : Json()},
                          {"runs", trial.runs},
                          {"error", was_measured(trial) ? Json() : Json(trial.error)}});
    }
    print_json({{"device", tuned.kernel().default_queue().device().name()},
                {"kernel", tuned.kernel().name()},
                {"choice", json_of(tuned.choice())},
                {"seconds", tuned.seconds()},
                {"gain", gain},
                {"command", command_line},
                {"trials", trials}},
               standard_output());
}

} // namespace oclpp::cli
