#include "fixture.hpp"

#include <oclpp/kernels/radix_sort.hpp>

#include <compare>

namespace oclpp::test {
namespace {

using Uints = std::vector<uint>;

struct OnSort : OnKernels {
    template <class Body>
    void for_sorts(Body body) const {
        for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia},
                    [&](Tuning tuning) { body(kernels::RadixSort(queue, tuning)); });
    }

    template <class Key>
    void check_keys(const kernels::RadixSort& sort, std::vector<Key> keys) const {
        INFO(keys.size(), " of ", element_type<Key>().name());
        const Fenced sorted(queue, keys);
        sort(sorted.buffer).enq();
        std::ranges::sort(keys, [](Key a, Key b) { return std::is_lt(std::strong_order(a, b)); });
        check_same(sorted.read(), keys);
    }
};

} // namespace

TEST_CASE_FIXTURE(OnSort, "radix sort is right for any length") {
    for_sorts([&](const kernels::RadixSort& sort) {
        for (const std::size_t n :
             cases({0}, {1, 2, 257, 4095, 4096, 4097, 6143, 6144, 6145, 65536, 70001})) {
            check_keys(sort, random_values<uint>(n));
        }
    });
}

TEST_CASE_FIXTURE(OnSort, "radix sort orders negative numbers, zeros, infinities and NaNs") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    Floats floats{0.0F,          -0.0F,  infinity, not_a_number, -infinity,
                  -not_a_number, 1e-45F, -1e-45F,  0.0F,         -0.0F};
    for (const uint bits : random_values<uint>(9001)) {
        floats.push_back(std::bit_cast<float>(bits));
    }
    Ints ints = random_values<int>(9001);
    ints.insert(ints.end(), {INT32_MAX, 0, INT32_MIN, -1});
    for_sorts([&](const kernels::RadixSort& sort) {
        check_keys(sort, floats);
        check_keys(sort, ints);
        check_keys(sort, Uints(9001, UINT32_MAX));
        check_keys(sort, Uints(9001, 0));
        check_keys(sort, iota<uint>(9001));
    });
}

TEST_CASE_FIXTURE(OnSort, "radix sort keeps the order of pairs with equal keys") {
    for (const std::size_t n : cases({4099}, {0, 1, 70001})) {
        // Each byte has four values, among them the one that fills up a tile.
        Ints keys = random_values<int>(n);
        for (int& key : keys) {
            key = std::bit_cast<int>(std::bit_cast<uint>(key) | 0x7e7e7e7eU);
        }
        Uints order = iota<uint>(n);
        std::ranges::sort(order, {}, [&](uint index) { return std::pair(keys[index], index); });
        Ints sorted = keys;
        std::ranges::sort(sorted);

        for_sorts([&](const kernels::RadixSort& sort) {
            const Unaligned on_device(queue, keys);
            const Fenced values(queue, iota<uint>(n));
            sort(on_device.buffer, values.buffer).enq();
            check_same(values.read(), order);
            check_same(on_device.buffer.read_vec(), sorted);
        });
    }
}

TEST_CASE_FIXTURE(OnSort, "radix sort is right for thousands of tiles") {
    if (!skips_long_test()) {
        // An odd factor gives each number once, so the result is known without a sort on the host.
        const Uints sorted = iota<uint>(std::size_t{1} << 24U);
        Uints keys = sorted;
        for (uint& key : keys) {
            key = key * 2654435761U % (1U << 24U);
        }
        for_sorts([&](const kernels::RadixSort& sort) {
            const Buffer<uint> on_device = buffer(keys);
            sort(on_device).enq();
            check_same(on_device.read_vec(), sorted);
        });
    }
}

TEST_CASE_FIXTURE(OnSort, "radix sort refuses values that don't suit the keys") {
    const kernels::RadixSort sort(queue);
    const Buffer<int> keys = buffer(Ints(4));
    CHECK_FAILS(sort(keys, buffer(Floats(3))), "values has 3 elements and keys has 4", "radix_sort_test.cpp");
    CHECK_FAILS(sort(keys, keys.as<float>()), "values and keys overlap");
    CHECK_FAILS(sort(keys, Buffer<int>()), "empty handle");
    CHECK_FAILS(sort(Buffer<int>()), "empty handle");
}

} // namespace oclpp::test
