// Writes a buffer in place through a map, and runs a kernel on its second half alone.
#include <oclpp/oclpp.hpp>

#include <iostream>
#include <numeric>

using namespace oclpp;

int main() {
    const auto pq = ProQue::builder()
                        .src("kernel void negate(global int* data) { data[get_global_id(0)] *= -1; }")
                        .dims(2048)
                        .build();
    const auto whole = pq.create_buffer<int>();
    {
        const MemMap<int> map = whole.map().write_invalidate().enq();
        std::iota(map.begin(), map.end(), 0);
    }

    const auto second_half = whole.sub_buffer().offset(1024).build();
    pq.kernel_builder("negate").arg(second_half).for_each(second_half.len()).build().enq();

    const MemMap<const int> seam = whole.map().read().offset(1023).len(2).enq();
    std::cout << "at the seam: " << seam[0] << ' ' << seam[1] << '\n';
}
