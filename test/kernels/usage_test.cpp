// What holds for all the kernels.
#include "fixture.hpp"

#include <oclpp/kernels/histogram.hpp>
#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/kernels/reduce.hpp>
#include <oclpp/kernels/saxpy.hpp>

namespace oclpp::test {
namespace {

Ints sorted(Ints values) {
    std::ranges::sort(values);
    return values;
}

} // namespace

TEST_CASE_FIXTURE(OnKernels, "automatic tuning follows the kind of device") {
    const Tuning for_gpu = device.platform().backend() == Backend::nvidia ? Tuning::nvidia : Tuning::gpu;
    CHECK(resolve(Tuning::automatic, device) == (device.type() == DeviceType::cpu ? Tuning::cpu : for_gpu));
    CHECK(resolve(Tuning::cpu, device) == Tuning::cpu);
    CHECK(printed(Tuning::nvidia) == "nvidia");
    if (std::ranges::count(kernels::supported_tunings(device), Tuning::nvidia) == 0) {
        CHECK_FAILS_AS(Unsupported, kernels::Scan<int>(queue, Tuning::nvidia), "Tuning::nvidia needs",
                       device.name());
    }
}

TEST_CASE_FIXTURE(OnKernels, "steps outlive their object, join a chain, and run again and again") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia}, [&](Tuning tuning) {
        Ints host(20011);
        const auto x = Buffer<int>::builder().context(context).len(host.size()).build();
        const Chain chain = Chain(queue)
                                .then(x.write(host))
                                .then(kernels::RadixSort(queue, tuning)(x))
                                .then(kernels::Scan<int>(queue, tuning).inclusive(x, x))
                                .then(x.read(host));
        for (const std::uint64_t seed : {1U, 2U, 3U}) {
            const auto values = random_values<std::int16_t>(host.size(), seed);
            std::ranges::copy(values, host.begin());
            Ints expected = sorted(host);
            std::partial_sum(expected.begin(), expected.end(), expected.begin());
            chain.enq();
            check_same(host, expected);
        }
    });
}

TEST_CASE_FIXTURE(OnKernels, "in a chain with another queue, no step uses the object's") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    const Queue other = make_queue();
    const Buffer<int> keys = buffer(Ints{3, 1, 2});
    const Buffer<float> total = buffer(Floats{0});
    const auto counts = buffer(std::vector<std::uint64_t>(256));
    Chain chain(other);
    for_tunings({Tuning::cpu, Tuning::nvidia},
                [&](Tuning tuning) { chain.then(kernels::RadixSort(queue, tuning)(keys)); });
    chain.then(kernels::Sum<float>(queue)(total, buffer(Floats{4, 5})));
    chain.then(kernels::Histogram(queue)(counts, keys.as<std::uint8_t>()));

    const UserEvent gate(context);
    queue.marker().ewait(gate).enq();
    Future<void> done = chain.enq_async();
    CHECK(eventually([&] { return done.ready(); }));
    gate.complete();
    CHECK(keys.read_vec() == Ints{1, 2, 3});
    CHECK(total.read_vec() == Floats{9});
    CHECK(counts.read_vec().front() == 9);
}

TEST_CASE_FIXTURE(OnKernels, "threads share the objects, and each call has scratch memory of its own") {
    if (skipped(simulated, "a real device")) {
        return;
    }
    const kernels::RadixSort sort(queue);
    const kernels::Sum<float> sum(queue);
    std::atomic<int> right = 0;
    const auto work = [&](const Queue& on, std::size_t n) {
        for (std::uint64_t round = 0; round < 5; ++round) {
            const Ints values = random_values<int>(n, round);
            const auto keys = Buffer<int>::from_slice(on, values);
            Chain(on).then(sort(keys)).enq();
            const float total = sum.of(Buffer<float>::from_slice(on, Floats(n, 2)));
            right += keys.read_vec() == sorted(values) && total == static_cast<float>(2 * n) ? 1 : 0;
        }
    };
    std::array threads{std::thread(work, queue, 5001), std::thread(work, queue, 5002),
                       std::thread(work, make_queue(), 5003)};
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(right == 15);
}

TEST_CASE_FIXTURE(OnKernels, "overlap is found between sub-buffers, and between buffers over host memory") {
    const kernels::Saxpy saxpy(queue);
    const std::size_t step = alignment();
    Floats host(4 * step, 1);
    const Buffer<float> whole = buffer(host);
    const auto part = [&](std::size_t steps) { return whole.create_sub_buffer({}, steps * step, 2 * step); };
    const auto over_host = [&](std::size_t first) {
        return Buffer<float>::builder()
            .queue(queue)
            .use_host_slice(std::span(host).subspan(first, 8))
            .build();
    };
    CHECK_FAILS(saxpy(part(0), part(1), 1), "saxpy needs y and x to be the same memory or to share none");
    CHECK_FAILS(saxpy(over_host(0), over_host(7), 1), "overlap in part");

    saxpy(part(0), part(2), 1).enq();
    saxpy(whole.create_sub_buffer({}, 0, 4 * step), whole, 2).enq();
    std::fill_n(std::fill_n(host.begin(), 2 * step, 6.0F), 2 * step, 3.0F);
    CHECK(whole.read_vec() == host);
}

// Only oclgrind_test.py runs this, to see that a race would be reported.
TEST_CASE_FIXTURE(OnKernels, "a race for Oclgrind to find" * doctest::skip()) {
    const Buffer<int> x = buffer(Ints{0});
    kernel_of("kernel void k(global int* x) { *x = get_global_id(0) + 1; }")
        .cmd()
        .args(x)
        .global_work_size(2)
        .enq();
    CHECK(x.read_vec().front() != 0);
}

} // namespace oclpp::test
