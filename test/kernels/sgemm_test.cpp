#include "fixture.hpp"

#include <oclpp/kernels/sgemm.hpp>

namespace oclpp::test {
namespace {

using kernels::Product;

Floats on_host(Floats c, const Floats& a, const Floats& b, const Product& product) {
    const auto [m, n, k, alpha, beta] = product;
    for (std::size_t i = 0; i < m * n; ++i) {
        float sum = 0;
        for (std::size_t term = 0; term < k; ++term) {
            sum += a[(i / n * k) + term] * b[(term * n) + (i % n)];
        }
        c[i] = (alpha * sum) + (beta * c[i]);
    }
    return c;
}

struct OnSgemm : OnKernels {
    template <class Body>
    void for_sgemms(Body body) const {
        for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) { body(kernels::Sgemm(queue, tuning)); });
    }
};

} // namespace

TEST_CASE_FIXTURE(OnSgemm, "sgemm is right for any sizes") {
    for (const Product& product : cases<Product>({{0, 3, 2},
                                                  {3, 0, 2},
                                                  {3, 2, 0, 2, 3},
                                                  {7, 132, 20, 2, -3},
                                                  {131, 5, 9, 1, 1},
                                                  {3, 12, 16, 2, -3}},
                                                 {{1, 1, 1},
                                                  {1, 1, 1009},
                                                  {1, 1, 70001, 2, 3},
                                                  {300, 1, 700},
                                                  {1, 301, 700},
                                                  {7, 17, 70001, 1, 2},
                                                  {128, 128, 8},
                                                  {256, 256, 64},
                                                  {6, 16, 256},
                                                  {197, 131, 263, -0.5F, 2},
                                                  {389, 260, 12, 1, 1},
                                                  {5, 4, 4},
                                                  {131, 132, 24, 2, 1},
                                                  {2, 130, 16, 1, 1},
                                                  {2, 131, 15, 1, 1},
                                                  {3, 8, 0, 1, 2}})) {
        INFO(product.m, " by ", product.n, " by ", product.k);
        const Floats a = random_terms<float>(product.m * product.k, 1);
        const Floats b = random_terms<float>(product.k * product.n, 2);
        const Floats c = random_terms<float>(product.m * product.n, 3);
        const Floats expected = on_host(c, a, b, product);
        for_sgemms([&](const kernels::Sgemm& sgemm) {
            const Fenced result(queue, c);
            sgemm(result.buffer, buffer(a), buffer(b), product).enq();
            CHECK(result.read() == expected);
        });
    }
}

TEST_CASE_FIXTURE(OnSgemm, "sgemm takes transposes, leading dimensions and offsets") {
    /// `values` as a part of a larger buffer, whose other elements would spoil any sum.
    const auto stored = [](const Floats& values, std::size_t rows, bool transposed, std::size_t gap) {
        const std::size_t columns = values.size() / rows;
        const std::size_t leading = (transposed ? rows : columns) + gap;
        Floats all(gap + ((transposed ? columns : rows) * leading) - gap, not_a_number);
        for (std::size_t i = 0; i < values.size(); ++i) {
            all[gap + (transposed ? (i % columns * leading) + (i / columns)
                                  : (i / columns * leading) + (i % columns))] = values[i];
        }
        return std::pair(all, leading);
    };
    // With a gap of 4, all rows of the first product start on 16 bytes.
    for (const auto& [product, gap] :
         cases<std::pair<Product, std::size_t>>({{{12, 20, 36, 2, -3}, 4}}, {{{35, 41, 309, 2, -3}, 3}})) {
        const Floats a = random_terms<float>(product.m * product.k, 1);
        const Floats b = random_terms<float>(product.k * product.n, 2);
        const Floats c = random_terms<float>(product.m * product.n, 3);
        for_sgemms([&, product = product, gap = gap](const kernels::Sgemm& sgemm) {
            // A bit for each of A, B and C.
            for (const unsigned turned : cases<unsigned>({3}, {0, 1, 2, 4, 7})) {
                INFO(product.m, " rows, transposed ", turned);
                Buffer<float> last;
                const auto matrix = [&](const Floats& values, std::size_t rows, unsigned bit) {
                    const auto [all, leading] = stored(values, rows, (turned & bit) != 0, gap);
                    const kernels::Matrix plain(last = buffer(all), leading, gap);
                    return (turned & bit) != 0 ? plain.transposed() : plain;
                };
                const kernels::Matrix of_a = matrix(a, product.m, 1);
                const kernels::Matrix of_b = matrix(b, product.k, 2);
                sgemm(matrix(c, product.m, 4), of_a, of_b, product).enq();
                Floats got = last.read_vec();
                // A sum of 0 may have either sign.
                std::ranges::replace(got, -0.0F, 0.0F);
                Floats expected = stored(on_host(c, a, b, product), product.m, (turned & 4U) != 0, gap).first;
                std::ranges::replace(expected, -0.0F, 0.0F);
                check_same(got, expected);
            }
        });
    }
}

TEST_CASE_FIXTURE(OnSgemm, "sgemm takes unaligned host memory, and one matrix as both factors") {
    const Product product{.m = 16, .n = 16, .k = 16, .beta = 1};
    const Floats a = random_terms<float>(256);
    for_sgemms([&](const kernels::Sgemm& sgemm) {
        const Unaligned factor(queue, a);
        const Unaligned c(queue, a);
        sgemm(c.buffer, factor.buffer, factor.buffer, product).enq();
        CHECK(c.buffer.read_vec() == on_host(a, a, a, product));
    });
}

TEST_CASE_FIXTURE(OnSgemm, "sgemm ignores what has the factor zero, and keeps an infinity in its row") {
    for_sgemms([&](const kernels::Sgemm& sgemm) {
        const Buffer<float> c = buffer(Floats(2, not_a_number));
        sgemm(c, buffer(Floats{2, infinity}), buffer(Floats{3}), {.m = 2, .n = 1, .k = 1}).enq();
        CHECK(c.read_vec() == Floats{6, infinity});
        sgemm(c, buffer(Floats(2, not_a_number)), buffer(Floats{3}),
              {.m = 2, .n = 1, .k = 1, .alpha = 0, .beta = 2})
            .enq();
        CHECK(c.read_vec() == Floats{12, infinity});
    });
}

TEST_CASE_FIXTURE(OnSgemm, "sgemm refuses wrong lengths, and working in place") {
    const kernels::Sgemm sgemm(queue);
    const Buffer<float> four = buffer(Floats(4));
    const Buffer<float> none = buffer(Floats());
    CHECK_FAILS(sgemm(buffer(Floats(6)), four, four, {2, 3, 2}),
                "sgemm needs b to hold 2 rows of 3, but its length is 4");
    CHECK_FAILS(sgemm(four, buffer(Floats(4)), four, {2, 2, 2}), "c and b overlap");
    CHECK_FAILS(sgemm(buffer(Floats(4)), kernels::Matrix(four, 1), four, {2, 2, 2}),
                "the leading dimension of a to be at least its 2 stored columns, but it is 1");
    CHECK_FAILS(sgemm(buffer(Floats(4)), four, kernels::Matrix(four, 2, 1), {2, 2, 2}),
                "b to hold 2 rows of 2 that start 2 apart, from element 1 on, but its length is 4");
    CHECK_FAILS(sgemm(buffer(Floats(4)), four, kernels::Matrix(four, SIZE_MAX), {2, 2, 2}),
                "b to hold 2 rows");
    constexpr std::size_t wraps_when_squared = std::size_t{1} << 32U;
    CHECK_FAILS(sgemm(none, none, none, {wraps_when_squared, wraps_when_squared, 0}),
                "needs c to hold 4294967296 rows");
}

} // namespace oclpp::test
