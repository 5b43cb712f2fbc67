// Splits one job over every device, of every platform, by the speed that each shows on a trial.
#include <oclpp/oclpp.hpp>

#include <chrono>
#include <cstdio>
#include <numeric>

using namespace oclpp;

constexpr const char* source = R"(
kernel void collatz(global uint* steps, uint first) {
    uint count = 0;
    for (ulong n = first + get_global_id(0); n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    steps[get_global_id(0)] = count;
})";

constexpr std::size_t total = 1000000;
constexpr std::size_t trial = 65536;

/// One context for each device, since a context can't span platforms.
struct Worker {
    explicit Worker(const Device& device) : pq(ProQue::builder().src(source).device(device).build()) {}

    /// Starts on the numbers from `first`, one for each element of `steps`.
    [[nodiscard]] Future<void> start(std::size_t first, std::span<uint> steps) const {
        const auto counts = Buffer<uint>::with_capacity(pq.queue(), steps.size());
        return Chain()
            .then(collatz.cmd().args(counts, first).for_each(steps.size()))
            .then(counts.read(steps))
            .enq_async();
    }

    /// In numbers a second, with the transfer. The first run pays for compiling, so the second counts.
    [[nodiscard]] double measure() const {
        std::vector<uint> steps(trial);
        start(total / 2, steps).get();
        const auto began = std::chrono::steady_clock::now();
        start(total / 2, steps).get();
        return trial / std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    }

    ProQue pq;
    Kernel collatz = pq.kernel_builder("collatz").build();
};

int main() {
    std::vector<Worker> workers;
    std::vector<double> speeds;
    for (const Device& device : Device::list()) {
        speeds.push_back(workers.emplace_back(device).measure());
    }
    if (workers.empty()) {
        std::puts("there is no OpenCL device");
        return 1;
    }
    const double all = std::accumulate(speeds.begin(), speeds.end(), 0.0);

    std::vector<uint> steps(total);
    std::vector<Future<void>> parts;
    std::size_t done = 0;
    for (std::size_t i = 0; i < workers.size(); ++i) {
        const std::size_t share =
            i + 1 < workers.size() ? static_cast<std::size_t>(total * (speeds[i] / all)) : total - done;
        std::printf("%7zu numbers on %s\n", share, workers[i].pq.device().name().c_str());
        parts.push_back(workers[i].start(done + 1, std::span(steps).subspan(done, share)));
        done += share;
    }
    when_all(std::move(parts)).get();
    std::printf("steps in all: %llu\n", std::accumulate(steps.begin(), steps.end(), 0ULL));
}
