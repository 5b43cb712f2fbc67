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

/// After a fifth as many to warm up, `rounds` must leave less than 1 MiB more in use, and no more threads.
void check_flat(int rounds, const Callback<void(int)>& run) {
    (void)shared_context();
    run(rounds / 5);
    const std::ptrdiff_t threads = thread_count();
    const std::ptrdiff_t bytes = heap_bytes();
    run(rounds);
    CHECK(eventually([&] { return thread_count() <= threads; }));
    CHECK(eventually([&] { return heap_bytes() - bytes < (1 << 20); }));
    std::cout << rounds << " rounds: " << heap_bytes() - bytes << " bytes more\n";
}

/// Calls `use` in one context after another. Few rounds do, since a context that stays is large.
void check_contexts_go(const Callback<void(const SomeWork&)>& use) {
    check_flat(20, [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const SomeWork work;
            use(work);
            work.pq.queue().finish();
        }
    });
}

template <class Memory>
void use_every_command(const SomeWork& work, const Memory& memory) {
    memory.fill(1).enq();
    memory.write(memory.read_vec()).enq();
    memory.copy(memory).len(8).dst_offset(8).enq();
    memory.map().write().enq()[0] = 1;
    memory.migrate().enq();
    work.add.cmd().args(memory, 0).enq();
}

} // namespace

TEST_CASE("500 rounds of making and dropping a context, a program, a kernel and buffers") {
    check_flat(500, [](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const SomeWork work;
            set_staging(work.pq.context(),
                        {.mode = StagingMode::always, .threads = 2, .memory_bytes = 65536});
            REQUIRE(work.run());
        }
    });
}

TEST_CASE("a context goes after each command of a buffer") {
    check_contexts_go([](const SomeWork& work) {
        use_every_command(work, work.data);
        Ints host(4);
        work.data.write_rect(host, {.extent = {2, 2}, .dst_row_pitch = 8}).enq();
        work.data.read_rect(host, {.extent = {2, 2}, .src_row_pitch = 8}).enq();
        work.data.copy_rect(work.data, {.extent = {2, 2}, .src_row_pitch = 8, .dst_origin = 32}).enq();
        work.data.sub_buffer().len(3).build().as<uchar>().fill(1).offset(1).enq();
    });
}

TEST_CASE("a context goes after each command of shared virtual memory") {
    if (skipped(!shared_context().device().supports_svm(), "shared virtual memory")) {
        return;
    }
    check_contexts_go([](const SomeWork& work) {
        use_every_command(work, SvmBuffer<int>::builder().queue(work.pq.queue()).len(64).fill_val(1).build());
        SvmVector<int> values(64, 1, work.pq.context());
        work.add.cmd().args(values, 0).enq_async().get();
        values[0] = 2;
    });
}

TEST_CASE("a context goes after each command of an image") {
    check_contexts_go([](const SomeWork& work) {
        const auto builder = Image<R32Sint>::builder().queue(work.pq.queue());
        for (const auto& kind :
             {ImageBuilder(builder).dims({2, 2}), ImageBuilder(builder).dims({2, 2, 2}),
              ImageBuilder(builder).dims(2).layers(2), ImageBuilder(builder).dims({2, 2}).layers(2)}) {
            const auto image = kind.build();
            image.fill({1}).enq();
            image.write(image.read_vec()).enq();
            image.copy(kind.build()).enq();
            image.copy_to_buffer(work.data).enq();
            image.copy_from_buffer(work.data).enq();
            image.map().write().enq()(0).r = 1;
            image.migrate().enq();
        }
    });
}

TEST_CASE("a million launches") {
    const SomeWork work;
    int launches = 0;
    check_flat(1000000, [&](int rounds) {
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
    check_flat(100000, [&](int futures) {
        for (int made = 0; made < futures; made += 100) {
            for (int dropped = 0; dropped < 98; ++dropped) {
                (void)work.data.write(Ints(64, made)).enq_async();
            }
            REQUIRE(work.data.read_vec_async(other).then([](Ints values) { return values[63]; }).get() ==
                    made);
        }
    });
}

TEST_CASE("20,000 failures that went to the handler, on a queue that is never finished") {
    const CaughtErrors restores_the_handler;
    std::atomic<int> told = 0;
    set_error_handler([&](const Error&) { ++told; });
    const SomeWork work;
    check_flat(20000, [&](int requests) {
        for (int request = 0; request < requests; ++request) {
            const UserEvent input(work.pq.context());
            (void)work.data.fill(1).ewait(input).enq_async();
            input.fail("the client went away");
            (void)work.data.read_at(0);
        }
    });
    CHECK(told == 24000);
    CHECK_FAILS(work.pq.queue().finish(), "the client went away");
}

TEST_CASE("readers that are held behind as many writers take memory in proportion") {
    const SomeWork work;
    for (const bool out_of_order : {false, true}) {
        const Queue queue =
            Queue::builder()
                .context(work.pq.context())
                .out_of_order(out_of_order && work.pq.context().device().supports_out_of_order())
                .build();
        const auto held_bytes = [&](std::size_t rows) {
            const auto matrix = Buffer<int>::with_capacity(queue, rows);
            const auto out = Buffer<int>::with_capacity(queue, rows);
            const UserEvent gate(queue.context());
            const std::ptrdiff_t before = heap_bytes();
            for (std::size_t row = 0; row < rows; ++row) {
                matrix.fill(1).offset(row).len(1).ewait(gate).enq();
            }
            for (std::size_t reader = 0; reader < rows; ++reader) {
                matrix.copy(out).enq();
            }
            const std::ptrdiff_t bytes = heap_bytes() - before;
            gate.complete();
            CHECK(out.read_vec() == Ints(rows, 1));
            queue.finish();
            return bytes;
        };
        const std::ptrdiff_t few = held_bytes(300);
        CHECK(held_bytes(3000) < 20 * few);
    }
}

} // namespace oclpp::test
