// Step 7 of docs/tutorial.md: a trace of the commands, written to rod.json.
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
    const int first = get_global_id(0) * CELLS;
    for (int i = first; i < min(first + CELLS, n); ++i) {
        next[i] = after_step(rod, n, i, rate);
    }
}
)";

int main() try {
    const Context context = Context::builder().build();
    const Queue queue = Queue::builder().context(context).profiling().build();
    const Program program = Program::builder().src(source).define("CELLS", 64).build(context);
    const Kernel diffuse = Kernel::builder().program(program).name("diffuse").queue(queue).build();

    const std::size_t n = 1'000'001;
    std::vector<float> host(n);
    host[n / 2] = 1000;
    const auto rod = Buffer<float>::with_capacity(queue, n);
    const auto next = Buffer<float>::with_capacity(queue, n);

    const std::size_t work_items = (n + 63) / 64;
    Chain two_steps(queue);
    two_steps.then(diffuse.cmd().args(next, rod, n, 0.25F).for_each(work_items));
    two_steps.then(diffuse.cmd().args(rod, next, n, 0.25F).for_each(work_items));

    std::vector<float> result(n);
    Chain simulation(queue);
    simulation.then(rod.write(host).label("upload"));
    simulation.then(two_steps).then(two_steps);
    simulation.then(rod.read(result).label("download"));
    simulation.enq(); // A driver may compile at the first launch, so that run stays out of the trace.

    Trace trace("rod.json");
    simulation.enq();
    trace.stop();
    std::printf("%s", trace.summary().c_str());
    std::printf("after 4 steps the middle is at %.1f\n", result[n / 2]);
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
