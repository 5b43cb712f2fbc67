#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "a pool reuses memory for near sizes, and counts") {
    const BufferPool pool(queue);
    cl_mem first = nullptr;
    {
        const auto data = pool.get<int>(1000);
        first = data.handle();
        data.fill(2).enq();
        CHECK(data.read_vec() == Ints(1000, 2));
        CHECK(pool.stats().in_use_bytes == 4096);
    }
    queue.finish();
    CHECK(pool.stats().kept_bytes == 4096);
    const auto again = pool.get<float>(990);
    CHECK(again.handle() == first);
    CHECK(again.len() == 990);
    CHECK_FAILS(again.fill(0).len(991).enq(), "buffer of 990 elements");
    CHECK(pool.stats().hits == 1);
    CHECK(pool.stats().misses == 1);
    CHECK(pool.get<int>(0).empty());
    CHECK_FAILS(pool.get<int>(SIZE_MAX / 2), "above the limit");
}

TEST_CASE_FIXTURE(OnQueue, "held commands and sub-buffers keep pooled memory out") {
    const BufferPool pool(queue);
    const UserEvent gate(context);
    pool.get<int>(64).fill(1).ewait(gate).enq();
    auto part = pool.get<int>(64).sub_buffer().len(1).build();
    CHECK(pool.stats().kept_bytes == 0);
    part = {};
    gate.complete();
    CHECK(eventually([&] { return pool.stats().in_use_bytes == 0; }));
    CHECK(pool.stats().misses == 2);
}

TEST_CASE_FIXTURE(OnQueue, "a pool keeps to its cap, trims, and may die before its buffers") {
    std::optional<BufferPool> pool(std::in_place, context, 3000);
    {
        const std::array held{pool->get<char>(1024), pool->get<char>(1024), pool->get<char>(1024),
                              pool->get<char>(8192)};
        CHECK_FALSE(held[0].default_queue());
    }
    CHECK(pool->stats().kept_bytes == 2048);
    pool->trim(1500);
    CHECK(pool->stats().kept_bytes == 1024);
    const auto survivor = pool->get<int>(2);
    pool.reset();
    survivor.write({1, 2}).queue(queue).enq();
    CHECK(survivor.read_vec(queue) == Ints{1, 2});
}

} // namespace oclpp::test
