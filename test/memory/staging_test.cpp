#include "support/support.hpp"

#include <random>

namespace oclpp::test {
namespace {

constexpr std::size_t small_memory = 200000;

struct Staged : OnQueue {
    Staged() {
        set_staging(context, {.mode = StagingMode::always, .threads = 3, .memory_bytes = small_memory});
    }
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged() { set_staging(context, {}); }
};

std::vector<uchar> noise(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<uchar> bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<uchar>(random()); });
    return bytes;
}

} // namespace

TEST_CASE_FIXTURE(Staged, "staged transfers are exact at odd sizes and offsets, in bounded memory") {
    std::vector<uchar> model = noise(1200007, 0);
    const auto data = buffer(model);
    std::size_t transfers = 1;
    for (const std::size_t size : {1U, 63U, 4097U, 32768U, 32769U, 100003U, 1000003U}) {
        for (const std::size_t offset : {0U, 1U, 4099U}) {
            const std::vector<uchar> source = noise(size + offset, static_cast<unsigned>(++transfers));
            data.write(std::span(source).subspan(offset)).offset(offset).enq();
            std::ranges::copy(std::span(source).subspan(offset), std::span(model).subspan(offset).begin());
            std::vector<uchar> back(size + 4, 0xAA);
            data.read(std::span(back).subspan(1, size + 2)).offset(offset).enq();
            ++transfers;
            CHECK(std::ranges::equal(std::span(back).subspan(1, size + 2),
                                     std::span(model).subspan(offset, size + 2)));
            CHECK((back.front() == 0xAA && back.back() == 0xAA));
        }
    }
    const StagingStats stats = staging_stats(context);
    CHECK(stats.transfers == transfers);
    CHECK(stats.threads == 3);
    CHECK(stats.pinned_bytes > 0);
    CHECK(stats.pinned_bytes <= small_memory);
    CHECK(data.read_vec() == model);
}

TEST_CASE_FIXTURE(Staged, "staged transfers keep order, wait lists, events and failures") {
    const Queue timed = Queue::builder().context(context).profiling().build();
    const auto data = buffer(Ints(100000));
    const UserEvent gate(context);
    const Event written;
    (void)data.write(Ints(100000, 4)).ewait(gate).enew(written).queue(timed).enq_async();
    kernel("add").cmd().args(data, 1).for_each(100000).enq();
    auto read = data.read_vec_async(timed);
    data.fill(9).enq();
    CHECK(written.status() == EventStatus::held);
    gate.complete();
    CHECK(read.get() == Ints(100000, 5));
    CHECK(written.duration() > 0ns);

    const UserEvent doomed(context);
    auto skipped_write = data.write(Ints(100000, 1)).ewait(doomed).enq_async();
    doomed.fail();
    CHECK_FAILS(skipped_write.get(), "write was skipped");
    CHECK(data.read_vec() == Ints(100000, 9));
}

TEST_CASE_FIXTURE(Staged, "threads share the staging workers") {
    std::atomic<int> right = 0;
    {
        std::vector<Thread> threads;
        threads.reserve(4);
        for (unsigned t = 0; t < 4; ++t) {
            threads.emplace_back([&, t] {
                const std::vector<uchar> bytes = noise(300001, t);
                const auto data =
                    Buffer<uchar>::with_capacity(t % 2 == 0 ? queue : make_queue(), bytes.size());
                data.write(bytes).enq();
                right += data.read_vec() == bytes ? 1 : 0;
            });
        }
    }
    CHECK(right == 4);
}

TEST_CASE_FIXTURE(Staged, "pinned memory is not staged") {
    PinnedVector<int> host(5000, 3, context);
    const auto data = Buffer<int>::with_capacity(queue, host.size());
    data.write(host).enq();
    kernel("add").cmd().args(data, 1).for_each(host.size()).enq();
    data.read(std::span(host).subspan(1)).enq();
    CHECK(staging_stats(context).transfers == 0);
    CHECK(host.front() == 3);
    CHECK(host.back() == 4);
    host.push_back(5);
    (void)data.write(std::move(host)).len(5000).enq_async();
    CHECK(data.read_vec().front() == 3);
}

TEST_CASE_FIXTURE(OnQueue, "staging steps aside for small sizes, shared memory, and when told to") {
    set_staging(context, {});
    (void)buffer(Ints(1000)).read_vec();
    CHECK(staging_stats(context).threads == 0);
    const Ints large(std::size_t{8} << 20U, 1);
    CHECK(buffer(large).read_vec() == large);
    CHECK(staging_stats(context).transfers == (queue.device().shares_host_memory() ? 0 : 2));
    set_staging(context, {.mode = StagingMode::never});
    CHECK(buffer(large).read_vec() == large);
    CHECK(staging_stats(context).transfers == 0);
    CHECK_FAILS(set_staging(context, {.memory_bytes = 100}), "at least 8192 bytes");
    CHECK(staging_options(context).mode == StagingMode::never);
    set_staging(context, {});
}

TEST_CASE_FIXTURE(Staged, "raw work on a queue doesn't overtake a staged transfer, or what follows that") {
    const auto data = Buffer<int>::with_capacity(queue, 300000);
    const KernelCmd add = kernel("add").cmd().args(data, 1).for_each(data.len());
    cl_command_queue raw = nullptr;
    for (int round = 1; round <= 4; ++round) {
        if (round % 2 == 1) {
            data.write(Ints(data.len())).queue(make_queue()).block(false).enq();
        }
        Future<void> written = data.write(Ints(data.len(), round)).enq_async();
        add.enq();
        // The handle is taken once, with the first transfer under way.
        raw = raw != nullptr ? raw : queue.handle();
        int last = -1;
        clEnqueueReadBuffer(raw, data.handle(), CL_TRUE, data.size_bytes() - sizeof last, sizeof last, &last,
                            0, nullptr, nullptr);
        CHECK(last == round + 1);
        written.get();
    }
    CHECK(data.read_vec_async().get() == Ints(data.len(), 5));
    CHECK(staging_stats(context).transfers == 7);
}

} // namespace oclpp::test
