#pragma once

#include "tuner/spec.hpp"

#include <random>

namespace oclpp::detail {

/// The points that the constraints allow, in order. Of a space that is too large to list, it gives the first
/// point and a random sample. Throws Error if there is none.
std::vector<Point> allowed_points(const TunerSpec& spec);

/// Chooses which points to try, starting with the first. If there are more than trials, it models their times
/// as a Gaussian process, in which points are alike if they share most of their values, and takes those that
/// may well be the fastest.
class Search {
public:
    Search(const std::vector<Point>& points, std::size_t trials, std::uint64_t seed);

    /// Up to `count` new indices of points; none when the trials are used up. Each must be given its time
    /// before the next call.
    std::vector<std::size_t> next(std::size_t count);
    /// Infinity stands for a failure.
    void learn(std::size_t index, double seconds);

private:
    [[nodiscard]] float likeness(const Point& a, const Point& b) const;
    [[nodiscard]] std::vector<float> expected_scores() const;
    /// Lessens the uncertainty around a point, which doesn't depend on its time.
    void add_to_model(std::size_t index);

    const std::vector<Point>& points_;
    std::size_t trials_;
    std::mt19937_64 random_;
    /// For each parameter, the likeness of two of its values by their distance in its list.
    std::vector<std::vector<float>> likeness_;
    std::vector<std::size_t> tried_;
    std::vector<bool> is_tried_;
    std::vector<double> seconds_;
    /// A row of the Cholesky factor for each point in the model, continued over all points, and its diagonal.
    std::vector<std::vector<float>> factor_;
    std::vector<float> diagonal_;
    std::vector<float> variance_;
};

} // namespace oclpp::detail
