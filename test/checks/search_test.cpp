// The tuner's search, on times that are made up.
#include "support/support.hpp"
#include "tuner/search.hpp"

#include <cmath>

namespace oclpp::test {

TEST_CASE("a tenth of the trials finds the best of a space that has a cliff, failures and a false valley") {
    detail::TunerSpec spec;
    for (const char* const name : {"a", "b", "c", "d"}) {
        spec.parameters.push_back({name, iota<std::int64_t>(6), false});
    }
    const std::vector<detail::Point> points = detail::allowed_points(spec);
    const auto seconds = [](const detail::Point& point) {
        const auto off = [&](std::size_t axis, double best) {
            return std::abs(static_cast<double>(point[axis]) - best);
        };
        const double valley = 1 + (0.2 * (off(0, 4) + off(1, 1) + off(2, 3))) + (0.1 * off(3, 2));
        const double other = 1.3 + (0.1 * (off(0, 0) + off(1, 5) + off(2, 0) + off(3, 5)));
        return point[0] + point[2] > 8 ? std::numeric_limits<double>::infinity()
                                       : std::min(valley, other) * (point[1] * point[3] > 12 ? 3 : 1);
    };
    int hits = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        detail::Search search(points, points.size() / 10, seed);
        double best = 100;
        for (std::vector<std::size_t> round; !(round = search.next(8)).empty();) {
            for (const std::size_t index : round) {
                search.learn(index, seconds(points[index]));
                best = std::min(best, seconds(points[index]));
            }
        }
        hits += best < 1.05 ? 1 : 0;
    }
    // At random, one seed in ten would.
    CHECK(hits >= 8);
}

} // namespace oclpp::test
