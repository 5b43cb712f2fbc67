// Step 2 of docs/tutorial.md: a wrong argument, on purpose. It prints the error and exits with 1.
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

    diffuse.cmd().args(next, rod, n, 0.25).for_each(n).enq();
    host = next.read_vec();
    std::printf("cells 48 to 52: %g %g %g %g %g\n", host[48], host[49], host[50], host[51], host[52]);
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
