// One run of the tuner.

#include "base/builder_settings.hpp"
#include "tuner/results.hpp"
#include "tuner/search.hpp"
#include "tuner/workbench.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <thread>

namespace oclpp {
namespace detail {

struct TunedState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_VALUE;
    static constexpr std::string_view type_name = "Tuned";

    TunerResult result;
    Kernel kernel;
    std::vector<TunerTrial> trials;
};

namespace {

using Outcome = TunerTrial::Outcome;

/// So many variants are chosen, and built, at a time. A search learns only between two such rounds.
constexpr std::size_t round_of_search = 8;
constexpr std::size_t round_of_all = 32;
/// A variant gets another run as long as its best one takes at most so many times the leader's.
constexpr std::array slack_after_run{3.0, 1.5, 1.2, 1.2};
constexpr std::size_t finalists = 5;
constexpr std::size_t final_rounds = 9;

class TunerRun {
public:
    explicit TunerRun(const TunerSpec& spec) : spec_(spec), points_(allowed_points(spec)), bench_(spec) {}

    void run(TunedState& tuned) {
        planned_ = std::min(spec_.max_trials.value_or(std::clamp<std::size_t>(points_.size() / 10, 100, 500)),
                            points_.size());
        Search search(points_, planned_, spec_.seed);
        for (std::vector<std::size_t> round;
             !is_out_of_time() &&
             !(round = search.next(planned_ < points_.size() ? round_of_search : round_of_all)).empty();) {
            build(round);
            for (const std::size_t index : round) {
                if (!is_out_of_time()) {
                    search.learn(index, try_variant(spec_.choice_at(points_[index])));
                }
            }
        }
        if (leaders_.empty()) {
            refuse(CL_INVALID_VALUE, "none of ", counted(trials_.size(), "variant"), " of kernel '",
                   spec_.name, "' works; for ", trials_.front().choice, ": ", trials_.front().error);
        }
        const Leader& winner = hold_final();
        bench_.restore();
        tuned.kernel = winner.kernel;
        tuned.result.choice = trials_[winner.trial].choice;
        tuned.result.seconds = trials_[winner.trial].seconds;
        tuned.trials = std::move(trials_);
    }

private:
    struct Built {
        Program program;
        std::string error;
    };
    struct Leader {
        std::size_t trial;
        Kernel kernel;
    };

    [[nodiscard]] bool is_past_limit() const {
        return spec_.time_limit &&
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count() >=
                   *spec_.time_limit;
    }
    [[nodiscard]] bool is_out_of_time() const { return !leaders_.empty() && is_past_limit(); }

    /// The values of the macros, which variants may share.
    [[nodiscard]] std::string macros_of(const Choice& choice) const {
        std::string text;
        for (std::size_t axis = 0; axis < choice.values.size(); ++axis) {
            text += spec_.parameters[axis].is_macro ? cat(choice.values[axis].second, ' ') : "";
        }
        return text;
    }

    void build_one(const Choice& choice, Built& built) const noexcept {
        reporting([&] {
            try {
                // The losers would push useful programs out of the cache.
                built.program = spec_.program_for(choice).cache(false).build(spec_.queue.context(), {});
            } catch (const Error& error) {
                built.error = error.what();
            }
        });
    }

    /// Builds on all cores. Nothing is measured meanwhile, since that would disturb a CPU's times.
    void build(const std::vector<std::size_t>& round) {
        std::map<std::string, Built> kept;
        std::vector<std::pair<Choice, Built*>> missing;
        for (const std::size_t index : round) {
            const Choice choice = spec_.choice_at(points_[index]);
            const std::string macros = macros_of(choice);
            if (built_.contains(macros)) {
                kept.insert(built_.extract(macros));
            } else if (const auto [place, is_new] = kept.try_emplace(macros); is_new) {
                missing.emplace_back(choice, &place->second);
            }
        }
        built_.swap(kept);
        std::atomic<std::size_t> taken = 0;
        const auto work = [&] {
            for (std::size_t job = taken++; job < missing.size() && !is_past_limit(); job = taken++) {
                build_one(missing[job].first, *missing[job].second);
            }
        };
        std::vector<std::thread> helpers;
        try {
            while (helpers.size() + 1 <
                   std::min<std::size_t>(std::thread::hardware_concurrency(), missing.size())) {
                helpers.emplace_back(work);
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): fewer threads do the work
        }
        work();
        std::ranges::for_each(helpers, &std::thread::join);
    }

    /// Gives its time, or infinity.
    double try_variant(const Choice& choice) {
        TunerTrial trial{.choice = choice, .outcome = Outcome::build_failed};
        Built& built = built_.at(macros_of(choice));
        if (!built.program && built.error.empty()) {
            build_one(choice, built);
        }
        trial.error = built.error;
        Kernel kernel;
        try {
            if (trial.error.empty()) {
                kernel = spec_.kernel_of(built.program);
                trial.outcome = Outcome::launch_failed;
                measure(trial, spec_.launch(kernel, choice));
            }
        } catch (const Error& error) {
            trial.error = error.what();
        }
        const bool works = trials_.emplace_back(std::move(trial)).outcome == Outcome::measured;
        if (works) {
            const auto slower = std::ranges::find_if(leaders_, [this](const Leader& leader) {
                return trials_[leader.trial].seconds > trials_.back().seconds;
            });
            leaders_.insert(slower, {trials_.size() - 1, kernel});
            leaders_.resize(std::min(leaders_.size(), finalists));
        }
        if (spec_.on_trial) {
            spec_.on_trial(trials_.back(), trials_.size(), planned_);
        }
        return works ? trials_.back().seconds : std::numeric_limits<double>::infinity();
    }

    void measure(TunerTrial& trial, const KernelCmd& command) {
        double seconds = bench_.run(command);
        trial.runs = 1;
        if (!spec_.check) {
            trial.error = bench_.mismatch();
        } else if (!spec_.check(trial.choice)) {
            trial.error = "the check gave false";
        }
        if (!trial.error.empty()) {
            trial.outcome = Outcome::wrong_result;
            return;
        }
        for (const double slack : slack_after_run) {
            // A first run may also pay for loading the kernel, which is little against ten milliseconds.
            const bool is_sure = trial.runs > 1 || seconds > 1e-2;
            if (is_out_of_time() ||
                (is_sure && !leaders_.empty() && seconds > slack * trials_[leaders_.front().trial].seconds)) {
                break;
            }
            seconds = std::min(seconds, bench_.run(command));
            ++trial.runs;
        }
        trial.seconds = seconds;
        trial.outcome = Outcome::measured;
    }

    /// The leaders take turns, so that a change in the device's speed touches all alike. The median counts.
    const Leader& hold_final() {
        const double best = trials_[leaders_.front().trial].seconds;
        std::erase_if(leaders_, [&](const Leader& leader) {
            return trials_[leader.trial].seconds > slack_after_run.back() * best;
        });
        std::vector<std::vector<double>> times(leaders_.size());
        for (std::size_t round = 0; round < final_rounds && (round < 3 || !is_past_limit()); ++round) {
            for (std::size_t place = 0; place < leaders_.size(); ++place) {
                times[place].push_back(
                    bench_.run(spec_.launch(leaders_[place].kernel, trials_[leaders_[place].trial].choice)));
            }
        }
        for (std::size_t place = 0; place < leaders_.size(); ++place) {
            std::ranges::sort(times[place]);
            trials_[leaders_[place].trial].seconds = times[place][times[place].size() / 2];
            trials_[leaders_[place].trial].runs += times[place].size();
        }
        return *std::ranges::min_element(
            leaders_, {}, [this](const Leader& leader) { return trials_[leader.trial].seconds; });
    }

    const TunerSpec& spec_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::vector<Point> points_;
    Workbench bench_;
    std::size_t planned_ = 0;
    /// Those of the present round.
    std::map<std::string, Built> built_;
    std::vector<TunerTrial> trials_;
    /// The fastest first.
    std::vector<Leader> leaders_;
};

void check_spec(const TunerSpec& spec, bool will_launch) {
    for (const auto& [is_given, what] : {std::pair{static_cast<bool>(spec.queue), "queue(q)"},
                                         {spec.program.has_value(), "program(builder)"},
                                         {!spec.name.empty(), "name(kernel)"},
                                         {!will_launch || spec.launch, "launch(function)"}}) {
        if (!is_given) {
            refuse(CL_INVALID_VALUE,
                   "a tuner needs a queue, a program, a name and a launch; give the builder .", what);
        }
    }
    for (const TunerSpec::Parameter& parameter : spec.parameters) {
        std::vector<std::int64_t> sorted = parameter.values;
        std::ranges::sort(sorted);
        if (sorted.empty() || std::ranges::adjacent_find(sorted) != sorted.end()) {
            refuse(CL_INVALID_VALUE, "the tuner's parameter '", parameter.name,
                   sorted.empty() ? "' has no values" : "' has a value twice");
        }
        if (std::ranges::count(spec.parameters, parameter.name, &TunerSpec::Parameter::name) > 1) {
            refuse(CL_INVALID_VALUE, "the tuner has two parameters named '", parameter.name, '\'');
        }
    }
    const auto is_negative = [](double number) { return std::isnan(number) || number < 0; };
    if (is_negative(spec.tolerance) || is_negative(spec.time_limit.value_or(0)) || spec.max_trials == 0U) {
        refuse(CL_INVALID_VALUE,
               "a tuner needs a tolerance and a time limit from 0 up, and at least one trial");
    }
}

} // namespace
} // namespace detail

using namespace detail;

Tuned TunerBuilder::tune(Site site) const {
    return located(site, [&] {
        const TunerSpec& spec = settings_of(spec_);
        check_spec(spec, true);
        const auto tuned = make_ref<TunedState>();
        tuned->result = empty_result(spec);
        if (const auto known = spec.reuse ? recall(spec, tuned->result) : std::nullopt) {
            tuned->result = *known;
            tuned->kernel = spec.kernel_of(spec.program_for(known->choice).build(spec.queue.context(), site));
            return Internals::make<Tuned>(tuned);
        }
        try {
            TunerRun(spec).run(*tuned);
        } catch (const Workbench::Refusal& refusal) {
            throw Unsupported(refusal.what());
        }
        remember(spec, tuned->result);
        return Internals::make<Tuned>(tuned);
    });
}

std::optional<Choice> TunerBuilder::remembered(Site site) const {
    return located(site, [&] {
        const TunerSpec& spec = settings_of(spec_);
        check_spec(spec, false);
        const std::optional<TunerResult> known = recall(spec, empty_result(spec));
        return known ? std::optional(known->choice) : std::nullopt;
    });
}

const Kernel& Tuned::kernel() const {
    return require(state_).kernel;
}

const Choice& Tuned::choice() const {
    return require(state_).result.choice;
}

double Tuned::seconds() const {
    return require(state_).result.seconds;
}

bool Tuned::from_cache() const {
    return require(state_).trials.empty();
}

const std::vector<TunerTrial>& Tuned::trials() const {
    return require(state_).trials;
}

void Tuned::export_to(const Path& file, Site site) const {
    located(site, [&] { add_to_file(file, require(state_).result); });
}

} // namespace oclpp
