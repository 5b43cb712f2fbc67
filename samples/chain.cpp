// Upload, compute and download, built once and run with new data and a new factor each time.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

int main() {
    const auto pq =
        ProQue::builder()
            .src("kernel void scale(global float* data, float factor) { data[get_global_id(0)] *= factor; }")
            .dims(4)
            .build();
    const auto data = pq.create_buffer<float>();
    const Kernel scale = pq.kernel_builder("scale").arg(data).build();

    std::vector<float> values{1, 2, 3, 4};
    Chain chain(pq.queue());
    chain.then(data.write(values)).then(scale.cmd()).then(data.read(values));

    for (const float factor : {2.0F, 3.0F, 4.0F}) {
        scale.set_arg("factor", factor);
        chain.enq();
    }
    std::cout << "4 * 2 * 3 * 4 = " << values.back() << '\n';
}
