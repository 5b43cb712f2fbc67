#include <oclpp/oclpp.hpp>

#include <iostream>

int main() {
    const auto pq =
        oclpp::ProQue::builder().src("kernel void answer(global int* out) { *out = 42; }").dims(1).build();
    const auto out = pq.create_buffer<int>();
    pq.kernel_builder("answer").arg(out).build().enq();
    std::cout << "oclpp " << oclpp::version() << " says " << out.read_vec()[0] << '\n';
}
