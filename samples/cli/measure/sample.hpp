#pragma once

// The sample kernels as whole jobs: on generated or given data, verified by the host, and timed.

#include <oclpp/kernels/tuning.hpp>
#include <oclpp/memory/buffer.hpp>

#include <map>

namespace oclpp::measure {

/// The length of each axis, the slowest first.
using Shape = std::vector<std::size_t>;

/// Numbers on the device, in C order and with nothing between them.
struct Data {
    Scalar scalar = Scalar::f32;
    Shape shape;
    Buffer<std::byte> bytes;
};

struct Input {
    std::string_view name;
    std::string_view meaning;
    /// The types that it can have. The first is the one to choose for numbers that have none of them.
    std::vector<Scalar> scalars;
    bool optional = false;
};

struct Setting {
    std::string_view name;
    std::string_view meaning;
    std::string_view usual;
};

class Task;
struct Trial;

struct Sample {
    std::string_view name;
    std::string_view description;
    /// What `Request::n` counts.
    std::string_view n_meaning;
    std::vector<Input> inputs;
    std::vector<Setting> settings;
    /// The names in `Outcome::outputs`, the main one first. Sort has "values" only if it sorted pairs.
    std::vector<std::string_view> outputs;
    /// Those that have an algorithm of their own. Empty if one serves all devices.
    std::vector<kernels::Tuning> tunings;
    Trial (*prepare)(Task&);
    /// Whether `Outcome::picture` is set.
    bool draws = false;
    /// Its inputs have rows and columns, so they take all of a table.
    bool takes_matrices = false;
    bool needs_images = false;
    /// The values of its first setting, if that changes the work. A benchmark gives a figure for each.
    std::vector<std::string_view> variants = {};
};

const std::vector<Sample>& samples();
/// Null if there is none of this name.
const Sample* find_sample(std::string_view name);
/// Throws std::invalid_argument, with the list, for an unknown name.
kernels::Tuning tuning_named(std::string_view name);

struct Request {
    /// The size of generated data; by default one that suits the device. Not together with inputs.
    std::optional<std::size_t> n = {};
    /// None, or all that are not optional. They are in the queue's context, and stay as they are.
    std::map<std::string, Data> inputs = {};
    std::map<std::string, std::string> settings = {};
    kernels::Tuning tuning = kernels::Tuning::automatic;
    /// The timed runs take about so many seconds, but there are at least three.
    double budget = 0.3;
    /// Is told each stage as it starts: "preparing", "building", "timing", "verifying".
    Callback<void(std::string_view)> on_stage = {};
};

struct Verdict {
    /// The first number that is wrong, and what it should be. Empty if none is.
    std::string mismatch;
    /// How many of the result's numbers were compared. Where the host would take long to compute them all,
    /// as for a large product, these are spread evenly over it.
    std::size_t checked = 0;
    std::size_t total = 0;
};

struct Outcome {
    /// As `Sample::n_meaning` says, and in words: "1000 elements", "480 x 640 pixels".
    std::size_t n = 0;
    std::string size;
    /// The algorithm that ran, or `automatic` if the sample has only one.
    kernels::Tuning tuning = kernels::Tuning::automatic;
    Verdict verdict;
    /// The fastest run, from `enq` until the queue is idle, with the data on the device.
    double seconds = 0;
    /// "GB/s" read and written, "Gkey/s" or "GFLOP/s".
    std::string unit;
    double rate = 0;
    /// What the device does at best, measured in the same run and unit: "device copy" or "multiply-adds".
    std::string limit_name;
    double limit = 0;
    std::map<std::string, Data> outputs;
    /// Makes a picture of the result: rows, columns, and perhaps channels. Blur gives its output, whose white
    /// is 255, 65535 or 1.0 by its type; the others give RGB bytes.
    Callback<Data()> picture;

    /// It can pass 1, as for data that fits a cache.
    [[nodiscard]] double share() const { return rate / limit; }
};

/// A wrong result is no exception, but a mismatch in the verdict. Throws std::invalid_argument if the request
/// doesn't suit the sample, and Error if it doesn't suit the device. `queue` must be in order.
Outcome run_sample(const Sample& sample, const Queue& queue, const Request& request);

} // namespace oclpp::measure
