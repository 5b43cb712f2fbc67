#include "measure/c_api.hpp"
#include "measure/measure.hpp"

namespace oclpp::measure {
namespace {

constexpr int launches_a_run = 5;

struct Vectors {
    explicit Vectors(const Queue& queue)
        : n(fitting_bytes(queue.device(), std::size_t{1} << 30U, 2) / sizeof(float)),
          x(Buffer<float>::from_slice(queue, random_floats(n, 1))),
          y(Buffer<float>::from_slice(queue, random_floats(n, 2))) {}

    std::size_t n;
    Buffer<float> x;
    Buffer<float> y;
};

template <class Cmd>
Callback<void()> repeated(const Queue& queue, const Cmd& command) {
    return [queue, command] {
        for (int i = 0; i < launches_a_run; ++i) {
            command.enq();
        }
        queue.finish();
    };
}

double rate(std::size_t floats_moved, double seconds) {
    return static_cast<double>(floats_moved * sizeof(float) * launches_a_run) / seconds / 1e9;
}

/// Trial division is quick enough below 2^28.
std::size_t prime_below(std::size_t limit) {
    for (std::size_t candidate = limit - 1;; --candidate) {
        std::size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0) {
            ++divisor;
        }
        if (divisor * divisor > candidate) {
            return candidate;
        }
    }
}

} // namespace

void for_each(const Bench& bench) {
    const Vectors v(bench.queue);
    const Program program = Program::builder()
                                .src("kernel void k(global float* y, global const float* x) { "
                                     "y[get_global_id(0)] += x[get_global_id(0)]; }")
                                .build(bench.queue.context());
    const Kernel kernel =
        Kernel::builder().program(program).name("k").queue(bench.queue).args(v.y, v.x).build();
    const std::size_t prime = prime_below(v.n);
    const auto times = race({repeated(bench.queue, kernel.cmd().for_each(prime)),
                             repeated(bench.queue, kernel.cmd().for_each(v.n)),
                             repeated(bench.queue, kernel.cmd().global_work_size(v.n))});

    bench.report({"for_each on a prime",
                  "GB/s",
                  rate(3 * prime, times[0]),
                  "a round size",
                  rate(3 * v.n, times[1]),
                  {{"plain launch, round", rate(3 * v.n, times[2])}}});
}

void launch(const Bench& bench) {
    constexpr int count = 500;
    const Queue& queue = bench.queue;
    const Program program = Program::builder()
                                .src("kernel void k(global float* a, global const float* b, global const "
                                     "float* c, float f) { *a = f; }")
                                .build(queue.context());
    const auto builder = Kernel::builder().program(program).name("k").queue(queue);
    const Kernel ours = builder.build();
    const Kernel theirs = builder.build();
    const auto data = Buffer<float>::from_slice(queue, {0.0F});

    std::vector<Callback<void()>> jobs;
    jobs.emplace_back([&] {
        for (int i = 0; i < count; ++i) {
            ours.cmd().args(data, data, data, static_cast<float>(i)).global_work_size(1).enq();
        }
        queue.finish();
    });
    jobs.emplace_back(
        [api = CApi(), raw_queue = queue.handle(), kernel = theirs.handle(), memory = data.handle()] {
            for (cl_uint index = 0; index < 3; ++index) {
                must(api.clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&memory)));
            }
            const std::size_t one = 1;
            for (int i = 0; i < count; ++i) {
                const auto value = static_cast<float>(i);
                must(api.clSetKernelArg(kernel, 3, sizeof value, &value));
                must(api.clEnqueueNDRangeKernel(raw_queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr,
                                                nullptr));
            }
            must(api.clFinish(raw_queue));
        });
    for (const Peer& peer : bench.peers) {
        jobs.emplace_back([&] {
            peer.launch(queue.handle(), theirs.handle(), data.handle(), count);
            queue.finish();
        });
    }
    const auto times = race(jobs, 2);
    Figure figure{"launch", "us", times[0] * 1e6 / count, "the C API", times[1] * 1e6 / count};
    for (std::size_t i = 0; i < bench.peers.size(); ++i) {
        figure.others.emplace_back(bench.peers[i].name, times[2 + i] * 1e6 / count);
    }
    bench.report(figure);
}

} // namespace oclpp::measure
