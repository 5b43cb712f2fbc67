// The measurements of `oclpp bench`, with CLHPP, Boost.Compute and CLBlast beside them, against the project's
// targets. Usage: device_bench [--tuning NAME]... [BENCHMARK...]
// The first tuning is held against the targets, and the others stand beside it.
#include "peers.hpp"
#include "report.hpp"

#include <algorithm>
#include <iostream>

using namespace oclpp;

namespace {

struct Target {
    /// The start of a figure's name.
    std::string_view figure;
    enum Kind : std::uint8_t { ratio_at_least, ratio_at_most, value_at_most } kind;
    double bound;
    bool gpu_only = true;
    /// What the ratio is to, if not the figure's baseline.
    std::string_view peer = {};
};

constexpr std::array<Target, 18> targets{{
    {"saxpy", Target::ratio_at_least, 0.97},
    {"reduce", Target::ratio_at_least, 0.90},
    {"scan", Target::ratio_at_least, 0.60},
    {"sort keys", Target::ratio_at_least, 4, true, "Boost.Compute"},
    {"histogram", Target::ratio_at_least, 0.5},
    {"sgemm", Target::ratio_at_least, 1.3, true, "CLBlast"},
    {"transpose", Target::ratio_at_least, 0.85},
    {"for_each", Target::ratio_at_least, 0.95},
    {"launch", Target::ratio_at_most, 1.03},
    {"vector write", Target::ratio_at_least, 0.80},
    {"vector read", Target::ratio_at_least, 0.60},
    {"pinned", Target::ratio_at_least, 0.97},
    {"enq_async", Target::value_at_most, 1},
    {"staging memory", Target::value_at_most, 128},
    {"size", Target::ratio_at_most, 1.05, false},
    {"pipeline", Target::ratio_at_least, 4},
    {"pool", Target::ratio_at_least, 5},
    {"sleeping wait", Target::value_at_most, 10},
}};

/// Nothing if the figure lacks the target's peer.
std::optional<bool> meets(const measure::Figure& figure, const Target& target) {
    double measured = target.kind == Target::value_at_most ? figure.value : figure.ratio();
    if (!target.peer.empty()) {
        const auto peer = std::ranges::find_if(figure.others,
                                               [&](const auto& other) { return other.first == target.peer; });
        if (peer == figure.others.end()) {
            return {};
        }
        measured = figure.value / peer->second;
    }
    return target.kind == Target::ratio_at_least ? measured >= target.bound : measured <= target.bound;
}

/// On a CPU, a sample kernel is to be at least as fast as each of its peers. Nothing if it has none.
std::optional<bool> keeps_up(const measure::Figure& figure) {
    std::optional<bool> met;
    if (measure::find_sample(figure.name.substr(0, figure.name.find_first_of(" ,"))) != nullptr) {
        for (const auto& [name, value] : figure.others) {
            if (!name.starts_with("Tuning::")) {
                met = met.value_or(true) && figure.value >= value;
            }
        }
    }
    return met;
}

/// Nothing if the figure has no target on this device.
std::optional<bool> meets_its_target(const measure::Figure& figure, bool on_gpu) {
    const auto target = std::ranges::find_if(targets, [&](const Target& candidate) {
        return figure.name.starts_with(candidate.figure) && (on_gpu || !candidate.gpu_only);
    });
    if (target != targets.end()) {
        return meets(figure, *target);
    }
    return on_gpu ? std::nullopt : keeps_up(figure);
}

std::vector<measure::KernelPeer> kernel_peers() {
#ifdef HAS_CLBLAST
    return {boost_compute_kernels(), clblast_kernels()};
#else
    return {boost_compute_kernels()};
#endif
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> names;
    std::vector<kernels::Tuning> tunings;
    for (int i = 1; i < argc; ++i) {
        if (std::string_view(argv[i]) == "--tuning") {
            tunings.push_back(measure::tuning_named(++i < argc ? argv[i] : ""));
        } else {
            names.emplace_back(argv[i]);
        }
    }
    if (tunings.empty()) {
        tunings.push_back(kernels::Tuning::automatic);
    }

    const Device device = Device::select();
    const bool on_gpu = device.type() == DeviceType::gpu;
    const measure::Bench setup{
        Queue::builder().context(Context::builder().device(device).build()).build(), peers(),
        [&](const measure::Figure& figure) { bench::print_figure(figure, meets_its_target(figure, on_gpu)); },
        kernel_peers(), tunings};
    std::cout << device.name() << ", driver " << device.driver_version() << '\n';
#ifndef HAS_CLBLAST
    std::cout << "CLBlast was not found when this was built, so nothing is compared with it\n";
#endif
    for (const measure::Benchmark& benchmark : measure::benchmarks(names)) {
        benchmark.run(setup);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
