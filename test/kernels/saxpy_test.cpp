#include "support/support.hpp"

#include <oclpp/kernels/saxpy.hpp>

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "saxpy is right for any length, and writes nothing beyond it") {
    const kernels::Saxpy saxpy(queue);
    for (const std::size_t n : {0U, 1U, 3U, 4U, 5U, 4096U, 100003U}) {
        const auto y = buffer(Floats(n + 4, 1));
        saxpy(y.create_sub_buffer({}, 0, n), buffer(iota<float>(n)), 2).enq();
        Floats expected(n + 4, 1);
        for (std::size_t i = 0; i < n; ++i) {
            expected[i] += 2 * static_cast<float>(i);
        }
        CHECK(y.read_vec() == expected);
    }
    CHECK_FAILS(saxpy(buffer(Floats(2)), buffer(Floats(3)), 1), "y has 2 elements and x has 3");
}

TEST_CASE_FIXTURE(OnQueue, "saxpy takes host memory that is not aligned for vectors") {
    Floats host(10, 1);
    const auto y = Buffer<float>::builder().queue(queue).use_host_slice(std::span(host).subspan(1)).build();
    const kernels::Saxpy saxpy(queue);
    saxpy(y, buffer(Floats(9, 3)), 2).enq();
    CHECK(y.read_vec() == Floats(9, 7));
}

} // namespace oclpp::test
