// Gets one result from a bundle. Usage: offload_start BUNDLE ITEMS
// Prints the form that the kernel came from, the seconds since main began, and whether the driver is PoCL.
#include <oclpp/oclpp.hpp>
#include <oclpp/offload/bundle.hpp>

#include <chrono>
#include <iostream>

using namespace oclpp;

int main(int argc, char** argv) try {
    const auto start = std::chrono::steady_clock::now();
    if (argc != 3) {
        throw std::invalid_argument("usage: offload_start BUNDLE ITEMS");
    }
    constexpr std::string_view instance = "axpy<float>";
    const std::size_t n = std::stoul(argv[2]);
    const offload::Bundle bundle = offload::Bundle::open(argv[1]);
    const Queue queue = Queue::builder().context(Context::builder().device(Device::select()).build()).build();
    const auto x = Buffer<float>::from_slice(queue, std::vector(n, 3.0F));
    const auto y = Buffer<float>::from_slice(queue, std::vector(n, 1.0F));
    bundle.kernel(instance, queue).cmd().args(y, x, 2.0F).for_each(n).enq();
    const std::vector<float> result = y.read_vec();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

    if (result != std::vector(n, 7.0F)) {
        throw std::runtime_error("the kernel gave a wrong result");
    }
    std::cout << bundle.form(instance, queue.context()) << ' ' << took.count() << ' '
              << (queue.device().platform().backend() == Backend::pocl ? "pocl" : "other") << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
