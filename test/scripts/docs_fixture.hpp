#pragma once

// What the code in the manual takes as given. docs/guide.md tells the reader the same.

#include "samples/graphics/headless_gl.hpp"
#include "samples/graphics/headless_vulkan.hpp"

#include <oclpp/core.hpp>
#include <oclpp/gl.hpp>
#include <oclpp/oclpp.hpp>
#include <oclpp/offload.hpp>
#include <oclpp/vulkan.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>

using namespace oclpp;

/// Each block gets new ones.
struct Given {
    Context context = Context::builder().build();
    Queue queue = Queue::builder().context(context).build();
    Queue other_queue = Queue::builder().context(context).build();
    Stream stream{queue};
    Program program = Program::builder()
                          .src("kernel void saxpy(global float* y, global const float* x, float a) {"
                               "    y[get_global_id(0)] += a * x[get_global_id(0)];"
                               "}")
                          .build(context);
    Kernel saxpy = Kernel::builder().program(program).name("saxpy").queue(queue).build();
    std::size_t n = 1024;
    /// 0, 1, 2, and so on.
    std::vector<float> host = counting();
    Buffer<float> x = Buffer<float>::from_slice(queue, host);
    /// All zeros.
    Buffer<float> y = Buffer<float>::from_slice(queue, std::vector<float>(n));

private:
    [[nodiscard]] std::vector<float> counting() const {
        std::vector<float> numbers(n);
        std::iota(numbers.begin(), numbers.end(), 0.0F);
        return numbers;
    }
};

/// Whether a block has asked for a CPU device on a machine that has none.
inline bool lacks_a_cpu(const std::exception& error) {
    return std::string_view(error.what()).starts_with("no device matches 'cpu'") &&
           std::ranges::count(Device::list(), DeviceType::cpu, [](const Device& d) { return d.type(); }) == 0;
}

template <class Block>
int run_block() try {
    Block block;
    block.run();
    block.queue.finish();
    block.other_queue.finish();
    return 0;
} catch (const Unsupported& lacking) {
    std::cout << "skipped: " << lacking.what() << '\n';
    return 77;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return lacks_a_cpu(error) ? 77 : 1;
}
