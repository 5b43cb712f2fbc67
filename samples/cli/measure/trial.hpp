#pragma once

#include "measure/judge.hpp"
#include "measure/measure.hpp"

namespace oclpp::measure {

/// Enqueues work, and need not wait for it.
using Job = Callback<void()>;

/// What a rate counts, by the billion and second.
struct Unit {
    std::string_view name;
    /// How many bytes a copy reads and writes for each. With 0, multiply-adds are the limit.
    double bytes;
};
constexpr Unit bytes_moved{"GB/s", 1};
constexpr Unit operations{"GFLOP/s", 0};

/// A sample with its data on the device.
struct Trial {
    std::size_t n = 0;
    std::string size = {};
    Unit unit = bytes_moved;
    /// How many of the unit's things one run does.
    double work = 0;
    std::map<std::string, Data> outputs = {};

    /// Builds our kernel. Its job makes the call as a user would, so what that allocates is timed.
    Callback<Job(kernels::Tuning)> build = {};
    /// The same for another library, on generated data. The job is empty if that has no such kernel.
    Callback<Job(const KernelPeer&)> of_peer = {};
    /// Restores what a run changes, and spoils what it only writes.
    Job reset = {};
    /// Whether each timed run needs a `reset` too, as a sort does.
    bool uses_up_input = false;
    Callback<Verdict()> verify = {};
    Callback<Data()> picture = {};

    [[nodiscard]] double rate(double seconds) const { return work / seconds / 1e9; }

    /// Runs `job` once from the start.
    [[nodiscard]] Verdict judge(const Job& job) const {
        reset();
        job();
        return verify();
    }
};

/// Fills an output with bytes that are unlikely to be right.
inline Job spoil(const Data& output) {
    return [output] { output.bytes.fill(std::byte{0xfe}).enq(); };
}

/// For `Trial::of_peer`: calls a peer's `function` with the queue and `args`.
template <class Function, class... Args>
auto peer_call(const Queue& queue, Function KernelPeer::* function, Args... args) {
    return [=](const KernelPeer& peer) {
        const Function& call = peer.*function;
        return call ? Job([call, queue, args...] { call(queue.handle(), args...); }) : Job();
    };
}

/// The one of the sample's tunings that `tuning` comes to on `device`, or `automatic` if it has none.
kernels::Tuning algorithm_for(const Sample& sample, kernels::Tuning tuning, const Device& device);

Sample saxpy_sample();
Sample reduce_sample();
Sample scan_sample();
Sample sort_sample();
Sample sgemm_sample();
Sample transpose_sample();
Sample histogram_sample();
Sample blur_sample();
Sample mandelbrot_sample();
Sample nbody_sample();

} // namespace oclpp::measure
