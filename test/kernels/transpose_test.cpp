#include "fixture.hpp"

#include <oclpp/kernels/transpose.hpp>

namespace oclpp::test {
namespace {

struct OnTranspose : OnKernels {
    using Shape = std::pair<std::size_t, std::size_t>;

    template <class T>
    void check_shape(const kernels::Transpose<T>& transpose, std::size_t rows, std::size_t columns) const {
        INFO(rows, " by ", columns, " of ", element_type<T>().name());
        const std::vector<T> values = random_values<T>(rows * columns);
        std::vector<T> expected(values.size());
        const Unaligned x(queue, values);
        const Fenced y(queue, expected);
        transpose(y.buffer, x.buffer, rows, columns).enq();
        for (std::size_t i = 0; i < values.size(); ++i) {
            expected[(i % columns * rows) + (i / columns)] = values[i];
        }
        check_same(y.read(), expected);
    }

    template <class T>
    void check_shapes() const {
        for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
            const kernels::Transpose<T> transpose(queue, tuning);
            for (const auto& [rows, columns] :
                 cases<Shape>({{0, 5}, {5, 0}, {1, 1}, {67, 71}},
                              {{1, 1009}, {1009, 1}, {64, 64}, {128, 320}, {521, 263}})) {
                check_shape(transpose, rows, columns);
            }
        });
    }
};

} // namespace

TEST_CASE_FIXTURE(OnTranspose, "transpose is right for any sizes") {
    check_shapes<float>();
    check_shapes<double>();
    check_shapes<std::uint8_t>();
}

TEST_CASE_FIXTURE(OnTranspose, "transpose is right for an output that is stored past the cache") {
    if (!skipped(simulated, "a real device")) {
        // Every second row of the output starts on a cache line.
        check_shape(kernels::Transpose<double>(queue, Tuning::cpu), 2052, 1031);
    }
}

TEST_CASE_FIXTURE(OnTranspose, "transpose is right for every type") {
    if (!skips_long_test()) {
        for_numbers([&]<class T>(T) { check_shapes<T>(); });
    }
}

TEST_CASE_FIXTURE(OnTranspose, "transpose refuses wrong lengths, and working in place") {
    const kernels::Transpose<float> transpose(queue);
    const Buffer<float> x = buffer(Floats(6));
    CHECK_FAILS(transpose(buffer(Floats(6)), x, 2, 4),
                "transpose needs x to hold 2 rows of 4, but its length is 6");
    CHECK_FAILS(transpose(buffer(Floats(5)), x, 2, 3), "y has 5 elements and x has 6");
    CHECK_FAILS(transpose(x, x, 2, 3), "can't work in place");
}

} // namespace oclpp::test
