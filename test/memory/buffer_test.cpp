#include "support/support.hpp"

namespace oclpp::test {

template <class Range>
concept Readable = requires(Buffer<int> data) { data.read(std::declval<Range>()); };
static_assert(Readable<Ints&> && Readable<std::span<int>> && Readable<std::array<int, 2>&>);
static_assert(!Readable<Ints> && !Readable<const Ints&> && !Readable<Floats&> &&
              !Readable<std::span<const int>>);

TEST_CASE_FIXTURE(OnQueue, "buffers are built from a length, a value or host data") {
    CHECK(Buffer<int>::builder().queue(queue).len(3).fill_val(7).build().read_vec() == Ints{7, 7, 7});
    CHECK(Buffer<int>::builder().context(context).len(2).fill_val(8).build().read_vec(queue) == Ints{8, 8});
    CHECK(Buffer<int>::builder().queue(queue).copy_host_slice(iota(5)).len(2).build().read_vec() ==
          Ints{0, 1});
    CHECK(Buffer<int>::from_slice(queue, std::array{4, 5}).read_vec() == Ints{4, 5});

    const auto data = Buffer<float4>::with_capacity(queue, 6);
    CHECK(data.len() == 6);
    CHECK(data.size_bytes() == 96);
    CHECK(data.flags() == MemFlags::read_write);
    CHECK(data.mem_info<MemInfo::size>() == 96);
    CHECK(data.mem_info<MemInfo::context>() == context);
    CHECK(data.mem_info<MemInfo::reference_count>() >= 1);
    CHECK(printed(data.mem_info(MemInfo::flags)) == "read_write");
    CHECK(printed(data.mem_info(MemInfo::size)) == "96");
    CHECK(printed(data) == "Buffer<float4>(len 6, read_write)");
    CHECK(data == Buffer<float4>::retain(data.handle()));
    CHECK_FALSE(data.is_sub_buffer());
}

TEST_CASE_FIXTURE(OnQueue, "use_host_slice makes host memory the storage") {
    Ints host{1, 2, 3, 4};
    const auto data = Buffer<int>::builder().queue(queue).use_host_slice(host).build();
    CHECK(data.mem_info<MemInfo::host_ptr>() == host.data());
    kernel("add").cmd().args(data, 10).for_each(4).enq();
    CHECK(data.map().read().enq().data() == host.data());
    queue.finish();
    CHECK(host == Ints{11, 12, 13, 14});

    CHECK_FAILS(Buffer<int>::builder().queue(queue).use_host_slice(host).len(5).build(), "5 elements",
                "host range of 4");
    std::vector<int4> aligned(3);
    const auto shifted =
        Buffer<int>::builder().queue(queue).use_host_slice(std::span(&aligned[0].y, 4)).build();
    CHECK_FAILS(shifted.as<int4>(), "not aligned to the 16 bytes");
    const std::span askew(reinterpret_cast<int4*>(&aligned[0].y), 2);
    CHECK_FAILS(Buffer<int4>::builder().queue(queue).use_host_slice(askew).build(), "aligned to 16 bytes");
}

TEST_CASE_FIXTURE(OnQueue, "a builder names what is missing or contradictory") {
    const auto base = [&] { return Buffer<int>::builder().queue(queue); };
    CHECK_FAILS(Buffer<int>::builder().len(1).build(), ".queue(q) or .context(c)");
    CHECK_FAILS(base().build(), ".len(n)");
    CHECK_FAILS(base().len(1).flags(MemFlags::read_only | MemFlags::write_only).build(), "contradict");
    CHECK_FAILS(base().len(1).flags(MemFlags::use_host_ptr).build(), "use_host_slice");
    CHECK_FAILS(base().fill_val(1).copy_host_slice({1}).build(), "only one of");
    CHECK_FAILS(base().context(Context::builder().build()).len(1).build(), "different contexts");
    const std::uint64_t limit = queue.device().max_alloc_bytes();
    CHECK_FAILS(base().len((limit / 4) + 1).build(), "above the limit of " + std::to_string(limit));
    CHECK_FAILS(base().len(SIZE_MAX).build(), "above the limit");
}

TEST_CASE_FIXTURE(OnQueue, "reads and writes take offsets and lengths") {
    const auto data = buffer(Ints(6));
    data.write({1, 2}).offset(1).enq();
    data.cmd().write(Ints{3, 4, 5}).offset(4).len(2).enq();
    CHECK(data.read_vec() == Ints{0, 1, 2, 0, 3, 4});
    Ints out(3, -1);
    data.read(out).offset(2).len(2).enq();
    CHECK(out == Ints{2, 0, -1});
    data.cmd().read(std::span(out).last(1)).offset(5).enq();
    CHECK(out == Ints{2, 0, 4});
    CHECK(data.write_some(iota(9)) == 6);
    CHECK(data.read_some(out) == 3);
    CHECK(out == Ints{0, 1, 2});
}

TEST_CASE_FIXTURE(OnQueue, "a command is a value that reads its container at enq and holds its buffer") {
    Ints host{1};
    auto data = buffer(Ints(3));
    const WriteCmd write = data.write(host);
    WriteCmd shifted = write;
    shifted.offset(2).len(1);
    const ReadCmd read = data.read(host);
    data = {};
    host = {4, 5};
    write.enq();
    shifted.enq();
    host.resize(3);
    read.enq();
    CHECK(host == Ints{4, 5, 4});
    const WriteCmd taken = std::move(shifted);
    // NOLINTNEXTLINE(bugprone-use-after-move): its state after the move is what is tested
    CHECK_FAILS(shifted.enq(), "moved from");
}

TEST_CASE_FIXTURE(OnQueue, "the default queue belongs to the handle") {
    auto data = Buffer<int>::builder().context(context).copy_host_slice({1}).build();
    const auto copy = data;
    CHECK_FAILS(data.read_vec(), "no queue", ".queue(q)", "set_default_queue");
    CHECK(data.set_default_queue(queue).read_vec() == Ints{1});
    CHECK(data.default_queue() == queue);
    CHECK_FALSE(copy.default_queue());
    const Queue foreign = Queue::builder().context(Context::builder().build()).build();
    CHECK_FAILS(data.set_default_queue(foreign), "different contexts");
    CHECK_FAILS(data.fill(1).queue(foreign).enq(), "different contexts");
    CHECK_FAILS(data.fill(1).queue({}).enq(), "Queue is an empty handle");
    CHECK_FAILS(data.copy(Buffer<int>::with_capacity(foreign, 1)).enq(), "destination buffer",
                "different contexts");
}

TEST_CASE_FIXTURE(OnQueue, "bad ranges are refused and leave the buffer as it was") {
    const auto data = buffer(iota(4));
    Ints host(3);
    CHECK_FAILS(data.read(host).offset(2).enq(), "read of 3 elements at offset 2", "buffer of 4 elements");
    CHECK_FAILS(data.write(host).len(4).enq(), "host range of 3 elements");
    CHECK_FAILS(data.write(host).offset(SIZE_MAX - 1).enq(), "overflows");
    CHECK_FAILS(data.fill(0).offset(1).len(SIZE_MAX).enq(), "overflows");
    CHECK_FAILS(data.fill(0).len((SIZE_MAX / 4) + 2).enq(), "passes the end");
    CHECK_FAILS(data.map().offset(5).enq(), "map at offset 5");
    CHECK_FAILS(data.copy(buffer({0})).enq(), "destination range of 4 elements");
    CHECK_FAILS(data.copy(data, 1, 2).enq(), "overlaps");
    CHECK_FAILS((data.as<std::array<char, 3>>()), "no whole number");
    CHECK(data.read_vec() == iota(4));
}

TEST_CASE_FIXTURE(OnQueue, "host access follows the flags") {
    const auto with = [&](MemFlags flags) {
        return Buffer<int>::builder().queue(queue).flags(flags).len(1).fill_val(3).build();
    };
    CHECK_FAILS(with(MemFlags::host_write_only).read_vec(), "may not read", "host_write_only");
    CHECK_FAILS(with(MemFlags::host_read_only).write({1}).enq(), "may not write");
    CHECK_FAILS(with(MemFlags::host_read_only).map().enq(), "may not write");
    CHECK_FAILS(with(MemFlags::host_no_access).map().read().enq(), "may not read");
    CHECK(with(MemFlags::host_read_only).map().read().enq()[0] == 3);
    const auto visible = buffer({0});
    with(MemFlags::host_no_access).copy(visible).enq();
    CHECK(visible.read_vec() == Ints{3});
}

TEST_CASE_FIXTURE(OnQueue, "copies go between buffers and within one") {
    const auto from = buffer(iota(6));
    const auto to = buffer(Ints(6, -1));
    from.copy(to).offset(4).dst_offset(1).enq();
    from.copy(to, 4, 2).enq();
    to.copy(to, 3, 1).offset(2).enq();
    CHECK(to.read_vec() == Ints{-1, 4, 5, 5, 0, 1});
}

TEST_CASE_TEMPLATE("fill takes any element size", T, std::array<char, 1>, std::array<char, 3>,
                   std::array<char, 12>, std::array<char, 128>, std::array<char, 300>) {
    const OnQueue on;
    T value{};
    std::iota(value.begin(), value.end(), char{1});
    for (const std::size_t count : {1U, 7U, 50021U}) {
        const auto hidden = Buffer<T>::builder()
                                .queue(on.queue)
                                .flags(MemFlags::host_read_only)
                                .len(count + 2)
                                .fill_val(T{})
                                .build();
        hidden.fill(value).offset(1).len(count).enq();
        std::vector<T> expected(count + 2, value);
        expected.front() = expected.back() = T{};
        CHECK(hidden.read_vec() == expected);
    }
}

TEST_CASE_FIXTURE(OnQueue, "length zero is valid everywhere, and events still work") {
    const auto none = buffer(Ints{});
    const auto some = buffer({1});
    Ints host;
    const EventList events;
    none.write(host).enew(events).enq();
    none.read(host).enew(events).enq();
    none.fill(1).enew(events).enq();
    none.copy(some).enew(events).enq();
    some.fill(9).offset(1).enew(events).enq();
    some.read_rect(host, {.extent = {0, 5}}).enew(events).enq();
    kernel("add").cmd().args(none, 1).for_each(0).enew(events).enq();
    CHECK(none.map().enew(events).enq().empty());
    events.wait();
    CHECK(events.len() == 8);
    CHECK(none.read_vec().empty());
    CHECK(some.sub_buffer().offset(1).build().empty());
    CHECK(some.read_vec() == Ints{1});

    const UserEvent gate(context);
    auto gated = none.fill(1).ewait(gate).enq_async();
    CHECK_FALSE(gated.ready());
    gate.complete();
    gated.get();
}

TEST_CASE_FIXTURE(OnQueue, "as views the same memory") {
    const auto data = buffer(iota<float>(8));
    const Buffer<float4> quads = data.as<float4>();
    CHECK(quads.len() == 2);
    quads.fill({9, 8, 7, 6}).offset(1).enq();
    CHECK(data.read_vec() == Floats{0, 1, 2, 3, 9, 8, 7, 6});
}

TEST_CASE_FIXTURE(OnQueue, "one element, or a range of them, can be read") {
    const auto data = buffer(iota(10));
    const Queue other = make_queue();
    CHECK(data.read_at(2) == 2);
    CHECK(data.read_at_async(9, other).get() == 9);
    CHECK(data.read_vec(8, 2) == Ints{8, 9});
    CHECK(data.read_vec_async(0, 3, other).get() == Ints{0, 1, 2});
    CHECK(data.read_vec(10, 0).empty());
    CHECK_FAILS(data.read_at(10), "offset 10", "buffer of 10 elements", "buffer_test.cpp");
    CHECK_FAILS(data.read_at_async(SIZE_MAX), "buffer of 10 elements");
    CHECK_FAILS(data.read_vec(8, 3), "3 elements at offset 8");
    CHECK_FAILS(data.read_vec_async(1, SIZE_MAX), "passes the end");
}

} // namespace oclpp::test
