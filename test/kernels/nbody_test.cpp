#include "fixture.hpp"

#include <oclpp/kernels/nbody.hpp>

#include <cmath>

namespace oclpp::test {
namespace {

using Bodies = std::vector<float4>;

Bodies random_bodies(std::size_t count, std::uint64_t seed) {
    const Floats parts = random_values<float>(4 * count, seed);
    Bodies bodies;
    for (std::size_t i = 0; i < parts.size(); i += 4) {
        bodies.push_back(
            {parts[i], parts[i + 1], parts[i + 2], (parts[i + 3] + 1) / static_cast<float>(count)});
    }
    return bodies;
}

void step_on_host(Bodies& positions, Bodies& velocities, const kernels::NBodyStep& step) {
    for (std::size_t body = 0; body < positions.size(); ++body) {
        const float4 here = positions[body];
        for (const float4& there : positions) {
            const std::array d{there.x - here.x, there.y - here.y, there.z - here.z};
            const float distance = std::hypot(std::hypot(d[0], d[1], d[2]), step.softening);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                velocities[body][axis] +=
                    step.dt * step.gravity * there.w * d[axis] / (distance * distance * distance);
            }
        }
    }
    for (std::size_t i = 0; i < 3 * positions.size(); ++i) {
        positions[i / 3][i % 3] += step.dt * velocities[i / 3][i % 3];
    }
}

bool nearly_equal(const Bodies& got, const Bodies& expected) {
    return std::ranges::equal(got, expected, [](const float4& a, const float4& b) {
        return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) < 1e-5F && a.w == b.w;
    });
}

} // namespace

TEST_CASE_FIXTURE(OnKernels, "n-body follows the host for any number of bodies") {
    const kernels::NBody nbody(queue);
    const kernels::NBodyStep step{.dt = 0.05F, .softening = 0.1F, .gravity = 2};
    for (const std::size_t n : cases({0, 1, 257}, {2, 256, 521})) {
        INFO(n, " bodies");
        Bodies positions = random_bodies(n, 1);
        Bodies velocities = random_bodies(n, 2);
        const Buffer<float4> device_positions = buffer(positions);
        const Buffer<float4> device_velocities = buffer(velocities);
        const Chain advance = nbody(device_positions, device_velocities, step);
        for (int round = 0; round < (simulated ? 1 : 2); ++round) {
            advance.enq();
            step_on_host(positions, velocities, step);
        }
        CHECK(nearly_equal(device_positions.read_vec(), positions));
        CHECK(nearly_equal(device_velocities.read_vec(), velocities));
    }
}

TEST_CASE_FIXTURE(OnKernels, "with no softening, bodies in one place don't pull each other") {
    const kernels::NBody nbody(queue);
    const Buffer<float4> positions = buffer(Bodies{{0, 0, 0, 1}, {0, 0, 0, 1}, {2, 0, 0, 4}});
    const Buffer<float4> velocities = buffer(Bodies(3));
    nbody(positions, velocities, {.dt = 1}).enq();
    CHECK(nearly_equal(velocities.read_vec(), {{1, 0, 0, 0}, {1, 0, 0, 0}, {-0.5F, 0, 0, 0}}));

    CHECK_FAILS(nbody(positions, positions, {}), "velocities and positions overlap");
    CHECK_FAILS(nbody(positions, buffer(Bodies(2)), {}), "velocities has 2 elements and positions has 3");
    CHECK_FAILS(nbody(positions, velocities, {.dt = infinity}), "needs a finite dt");
}

TEST_CASE_FIXTURE(OnKernels, "a close encounter gives a large pull, not an infinite one") {
    const kernels::NBody nbody(queue);
    const Buffer<float4> velocities = buffer(Bodies(2));
    nbody(buffer(Bodies{{0, 0, 0, 1}, {1e-14F, 0, 0, 1}}), velocities, {.dt = 1}).enq();
    CHECK(velocities.read_vec()[0].x == doctest::Approx(1e28));
}

TEST_CASE_FIXTURE(OnKernels, "n-body refuses more bodies than the device can loop over") {
    const kernels::NBody nbody(queue);
    const auto step = [&] { return nbody(buffer(Bodies(70000)), buffer(Bodies(70000)), {}); };
    if (cuts_loops_short) {
        CHECK_FAILS(step(), "for 70000 bodies");
    } else {
        CHECK_NOTHROW((void)step());
    }
}

} // namespace oclpp::test
