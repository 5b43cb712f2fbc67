// Four threads share one kernel and one input, each with its own ArgSet, queue and output.
#include <oclpp/oclpp.hpp>

#include <iostream>
#include <thread>

using namespace oclpp;

int main() {
    const auto pq = ProQue::builder()
                        .src(R"(
        kernel void scale(global const int* in, global int* out, int factor) {
            out[get_global_id(0)] = factor * in[get_global_id(0)];
        })")
                        .dims(1024)
                        .build();
    const auto input = pq.buffer_builder<int>().fill_val(10).build();
    const Kernel scale = pq.kernel_builder("scale").build();

    std::array<int, 4> results{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(results.size());
        for (std::size_t t = 0; t < results.size(); ++t) {
            threads.emplace_back([&, t] {
                const Stream stream(pq.context());
                const auto output = Buffer<int>::with_capacity(stream, input.len());
                const ArgSet set = ArgSet().bind(input, Access::read_only).bind(output, Access::write_only);
                scale.cmd().args(set, t + 1).queue(stream).enq();
                results[t] = output.read_vec().back();
            });
        }
    }
    std::cout << "results: " << results[0] << ' ' << results[1] << ' ' << results[2] << ' ' << results[3]
              << '\n';
}
