// Step 6 of docs/tutorial.md: the tuner finds how many cells a work-item should take.
#include <oclpp/oclpp.hpp>
#include <oclpp/tuner.hpp>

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
    const Queue queue = Queue::builder().context(context).build();

    const std::size_t n = 1'000'001;
    std::vector<float> host(n);
    host[n / 2] = 1000;
    const auto rod = Buffer<float>::from_slice(queue, host);
    const auto next = Buffer<float>::with_capacity(queue, n);

    const auto time_step = [&](const Kernel& diffuse, const Choice& choice) {
        const auto cells = static_cast<std::size_t>(choice["CELLS"]);
        return diffuse.cmd().args(next, rod, n, 0.25F).for_each((n + cells - 1) / cells);
    };
    const Tuned best = Tuner::builder()
                           .queue(queue)
                           .program(Program::builder().src(source))
                           .name("diffuse")
                           .define("CELLS", {1, 4, 64})
                           .launch(time_step)
                           .key(std::to_string(n))
                           .tune();

    for (const TunerTrial& trial : best.trials()) {
        std::printf("%s: %s, %.3f ms\n", to_string(trial.choice).c_str(), to_string(trial.outcome).c_str(),
                    trial.seconds * 1e3);
    }
    std::printf("the winner is %s\n", to_string(best.choice()).c_str());

    time_step(best.kernel(), best.choice()).enq();
    std::printf("the middle is at %g\n", next.read_at(n / 2));
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
