#include "support/support.hpp"

#include <list>

namespace oclpp::test {
namespace {

struct Link {
    const Link* next;
    int value;
};

constexpr const char* walk_source = R"(
typedef struct Link { global const struct Link* next; int value; } Link;
kernel void k(global const Link* first, global int* sum) {
    for (*sum = 0; first != 0; first = first->next) *sum += first->value;
})";

template <class Body>
void for_each_grain(const Device& device, Body body) {
    for (const SvmGrain grain : {SvmGrain::coarse, SvmGrain::fine, SvmGrain::fine_with_atomics}) {
        if (!skipped(!device.supports_svm(grain), "shared virtual memory of grain " + to_string(grain))) {
            CAPTURE(grain);
            body(grain);
        }
    }
}

} // namespace

TEST_CASE_FIXTURE(OnQueue, "an SvmBuffer has a buffer's commands") {
    for_each_grain(queue.device(), [&](SvmGrain grain) {
        const auto a =
            SvmBuffer<int>::builder().queue(queue).grain(grain).copy_host_slice({1, 2, 3, 4, 5, 6}).build();
        const auto b = SvmBuffer<int>::builder().context(context).grain(grain).len(6).fill_val(9).build();
        CHECK(a.grain() == grain);
        CHECK(printed(a) == "SvmBuffer<int>(len 6, " + to_string(grain) + ", read_write)");
        a.fill(0).offset(1).len(2).enq();
        a.write(Ints{7}).offset(5).enq_async().get();
        a.copy(b).offset(2).dst_offset(1).enq();
        CHECK(b.read_vec(queue) == Ints{9, 0, 4, 5, 7, 9});
        {
            const MemMap<int> map = a.map().offset(3).len(2).enq();
            CHECK(map.data() == a.data() + 3);
            map[1] += map[0];
            CHECK_FAILS(a.read_vec(), "mapped for writing");
        }
        {
            const auto first = a.map().read().offset(2).enq();
            const auto second = a.map().read().len(2).enq_async().get();
            CHECK(first[2] + second[0] == 10);
            if (grain == SvmGrain::coarse) {
                CHECK_FAILS(a.map().read().enq(), "only one map of an element");
            }
        }
        Chain(queue).then(a.cmd().copy(a, 3, 3)).then(kernel("add").cmd().args(a, 1).for_each(6)).enq();
        CHECK(a.read_vec_async().get() == Ints{2, 1, 1, 2, 1, 1});
        CHECK_FAILS(a.copy(a, 1, 3).enq(), "overlaps");
        CHECK_FAILS(a.fill(0).offset(7).enq(), "passes the end");

        using Odd = std::array<uchar, 3>;
        const auto odd =
            SvmBuffer<Odd>::builder().queue(queue).grain(grain).len(100003).fill_val({1, 2, 3}).build();
        CHECK(odd.read_vec() == std::vector(100003, Odd{1, 2, 3}));
        const auto none = SvmBuffer<int>::builder().queue(queue).grain(grain).len(0).build();
        CHECK(none.read_vec().empty());
        kernel("add").cmd().args(none, 1).for_each(0).enq();
    });
}

TEST_CASE_FIXTURE(OnQueue,
                  "a kernel follows pointers into the memory that it reaches, in order with other queues") {
    for_each_grain(queue.device(), [&](SvmGrain grain) {
        const Kernel walk = kernel_of(walk_source);
        check_layout<Link>(walk.program(), "Link", {{"next", &Link::next}, {"value", &Link::value}});
        const auto builder = SvmBuffer<Link>::builder().queue(queue).grain(grain);
        auto rest = SvmBufferBuilder(builder).len(2).build();
        const auto head = SvmBufferBuilder(builder).copy_host_slice({{rest.data() + 1, 1}}).build();
        const auto sum = buffer({0});
        const UserEvent gate(context);
        rest.write({{nullptr, 100}, {rest.data(), 10}}).block(false).queue(make_queue()).ewait(gate).enq();
        walk.cmd().args(head, sum).reaches(rest).for_each(1).enq();
        const Link* const middle = rest.data() + 1;
        rest = {};
        auto total = sum.read_vec_async();
        walk.cmd().args(svm_pointer(middle), sum).for_each(1).enq();
        gate.complete();
        CHECK(total.get() == Ints{111});
        CHECK(sum.read_vec() == Ints{110});

        // The driver's list of reached memory must not outlive that memory.
        walk.cmd().args(nullptr, sum).for_each(1).enq();
        CHECK(sum.read_vec() == Ints{0});
        walk.cmd()
            .args(SvmBufferBuilder(builder).copy_host_slice({{nullptr, 5}}).build(), sum)
            .for_each(1)
            .enq();
        CHECK(sum.read_vec() == Ints{5});
        walk.cmd().args(buffer<Link>({{nullptr, 6}}), sum).for_each(1).enq();
        CHECK(sum.read_vec() == Ints{6});
    });
}

TEST_CASE_FIXTURE(OnQueue, "threads allocate and free shared memory at once") {
    for_each_grain(queue.device(), [&](SvmGrain grain) {
        std::atomic<int> failures = 0;
        std::vector<Thread> threads;
        threads.reserve(4);
        while (threads.size() < 4) {
            threads.emplace_back([&] {
                for (int round = 0; round < 25; ++round) {
                    try {
                        (void)SvmBuffer<int>::builder().queue(queue).grain(grain).len(4).build();
                    } catch (const Error&) {
                        ++failures;
                    }
                }
            });
        }
        threads.clear();
        CHECK(failures == 0);
    });
}

TEST_CASE_FIXTURE(OnQueue, "containers with an SvmAllocator are used by host and kernels in turn") {
    for_each_grain(queue.device(), [&](SvmGrain grain) {
        const SvmAllocator<int> allocator(context, grain);
        SvmVector<int> values({1, 2, 3}, allocator);
        const Kernel add = kernel("add");
        for (int round = 0; round < 3; ++round) {
            add.cmd().args(values, 10).for_each(values.size()).enq();
            add.cmd().args(svm_pointer(&values[1]), 100).for_each(1).queue(make_queue()).enq_async().get();
            values.push_back(round);
        }
        CHECK(std::ranges::equal(values, Ints{31, 332, 33, 20, 11, 2}));

        std::list<Link, SvmAllocator<Link>> links(allocator);
        for (int value = 1; value <= 20; ++value) {
            links.push_front({links.empty() ? nullptr : &links.front(), value});
        }
        CHECK(links.get_allocator() == allocator);
        const auto walk = kernel_of(walk_source)
                              .cmd()
                              .args(svm_pointer(&links.front()), values)
                              .reaches(allocator)
                              .for_each(1);
        walk.enq_async().get();
        CHECK(values[0] == 210);
        links.back().value = 1001;
        walk.enq_async().get();
        CHECK(values[0] == 1210);

        const Kernel bound = kernel_of(walk_source);
        bound.set_arg(0, svm_pointer(&*std::prev(links.end(), 2)));
        bound.set_arg(1, values);
        bound.set_reached(allocator);
        const UserEvent gate(context);
        bound.clone().cmd().for_each(1).ewait(gate).enq();
        const auto copy = Buffer<int>::with_capacity(make_queue(), values.size());
        auto copied = copy.write(values).enq_async();
        CHECK_FALSE(copied.wait_for(10ms));
        gate.complete();
        copied.get();
        CHECK(copy.read_vec()[0] == 1003);
        values.resize(1000);
        CHECK_FAILS_AS(ArgError, bound.cmd().for_each(1).enq(), "'sum'", "grown or gone");
    });
}

TEST_CASE_FIXTURE(OnQueue, "shared memory that is dropped under a running kernel outlives it") {
    for_each_grain(queue.device(), [&](SvmGrain grain) {
        const Kernel slow = kernel_of(R"(kernel void k(volatile global uint* data, global uint* out) {
            for (uint i = 0; i < 300000; ++i) data[i % 1000 * 256] += 1;
            *out = data[0]; })");
        const auto out = buffer<uint>({0});
        slow.cmd().args(SvmVector<uint>(256000, SvmAllocator<uint>(context, grain)), out).for_each(1).enq();
        CHECK(out.read_vec()[0] == 300);
        slow.cmd()
            .args(SvmBuffer<uint>::builder().queue(queue).grain(grain).len(256000).fill_val(1).build(), out)
            .unordered()
            .for_each(1)
            .enq();
        CHECK(out.read_vec()[0] == 301);
    });
}

TEST_CASE_FIXTURE(OnQueue, "shared memory is checked as an argument") {
    if (skipped(!queue.device().supports_svm(), "shared virtual memory")) {
        return;
    }
    const Kernel add = kernel("add");
    const SvmVector<int> values(4, context);
    int ordinary = 0;
    CHECK_FAILS_AS(ArgError, add.set_arg(0, SvmBuffer<float>::builder().queue(queue).len(1).build()),
                   "got SvmBuffer<float>");
    CHECK_FAILS_AS(ArgError, add.set_arg(1, values), "expected int, got shared virtual memory of int");
    CHECK_FAILS_AS(ArgError, add.set_arg(0, svm_pointer(values.data())), "read-only");
    CHECK_FAILS_AS(ArgError, add.set_arg(0, svm_pointer(&ordinary)), "in no SvmBuffer");
    CHECK_FAILS_AS(ArgError, add.set_arg(0, SvmBuffer<int>()), "empty handle");
    CHECK_FAILS_AS(ArgError, add.set_arg(0, SvmVector<int>(1, Context::builder().build())),
                   "different contexts");
    CHECK_FAILS_AS(ArgError, add.cmd().args(values, 1).reaches(svm_pointer(&ordinary)).for_each(1).enq(),
                   "reaches()");
    CHECK_FAILS(SvmBuffer<int>::builder().queue(queue).len(1).flags(MemFlags::host_no_access).build(),
                "cannot be host_no_access");
    CHECK_FAILS(SvmBuffer<int>::builder().queue(queue).len(SIZE_MAX / 8).build(), "above the limit");

    const auto data = SvmBuffer<int>::builder().queue(queue).copy_host_slice({1}).build();
    add.cmd().args(ArgSet().bind(data, Access::read_write), 2).for_each(1).enq();
    data.migrate().enq();
    CHECK(data.read_vec() == Ints{3});
}

} // namespace oclpp::test
