#include "tuner/search.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace oclpp::detail {
namespace {

/// A space is listed if it has up to so many combinations, and else so many are drawn.
constexpr std::size_t most_combinations = std::size_t{1} << 20U;
/// The model takes four bytes for each pair of a point and a modelled trial.
constexpr std::size_t most_points = 20000;
constexpr std::size_t most_modelled = 1000;

constexpr std::size_t random_trials = 16;
constexpr float noise = 0.02F;
/// How many standard deviations of hope a point gets at first. It falls to nothing with the last trial.
constexpr float first_hope = 2;

/// Steps to the next combination, the last parameter first. False after the last.
bool advance(Point& point, const TunerSpec& spec) {
    for (std::size_t axis = point.size(); axis-- != 0;) {
        if (++point[axis] < spec.parameters[axis].values.size()) {
            return true;
        }
        point[axis] = 0;
    }
    return false;
}

} // namespace

std::vector<Point> allowed_points(const TunerSpec& spec) {
    std::size_t combinations = 1;
    for (const TunerSpec::Parameter& parameter : spec.parameters) {
        combinations = std::min(combinations * parameter.values.size(), most_combinations + 1);
    }
    std::mt19937_64 random(spec.seed);
    std::vector<Point> points;
    Point point(spec.parameters.size());
    if (combinations <= most_combinations) {
        // Beyond the limit, each point but the first has the same chance of a place.
        std::size_t seen = 0;
        do {
            if (!spec.allows(spec.choice_at(point))) {
                continue;
            }
            if (++seen <= std::max(most_points, spec.max_trials.value_or(0))) {
                points.push_back(point);
            } else if (const std::size_t place = 1 + (random() % (seen - 1)); place < points.size()) {
                points[place] = point;
            }
        } while (advance(point, spec));
    } else {
        std::set<Point> drawn;
        for (std::size_t draw = 0; draw < most_combinations && drawn.size() < most_points; ++draw) {
            if (spec.allows(spec.choice_at(point))) {
                drawn.insert(point);
            }
            std::ranges::transform(spec.parameters, point.begin(),
                                   [&](const auto& parameter) { return random() % parameter.values.size(); });
        }
        points.assign(drawn.begin(), drawn.end());
    }
    if (points.empty()) {
        refuse(CL_INVALID_VALUE, "only_if leaves no variant of kernel '", spec.name, "' to try");
    }
    return points;
}

Search::Search(const std::vector<Point>& points, std::size_t trials, std::uint64_t seed)
    : points_(points), trials_(trials), random_(seed), is_tried_(points.size()), seconds_(points.size()),
      variance_(points.size(), 1) {
    for (std::size_t axis = 0; axis < points.front().size(); ++axis) {
        const std::size_t farthest =
            std::ranges::max(points, {}, [axis](const Point& point) { return point[axis]; })[axis];
        std::vector<float>& by_distance = likeness_.emplace_back(1, 1.0F);
        for (std::size_t distance = 1; distance <= farthest; ++distance) {
            by_distance.push_back(
                std::exp(-0.1F - (0.3F * static_cast<float>(distance) / static_cast<float>(farthest))));
        }
    }
}

float Search::likeness(const Point& a, const Point& b) const {
    float product = 1;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
        product *= likeness_[axis][std::max(a[axis], b[axis]) - std::min(a[axis], b[axis])];
    }
    return product;
}

std::vector<std::size_t> Search::next(std::size_t count) {
    const bool is_modelled = trials_ < points_.size();
    const std::vector<float> expected = is_modelled ? expected_scores() : std::vector<float>();
    std::vector<std::size_t> chosen;
    while (chosen.size() < count && tried_.size() < std::min(trials_, points_.size())) {
        std::size_t best = is_modelled ? 0 : tried_.size();
        if (is_modelled && !tried_.empty()) {
            const float hope =
                first_hope * (1 - (static_cast<float>(tried_.size()) / static_cast<float>(trials_)));
            float most = -std::numeric_limits<float>::infinity();
            for (std::size_t index = 0; index < points_.size(); ++index) {
                const float promise = tried_.size() < random_trials
                                          ? static_cast<float>(random_() >> 40U)
                                          : expected[index] + (hope * std::sqrt(variance_[index]));
                if (!is_tried_[index] && promise > most) {
                    most = promise;
                    best = index;
                }
            }
        }
        if (is_modelled && factor_.size() < most_modelled) {
            add_to_model(best);
        }
        is_tried_[best] = true;
        tried_.push_back(chosen.emplace_back(best));
    }
    return chosen;
}

void Search::learn(std::size_t index, double seconds) {
    seconds_[index] = seconds;
}

void Search::add_to_model(std::size_t index) {
    std::vector<float> row(points_.size());
    std::ranges::transform(points_, row.begin(),
                           [&](const Point& other) { return likeness(points_[index], other); });
    for (const std::vector<float>& earlier : factor_) {
        const float weight = earlier[index];
        std::ranges::transform(row, earlier, row.begin(),
                               [weight](float own, float other) { return own - (weight * other); });
    }
    const float deviation = diagonal_.emplace_back(std::sqrt(variance_[index] + noise));
    for (std::size_t other = 0; other < row.size(); ++other) {
        row[other] /= deviation;
        variance_[other] = std::max(0.0F, variance_[other] - (row[other] * row[other]));
    }
    factor_.push_back(std::move(row));
}

std::vector<float> Search::expected_scores() const {
    // A score is a speed, so that how slow a slow variant is matters little. They get a mean of 0 and a
    // variance of 1.
    std::vector<double> scores(factor_.size());
    double sum = 0;
    double squares = 0;
    for (std::size_t trial = 0; trial < scores.size(); ++trial) {
        scores[trial] = 1 / std::max(seconds_[tried_[trial]], 1e-9);
        sum += scores[trial];
        squares += scores[trial] * scores[trial];
    }
    const auto count = static_cast<double>(std::max<std::size_t>(scores.size(), 1));
    const double mean = sum / count;
    const double deviation = std::sqrt(std::max((squares / count) - (mean * mean), 1e-12));

    std::vector<float> expected(points_.size());
    for (std::size_t trial = 0; trial < scores.size(); ++trial) {
        const float surprise =
            (static_cast<float>((scores[trial] - mean) / deviation) - expected[tried_[trial]]) /
            diagonal_[trial];
        std::ranges::transform(
            expected, factor_[trial], expected.begin(),
            [surprise](float so_far, float weight) { return so_far + (surprise * weight); });
    }
    return expected;
}

} // namespace oclpp::detail
