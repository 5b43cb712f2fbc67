// Step 3 of docs/tutorial.md: many time steps, from a chain that is built once.
#include <oclpp/oclpp.hpp>

#include <cstdio>
#include <iostream>

using namespace oclpp;

constexpr std::string_view source = R"(
// The ends are insulated: a cell beyond an end is as warm as the end itself.
float cell(global const float* rod, int n, int i) { return rod[clamp(i, 0, n - 1)]; }

float after_step(global const float* rod, int n, int i, float rate) {
    const float here = cell(rod, n, i);
    return here + rate * (cell(rod, n, i - 1) - 2 * here + cell(rod, n, i + 1));
}

kernel void diffuse(global float* next, global const float* rod, int n, float rate) {
    const int i = get_global_id(0);
    next[i] = after_step(rod, n, i, rate);
}
)";

int main() try {
    const Context context = Context::builder().build();
    const Queue queue = Queue::builder().context(context).build();
    const Program program = Program::builder().src(source).build(context);
    const Kernel diffuse = Kernel::builder().program(program).name("diffuse").queue(queue).build();

    const std::size_t n = 101;
    std::vector<float> host(n);
    host[n / 2] = 1000;
    const auto rod = Buffer<float>::from_slice(queue, host);
    const auto next = Buffer<float>::with_capacity(queue, n);

    Chain two_steps(queue);
    two_steps.then(diffuse.cmd().args(next, rod, n, 0.25F).for_each(n));
    two_steps.then(diffuse.cmd().args(rod, next, n, 0.25F).for_each(n));

    for (int steps = 2; steps <= 300; steps += 2) {
        two_steps.enq();
        if (steps % 100 == 0) {
            std::printf("after %d steps the middle is at %.1f\n", steps, rod.read_at(n / 2));
        }
    }
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
