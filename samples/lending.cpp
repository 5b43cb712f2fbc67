// A particle system stays an ordinary struct on the host, and is lent to the device for a hundred steps.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

namespace {

struct Particles {
    std::vector<float4> position;
    std::vector<float4> velocity;
    float dt = 0;
    int landed = 0;

    static constexpr auto lend_members =
        std::tuple{&Particles::position, &Particles::velocity, &Particles::dt, in_out(&Particles::landed)};
};

constexpr const char* source = R"(
kernel void fall(global float4* position, ulong n, global float4* velocity, ulong m, float dt, global int* landed) {
    size_t i = get_global_id(0);
    if (position[i].z > 0) {
        velocity[i].z -= 9.81f * dt;
        position[i] += velocity[i] * dt;
        if (position[i].z <= 0) atomic_inc(landed);
    }
})";

} // namespace

int main() {
    const auto pq = ProQue::builder().src(source).dims(10).build();
    const Stream stream(pq.queue());
    const Kernel fall = pq.kernel_builder("fall").build();

    Particles particles{.position = {}, .velocity = std::vector<float4>(10), .dt = 0.01F};
    for (int height = 1; height <= 10; ++height) {
        particles.position.push_back({0, 0, static_cast<float>(height), 0});
    }
    lend_mut(stream, particles, [&](auto& lent) {
        for (int step = 0; step < 100; ++step) {
            fall.cmd().args(lent).enq();
        }
    });
    std::cout << particles.landed << " of 10 landed within a second\n";
}
