// The measurements of `oclpp bench`, with CLHPP and Boost.Compute beside them, against the project's targets.
#include "peers.hpp"

#include <iostream>

using namespace oclpp;

namespace {

struct Target {
    /// The start of a figure's name.
    std::string_view figure;
    enum Kind : std::uint8_t { ratio_at_least, ratio_at_most, value_at_most } kind;
    double bound;
    bool gpu_only = true;
};

constexpr std::array<Target, 12> targets{{
    {"saxpy", Target::ratio_at_least, 0.97},
    {"for_each", Target::ratio_at_least, 0.95},
    {"launch", Target::ratio_at_most, 1.03},
    {"vector write", Target::ratio_at_least, 0.75},
    {"vector read", Target::ratio_at_least, 0.60},
    {"pinned", Target::ratio_at_least, 0.97},
    {"enq_async", Target::value_at_most, 1},
    {"staging memory", Target::value_at_most, 128},
    {"size", Target::ratio_at_most, 1.05, false},
    {"pipeline", Target::ratio_at_least, 4},
    {"pool", Target::ratio_at_least, 5},
    {"sleeping wait", Target::value_at_most, 10},
}};

std::string_view verdict(const measure::Figure& figure, bool on_gpu) {
    for (const Target& target : targets) {
        if (figure.name.starts_with(target.figure) && (on_gpu || !target.gpu_only)) {
            const double measured = target.kind == Target::value_at_most ? figure.value : figure.ratio();
            const bool met =
                target.kind == Target::ratio_at_least ? measured >= target.bound : measured <= target.bound;
            return met ? "met     " : "MISSED  ";
        }
    }
    return "        ";
}

} // namespace

int main(int argc, char** argv) try {
    const Device device = Device::select();
    const bool on_gpu = device.type() == DeviceType::gpu;
    const measure::Bench bench{Queue::builder().context(Context::builder().device(device).build()).build(),
                               peers(), [&](const measure::Figure& figure) {
                                   std::cout << verdict(figure, on_gpu) << to_string(figure) << '\n'
                                             << std::flush;
                               }};
    std::cout << device.name() << ", driver " << device.driver_version() << '\n';
    for (const measure::Benchmark& benchmark : measure::benchmarks({argv + 1, argv + argc})) {
        benchmark.run(bench);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
