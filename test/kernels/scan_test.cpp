#include "fixture.hpp"

#include <oclpp/kernels/scan.hpp>

#include <cmath>

namespace oclpp::test {
namespace {

template <class T>
std::vector<T> on_host(std::vector<T> values, bool exclusive) {
    std::conditional_t<std::integral<T>, std::uint64_t, double> sum = 0;
    for (T& value : values) {
        const auto before = sum;
        sum += static_cast<decltype(sum)>(value);
        value = static_cast<T>(exclusive ? before : sum);
    }
    return values;
}

struct OnScan : OnKernels {
    template <class Body>
    void for_paths(Body body) const {
        for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, body);
    }

    template <class T>
    void check_lengths(const Sizes& lengths) const {
        if (lacks<T>()) {
            return;
        }
        for_paths([&](Tuning tuning) {
            const kernels::Scan<T> scan(queue, tuning);
            for (const std::size_t n : lengths) {
                INFO(n, " of ", element_type<T>().name());
                const std::vector<T> values = random_terms<T>(n);
                const Fenced x(queue, values);
                const Fenced y(queue, std::vector<T>(n));
                scan.inclusive(y.buffer, x.buffer).enq();
                check_same(y.read(), on_host(values, false));
                scan.exclusive(x.buffer, x.buffer).enq();
                check_same(x.read(), on_host(values, true));
            }
        });
    }
};

} // namespace

TEST_CASE_FIXTURE(OnScan, "scan is right for any length, also in place") {
    check_lengths<int>(
        cases({0, 1, 16411}, {7, 8, 9, 4095, 4096, 4097, 7167, 7168, 7169, 8192, 16384, 300007, 700001}));
    check_lengths<ulong>(cases({3591}, {100003}));
    check_lengths<double>(cases({4099}, {1, 100003}));
    check_lengths<std::int8_t>(cases({16411}, {100003}));
}

TEST_CASE_FIXTURE(OnScan, "scan is right for an output that is stored past the cache, aligned or not") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    const std::vector<ulong> values = random_values<ulong>((std::size_t{1} << 21U) + 17);
    const kernels::Scan<ulong> scan(queue, Tuning::cpu);
    const Fenced aligned(queue, values);
    const Unaligned unaligned(queue, values);
    scan.inclusive(aligned.buffer, buffer(values)).enq();
    scan.exclusive(unaligned.buffer, buffer(values)).enq();
    check_same(aligned.read(), on_host(values, false));
    check_same(unaligned.buffer.read_vec(), on_host(values, true));
}

TEST_CASE_FIXTURE(OnScan, "scan is right for every type") {
    if (!skips_long_test()) {
        for_numbers([&]<class T>(T) { check_lengths<T>({1, 17, 65536, 300007}); });
    }
}

TEST_CASE_FIXTURE(OnScan, "scan is right when the sums of its tiles fill several tiles") {
    if (!skips_long_test()) {
        check_lengths<int>({(4096 * 4096) + 43});
    }
}

TEST_CASE_FIXTURE(OnScan, "scan takes host memory that is not aligned for vectors") {
    const Ints values = random_values<int>(simulated ? 100 : 20011);
    for_paths([&](Tuning tuning) {
        const Unaligned x(queue, values);
        kernels::Scan<int>(queue, tuning).inclusive(x.buffer, x.buffer).enq();
        check_same(x.buffer.read_vec(), on_host(values, false));
    });
}

TEST_CASE_FIXTURE(OnScan, "an infinity or a NaN changes only the sums that it is part of") {
    if (skipped(simulated, "a real device") || lacks<double>()) {
        return;
    }
    std::vector<double> values(40000, 1);
    values[5003] = std::numeric_limits<double>::infinity();
    values[20001] = not_a_number;
    for_paths([&](Tuning tuning) {
        const Buffer<double> x = buffer(values);
        kernels::Scan<double>(queue, tuning).exclusive(x, x).enq();
        const std::vector<double> sums = x.read_vec();
        CHECK(std::equal(sums.begin(), sums.begin() + 5004, iota<double>(5004).begin()));
        CHECK(std::count(sums.begin() + 5004, sums.begin() + 20002, infinity) == 20002 - 5004);
        CHECK(std::all_of(sums.begin() + 20002, sums.end(), [](double sum) { return std::isnan(sum); }));
    });
}

TEST_CASE_FIXTURE(OnScan, "a scan of floats rounds alike on every run, and with gpu and nvidia") {
    const Buffer<float> x = buffer(random_values<float>(simulated ? 100 : 700001));
    const auto y = Buffer<float>::with_capacity(queue, x.len());
    Floats first;
    for_tunings({Tuning::gpu, Tuning::nvidia, Tuning::nvidia}, [&](Tuning tuning) {
        kernels::Scan<float>(queue, tuning).inclusive(y, x).enq();
        if (first.empty()) {
            first = y.read_vec();
        }
        check_same(y.read_vec(), first);
    });
}

TEST_CASE_FIXTURE(OnScan, "scan refuses lengths that differ") {
    CHECK_FAILS(kernels::Scan<int>(queue).inclusive(buffer(Ints(2)), buffer(Ints(3))),
                "scan needs buffers of one length");
}

} // namespace oclpp::test
