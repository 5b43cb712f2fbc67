#include "algorithms_fixture.hpp"

#include <cmath>
#include <thread>

// The build makes this of kernels/algorithms/support.h.
#include "support.h.hpp"

namespace oclpp::test {

using namespace kernels;

TEST_CASE_FIXTURE(OnAlgorithms, "assign computes operands of several types, at any length and in place") {
    for_algorithms([&](const Algorithms& tuned) {
        for (const std::size_t n : lengths()) {
            const std::vector<float> a = random_terms<float>(n);
            const std::vector<std::int8_t> b = random_values<std::int8_t>(n);
            std::vector<float> expected(n);
            for (std::size_t i = 0; i < n; ++i) {
                expected[i] = (2 * a[i]) + static_cast<float>(b[i]) + (i % 3 == 0 ? 0.5F : 0.0F);
            }
            const Fenced<float> y(queue, a);
            const Unaligned<float> odd(queue, a);
            for (const Buffer<float>& from : {y.buffer, odd.buffer}) {
                tuned
                    .assign(y.buffer, 2 * each(from) + cast<float>(each(buffer(b))) +
                                          where(position() % 3 == 0, 0.5F, 0))
                    .enq();
                check_same(y.read(), expected);
            }
        }
    });
}

TEST_CASE_FIXTURE(OnAlgorithms, "operators and built-in functions keep their operands' type") {
    const Expr<uchar> bytes = each(buffer<uchar>({0, 7, 200}));
    CHECK(values_of((bytes + 100) / 2, 3) == std::vector<uchar>{50, 53, 22});
    const Expr<int> i = each(buffer({-7, 0, 9}));
    CHECK(values_of(63 / i + 5 % i + (abs(i) << 8), 3) == Ints{-9 + 5 + 1792, 0, 7 + 5 + 2304});
    CHECK(values_of(clamp(i, -2, 3) + (max)(1, ~i) + cast<int>(!(i > 0) && i != 0), 3) == Ints{5, 1, 4});
    const Expr<float> x = each(buffer<float>({4, 1e20F, not_a_number}));
    CHECK(values_of(cast<short>(-x), 3) == std::vector<short>{-4, -32768, 0});
    CHECK(values_of(where(isnan(x) || x > 5.0F, -1.0F, fma(2.0F, sqrt(x), x)), 3) == Floats{8, -1, -1});
}

TEST_CASE_FIXTURE(OnAlgorithms, "built-in functions of each shape") {
    const Expr<float> x = each(buffer<float>({-2.5F}));
    CHECK(values_of(floor(x) + 10 * copysign(1, x) + 100 * step(-3, x) + mix(0, 1000, fabs(x) - 2) +
                        cast<float>(signbit(x)),
                    1) == Floats{588});
    const Expr<uchar> byte = each(buffer<uchar>({200}));
    CHECK(values_of(add_sat(byte, 100) - popcount(byte) - clz(byte >> 2) - (min)(byte, 50), 1) ==
          std::vector<uchar>{200});
    CHECK(values_of(cross(each(buffer<float3>({{1, 0, 0}})), float3{0, 2, 0}), 1) ==
          std::vector<float3>{{0, 0, 2}});
}

TEST_CASE_FIXTURE(OnAlgorithms, "assign takes vectors") {
    for_algorithms([&](const Algorithms& tuned) {
        const auto points = buffer<float3>({{3, 4, 0}, {0, 0, 2}});
        const auto lengths = buffer<float>({0, 0});
        tuned.assign(lengths, dot(each(points), each(points))).enq();
        CHECK(lengths.read_vec() == Floats{25, 4});
        tuned.assign(points, 2.0F * each(points) + float3{1, 0, 0} + cast<float3>(position())).enq();
        CHECK(points.read_vec() == std::vector<float3>{{7, 8, 0}, {2, 1, 5}});
    });
    // Oclgrind gets a choice between vectors wrong.
    if (!skipped(simulated, "a real device")) {
        CHECK(values_of(cast<uchar2>(each(buffer<float2>({{300, 9}})) / 1) / uchar2{0, 2}, 1) ==
              std::vector<uchar2>{{0, 4}});
    }
}

TEST_CASE_FIXTURE(OnAlgorithms, "a shared part of an expression is computed once, and depth has a limit") {
    Expr<uint> doubled = each(buffer<uint>({1}));
    for (int turn = 0; turn < 31; ++turn) {
        doubled = doubled + doubled;
    }
    CHECK(values_of(doubled, 1) == std::vector{1U << 31U});
    Expr<uint> many = doubled;
    for (uint turn = 0; turn < 300; ++turn) {
        many = many + turn;
    }
    CHECK_FAILS(values_of(many, 1), "above the limit of 960");
    const auto deepen = [&] {
        for (int turn = 0; turn < 1000; ++turn) {
            doubled = ~doubled;
        }
    };
    CHECK_FAILS(deepen(), "deeper than the limit of 1000");
}

TEST_CASE_FIXTURE(OnAlgorithms, "new values and buffers build nothing") {
    const TempFolder cache;
    const ScopedVariable folder("OCLPP_CACHE_DIR", cache.path.string());
    CHECK(values_of(each(buffer({1})) * 2, 1) == Ints{2});
    clear_program_cache();
    CHECK(values_of(each(buffer({1, 2})) * 5, 2) == Ints{5, 10});
    CHECK(program_cache_info().entries == 0);
}

TEST_CASE_FIXTURE(OnAlgorithms, "gather and scatter") {
    const auto x = buffer({10, 20, 30, 40});
    const auto order = buffer<short>({3, 0, 2});
    CHECK(values_of(at(x, each(order)) + at(x, 1), 3) == Ints{60, 30, 50});
    CHECK(values_of(where(position() > 0, at(x, position() - 1), -1), 4) == Ints{-1, 10, 20, 30});
    CHECK(algo.count(each(order) < 3 && at(x, each(order) + 1) > 25).get() == 1);
    algo.scatter(x, each(order), cast<int>(position())).enq();
    CHECK(x.read_vec() == Ints{1, 20, 2, 0});

    const std::size_t n = simulated ? 100 : 100003;
    const Ints values = random_values<int>(n);
    const auto reversed = buffer(values);
    algo.scatter(reversed, (n - 1) - position(), each(reversed)).enq();
    check_same(reversed.read_vec(), Ints(values.rbegin(), values.rend()));
}

TEST_CASE_FIXTURE(OnAlgorithms, "an index outside its buffer is named, and touches nothing") {
    const Fenced<int> x(queue, {10, 20, 30});
    const auto order = buffer({0, -2, 1});
    CHECK_FAILS(at(x.buffer, 3), "index 3", "length 3");
    CHECK_FAILS(values_of(at(x.buffer, each(order)), 3), "assign got the index -2",
                "the at() of expression_test.cpp:", "length 3");
    CHECK_FAILS(values_of(at(buffer(Ints{}), position()), 1), "index 0", "length 0");
    CHECK_FAILS(algo.sum(at(x.buffer, at(order, position() + 1) + 2) * each(order)).get_async().get(),
                "sum got the index 3");
    const Chain scatter = algo.scatter(x.buffer, each(order), 7);
    CHECK_FAILS(scatter.enq(), "scatter got the index -2 for y");
    CHECK(x.read() == Ints{7, 7, 30});
    order.fill(2).enq();
    scatter.enq();
    CHECK(x.read() == Ints{7, 7, 7});
    queue.finish();
}

TEST_CASE_FIXTURE(OnAlgorithms,
                  "a long chain of computed indices builds, and names the first that is outside") {
    constexpr std::uint64_t len = 1U << 20U;
    const auto evens = Buffer<std::uint64_t>::with_capacity(queue, len);
    algo.assign(evens, 2 * position()).enq();
    const auto wanted = buffer<std::uint64_t>({0, 7, 2000000});
    const auto places = buffer<std::uint64_t>({0, 0, 0});
    for_tunings({Tuning::gpu}, [&](Tuning tuning) {
        const Algorithms tuned(queue, tuning);
        const auto search_from = [&](std::uint64_t start) {
            Expr<std::uint64_t> found = start;
            for (std::uint64_t stride = len / 2; stride > 0; stride /= 2) {
                found = where(at(evens, found + (stride - 1)) < each(wanted), found + stride, found);
            }
            tuned.assign(places, found).enq();
        };
        search_from(0);
        CHECK(places.read_vec() == std::vector<std::uint64_t>{0, 4, 1000000});
        CHECK_FAILS(search_from(len), "got the index 1572863 ");
    });
}

TEST_CASE_FIXTURE(OnAlgorithms, "wrong lengths and overlaps are refused") {
    const Fenced<int> part(queue, Ints(4));
    const auto x = buffer({1, 2, 3});
    CHECK_FAILS(algo.assign(x, each(part.buffer)), "assign needs buffers of one length", "3", "4");
    CHECK_FAILS(algo.sum(each(x) + each(part.buffer)), "sum needs buffers of one length");
    CHECK_FAILS(algo.sum(position()), "needs an each()");
    CHECK_FAILS(algo.assign(x, each(x) - at(x, 0)), "overlap");
    CHECK_FAILS(algo.assign(part.buffer, at(part.whole, position())), "overlap");
    CHECK_FAILS(algo.copy_if(part.whole, each(part.buffer), each(part.buffer) > 0), "overlap in part");
    CHECK_FAILS(algo.copy_if(x, each(part.buffer), each(part.buffer) > 0), "room for all 4 values");
    CHECK_FAILS(algo.sum(each(x)).into(buffer<std::int64_t>({0}), 1), "index 1");
    CHECK_FAILS(algo.assign(Buffer<int>(), 0), "empty handle");
    CHECK_FAILS(each(Buffer<int>()), "empty handle");
}

TEST_CASE_FIXTURE(OnAlgorithms, "a Function takes expressions and values, and its errors name both places") {
    const Function<float(int, float2)> scaled(
        "T, GROUP", "const float R = GROUP.y; // Names that the kernels use too.\nreturn T * R;");
    CHECK(values_of(scaled(each(buffer({1, 2})), float2{0, 1.5F}) + scaled(4, 2.0F), 2) == Floats{9.5F, 11});
    CHECK_FAILS((Function<int(int, int)>("a", "return a;")), "each of its 2 parameters");

    const Site site = Site::current();
    const Function<int(int)> broken("a", "int b = a;\nreturn c;", site);
    const std::string place = "<Function of expression_test.cpp:" + std::to_string(site.line()) + ">:2:";
    const std::string caller = "(expression_test.cpp:" + std::to_string(Site::current().line() + 1);
    CHECK_FAILS_AS(BuildError, algo.assign(buffer({0}), broken(1)), place, caller);
}

TEST_CASE_FIXTURE(OnAlgorithms, "Philox gives the known answers of Random123") {
    const Kernel k =
        kernel_of(std::string(embedded::support_h) +
                  "\nkernel void k(global uint4* words, uint2 key) { *words = oclpp_philox(*words, key); }");
    const auto philox = [&](uint4 counter, uint2 key) {
        const auto words = buffer<uint4>({counter});
        k.cmd().args(words, key).for_each(1).enq();
        return words.read_at(0);
    };
    CHECK(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) == uint4{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    CHECK(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}) ==
          uint4{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
    CHECK(values_of(uniform<uint>(0), 4) ==
          std::vector<uint>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(values_of(uniform<ulong>(0), 2) == std::vector<ulong>{0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c});
    CHECK(values_of(uniform<float>(0), 2) == Floats{0x6627e8p-24F, 0xe169c5p-24F});
    CHECK(values_of(uniform<uint>(0x299f31d0a4093822), 6)[5] ==
          philox({1, 0, 0, 0}, {0xa4093822, 0x299f31d0}).y);
}

TEST_CASE_FIXTURE(OnAlgorithms, "random numbers have the right moments, and the two kinds are independent") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    const auto check_moments = [&]<class T>(T) {
        constexpr std::size_t n = 1 << 18;
        const std::vector<T> flat = values_of(uniform<T>(7), n);
        const std::vector<T> bell = values_of(normal<T>(7), n);
        const auto mean = [&](auto term) {
            double sum = 0;
            for (std::size_t i = 0; i < n; ++i) {
                sum += term(double{flat[i]}, double{bell[i]});
            }
            return sum / n;
        };
        CHECK((std::ranges::min(flat) >= 0 && std::ranges::max(flat) < 1));
        CHECK(std::abs(mean([](double u, double) { return u; }) - 0.5) < 0.003);
        CHECK(std::abs(mean([](double, double z) { return z; })) < 0.01);
        CHECK(std::abs(mean([](double, double z) { return z * z; }) - 1) < 0.015);
        CHECK(std::abs(mean([](double, double z) { return z * z * z * z; }) - 3) < 0.1);
        CHECK(std::abs(mean([](double u, double z) { return (u - 0.5) * z * z; })) < 0.005);
    };
    check_moments(0.0F);
    if (!lacks<double>()) {
        check_moments(0.0);
    }
}

TEST_CASE_FIXTURE(OnAlgorithms, "threads share the algorithms") {
    std::array<std::int64_t, 4> sums{};
    std::vector<std::thread> threads;
    threads.reserve(sums.size());
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([&, thread] {
            const auto x = buffer(Ints(100));
            for (int round = 0; round < 10; ++round) {
                algo.assign(x, each(x) + thread).enq();
            }
            sums.at(static_cast<std::size_t>(thread)) = algo.sum(each(x)).get();
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(sums == std::array<std::int64_t, 4>{0, 1000, 2000, 3000});
}

} // namespace oclpp::test
