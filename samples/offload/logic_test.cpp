// A unit test of host logic. In test mode there is no bundle, and launches are recorded in place of running.

#include "statistics.hpp"

#include <oclpp/offload.hpp>

#include <iostream>

using namespace oclpp;

int main() {
    const Stream stream(Context::builder().device(Device::select()).build());
    const auto guesses = Buffer<float>::with_capacity(stream, 100);
    const auto truth = Buffer<float>::with_capacity(stream, 100);

    const offload::Recorder recorder;
    square_errors(stream, guesses, truth);

    const std::vector<offload::Launch> launches = recorder.launches();
    for (const offload::Launch& launch : launches) {
        std::cout << launch << '\n';
    }
    const bool right = launches.size() == 2 && launches[0].instance == "axpy<float, 16>" &&
                       launches[0].arg(1) == truth && launches[0].arg(2) == -1.0F &&
                       launches[0].for_each == 7 && launches[1].kernel == "square_all";
    return right ? 0 : 1;
}
