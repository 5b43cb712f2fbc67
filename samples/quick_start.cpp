#include <oclpp/oclpp.hpp>

#include <cstdio>

int main() {
    auto pq = oclpp::ProQue::builder()
                  .src("kernel void add(global float* y, float a) { y[get_global_id(0)] += a; }")
                  .dims(1 << 20)
                  .build();
    auto y = pq.create_buffer<float>();
    pq.kernel_builder("add").arg(y).arg(10.0F).build().enq();
    std::printf("y[200007] = %g\n", y.read_vec()[200007]);
}
