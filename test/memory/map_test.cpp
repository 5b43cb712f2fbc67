#include "support/support.hpp"

#include <ranges>

namespace oclpp::test {

static_assert(std::ranges::contiguous_range<MemMap<int>> && !std::copyable<MemMap<int>> &&
              std::movable<MemMap<int>>);
static_assert(std::same_as<decltype(Buffer<int>().map().read().enq()), MemMap<const int>>);

TEST_CASE_FIXTURE(OnQueue, "maps read, write and overwrite") {
    const auto data = buffer(iota(6));
    {
        const MemMap<int> map = data.map().write().offset(1).len(2).enq();
        CHECK(map[1] == 2);
        map[0] = 10;
        CHECK_FAILS(map[2], "index 2", "2 elements");
    }
    std::ranges::fill(data.map().write_invalidate().offset(4).enq(), 7);
    const MemMap<const int> all = data.cmd().map().read().enq();
    CHECK(Ints(all.begin(), all.end()) == Ints{0, 10, 2, 3, 7, 7});
}

TEST_CASE_FIXTURE(OnQueue, "a map outlives its buffer handle and unmaps once") {
    MemMap<int> map = buffer({1, 2}).map().enq();
    MemMap<int> moved = std::move(map);
    CHECK(moved[1] == 2);
    const Event done;
    moved.unmap().enew(done).enq();
    done.wait();
    CHECK_FALSE(moved.is_mapped());
    CHECK(moved.data() == nullptr);
    CHECK_FAILS(moved.unmap().enq(), "already unmapped");

    const auto data = buffer({1});
    moved = data.map().enq();
    moved = {};
    queue.finish();
    CHECK(ends_unmapped(data));
}

TEST_CASE_FIXTURE(OnQueue, "a command that conflicts with a live map is refused") {
    const auto data = buffer(iota(8));
    const KernelCmd add = kernel("add").cmd().args(data, 0).for_each(8);
    add.enq();
    add.enq();
    {
        const auto reading = data.map().read().len(4).enq();
        CHECK(data.read_vec() == iota(8));
        CHECK(data.map().read().enq()[7] == 7);
        CHECK_FAILS(add.enq(), "add writes bytes 0 to 32", "mapped for reading");
        CHECK_FAILS(data.map().write().offset(3).enq(), "mapped for reading");
        const auto writing = data.map().write().offset(4).len(2).enq();
        CHECK_FAILS(data.read_vec(), "mapped for writing");
        data.fill(0).offset(6).enq();
    }
    add.enq();
    CHECK(data.read_vec() == Ints{0, 1, 2, 3, 4, 5, 0, 0});
}

TEST_CASE_FIXTURE(OnQueue,
                  "maps and unmaps are ordered with all commands on their object, but not on others") {
    const Queue other = make_queue();
    const std::size_t half = alignment();
    const auto data = buffer(Ints(2 * half));
    const UserEvent before_map(context);
    data.fill(1).len(half).ewait(before_map).queue(other).enq();
    auto mapping = data.map().offset(half).enq_async();
    CHECK_FALSE(mapping.wait_for(10ms));
    before_map.complete();

    const UserEvent before_unmap(context);
    mapping.get().unmap().ewait(before_unmap).enq();
    auto filled = data.fill(2).len(half).queue(other).enq_async();
    CHECK_FALSE(filled.wait_for(10ms));
    before_unmap.complete();
    filled.get();

    const auto first = data.create_sub_buffer({}, 0, half);
    const auto second = data.create_sub_buffer({}, half, half);
    const UserEvent beside(context);
    first.fill(3).ewait(beside).queue(other).enq();
    CHECK(second.map().enq()[0] == 0);
    beside.complete();
    CHECK(data.read_vec()[0] == 3);
}

TEST_CASE_FIXTURE(OnQueue, "unmapping counts as a write, and happens even if its event fails") {
    const Queue other = make_queue();
    const auto data = buffer({1});
    const UserEvent gate(context);
    const auto map = data.map().enq();
    map[0] = 5;
    map.unmap().ewait(gate).enq();
    auto read = data.read_vec_async(other);
    CHECK_FALSE(read.wait_for(10ms));
    gate.complete();
    CHECK(read.get() == Ints{5});

    const UserEvent doomed(context);
    doomed.fail();
    CHECK_FAILS(data.map().enq().unmap().ewait(doomed).enq_async().get(), "skipped");
    queue.finish();
    CHECK(ends_unmapped(data));
}

TEST_CASE_FIXTURE(OnQueue, "a command may wait for a continuation that drops a map in its way") {
    const auto data = buffer(Ints(64));
    for (const Queue& on : {queue, make_queue()}) {
        const UserEvent go_on(context);
        auto filled = data.map().write().enq_async().then([&](const MemMap<int> map) {
            go_on.wait();
            ++map[63];
        });
        Ints out(64);
        auto read = data.read(out).queue(on).ewait(filled.event()).enq_async();
        CHECK_FAILS(data.read_vec(on), "mapped");
        go_on.complete();
        read.get();
        filled.get();
        CHECK(out[63] == (on == queue ? 1 : 2));
    }
    CHECK(ends_unmapped(data));
}

TEST_CASE_FIXTURE(OnQueue, "such a command fails if the map is still there when its events are complete") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    {
        const auto map = data.map().enq();
        auto filled = data.fill(2).ewait(gate).enq_async();
        gate.complete();
        CHECK_FAILS(filled.get(), "are mapped", "before the events");
        map[0] = 3;
    }
    CHECK(data.read_at(0) == 3);
}

TEST_CASE_FIXTURE(OnQueue, "an unmap waits for events and fills them, also if a destructor makes it") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    const Event unmapped;
    data.map().ewait_unmap(gate).enew_unmap(unmapped).write().enq()[0] = 2;
    CHECK_FALSE(unmapped.wait_for(10ms));
    gate.complete();
    unmapped.wait();

    auto mapped = data.map().enew_unmap(unmapped).enq_async();
    auto added = kernel("add").cmd().args(data, 1).for_each(1).ewait(unmapped).enq_async();
    const MemMap<int> map = mapped.get();
    map[0] *= 10;
    CHECK_FALSE(added.ready());
    const Event explicitly;
    map.unmap().ewait(gate).enew(explicitly).enq();
    explicitly.wait();
    added.get();
    CHECK(data.read_at(0) == 21);
}

TEST_CASE_FIXTURE(OnQueue,
                  "a command that waited for a map and is skipped lets go of the map and its queue") {
    const CaughtErrors errors;
    const auto data = buffer({1});
    const UserEvent gate(context);
    {
        const Queue dropped = make_queue();
        const auto map = data.map().queue(dropped).enq();
        data.fill(2).queue(dropped).ewait(gate).enq();
    }
    gate.fail("no input");
    CHECK(eventually([&] { return has(errors.text(), "no input"); }));
    CHECK(data.read_at(0) == 1);
}

TEST_CASE_FIXTURE(OnQueue, "a map is unmapped even if what the unmap was to wait for is refused") {
    const CaughtErrors errors;
    const auto data = buffer({1});
    data.map().ewait_unmap(UserEvent(Context::builder().build())).enq()[0] = 2;
    CHECK(has(errors.text(), "different contexts"));
    CHECK(data.read_at(0) == 2);
}

} // namespace oclpp::test
