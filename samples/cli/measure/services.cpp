#include "measure/c_api.hpp"
#include "measure/measure.hpp"

#include <algorithm>
#include <ctime>

namespace oclpp::measure {
namespace {

constexpr const char* service_source = R"(
kernel void touch(global float* data) { data[get_global_id(0)] = 1; }
kernel void spin(global uint* state, ulong rounds) {
    uint x = *state;
    for (ulong i = 0; i < rounds; ++i) x = (x ^ (x >> 7)) * 1664525u + 1;
    *state = x;
})";

KernelBuilder service_kernel(const Queue& queue, std::string_view name) {
    return Kernel::builder()
        .program(Program::builder().src(service_source).build(queue.context()))
        .name(name)
        .queue(queue);
}

} // namespace

void pool(const Bench& bench) {
    constexpr int count = 200;
    constexpr std::size_t len = 16384;
    const Queue& queue = bench.queue;
    const Kernel ours = service_kernel(queue, "touch").global_work_size(len).build();
    const Kernel theirs = service_kernel(queue, "touch").build();
    const BufferPool buffers(queue);

    const auto pooled = [&] {
        for (int i = 0; i < count; ++i) {
            ours.cmd().args(buffers.get<float>(len)).enq();
        }
        queue.finish();
    };
    const auto plain = [api = CApi(), context = queue.context().handle(), raw_queue = queue.handle(),
                        kernel = theirs.handle(), len] {
        for (int i = 0; i < count; ++i) {
            cl_int status = CL_SUCCESS;
            cl_mem memory =
                api.clCreateBuffer(context, CL_MEM_READ_WRITE, len * sizeof(float), nullptr, &status);
            must(status);
            must(api.clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&memory)));
            must(api.clEnqueueNDRangeKernel(raw_queue, kernel, 1, nullptr, &len, nullptr, 0, nullptr,
                                            nullptr));
            must(api.clReleaseMemObject(memory));
        }
        must(api.clFinish(raw_queue));
    };
    // One after the other: memory that the pool keeps would spare the driver its own allocations.
    const double plain_time = race({plain})[0];
    const double pooled_time = race({pooled})[0];
    const double plain_beside_pool = race({plain})[0];
    bench.report({"pool 64 KiB",
                  "k/s",
                  count / pooled_time / 1e3,
                  "create and release",
                  count / plain_time / 1e3,
                  {{"the same beside a full pool", count / plain_beside_pool / 1e3}}});
}

void waiting(const Bench& bench) {
    const Queue& queue = bench.queue;
    const Kernel spin =
        service_kernel(queue, "spin").arg(Buffer<uint>::from_slice(queue, {1U})).for_each(1).build();
    constexpr std::uint64_t trial = 1000000;
    spin.set_arg("rounds", trial);
    const double seconds = race({[&] { spin.enq_async().get(); }}, 0.1)[0];
    spin.set_arg("rounds", static_cast<std::uint64_t>(trial / seconds));

    const auto busy_share = [&](WaitMode mode) {
        const std::clock_t before = std::clock();
        const double wall = seconds_of([&] { spin.enq_async().get(mode); });
        return 100 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / wall;
    };
    bench.report({"sleeping wait, process CPU", "%", busy_share(WaitMode::sleep), "the driver's wait",
                  busy_share(WaitMode::driver)});
}

void cache(const Bench& bench) {
    const auto build = [&](bool use_cache) {
        return [&, use_cache] {
            (void)Program::builder().src(service_source).cache(use_cache).build(bench.queue.context());
        };
    };
    const auto times = race({build(true), build(false)});
    bench.report({"build, cached", "ms", times[0] * 1e3, "the driver alone", times[1] * 1e3});
}

} // namespace oclpp::measure
