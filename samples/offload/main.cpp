// Generic kernels, called from templates and built into the executable.

#include "blas.hpp"
#include "statistics.hpp"

#include <iostream>

using namespace oclpp;

int main() try {
    const Stream stream(Context::builder().device(Device::select()).build());

    const auto counts = Buffer<int>::from_slice(stream, std::vector{1, 2, 3});
    axpy(stream, counts, counts, 10);

    const auto guesses = Buffer<float>::with_capacity(stream, 100);
    offload::kernel<"ramp">(stream).cmd().args(guesses).for_each(guesses.len()).enq();
    square_errors(stream, guesses, Buffer<float>::from_slice(stream, std::vector(100, 90.0F)));

    std::cout << offload::mode << " mode, from " << offload::bundle().form("ramp", stream.context()) << ": "
              << counts.read_vec().back() << ' ' << guesses.read_vec().back() << '\n';
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
