#include "support/support.hpp"

#include <random>

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "sub-buffers share memory, fold onto the root and outlive it") {
    const std::size_t step = alignment();
    auto root = buffer(iota(4 * step));
    const auto part = root.sub_buffer().offset(step).build();
    const auto inner = part.create_sub_buffer({}, step, 2);
    CHECK(part.len() == 3 * step);
    CHECK(inner.is_sub_buffer());
    CHECK(inner.offset() == 2 * step);
    CHECK(inner.mem_info<MemInfo::associated_memobject>() == root.handle());
    CHECK(inner.default_queue() == queue);
    kernel("add").cmd().args(inner, 1000).for_each(2).enq();
    CHECK(root.read_vec()[2 * step] == static_cast<int>(2 * step) + 1000);
    CHECK_FAILS(part.copy(root, 2 * step, step).offset(step).enq(), "overlaps");
    root = {};
    CHECK(part.read_vec()[step + 1] == static_cast<int>(2 * step) + 1001);
}

TEST_CASE_FIXTURE(OnQueue, "a misaligned offset is refused with the nearest valid ones") {
    const std::size_t step = alignment();
    const auto root = buffer(iota(4 * step));
    CHECK_FAILS(root.create_sub_buffer({}, step + 3, 1), queue.device().name(),
                "offsets are " + std::to_string(step) + " and " + std::to_string(2 * step));
    CHECK_FAILS(root.create_sub_buffer({}, step, 4 * step), "passes the end");
    const auto triples = Buffer<std::array<int, 3>>::with_capacity(queue, 4 * step);
    CHECK_FAILS(triples.create_sub_buffer({}, 1, 1), "offsets are 0 and " + std::to_string(step));
}

TEST_CASE_FIXTURE(OnQueue, "sub-buffer flags are inherited and can only be narrowed") {
    using enum MemFlags;
    const auto root = Buffer<int>::builder().queue(queue).flags(read_only | host_read_only).len(4).build();
    CHECK(root.sub_buffer().build().flags() == (read_only | host_read_only));
    CHECK(root.create_sub_buffer(host_no_access, 0, 1).flags() == (read_only | host_no_access));
    CHECK_FAILS(root.create_sub_buffer(read_write, 0, 1), "cannot be read_write", "parent is read_only");
    CHECK_FAILS(root.create_sub_buffer(host_write_only, 0, 1), "cannot be host_write_only");
    CHECK_FAILS(root.create_sub_buffer(alloc_host_ptr, 0, 1), "alloc_host_ptr");

    const auto narrow = Buffer<int>::with_capacity(queue, 4).sub_buffer().flags(write_only).build();
    CHECK(narrow.sub_buffer().build().flags() == write_only);
    CHECK_FAILS(narrow.create_sub_buffer(read_write, 0, 1), "can only be narrowed");
}

TEST_CASE_FIXTURE(OnQueue, "threads make, use and drop sub-buffers of one root") {
    constexpr std::size_t rounds = 600;
    const std::size_t step = alignment();
    const auto root = buffer(Ints(3 * (step + 1024)));
    const Kernel add = kernel("add");
    {
        std::atomic<bool> done = false;
        const Thread reader([&] {
            for (Ints last(1); !done;) {
                root.read(last).offset(root.len() - 1).enq();
            }
        });
        std::vector<Thread> threads;
        threads.reserve(3);
        for (std::size_t t = 0; t < 3; ++t) {
            threads.emplace_back([&, t] {
                const Queue own = make_queue();
                for (std::size_t len = 1; len <= rounds; ++len) {
                    add.cmd().args(root.create_sub_buffer({}, t * 1024, len), 1).for_each(1).queue(own).enq();
                    if (t == 0 && len % 7 == 0) {
                        own.finish();
                    }
                }
            });
        }
        threads.clear();
        done = true;
    }
    const Ints sums = root.read_vec();
    CHECK(Ints{sums[0], sums[1024], sums[2048]} == Ints(3, rounds));
}

TEST_CASE_FIXTURE(OnQueue, "overlapping sub-buffers are dropped in any order") {
    constexpr std::size_t blocks = 400;
    const std::size_t step = alignment();
    for (unsigned seed = 1; seed <= 4; ++seed) {
        std::mt19937 random(seed);
        Ints model(blocks * step);
        const auto root = buffer(model);
        std::vector<Buffer<int>> held(std::size_t{seed} * seed);
        for (int round = 1; round <= 1500; ++round) {
            const std::size_t len = (1 + (random() % 12)) * step;
            const std::size_t offset = random() % (blocks - 12) * step;
            const Buffer<int> part = root.create_sub_buffer({}, offset, len);
            held[random() % held.size()] = part;
            part.fill(round).enq();
            std::ranges::fill(std::span(model).subspan(offset, len), round);
        }
        CHECK(root.read_vec() == model);
    }
}

TEST_CASE_FIXTURE(OnQueue, "a foreign sub-buffer is tracked with its root") {
    const std::size_t step = alignment();
    const auto root = buffer(Ints(2 * step));
    const cl_buffer_region region{4 * step, 4};
    const auto part = Buffer<int>::adopt(
        clCreateSubBuffer(root.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
    CHECK(part.offset() == step);
    const UserEvent gate(context);
    root.fill(3).ewait(gate).enq();
    auto read = part.read_vec_async(make_queue());
    gate.complete();
    CHECK(read.get() == Ints{3});
}

} // namespace oclpp::test
