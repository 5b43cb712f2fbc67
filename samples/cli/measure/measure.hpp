#pragma once

// Measurements of a device, each beside its baseline. Contestants take turns, and the median counts, or for
// the sample kernels the fastest run.

#include "measure/sample.hpp"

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

/// Another library's counterparts of the sample kernels; those that it lacks are empty. Outputs come first,
/// as in ours, and the buffers' sizes give the lengths.
struct KernelPeer {
    using Pair = Callback<void(cl_command_queue, cl_mem, cl_mem)>;

    std::string name;
    Callback<void(cl_command_queue, cl_mem y, cl_mem x, float a)> saxpy = {};
    /// Of floats.
    Pair sum = {}, minimum = {}, maximum = {};
    /// Of uints.
    Pair inclusive_scan = {}, exclusive_scan = {}, sort_pairs = {};
    Callback<void(cl_command_queue, cl_mem keys)> sort = {};
    /// Of square matrices of floats.
    Callback<void(cl_command_queue, cl_mem c, cl_mem a, cl_mem b, std::size_t side)> sgemm = {};
    Callback<void(cl_command_queue, cl_mem y, cl_mem x, std::size_t side)> transpose = {};
};

struct Bench {
    Queue queue;
    std::vector<Peer> peers;
    Callback<void(const Figure&)> report;
    std::vector<KernelPeer> kernel_peers = {};
    /// The first gives a sample kernel's figure, and the others stand beside it.
    std::vector<kernels::Tuning> tunings = {kernels::Tuning::automatic};
};

struct Benchmark {
    std::string_view name;
    Callback<void(const Bench&)> run;
};
/// The benchmarks of these names, or all if there are no names. Throws std::invalid_argument, with the list,
/// for an unknown name.
std::vector<Benchmark> benchmarks(const std::vector<std::string>& names);

/// The seconds of each job's runs, sorted, after one that warms it up. They run in turns for about `budget`
/// seconds, and at least three times. `prepare` runs before each, and is not timed.
std::vector<std::vector<double>> race_runs(const std::vector<Callback<void()>>& jobs, double budget,
                                           const Callback<void()>& prepare = {});
/// The median seconds of each job, from `race_runs`.
std::vector<double> race(const std::vector<Callback<void()>>& jobs, double budget = 1.0);
double seconds_of(const Callback<void()>& job);
/// Throws Error unless a call of the C API succeeded.
void must(cl_int status, Site site = Site::current());
/// `wanted`, halved until `copies` buffers of it fit the device with room to spare.
std::size_t fitting_bytes(const Device& device, std::size_t wanted, std::size_t copies);
/// Floats in [-1, 1), which depend only on `seed`.
std::vector<float> random_floats(std::size_t count, std::uint32_t seed);
/// "64 KiB"
std::string size_name(std::size_t bytes);

/// A sample kernel beside its peers. Throws std::runtime_error if its result is wrong; a wrong rival is
/// marked.
void contest(const Bench& bench, const Sample& sample);
void for_each(const Bench& bench);
void launch(const Bench& bench);
void transfers(const Bench& bench);
void sizes(const Bench& bench);
void pipeline(const Bench& bench);
void pool(const Bench& bench);
void waiting(const Bench& bench);
void cache(const Bench& bench);

} // namespace oclpp::measure
