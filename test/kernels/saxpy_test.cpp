#include "fixture.hpp"

#include <oclpp/kernels/saxpy.hpp>

namespace oclpp::test {

TEST_CASE_FIXTURE(OnKernels, "saxpy is right for any length, and writes nothing beyond it") {
    for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
        const kernels::Saxpy saxpy(queue, tuning);
        for (const std::size_t n : cases({0, 1, 3, 4, 5, 4096}, {100003})) {
            const Floats x = random_terms<float>(n, 1);
            Floats expected = random_terms<float>(n, 2);
            const Fenced y(queue, expected);
            saxpy(y.buffer, buffer(x), 2).enq();
            for (std::size_t i = 0; i < n; ++i) {
                expected[i] += 2 * x[i];
            }
            check_same(y.read(), expected);
        }
        CHECK_FAILS(saxpy(buffer(Floats(2)), buffer(Floats(3)), 1), "y has 2 elements and x has 3");
    });
}

TEST_CASE_FIXTURE(OnKernels, "saxpy takes host memory that is not aligned for vectors") {
    const Unaligned y(queue, Floats(9, 1));
    const kernels::Saxpy saxpy(queue, kernels::supported_tunings(device).back());
    saxpy(y.buffer, buffer(Floats(9, 3)), 2).enq();
    CHECK(y.buffer.read_vec() == Floats(9, 7));
}

TEST_CASE_FIXTURE(OnKernels, "saxpy takes more than 2^32 elements") {
    constexpr std::size_t n = (std::size_t{1} << 32U) + 15;
    if (skips_long_test(n * sizeof(float))) {
        return;
    }
    // One buffer as both x and y halves the memory that this takes.
    const auto y = Buffer<float>::with_capacity(queue, n);
    for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
        y.fill(1).enq();
        y.fill(2).offset(n - 20).enq();
        const kernels::Saxpy saxpy(queue, tuning);
        saxpy(y, y, 2).enq();
        Floats part(20);
        for (const std::size_t offset : {std::size_t{0}, n / 2, n - 40, n - 20}) {
            y.read(part).offset(offset).enq();
            CHECK(part == Floats(20, offset == n - 20 ? 6 : 3));
        }
    });
}

} // namespace oclpp::test
