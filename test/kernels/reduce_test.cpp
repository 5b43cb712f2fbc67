#include "fixture.hpp"

#include <oclpp/kernels/reduce.hpp>

#include <cmath>

namespace oclpp::test {
namespace {

using kernels::Reduction;

template <class T, Reduction Kind>
auto on_host(const std::vector<T>& values) {
    using Result = typename kernels::Reduce<T, Kind>::Result;
    if constexpr (Kind != Reduction::sum) {
        return Kind == Reduction::minimum ? std::ranges::min(values) : std::ranges::max(values);
    } else {
        using Wide = std::conditional_t<std::integral<T>, std::uint64_t, double>;
        return static_cast<Result>(
            std::accumulate(values.begin(), values.end(), Wide{},
                            [](Wide sum, T value) { return sum + static_cast<Wide>(value); }));
    }
}

struct OnReduce : OnKernels {
    template <class T, Reduction Kind>
    void check_lengths() const {
        if (lacks<T>()) {
            return;
        }
        for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
            const kernels::Reduce<T, Kind> reduce(queue, tuning);
            for (const std::size_t n :
                 cases({1, 33, (32768 / sizeof(T)) + 3}, {2, 31, 32, 257, 16384, 300007})) {
                INFO(n, " of ", element_type<T>().name());
                std::vector<T> values = Kind == Reduction::sum ? random_terms<T>(n) : random_values<T>(n);
                const auto expected = on_host<T, Kind>(values);
                CHECK(reduce.of(buffer(values)) == expected);
                if (!simulated) {
                    // The last element is the likeliest to be missed.
                    std::iter_swap(Kind == Reduction::minimum ? std::ranges::min_element(values)
                                                              : std::ranges::max_element(values),
                                   values.end() - 1);
                    CHECK(reduce.of(Unaligned(queue, values).buffer) == expected);
                }
            }
        });
    }
};

} // namespace

TEST_CASE_FIXTURE(OnReduce, "reduce is right for any length and alignment") {
    check_lengths<float, Reduction::sum>();
    check_lengths<std::int8_t, Reduction::sum>();
    check_lengths<float, Reduction::minimum>();
    check_lengths<double, Reduction::maximum>();
    check_lengths<std::int16_t, Reduction::maximum>();
}

TEST_CASE_FIXTURE(OnReduce, "reduce misses nothing of long stretches") {
    for (const std::size_t n : cases({1}, {70000003})) {
        const auto ones = Buffer<std::uint8_t>::builder().queue(queue).len(n).fill_val(1).build();
        CHECK(kernels::Sum<std::uint8_t>(queue).of(ones) == n);
    }
}

TEST_CASE_FIXTURE(OnReduce, "reduce is right for every type") {
    if (!skips_long_test()) {
        for_numbers([&]<class T>(T) {
            check_lengths<T, Reduction::sum>();
            check_lengths<T, Reduction::minimum>();
            check_lengths<T, Reduction::maximum>();
        });
    }
}

TEST_CASE_FIXTURE(OnReduce, "reduce gives the identity for no elements") {
    for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
        check_same<float>({kernels::Sum<float>(queue, tuning).of(buffer(Floats())),
                           kernels::Minimum<float>(queue, tuning).of(buffer(Floats()))},
                          {0, infinity});
        CHECK(kernels::Maximum<std::int16_t>(queue, tuning).of(buffer<std::int16_t>({})) == -32768);
    });
}

TEST_CASE_FIXTURE(OnReduce, "reduce keeps a NaN, and orders the zeros, wherever they are") {
    const auto among = [&]<class T>(T others, T one, std::size_t at) {
        std::vector<T> values(simulated ? 100 : 5000, others);
        values[at % values.size()] = one;
        return buffer(values);
    };
    for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
        const kernels::Minimum<float> minimum(queue, tuning);
        for (const std::size_t at : {0U, 1234U, 4999U}) {
            CHECK(std::isnan(minimum.of(among(-infinity, not_a_number, at))));
            check_same<float>({minimum.of(among(0.0F, -0.0F, at))}, {-0.0F});
            if (!lacks<double>()) {
                const kernels::Maximum<double> maximum(queue, tuning);
                CHECK(std::isnan(maximum.of(among(1.0, -std::numeric_limits<double>::quiet_NaN(), at))));
                check_same<double>({maximum.of(among(-0.0, 0.0, at))}, {0.0});
            }
        }
    });
}

TEST_CASE_FIXTURE(OnReduce, "a sum of floats goes on where one running total would stall") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    constexpr std::size_t n = 20'000'000;
    const auto x = Buffer<float>::builder().queue(queue).len(n).fill_val(0.7F).build();
    for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
        CHECK(kernels::Sum<float>(queue, tuning).of(x) == doctest::Approx(0.7 * n).epsilon(2e-5));
    });
}

TEST_CASE_FIXTURE(OnReduce, "reduce may write into its input, and needs room for one result") {
    const kernels::Sum<float> sum(queue);
    const Buffer<float> x = buffer(Floats{1, 2, 3});
    sum(x.create_sub_buffer({}, 0, 1), x).enq();
    CHECK(x.read_vec() == Floats{6, 2, 3});
    CHECK_FAILS(sum(x, x), "reduce needs result to have length 1, but it has 3", "reduce_test.cpp");
    CHECK_FAILS(sum.of({}), "needs a buffer for x, but got an empty handle");
}

TEST_CASE_FIXTURE(OnReduce, "reduce takes more than 2^32 elements") {
    constexpr std::size_t n = (std::size_t{1} << 32U) + 100003;
    if (skips_long_test(n)) {
        return;
    }
    const auto x = Buffer<std::int8_t>::builder().queue(queue).len(n).fill_val(3).build();
    x.fill(-5).offset(n - 50000).enq();
    x.fill(100).offset(n - 1).enq();
    for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
        CHECK(kernels::Sum<std::int8_t>(queue, tuning).of(x) ==
              (3 * (n - 50000)) - (std::size_t{5} * 49999) + 100);
        CHECK(kernels::Maximum<std::int8_t>(queue, tuning).of(x) == 100);
    });
}

} // namespace oclpp::test
