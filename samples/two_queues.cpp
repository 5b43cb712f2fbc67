// One queue uploads the next batch while another computes. The library orders them; there are no events.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

int main() {
    const auto pq = ProQue::builder()
                        .src(R"(
        kernel void accumulate(global int* sum, global const int* batch) {
            sum[get_global_id(0)] += batch[get_global_id(0)];
        })")
                        .dims(1 << 16)
                        .build();
    const Queue uploads = Queue::builder().context(pq.context()).build();
    const Kernel accumulate = pq.kernel_builder("accumulate").build();
    const auto sum = pq.create_buffer<int>();
    const std::array batches{pq.create_buffer<int>(), pq.create_buffer<int>()};

    for (std::size_t i = 1; i <= 10; ++i) {
        const Buffer<int>& batch = batches[i % 2];
        // The command owns the temporary vector, so not blocking is safe.
        batch.write(std::vector<int>(batch.len(), static_cast<int>(i))).queue(uploads).block(false).enq();
        accumulate.cmd().args(sum, batch).enq();
    }
    std::cout << "1 + ... + 10 = " << sum.read_vec().back() << '\n';
}
