// Two iterations that each look at the device's result before going on, with no thread blocked meanwhile.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

namespace {

// By value: a coroutine outlives its caller's temporaries.
Future<int> steps_to_one(Kernel collatz, Buffer<int> number) {
    for (int steps = 1;; ++steps) {
        collatz.cmd().args(number).enq();
        auto read = number.read_vec_async();
        if ((co_await read)[0] == 1) {
            co_return steps;
        }
    }
}

} // namespace

int main() {
    const auto pq = ProQue::builder()
                        .src("kernel void collatz(global int* n) { *n = *n % 2 ? 3 * *n + 1 : *n / 2; }")
                        .dims(1)
                        .build();
    const Kernel collatz = pq.kernel_builder("collatz").build();
    const auto [from_27, from_97] = when_all(steps_to_one(collatz, Buffer<int>::from_slice(pq.queue(), {27})),
                                             steps_to_one(collatz, Buffer<int>::from_slice(pq.queue(), {97})))
                                        .get();
    std::cout << "27 takes " << from_27 << " steps, and 97 takes " << from_97 << '\n';
}
