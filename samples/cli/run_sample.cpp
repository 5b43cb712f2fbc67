#include "commands.hpp"
#include "json.hpp"
#include "measure/measure.hpp"
#include "numbers.hpp"
#include "session.hpp"

#include <oclpp/kernels/saxpy.hpp>

#include <cmath>

namespace oclpp::cli {
namespace {

struct Outcome {
    double seconds = 0;
    /// Read and written on the device.
    std::size_t bytes = 0;
    /// Empty if the result is right.
    std::string mismatch;
};

Outcome run_saxpy(const Queue& queue, std::size_t n) {
    constexpr float a = 2.5F;
    // First, so that a length that the device can't hold is refused before the host allocates it.
    const auto device_x = Buffer<float>::with_capacity(queue, n, {});
    const auto device_y = Buffer<float>::with_capacity(queue, n, {});
    const std::vector<float> x = measure::random_floats(n, 1);
    const std::vector<float> y = measure::random_floats(n, 2);
    std::vector<float> result(n);
    const KernelCmd saxpy = kernels::Saxpy(queue)(device_y, device_x, a);
    Chain().then(device_x.write(x)).then(device_y.write(y)).then(saxpy).then(device_y.read(result)).enq({});

    Outcome outcome{.seconds = 0, .bytes = 3 * n * sizeof(float), .mismatch = {}};
    for (std::size_t i = 0; i < n && outcome.mismatch.empty(); ++i) {
        const double expected = (double{a} * x[i]) + y[i];
        // Two roundings of values below 4, or one if the device fuses them.
        if (!(std::abs(result[i] - expected) <= 5e-7)) {
            outcome.mismatch = fmt::format("y[{}] is {}, not {}", i, result[i], expected);
        }
    }
    outcome.seconds = measure::race({[&] {
                                        saxpy.enq({});
                                        queue.finish();
                                    }},
                                    0.2)[0];
    return outcome;
}

struct Sample {
    std::string_view name;
    std::string_view description;
    Outcome (*run)(const Queue&, std::size_t n);
};

constexpr std::array<Sample, 1> samples{{{"saxpy", "y = a * x + y over floats", run_saxpy}}};

} // namespace

bool is_sample(std::string_view name) {
    return std::ranges::find(samples, name, &Sample::name) != samples.end();
}

void list(const Options& /*options*/) {
    for (const Sample& sample : samples) {
        fmt::print("{:<10}{}\n", sample.name, sample.description);
    }
}

void run_sample(const Options& options) {
    if (!(options.kernel + options.for_each + options.global + options.local).empty() ||
        options.ins.size() + options.args.size() + options.outs.size() + options.defines.size() +
                options.include_dirs.size() !=
            0) {
        throw UsageError("a sample takes only --n, --device and --json");
    }

    const Queue queue = open_queue(options);
    const Device device = queue.device();
    const std::size_t usual_bytes = std::size_t{1} << (device.type() == DeviceType::cpu ? 26U : 28U);
    const std::size_t n = options.n.empty() ? measure::fitting_bytes(device, usual_bytes, 2) / sizeof(float)
                                            : parse_count(options.n, "--n");

    const Outcome outcome = std::ranges::find(samples, options.target, &Sample::name)->run(queue, n);
    const double rate = outcome.bytes == 0 ? 0 : static_cast<double>(outcome.bytes) / outcome.seconds / 1e9;
    if (options.json) {
        print_json({{"sample", options.target},
                    {"device", device.name()},
                    {"n", n},
                    {"verified", outcome.mismatch.empty()},
                    {"seconds", outcome.seconds},
                    {"gigabytes_per_second", rate}});
    } else if (outcome.mismatch.empty()) {
        fmt::print("{} of {} elements on {}: verified, {:.3f} ms, {:.1f} GB/s\n", options.target, n,
                   device.name(), outcome.seconds * 1e3, rate);
    }
    if (!outcome.mismatch.empty()) {
        throw std::runtime_error(fmt::format("{} gave a wrong result: {}", options.target, outcome.mismatch));
    }
}

} // namespace oclpp::cli
