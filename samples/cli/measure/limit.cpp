#include "measure/limit.hpp"

#include "measure/c_api.hpp"

namespace oclpp::measure {
namespace {

// Twelve independent chains of vectors keep a CPU's units busy, and a GPU's too.
constexpr const char* multiply_adds_source = R"(
kernel void multiply_adds(global VECTOR* out, float a, int rounds) {
    VECTOR chains[12];
#pragma unroll
    for (int i = 0; i < 12; ++i) {
        chains[i] = out[get_global_id(0)] + (float)i;
    }
    for (int turn = 0; turn < rounds; ++turn) {
#pragma unroll
        for (int i = 0; i < 48; ++i) {
            chains[i % 12] = chains[i % 12] * a + a;
        }
    }
#pragma unroll
    for (int i = 1; i < 12; ++i) {
        chains[0] += chains[i];
    }
    out[get_global_id(0)] = chains[0];
})";

// A CPU reads a cache line before an ordinary store to it, so that a plain copy would move half as much again
// as it is credited with.
constexpr const char* copy_source = R"(
kernel void copy(global uint16* to, global const uint16* from) {
#if defined(__clang__) && defined(__x86_64__)
    __builtin_nontemporal_store(from[get_global_id(0)], to + get_global_id(0));
#else
    to[get_global_id(0)] = from[get_global_id(0)];
#endif
})";

/// Something that a device does as fast as it can.
struct Yardstick {
    std::string name;
    /// What one run does: bytes read and written, or operations.
    double work = 0;
    Job job;
};

KernelBuilder kernel_of(const Queue& queue, const ProgramBuilder& program, std::string_view name) {
    return Kernel::builder().program(program.build(queue.context())).name(name).queue(queue);
}

/// A copy between two buffers. On a CPU it grows with the bytes that the trial moves, so that the caches help
/// neither more than the other.
Yardstick device_copy(const Queue& queue, double trial_bytes) {
    const Device device = queue.device();
    const bool on_cpu = device.type() == DeviceType::cpu;
    const std::size_t like_trial = std::bit_floor(static_cast<std::size_t>(trial_bytes / 2));
    const std::size_t usual = on_cpu ? std::max(like_trial, std::size_t{1} << 26U) : std::size_t{1} << 30U;
    const std::size_t bytes = device.traits().is_simulated ? 4096 : fitting_bytes(device, usual, 8);
    const auto builder =
        Buffer<uint4>::builder().queue(queue).len(bytes / sizeof(uint4)).fill_val({1, 2, 3, 4});
    const Buffer<uint4> from = builder.build();
    const Buffer<uint4> to = builder.build();
    Job job = [from, to] { from.copy(to).enq(); };
    if (on_cpu) {
        // A CPU's driver copies on one core.
        const Kernel kernel = kernel_of(queue, Program::builder().src(copy_source), "copy")
                                  .args(to.as<uint16>(), from.as<uint16>())
                                  .build();
        job = [kernel, len = bytes / sizeof(uint16)] { kernel.cmd().for_each(len).enq(); };
    }
    return {"device copy", 2 * static_cast<double>(bytes), job};
}

Yardstick multiply_adds(const Queue& queue) {
    const Device device = queue.device();
    const bool on_cpu = device.type() == DeviceType::cpu;
    const bool simulated = device.traits().is_simulated;
    cl_uint native = 0;
    must(CApi().clGetDeviceInfo(device.handle(), CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof native, &native,
                                nullptr));
    const std::size_t width = std::clamp<std::size_t>(native, 4, 16);
    const std::size_t group =
        on_cpu || simulated ? 1 : std::min<std::size_t>(128, device.max_work_group_size());
    const std::size_t items = std::size_t{device.compute_units()} * 64 * group;
    // llvmpipe, which limits loops, is a hundred times slower than other drivers for a CPU.
    const int usual_rounds = on_cpu && device.traits().most_loop_turns == SIZE_MAX ? 8192 : 256;
    const int rounds = simulated ? 1 : usual_rounds;
    const auto out = Buffer<float>::from_slice(queue, random_floats(items * width, 1));
    const Kernel kernel =
        kernel_of(queue, Program::builder().src(multiply_adds_source).define("VECTOR", text("float", width)),
                  "multiply_adds")
            .args(unchecked(out), 0.5F, rounds)
            .global_work_size(items)
            .local_work_size(group)
            .build();
    return {"multiply-adds", static_cast<double>(items * width) * rounds * 48 * 2,
            [kernel] { kernel.enq(); }};
}

} // namespace

Timing time_beside_limit(const Queue& queue, const Trial& trial, const std::vector<Job>& jobs,
                         double budget) {
    const Yardstick yardstick =
        trial.unit.bytes == 0 ? multiply_adds(queue) : device_copy(queue, trial.work * trial.unit.bytes);
    // On a GPU several runs go at once, so that the wait at the end counts for little.
    const int repeats = !trial.uses_up_input && queue.device().type() == DeviceType::gpu ? 5 : 1;
    const auto waiting = [&](const Job& job) -> Job {
        return [&, job] {
            for (int i = 0; i < repeats; ++i) {
                job();
            }
            queue.finish();
        };
    };
    std::vector<Job> all(jobs.size());
    std::ranges::transform(jobs, all.begin(), waiting);
    all.push_back(waiting(yardstick.job));

    trial.reset();
    Timing timing{{}, yardstick.name};
    for (const std::vector<double>& runs :
         race_runs(all, budget, trial.uses_up_input ? waiting(trial.reset) : Job())) {
        timing.seconds.push_back(runs.front() / repeats);
    }
    timing.limit = yardstick.work / std::max(trial.unit.bytes, 1.0) / timing.seconds.back() / 1e9;
    timing.seconds.pop_back();
    return timing;
}

} // namespace oclpp::measure
