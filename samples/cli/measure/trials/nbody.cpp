#include "measure/trial.hpp"

#include <oclpp/kernels/nbody.hpp>

#include <numbers>

namespace oclpp::measure {
namespace {

using kernels::NBodyStep;

/// Four floats for each body.
struct Bodies {
    Data positions;
    Data velocities;

    void copy_to(const Bodies& other) const {
        Chain()
            .then(positions.bytes.copy(other.positions.bytes))
            .then(velocities.bytes.copy(other.velocities.bytes))
            .enq();
    }
    void advance(const kernels::NBody& nbody, const NBodyStep& step) const {
        nbody(positions.bytes.as<float4>(), velocities.bytes.as<float4>(), step).enq({});
    }
};

/// A turning disc with two arms, of radius 1 and mass 1.
void fill_with_disc(const Bodies& bodies) {
    const auto positions = bodies.positions.bytes.as<float4>().map().write().enq();
    const auto velocities = bodies.velocities.bytes.as<float4>().map().write().enq();
    Random random(1);
    for (std::size_t i = 0; i < positions.len(); ++i) {
        const float radius = std::sqrt(std::abs(random.fraction()));
        const float arm = static_cast<float>(i % 2) * std::numbers::pi_v<float>;
        const float angle = arm - (4 * radius) + (random.fraction() * 0.7F);
        const float x = std::cos(angle);
        const float y = std::sin(angle);
        positions[i] = {radius * x, radius * y, random.fraction() / 50,
                        1 / static_cast<float>(positions.len())};
        velocities[i] = {-y * radius, x * radius, 0, 0};
    }
}

/// A copy of what was given, with velocities of four floats.
Bodies starting_bodies(Task& task) {
    const std::optional<Data> positions = task.given("positions");
    const std::optional<Data> velocities = task.given("velocities");
    const Shape shape = positions ? positions->shape : Shape{task.size(4096, 131072), 4};
    if (shape.size() != 2 || shape[1] != 4) {
        task.refuse("needs positions of N x 4, with x, y, z and the mass, but they are ", shape_text(shape));
    }
    if (velocities && velocities->shape != shape && velocities->shape != Shape{shape[0], 3}) {
        task.refuse("needs velocities of ", shape[0], " x 3 or 4, but they are ",
                    shape_text(velocities->shape));
    }
    Bodies bodies{task.allocate(Scalar::f32, shape), task.allocate(Scalar::f32, shape)};
    if (!positions) {
        fill_with_disc(bodies);
        return bodies;
    }
    positions->bytes.copy(bodies.positions.bytes).enq();
    std::vector<float> padded(4 * shape[0]);
    if (velocities) {
        const auto numbers = view<float>(*velocities);
        const std::size_t columns = velocities->shape[1];
        for (std::size_t i = 0; i < numbers.len(); ++i) {
            padded[(i / columns * 4) + (i % columns)] = numbers[i];
        }
    }
    bodies.velocities.bytes.as<float>().write(padded).enq();
    return bodies;
}

Verdict verify_nbody(const Bodies& after, const Bodies& before, const NBodyStep& step) {
    const auto old_positions = view<float>(before.positions);
    const auto old_velocities = view<float>(before.velocities);
    const auto positions = view<float>(after.positions);
    const auto velocities = view<float>(after.velocities);
    const std::size_t n = positions.len() / 4;
    Judge judge(6 * n);
    for_spread(n, 8 * n, [&](std::size_t body) {
        const float* here = &old_positions[4 * body];
        std::array<ExactSum, 3> sums;
        for (const float* other = old_positions.begin(); other != old_positions.end(); other += 4) {
            const std::array d{double{other[0]} - here[0], double{other[1]} - here[1],
                               double{other[2]} - here[2]};
            const double squared = (d[0] * d[0]) + (d[1] * d[1]) + (d[2] * d[2]);
            const double softened = squared + (double{step.softening} * step.softening);
            const double pull =
                squared == 0 ? 0
                             : double{step.gravity} * step.dt * other[3] / (softened * std::sqrt(softened));
            for (std::size_t axis = 0; axis < 3; ++axis) {
                sums[axis].add(pull * d[axis]);
            }
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::size_t index = (4 * body) + axis;
            // The old velocity is added last, so the long chain of roundings concerns the pulls alone.
            const long double of_pulls = sums[axis].magnitude * std::numeric_limits<float>::epsilon() *
                                         static_cast<long double>(n + 32);
            sums[axis].add(old_velocities[index]);
            judge.close("velocities", index, velocities[index], sums[axis], 2, of_pulls);
            ExactSum place;
            place.add(old_positions[index]);
            place.add(double{step.dt} * velocities[index]);
            judge.close("positions", index, positions[index], place, 2);
        }
    });
    return judge.verdict();
}

/// Draws the bodies as seen along z, with room for nine in ten bodies at least.
Data paint_nbody(const Data& positions) {
    constexpr std::size_t side = 512;
    std::vector<std::array<double, 2>> places;
    const auto numbers = view<float>(positions);
    for (std::size_t i = 0; i < numbers.len(); i += 4) {
        if (std::isfinite(numbers[i]) && std::isfinite(numbers[i + 1])) {
            places.push_back({numbers[i], numbers[i + 1]});
        }
    }
    const auto quantile = [&](std::size_t percent, auto measure) {
        const auto nth = places.begin() + static_cast<std::ptrdiff_t>(places.size() * percent / 100);
        std::ranges::nth_element(places, nth, {}, measure);
        return places.empty() ? 0 : measure(*nth);
    };
    const double x = quantile(50, [](const auto& place) { return place[0]; });
    const double y = quantile(50, [](const auto& place) { return place[1]; });
    const double reach =
        quantile(90, [&](const auto& place) { return std::hypot(place[0] - x, place[1] - y); });
    const double scale = side / (reach > 0 ? 2.6 * reach : 1);

    std::vector<uchar> channels(side * side * 3);
    for (const auto& place : places) {
        const double column = (side / 2.0) + ((place[0] - x) * scale);
        const double row = (side / 2.0) - ((place[1] - y) * scale);
        if (column >= 0 && column < side && row >= 0 && row < side) {
            uchar* channel =
                &channels[3 * ((static_cast<std::size_t>(row) * side) + static_cast<std::size_t>(column))];
            for (const int gain : {110, 140, 200}) {
                *channel = static_cast<uchar>(*channel + ((255 - *channel) * gain / 255));
                ++channel;
            }
        }
    }
    return upload(positions.bytes.default_queue(), {side, side, 3}, channels);
}

Trial prepare_nbody(Task& task) {
    const NBodyStep step{task.number("dt"), task.number("softening"), task.number("gravity")};
    const std::uint32_t steps = task.count("steps");
    const Bodies before = starting_bodies(task);
    const Bodies after{task.alike(before.positions), task.alike(before.velocities)};
    const kernels::NBody nbody(task.queue(), {});
    // Errors grow from step to step, so the last alone is timed and verified.
    for (std::uint32_t done = 1; done < steps; ++done) {
        before.advance(nbody, step);
        if (done % 64 == 0) {
            task.queue().finish();
        }
    }

    constexpr double operations_per_pair = 20;
    const std::size_t n = before.positions.shape[0];
    return {.n = n,
            .size = text(n, " bodies"),
            .unit = operations,
            .work = operations_per_pair * std::pow(n, 2),
            .outputs = {{"positions", after.positions}, {"velocities", after.velocities}},
            .build = [=](kernels::Tuning) -> Job { return [=] { after.advance(nbody, step); }; },
            .reset = [=] { before.copy_to(after); },
            .verify = [=] { return verify_nbody(after, before, step); },
            .picture = [=] { return paint_nbody(after.positions); }};
}

} // namespace

Sample nbody_sample() {
    return {.name = "nbody",
            .description = "bodies that move under each other's gravity",
            .n_meaning = "bodies",
            .inputs = {{"positions", "a row for each body, with x, y, z and the mass", {Scalar::f32}},
                       {"velocities",
                        "a row for each body, with x, y and z; by default zeros",
                        {Scalar::f32},
                        true}},
            .settings = {{"steps", "how many to take; the last is timed and verified", "1"},
                         {"dt", "the time of a step", "0.01"},
                         {"softening", "a length that tames close encounters", "0.05"},
                         {"gravity", "the constant", "1"}},
            .outputs = {"positions", "velocities"},
            .tunings = {},
            .prepare = prepare_nbody,
            .draws = true,
            .takes_matrices = true};
}

} // namespace oclpp::measure
