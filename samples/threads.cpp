// Four threads share one kernel and one input, each with its own ArgSet, queue and output.
#include <oclpp/oclpp.hpp>

#include <future>
#include <iostream>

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

    const auto work = [&](int factor) {
        const Stream stream(pq.context());
        const auto output = Buffer<int>::with_capacity(stream, input.len());
        const ArgSet set = ArgSet().bind(input, Access::read_only).bind(output, Access::write_only);
        scale.cmd().args(set, factor).queue(stream).enq();
        return output.read_vec().back();
    };
    std::array<std::future<int>, 4> results;
    for (std::size_t t = 0; t < results.size(); ++t) {
        results[t] = std::async(std::launch::async, work, static_cast<int>(t + 1));
    }
    std::cout << "results:";
    for (std::future<int>& result : results) {
        std::cout << ' ' << result.get();
    }
    std::cout << '\n';
}
