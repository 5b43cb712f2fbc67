#include "fixture.hpp"

#include <oclpp/kernels/histogram.hpp>

namespace oclpp::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Counts = std::vector<std::uint64_t>;

Counts on_host(const Bytes& bytes) {
    Counts counts(256);
    for (const std::uint8_t byte : bytes) {
        ++counts[byte];
    }
    return counts;
}

} // namespace

TEST_CASE_FIXTURE(OnKernels, "histogram is right for any length and alignment, and for constant data") {
    for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
        const kernels::Histogram histogram(queue, tuning);
        const Fenced counts(queue, Counts(256, 5));
        const auto count = [&](const Buffer<std::uint8_t>& bytes) {
            histogram(counts.buffer, bytes).enq();
            return counts.read();
        };
        for (const std::size_t n : cases({0, 1, 16411}, {7, 8, 16384, 1100009})) {
            INFO(n, " bytes");
            const Bytes bytes = random_values<std::uint8_t>(n);
            check_same(count(buffer(bytes)), on_host(bytes));
            check_same(count(Unaligned(queue, bytes).buffer), on_host(bytes));
            check_same(count(buffer(Bytes(n, 255))), on_host(Bytes(n, 255)));
        }
    });
}

TEST_CASE_FIXTURE(OnKernels, "histogram counts beyond 2^32") {
    constexpr std::size_t n = (std::size_t{1} << 32U) + 100003;
    if (skips_long_test(n)) {
        return;
    }
    const auto bytes = Buffer<std::uint8_t>::builder().queue(queue).len(n).fill_val(3).build();
    bytes.fill(200).offset(n - 5).enq();
    Counts expected(256);
    expected[3] = n - 5;
    expected[200] = 5;
    for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
        const Buffer<std::uint64_t> counts = buffer(Counts(256));
        kernels::Histogram(queue, tuning)(counts, bytes).enq();
        check_same(counts.read_vec(), expected);
    });
}

TEST_CASE_FIXTURE(OnKernels, "histogram needs 256 counts of their own, but no default queue on them") {
    const kernels::Histogram histogram(queue);
    const auto counts = Buffer<std::uint64_t>::builder().context(context).len(256).build();
    histogram(counts, buffer(Bytes{9, 9})).enq();
    check_same(counts.read_vec(queue), on_host({9, 9}));
    CHECK_FAILS(histogram(buffer(Counts(255)), buffer(Bytes(1))),
                "needs counts to have length 256, but it has 255");
    CHECK_FAILS(histogram(counts, counts.as<std::uint8_t>()), "counts and bytes overlap");
}

} // namespace oclpp::test
