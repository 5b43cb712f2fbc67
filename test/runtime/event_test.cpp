#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "an event is a shared slot that is filled at submission") {
    const auto data = buffer({0, 0});
    const Event done;
    const Event copy = done; // NOLINT(performance-unnecessary-copy-initialization)
    const FillCmd fill = data.fill(3).enew(done);
    CHECK(copy.status() == EventStatus::empty);
    CHECK_FAILS(data.fill(1).ewait(done).enq(), "still empty");
    fill.enq();
    copy.wait();
    CHECK(copy.is_complete());
    CHECK(copy == done);
    CHECK(copy == Event::retain(done.handle()));
    CHECK(copy != Event());
    CHECK(printed(done) == "Event(fill, complete)");
}

TEST_CASE_FIXTURE(OnQueue, "a list collects events and can be waited for") {
    const auto data = buffer({0, 0});
    const UserEvent gate(context);
    EventList list;
    data.fill(1).ewait(list).enew(list).enq();
    data.fill(2).ewait(gate).enew(list).enq();
    REQUIRE(list.len() == 2);
    CHECK(list[1].status() == EventStatus::held);
    CHECK_FALSE(list[1].wait_for(1ms));
    gate.complete();
    list.wait();
    CHECK(printed(list) == "EventList(Event(fill, complete), Event(fill, complete))");
    CHECK(list == EventList::retain(list.handles()));
    CHECK_FAILS(list[2], "none at index 2");
    list.clear();
    CHECK(list.empty());
}

TEST_CASE_FIXTURE(OnQueue, "a user event holds a command and its successors") {
    const auto data = buffer({1});
    const auto other = buffer({1});
    const UserEvent gate(context);
    const Event later;
    data.fill(2).ewait(gate).enq();
    other.fill(5).enew(later).enq();
    queue.flush();
    CHECK_FALSE(later.wait_for(20ms));
    gate.complete();
    CHECK(data.read_vec() == Ints{2});
    CHECK(later.wait_for(60s));
    CHECK(later.is_complete());
    CHECK_FAILS(gate.complete(), "already finished");
    CHECK_FAILS(data.fill(1).enew(Event(gate)).enq(), "cannot fill a UserEvent");
}

TEST_CASE_FIXTURE(OnQueue, "raw handles follow held commands, and finish user events") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    const Event done;
    data.fill(2).ewait(gate).enew(done).enq();
    cl_event raw = done.handle();
    CHECK(clSetUserEventStatus(gate.handle(), CL_COMPLETE) == CL_SUCCESS);
    CHECK(eventually([&] { return Event::retain(raw).is_complete(); }));
    CHECK(data.read_vec() == Ints{2});
}

TEST_CASE_FIXTURE(OnQueue, "a foreign user event that fails skips its dependants") {
    const auto data = buffer({1});
    const auto gate = UserEvent::adopt(clCreateUserEvent(context.handle(), nullptr));
    auto filled = data.fill(2).ewait(gate).enq_async();
    clSetUserEventStatus(gate.handle(), -1);
    CHECK_FAILS(filled.get(), "fill was skipped", "a user event failed");
    CHECK(data.read_vec() == Ints{1});
}

TEST_CASE_FIXTURE(OnQueue, "a foreign command's event orders ours") {
    const Queue other = make_queue();
    const auto data = buffer(Ints(1 << 20));
    const int seven = 7;
    cl_event raw = nullptr;
    clEnqueueFillBuffer(other.handle(), data.handle(), &seven, 4, 0, data.size_bytes(), 0, nullptr, &raw);
    Ints out(data.len());
    data.read(out).ewait(Event::adopt(raw)).enq();
    CHECK(out == Ints(out.size(), 7));
}

TEST_CASE_FIXTURE(OnQueue, "events of another context are refused") {
    const UserEvent gate(Context::builder().build());
    CHECK_FAILS(buffer({1}).fill(0).ewait(gate).enq(), "different contexts");
}

TEST_CASE_FIXTURE(OnQueue, "profiling times run from a command's first call to its last") {
    const auto data = buffer(Ints(100003));
    const Event done;
    kernel("add").cmd().args(data, 1).for_each(data.len()).enew(done).enq();
    CHECK_FAILS(done.duration(), ".profiling()");

    const Queue timed = Queue::builder().context(context).profiling().build();
    CHECK(timed.is_profiling());
    kernel("add").cmd().args(data, 1).for_each(data.len()).queue(timed).enew(done).enq();
    const EventTimes times = done.times();
    CHECK(times.queued <= times.submitted);
    CHECK(times.started < times.ended);
    CHECK(done.duration() == times.ended - times.started);
    if (!has_fault(Backend::rusticl, "gives constants for profiling times") &&
        !skipped(context.checks() != Checks::none, "launches that the driver times")) {
        cl_ulong last_start = 0;
        clGetEventProfilingInfo(done.handle(), CL_PROFILING_COMMAND_START, sizeof last_start, &last_start,
                                nullptr);
        CHECK(static_cast<cl_ulong>(times.started.count()) < last_start);
    }
}

TEST_CASE_FIXTURE(OnQueue,
                  "closures run off the caller's thread, unflushed, and may enqueue, block and throw") {
    const CaughtErrors errors;
    std::atomic<int> seen = 0;
    {
        const auto data = buffer({0});
        const Event done;
        data.fill(4).enew(done).enq();
        done.on_complete([data, &seen, caller = std::this_thread::get_id()](const Event& event) {
            seen += event.is_complete() && caller != std::this_thread::get_id() ? data.read_vec()[0] : -100;
        });
        done.on_complete([] { throw std::runtime_error("from a closure"); });
    }
    CHECK(eventually([&] { return seen == 4 && has(errors.text(), "from a closure"); }));
}

TEST_CASE_FIXTURE(OnQueue, "closures fire for failures and for finished events") {
    const CaughtErrors errors;
    const UserEvent gate(context);
    std::atomic<int> failures = 0;
    const auto count = [&](const Event& event) { failures += event.status() == EventStatus::failed ? 1 : 0; };
    gate.on_complete(count);
    gate.fail("on purpose");
    gate.on_complete(count);
    gate.on_complete([&] { ++failures; });
    CHECK(eventually([&] { return failures == 3; }));
    CHECK(has(errors.text(), "on purpose"));
}

TEST_CASE_FIXTURE(OnQueue, "many closures may block on each other") {
    constexpr int count = 24;
    const UserEvent gate(context);
    std::atomic<int> arrived = 0;
    std::atomic<int> left = 0;
    for (int i = 0; i < count; ++i) {
        gate.on_complete([&] {
            ++arrived;
            left += eventually([&] { return arrived == count; }) ? 1 : 0;
        });
    }
    gate.complete();
    CHECK(eventually([&] { return left == count; }));
}

TEST_CASE_FIXTURE(OnQueue, "sleeping waits see the work through") {
    const auto state = buffer<uint>({1});
    const Kernel spin = kernel("spin");
    const Event done;
    spin.cmd().args(state, 100000).for_each(1).enew(done).enq();
    done.wait(WaitMode::sleep);
    CHECK(done.is_complete());
    spin.cmd().args(state, 100000).for_each(1).enew(done).enq();
    queue.finish(WaitMode::sleep);
    CHECK(done.is_complete());
}

TEST_CASE_FIXTURE(OnQueue, "markers and barriers on an out-of-order queue") {
    if (!queue.device().supports_out_of_order()) {
        CHECK_FAILS_AS(Unsupported, Queue::builder().context(context).out_of_order().build(),
                       "no out-of-order queues");
        return;
    }
    queue = Queue::builder().context(context).out_of_order().build();
    const auto held = buffer({0});
    const auto other = buffer({0});
    const UserEvent gate(context);
    held.fill(1).ewait(gate).enq();
    auto marked = queue.marker().enq_async();
    other.fill(2).enq_async().get();
    queue.barrier().enq();
    auto behind = other.fill(3).enq_async();
    CHECK_FALSE(marked.wait_for(10ms));
    CHECK_FALSE(behind.ready());
    gate.complete();
    when_all(std::move(marked), std::move(behind)).get();
    CHECK(held.read_vec() == Ints{1});
    CHECK(other.read_vec() == Ints{3});
}

TEST_CASE_FIXTURE(OnQueue,
                  "a list drops its complete events, and keeps those that are unfinished or have failed") {
    const std::array gates{UserEvent(context), UserEvent(context), UserEvent(context)};
    EventList list{gates[0], gates[1], gates[2]};
    queue.marker().enew(list).enq();
    queue.finish();
    gates[0].complete();
    gates[2].fail("kept");
    list.clear_completed();
    CHECK(list == EventList{gates[1], gates[2]});
}

} // namespace oclpp::test
