#include "algorithms_fixture.hpp"

#include <cmath>
#include <numeric>

namespace oclpp::test {
namespace {

using namespace kernels;

/// A word is the map x -> high * x + low, in 16 bits. To do one after another is associative, and does not
/// commute.
uint composed(uint first, uint second) {
    return (((second >> 16U) * (first >> 16U)) << 16U) |
           ((((second >> 16U) * (first & 0xFFFFU)) + second) & 0xFFFFU);
}
constexpr uint no_change = 1U << 16U;
constexpr std::string_view composition =
    "return (b >> 16) * (a >> 16) << 16 | (((b >> 16) * (a & 0xFFFF) + b) & 0xFFFF);";

template <class T>
void check_folds(const OnAlgorithms& on, const Algorithms& algo) {
    for (const std::size_t n : on.lengths()) {
        CAPTURE(n);
        const std::vector<T> host = random_terms<T>(n);
        const Expr<T> x = each(on.buffer(host));
        using Sum = decltype(algo.sum(x).get());
        using Wrapping = std::conditional_t<std::integral<T>, ulong, T>;
        CHECK(algo.sum(x).get() == static_cast<Sum>(std::accumulate(
                                       host.begin(), host.end(), Wrapping{}, [](Wrapping sum, T value) {
                                           return sum + static_cast<Wrapping>(value);
                                       })));
        const auto least = std::ranges::min_element(host);
        CHECK(algo.argmin(x).get() == least - host.begin());
        CHECK((n == 0 || algo.maximum(x).get() == std::ranges::max(host)));
    }
}

template <class T>
void check_scan_and_compaction(const OnAlgorithms& on, const Algorithms& algo) {
    for (const std::size_t n : on.lengths()) {
        CAPTURE(n);
        const std::vector<T> host = random_terms<T>(n);
        std::vector<T> expected(n);
        std::inclusive_scan(host.begin(), host.end(), expected.begin(), [](T a, T b) {
            using Wrapping = std::conditional_t<std::integral<T>, ulong, T>;
            return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
        });
        const Fenced<T> x(on.queue, host);
        algo.inclusive_scan(x.buffer, each(x.buffer)).enq();
        CHECK((x.read() == expected));

        x.buffer.write(host).enq();
        expected = host;
        const auto end = std::ranges::copy_if(host, expected.begin(), [](T value) { return value > 5; }).out;
        CHECK(algo.copy_if(x.buffer, each(x.buffer), each(x.buffer) > 5).get() == end - expected.begin());
        check_same(x.read(), expected);
    }
}

template <class T>
void check_sorts(const OnAlgorithms& on) {
    for (const Order order : {Order::ascending, Order::descending}) {
        for (const std::size_t n : on.cases({0, 300}, {70001})) {
            std::vector<T> host = random_values<T>(n);
            std::copy_n(host.begin(), n / 4, host.rbegin());
            std::vector<std::int64_t> positions(n);
            std::iota(positions.begin(), positions.end(), 0);
            const auto key = [&](std::int64_t position) { return host[static_cast<std::size_t>(position)]; };
            // Equal keys keep their order.
            std::ranges::sort(positions, [&](std::int64_t a, std::int64_t b) {
                const bool is_before = (key(a) < key(b)) == (order == Order::ascending);
                return key(a) == key(b) ? a < b : is_before;
            });
            std::vector<T> sorted(n);
            std::ranges::transform(positions, sorted.begin(), key);

            const Fenced<T> keys(on.queue, host);
            const auto indices = Buffer<std::int64_t>::with_capacity(on.queue, n);
            Chain()
                .then(on.algo.argsort(indices, each(keys.buffer), order))
                .then(on.algo.sort(keys.buffer, order))
                .enq();
            check_same(indices.read_vec(), positions);
            check_same(keys.read(), sorted);
        }
    }
}

/// A narrow, a usual and a wide type, and all the others in the long tests.
template <class Body>
void for_some_numbers(const OnAlgorithms& on, Body body) {
    for_numbers([&]<class T>(T zero) {
        if ((OneOf<T, std::int8_t, float, std::uint64_t> || !variable("OCLPP_TEST_LONG").empty()) &&
            !on.lacks<T>()) {
            INFO(element_type<T>().name());
            body(zero);
        }
    });
}

} // namespace

TEST_CASE_FIXTURE(OnAlgorithms, "sums, extremes and their positions") {
    for_tunings({Tuning::cpu, Tuning::gpu}, [&](Tuning tuning) {
        for_some_numbers(*this, [&]<class T>(T) { check_folds<T>(*this, Algorithms(queue, tuning)); });
    });
}

TEST_CASE_FIXTURE(OnAlgorithms, "a NaN wins, ties go to the first, and nothing gives the identity") {
    const Expr<float> x = each(buffer<float>({1, 5, 5, not_a_number, not_a_number}));
    CHECK(algo.argmax(x).get() == 3);
    CHECK(algo.argmax(where(isnan(x), 0, x)).get() == 1);
    CHECK(algo.argmax(each(buffer<float>({-infinity, -infinity}))).get() == 0);
    CHECK(std::isnan(algo.minimum(x).get()));
    CHECK(algo.minimum(each(buffer(Floats{}))).get() == infinity);
}

TEST_CASE_FIXTURE(OnAlgorithms, "conditions are counted, and values stay on the device") {
    const Expr<int> x = each(buffer({3, 0, 4}));
    const Expr<int> none = each(buffer(Ints{}));
    CHECK(algo.count(x > 0).get_async().get() == 2);
    CHECK((algo.any(x > 3).get() && !algo.any(x > 4).get() && !algo.any(none > 0).get()));
    CHECK((algo.all(x > -1).get() && !algo.all(x > 0).get_async().get() && algo.all(none > 0).get()));

    const auto scalars = buffer<float>({2, 0, 9});
    const Chain step = algo.sum(at(scalars, 0) * cast<float>(x) + at(scalars, 1)).into(scalars, 1);
    step.enq();
    step.enq();
    CHECK(scalars.read_vec() == Floats{2, 56, 9});
}

TEST_CASE_FIXTURE(OnAlgorithms, "scans and copy_if, in place") {
    for_algorithms([&](const Algorithms& tuned) {
        for_some_numbers(*this, [&]<class T>(T) { check_scan_and_compaction<T>(*this, tuned); });
    });
    const auto places = buffer<uint2>({{9, 9}, {9, 9}, {9, 9}});
    const auto y = buffer({4, 0, 6});
    CHECK(algo.copy_if(places, cast<uint2>(position()), each(y) != 0).get() == 2);
    CHECK(places.read_vec() == std::vector<uint2>{{0, 0}, {2, 2}, {9, 9}});
    algo.exclusive_scan(y, each(y) * each(y)).enq();
    CHECK(y.read_vec() == Ints{0, 16, 16});
}

TEST_CASE_FIXTURE(OnAlgorithms, "a user's function need not commute") {
    const Function<uint(uint, uint)> compose("a, b", composition);
    for_algorithms([&](const Algorithms& tuned) {
        for (const std::size_t n : lengths()) {
            CAPTURE(n);
            // An even factor would soon wipe out all that came before it.
            std::vector<uint> maps = random_values<uint>(n);
            const auto x = buffer(maps);
            std::ranges::for_each(maps, [](uint& map) { map |= no_change; });
            CHECK(tuned.reduce(each(x) | no_change, no_change, compose).get() ==
                  std::accumulate(maps.begin(), maps.end(), no_change, composed));

            std::vector<uint> expected(n);
            const Fenced<uint> y(queue, expected);
            std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), composed);
            tuned.inclusive_scan(y.buffer, each(x) | no_change, no_change, compose).enq();
            check_same(y.read(), expected);
            std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), no_change, composed);
            tuned.exclusive_scan(y.buffer, each(x) | no_change, no_change, compose).enq();
            check_same(y.read(), expected);
        }
    });
    const Function<float(float, float)> larger("a, b", "return fmax(a, b);");
    CHECK(algo.reduce(each(buffer<float>({-3, -2})), -infinity, larger).get() == -2);
}

TEST_CASE_FIXTURE(OnAlgorithms, "keys of any width are sorted both ways, and equal ones keep their order") {
    for_some_numbers(*this, [&]<class T>(T) { check_sorts<T>(*this); });
    if (!lacks<double>()) {
        const auto keys = buffer<double>({1700000003.25, 0.0, -0.0, -1e300, 1700000001.5});
        algo.sort(keys).enq();
        check_same(keys.read_vec(), {-1e300, -0.0, 0.0, 1700000001.5, 1700000003.25});
    }
    const auto x = buffer({30, -10, 20});
    algo.argsort(x, abs(each(x) - 22)).enq();
    CHECK(x.read_vec() == Ints{2, 0, 1});
    CHECK_FAILS(algo.argsort(Buffer<std::int8_t>::with_capacity(queue, 129), position()), "129 positions",
                "char");
}

TEST_CASE_FIXTURE(OnAlgorithms, "the algorithms take more than 2^32 elements") {
    constexpr std::size_t n = (std::size_t{1} << 32U) + 4099;
    if (skips_long_test(n)) {
        return;
    }
    const auto x = Buffer<uchar>::with_capacity(queue, n);
    algo.assign(x, cast<uchar>(position() == n - 2) + 1).enq();
    CHECK(algo.sum(each(x)).get() == n + 1);
    CHECK(algo.argmax(each(x)).get() == n - 2);
    CHECK(algo.reduce(each(x), 0, Function<uchar(uchar, uchar)>("a, b", "return a | b;")).get() == 3);
    CHECK(algo.copy_if(x, each(x) + 4, position() != 0).get() == n - 1);
    CHECK(x.read_vec(n - 4, 4) == std::vector<uchar>{5, 6, 5, 1});
    algo.inclusive_scan(x, 1).enq();
    CHECK(x.read_at(n - 1) == static_cast<uchar>(n));
    if (!skips_long_test(2 * n)) {
        // Each value is there 2^24 + 16 times, and 1, 2 and 3 once more.
        algo.sort(x).enq();
        const std::size_t often = (n / 256);
        CHECK(x.read_vec(often - 1, 2) == std::vector<uchar>{0, 1});
        CHECK(x.read_vec(n - often - 1, 2) == std::vector<uchar>{254, 255});
        CHECK(algo.all(each(x) >= at(x, max(position(), 1) - 1)).get());
    }
}

} // namespace oclpp::test
