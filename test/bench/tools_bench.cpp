// What checked mode costs, and how near the tuner comes to the best of a large space. Usage: tools_bench
// checked|tuner...
#include "measure/measure.hpp"
#include "report.hpp"
#include "tunable_gemm.cl.hpp"

#include <oclpp/tuner.hpp>

#include <algorithm>
#include <iostream>

namespace {

using namespace oclpp;

Queue queue_with(Checks checks) {
    return Queue::builder().context(Context::builder().checks(checks).build()).build();
}

/// The fastest run of a plain saxpy kernel.
double saxpy_seconds(Checks checks) {
    const Queue queue = queue_with(checks);
    const std::size_t n = std::size_t{1} << (queue.device().traits().is_simulated ? 16U : 26U);
    const auto x = Buffer<float>::from_slice(queue, measure::random_floats(n, 1));
    const auto y = Buffer<float>::from_slice(queue, measure::random_floats(n, 2));
    const Program program = Program::builder()
                                .src("kernel void k(global float* y, global const float* x, float a) { "
                                     "y[get_global_id(0)] += a * x[get_global_id(0)]; }")
                                .build(queue.context());
    const Kernel saxpy =
        Kernel::builder().program(program).name("k").queue(queue).args(y, x, 0.5F).for_each(n).build();
    const double seconds = measure::race_runs({[&] { saxpy.enq(), queue.finish(); }}, 0.5)[0].front();
    return seconds * 0x1p26 / static_cast<double>(n);
}

void checked_mode() {
    const double plain = saxpy_seconds(Checks::none);
    const bool has_target = Device::select().type() == DeviceType::gpu;
    for (const char* const checks : {"1", "1,nan"}) {
        const measure::Figure figure{std::string("saxpy of 2^26, OCLPP_CHECK=") + checks, "ms",
                                     saxpy_seconds(parse_checks(checks)) * 1e3, "no checks", plain * 1e3};
        bench::print_against_limit(figure, has_target && std::string_view(checks) == "1" ? 6 : 0);
    }
}

/// Each seed's winner is judged by its time in the run that tries everything.
void tuner() {
    constexpr std::int64_t side = 2048;
    const Queue queue = queue_with(Checks::none);
    const auto matrix = [&](unsigned seed) {
        return Buffer<float>::from_slice(queue, measure::random_floats(side * side, seed));
    };
    const auto group_of = [](const Choice& c) {
        return c["TILE_M"] / c["ITEM_M"] * (c["TILE_N"] / c["ITEM_N"]);
    };
    TunerBuilder space =
        Tuner::builder()
            .queue(queue)
            .name("gemm")
            .reuse(false)
            .tolerance(1e-4)
            .program(Program::builder().define("N", int{side}).src(embedded::tunable_gemm_cl))
            .define("TILE_M", {32, 64, 128})
            .define("TILE_N", {32, 64, 128})
            .define("TILE_K", {8, 16, 32})
            .define("ITEM_M", {2, 4, 8})
            .define("ITEM_N", {2, 4, 8})
            .define("RUN", {1, 4})
            .define("PAD", {0, 4})
            .define("UNROLL", {1, 8})
            .only_if([&](const Choice& c) {
                return group_of(c) >= 64 && group_of(c) <= 512 && c["RUN"] <= c["ITEM_N"];
            })
            .launch([&, c = matrix(1), a = matrix(2), b = matrix(3)](const Kernel& k, const Choice& choice) {
                return k.cmd()
                    .args(c, a, b)
                    .groups(side / choice["TILE_M"] * (side / choice["TILE_N"]))
                    .local_work_size(group_of(choice));
            });
    const Tuned all = space.max_trials(SIZE_MAX).tune();
    const std::size_t count = all.trials().size();
    std::cout << "        the best of " << count << " variants takes " << all.seconds() * 1e3
              << " ms: " << all.choice() << std::endl; // NOLINT(*-avoid-endl)
    int near = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const Choice found = space.max_trials(count / 10).seed(seed).tune().choice();
        const double ratio =
            std::ranges::find(all.trials(), found, &TunerTrial::choice)->seconds / all.seconds();
        near += ratio <= 1.05 ? 1 : 0;
        std::cout << "        seed " << seed << ", " << count / 10 << " trials: " << ratio
                  << " of that time\n";
    }
    std::cout << bench::verdict(near >= 4) << near << " seeds of 5 come within 5%\n";
}

} // namespace

int main(int argc, char** argv) try {
    for (const std::string_view name : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
        name == "tuner" ? tuner() : checked_mode();
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
