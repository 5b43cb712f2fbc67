#pragma once

// Measurements of a device, each beside its baseline. Contestants take turns, and the median counts.

#include <oclpp/oclpp.hpp>

namespace oclpp::measure {

struct Figure {
    std::string name;
    std::string unit;
    double value = 0;
    std::string baseline_name;
    double baseline = 0;
    /// Other ways of doing the same, in the same unit.
    std::vector<std::pair<std::string, double>> others = {};

    [[nodiscard]] double ratio() const { return value / baseline; }
};

/// One line, without a line end.
std::string to_string(const Figure& figure);

/// Another library, working on the same raw objects.
struct Peer {
    std::string name;
    Callback<void(cl_command_queue, cl_mem, std::span<const std::byte>)> write;
    Callback<void(cl_command_queue, cl_mem, std::span<std::byte>)> read;
    /// Launches a kernel of one item `count` times, with three buffers and a float that changes.
    Callback<void(cl_command_queue, cl_kernel, cl_mem, int count)> launch;
};

struct Bench {
    Queue queue;
    std::vector<Peer> peers;
    Callback<void(const Figure&)> report;
};

struct Benchmark {
    std::string_view name;
    void (*run)(const Bench&);
};
/// Those named, or all. Throws std::invalid_argument, with the list, for an unknown name.
std::vector<Benchmark> benchmarks(const std::vector<std::string>& names);

/// The median seconds of each job, after one run that warms it up. They run in turns for about `budget`
/// seconds, and at least three times.
std::vector<double> race(const std::vector<Callback<void()>>& jobs, double budget = 1.0);
double seconds_of(const Callback<void()>& job);
/// Throws Error unless a call of the C API succeeded.
void must(cl_int status, Site site = Site::current());
/// `wanted`, halved until `copies` buffers of it fit the device with room to spare.
std::size_t fitting_bytes(const Device& device, std::size_t wanted, std::size_t copies);
/// Seeded, in [-1, 1).
std::vector<float> random_floats(std::size_t count, std::uint32_t seed);
/// "64 KiB"
std::string size_name(std::size_t bytes);

void saxpy(const Bench& bench);
void for_each(const Bench& bench);
void launch(const Bench& bench);
void transfers(const Bench& bench);
void sizes(const Bench& bench);
void pipeline(const Bench& bench);
void pool(const Bench& bench);
void waiting(const Bench& bench);
void cache(const Bench& bench);

} // namespace oclpp::measure
