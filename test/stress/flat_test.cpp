// Memory and threads don't grow with the amount of work done.
#include "stress/some_work.hpp"
#include "support/support.hpp"

#include <malloc.h>

#include <iostream>

namespace oclpp::test {
namespace {

std::ptrdiff_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd);
}

std::ptrdiff_t thread_count() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// After a fifth as many to warm up, `rounds` may leave `allowed` bytes more in use, and no thread.
void check_flat(int rounds, std::ptrdiff_t allowed, const Callback<void(int)>& run) {
    (void)shared_context();
    run(rounds / 5);
    const std::ptrdiff_t threads = thread_count();
    const std::ptrdiff_t bytes = heap_bytes();
    run(rounds);
    CHECK(eventually([&] { return thread_count() <= threads; }));
    CHECK(eventually([&] { return heap_bytes() - bytes < allowed; }));
    std::cout << rounds << " rounds: " << heap_bytes() - bytes << " bytes more\n";
}

} // namespace

TEST_CASE("500 rounds of making and dropping a context, a program, a kernel and buffers") {
    check_flat(500, 1 << 20, [](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const SomeWork work;
            set_staging(work.pq.context(),
                        {.mode = StagingMode::always, .threads = 2, .memory_bytes = 65536});
            REQUIRE(work.run());
        }
    });
}

TEST_CASE("a context that is dropped after using shared virtual memory goes") {
    if (skipped(!shared_context().device().supports_svm(), "shared virtual memory")) {
        return;
    }
    for (const std::string_view use : {"none", "fill", "launch", "map", "read"}) {
        CAPTURE(use);
        check_flat(20, 1 << 20, [&](int rounds) {
            for (int round = 0; round < rounds; ++round) {
                const SomeWork work;
                const auto data = SvmBuffer<int>::builder().queue(work.pq.queue()).len(64).build();
                if (use == "fill") {
                    data.fill(1).enq();
                } else if (use == "launch") {
                    work.add.cmd().args(data, 0).enq();
                } else if (use == "map") {
                    data.map().write().enq()[0] = 1;
                } else if (use == "read") {
                    (void)data.read_vec();
                }
                work.pq.queue().finish();
            }
        });
    }
}

TEST_CASE("a million launches") {
    const SomeWork work;
    int launches = 0;
    check_flat(1000000, 1 << 20, [&](int rounds) {
        for (int round = 1; round <= rounds; ++round) {
            work.add.enq();
            if (++launches % 10000 == 0) {
                REQUIRE(work.data.read_vec()[0] == launches);
            }
        }
    });
}

TEST_CASE("100,000 futures, received or dropped, on two queues") {
    const SomeWork work;
    const Queue other = Queue::builder().context(work.pq.context()).build();
    check_flat(100000, 1 << 20, [&](int futures) {
        for (int made = 0; made < futures; made += 100) {
            for (int dropped = 0; dropped < 98; ++dropped) {
                (void)work.data.write(Ints(64, made)).enq_async();
            }
            REQUIRE(work.data.read_vec_async(other).then([](Ints values) { return values[63]; }).get() ==
                    made);
        }
    });
}

} // namespace oclpp::test
