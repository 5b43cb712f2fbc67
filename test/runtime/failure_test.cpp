#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue,
                  "a failed event skips its dependants, before or after the enqueue, and the rest runs") {
    for (const bool fail_first : {true, false}) {
        CAPTURE(fail_first);
        const auto data = buffer({1});
        const auto next = buffer({1});
        const auto unrelated = buffer({1});
        const UserEvent gate(context);
        if (fail_first) {
            gate.fail("no input");
        }
        const Event filled;
        auto first = data.fill(2).ewait(gate).enew(filled).enq_async();
        auto second = next.fill(2).ewait(filled).enq_async();
        auto third = unrelated.fill(2).enq_async();
        if (!fail_first) {
            gate.fail("no input");
        }
        CHECK_FAILS(first.get(), "fill was skipped", "a UserEvent failed: no input");
        CHECK_FAILS(second.wait(), "no input");
        CHECK_FAILS(filled.wait(), "no input");
        Ints out{9};
        CHECK_FAILS(data.read(out).ewait(gate).enq(), "read was skipped");
        CHECK(out == Ints{9});
        third.get();
        queue.finish();
        CHECK(data.read_vec() == Ints{1});
        CHECK(next.read_vec() == Ints{1});
        CHECK(unrelated.read_vec() == Ints{2});
    }
}

TEST_CASE_FIXTURE(OnQueue, "a waiting reader of what a skipped command was to write fails too") {
    const Queue other = make_queue();
    const auto data = buffer({1});
    const UserEvent gate(context);
    data.fill(2).ewait(gate).enq();
    auto read = data.read_vec_async(other);
    auto overwritten = data.fill(3).queue(other).enq_async();
    gate.fail();
    CHECK_FAILS(read.get(), "read was skipped");
    overwritten.get();
    CHECK(data.read_vec() == Ints{3});
}

TEST_CASE_FIXTURE(OnQueue, "a skipped write doesn't hide the one before it from a reader") {
    const auto data = buffer({0});
    const UserEvent first(context);
    const UserEvent second(context);
    second.fail();
    data.fill(1).ewait(first).enq();
    CHECK_FAILS(data.fill(2).ewait(second).enq_async().get(), "skipped");
    auto read = data.read_vec_async();
    first.fail("the first");
    CHECK_FAILS(read.get(), "the first");
}

TEST_CASE_FIXTURE(OnQueue, "order holds through a skipped command") {
    const Queue second = make_queue();
    const Queue third = make_queue();
    const auto data = buffer({1});
    const UserEvent slow(context);
    const UserEvent doomed(context);
    data.fill(2).ewait(slow).enq();
    auto skipped_fill = data.fill(3).ewait(doomed).queue(second).enq_async();
    doomed.fail();
    CHECK_FAILS(skipped_fill.get(), "skipped");
    auto read = data.read_vec_async(third);
    CHECK_FALSE(read.wait_for(20ms));
    slow.complete();
    CHECK(read.get() == Ints{2});
}

TEST_CASE_FIXTURE(OnQueue, "one failed event is enough, and frees the queue") {
    const auto data = buffer({1});
    const UserEvent never(context);
    const UserEvent doomed(context);
    auto filled = data.fill(2).ewait({never, doomed}).enq_async();
    doomed.fail();
    CHECK_FAILS(filled.get(), "skipped");
    CHECK(data.read_vec() == Ints{1});
}

TEST_CASE_FIXTURE(OnQueue, "a blocking call wakes when its event fails") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    const Event enqueued;
    const Thread failer([&] {
        eventually([&] { return !enqueued.is_empty(); });
        gate.fail("too late");
    });
    CHECK_FAILS(data.map().ewait(gate).enew(enqueued).enq(), "map was skipped", "too late");
    data.fill(4).enq();
    CHECK(data.read_vec() == Ints{4});
}

TEST_CASE_FIXTURE(OnQueue, "a user event fails when its last handle is dropped") {
    const auto data = buffer({1});
    std::optional<UserEvent> gate(context);
    std::optional<UserEvent> copy = gate;
    const FillCmd stored = data.fill(2).ewait(*gate);
    auto filled = stored.enq_async();
    gate.reset();
    CHECK_FALSE(filled.ready());
    copy.reset();
    CHECK_FAILS(filled.get(), "dropped before complete()");
}

TEST_CASE_FIXTURE(OnQueue, "finish throws, once, a failure that nobody else receives") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    data.fill(2).ewait(gate).enq();
    data.fill(3).ewait(gate).enq();
    gate.fail("unseen");
    CHECK_FAILS(queue.finish(), "unseen");
    CHECK_NOTHROW(queue.finish());

    data.fill(4).ewait(gate).enq();
    CHECK_FAILS(queue.finish(), "unseen");

    const UserEvent watched(context);
    auto future = data.fill(2).ewait(watched).enq_async();
    watched.fail("for the future");
    CHECK_NOTHROW(queue.finish());
    CHECK_FAILS(future.get(), "for the future");
}

TEST_CASE_FIXTURE(OnQueue, "a failure with no receiver goes to the handler") {
    const CaughtErrors errors;
    const auto data = Buffer<int>::builder().context(context).len(1).build();
    const UserEvent first(context);
    (void)data.fill(2).ewait(first).queue(queue).enq_async();
    first.fail("dropped future");
    CHECK(has(errors.text(), "dropped future"));

    const UserEvent second(context);
    data.fill(2).ewait(second).queue(queue).enq();
    second.fail("dropped queue");
    queue = {};
    CHECK(eventually([&] { return has(errors.text(), "dropped queue"); }));
}

TEST_CASE_FIXTURE(OnQueue, "a long line of held commands runs, or fails, without recursion") {
    constexpr int count = 20000;
    const auto data = buffer({0});
    const KernelCmd add = kernel("add").cmd().args(data, 1).for_each(1);
    for (const bool succeed : {true, false}) {
        const UserEvent gate(context);
        KernelCmd(add).ewait(gate).enq();
        for (int i = 1; i < count; ++i) {
            add.enq();
        }
        if (succeed) {
            gate.complete();
            queue.finish();
        } else {
            gate.fail();
            CHECK_FAILS(queue.finish(), "skipped");
        }
        CHECK(data.read_vec() == Ints{count});
    }
}

TEST_CASE_FIXTURE(OnQueue, "finish throws the first of two failures, and the handler gets the second") {
    const CaughtErrors errors;
    const Stream stream(queue);
    stream.host_fn([] { throw std::runtime_error("harmless"); }).enq();
    stream.host_fn([] { throw std::runtime_error("disk is full"); }).enq();
    CHECK_THROWS_WITH(stream.finish(), "harmless");
    CHECK(has(errors.text(), "disk is full"));
    CHECK_NOTHROW(stream.finish());
}

} // namespace oclpp::test
