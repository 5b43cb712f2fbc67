// The library's threads, and what runs on them.
#include "support/support.hpp"

namespace oclpp::test {
namespace {

/// Counts how many jobs run at once.
class JobCounter {
public:
    void run(const Callback<void()>& body) {
        const int now = ++present_;
        for (int seen = most; seen < now && !most.compare_exchange_weak(seen, now);) {
        }
        body();
        --present_;
    }

    std::atomic<int> most = 0;

private:
    std::atomic<int> present_ = 0;
};

/// A container whose destructor blocks until it is told to go on.
struct SlowToFree : Ints {
    SlowToFree(std::atomic<bool>& has_begun, std::atomic<bool>& may_end)
        : Ints(64), begun(&has_begun), go_on(&may_end) {}
    SlowToFree(SlowToFree&&) = default;
    ~SlowToFree() {
        if (!empty()) {
            *begun = true;
            eventually([this] { return go_on->load(); });
            *begun = false;
        }
    }

    std::atomic<bool>* begun;
    std::atomic<bool>* go_on;
};

Future<void> read_into(Buffer<int> data, std::span<int> out, Event gate) {
    auto read = data.read(out).ewait(gate).enq_async();
    co_await read;
}

const int cores = static_cast<int>(std::max(2U, std::thread::hardware_concurrency()));

} // namespace

TEST_CASE_FIXTURE(OnQueue, "continuations that compute get about a thread for each core") {
    const auto compute = [] {
        const auto end = std::chrono::steady_clock::now() + 20ms;
        while (std::chrono::steady_clock::now() < end) {
        }
    };
    // Threads that other programs keep from the processor look blocked, so a round may have to be repeated.
    CHECK(eventually([&] {
        JobCounter jobs;
        std::vector<Future<void>> all(static_cast<std::size_t>(30 * cores));
        std::ranges::generate(all,
                              [&] { return queue.marker().enq_async().then([&] { jobs.run(compute); }); });
        when_all(std::move(all)).get();
        return jobs.most <= (2 * cores) + 4;
    }));
}

TEST_CASE_FIXTURE(OnQueue, "continuations that block grow the pool to its limit and no further") {
    const int limit = std::max(128, cores);
    JobCounter jobs;
    std::atomic<bool> may_end = false;
    std::vector<Future<void>> all(static_cast<std::size_t>(limit + 50));
    std::ranges::generate(all, [&] {
        return queue.marker().enq_async().then([&] { jobs.run([&] { may_end.wait(false); }); });
    });
    CHECK(eventually([&] { return jobs.most >= limit; }));
    std::this_thread::sleep_for(100ms);
    CHECK(jobs.most == limit);
    may_end = true;
    may_end.notify_all();
    when_all(std::move(all)).get();
}

TEST_CASE_FIXTURE(OnQueue, "the limit doesn't deadlock continuations that wait for a later one") {
    const UserEvent start(context);
    const UserEvent last(context);
    std::atomic<int> left = std::max(128, cores) + 10;
    for (int count = left; count != 0; --count) {
        start.on_complete([&] {
            last.wait(WaitMode::sleep);
            --left;
        });
    }
    start.on_complete([last] { last.complete(); });
    start.complete();
    CHECK(eventually([&] { return left == 0; }));
}

TEST_CASE_FIXTURE(OnQueue, "a slow destructor or error handler delays nobody else") {
    const CaughtErrors restores_the_handler;
    const auto data = buffer(Ints(64));
    const Queue other = make_queue();
    std::atomic<bool> may_end = false;
    std::atomic<bool> in_destructor = false;
    std::atomic<bool> in_handler = false;
    set_error_handler([&](const Error&) { const SlowToFree blocks(in_handler, may_end); });

    data.write(SlowToFree(in_destructor, may_end)).block(false).enq();
    const auto gate = UserEvent::adopt(clCreateUserEvent(context.handle(), nullptr));
    (void)other.marker().ewait(gate).enq_async();
    clSetUserEventStatus(gate.handle(), -1);
    REQUIRE(eventually([&] { return in_destructor && in_handler; }));

    CHECK(data.fill(1).enq_async().then([] {}).wait_for(20s));
    CHECK(other.marker().enq_async().then([] {}).wait_for(20s));
    CHECK((in_destructor && in_handler));
    may_end = true;
    CHECK(eventually([&] { return !in_destructor && !in_handler; }));
    CHECK_FAILS(other.finish(), "a user event failed");
}

TEST_CASE_FIXTURE(OnQueue, "a coroutine's future follows what it awaits") {
    const auto data = buffer({5});
    const UserEvent gate(context);
    Ints out{0};
    Future<void> reading = read_into(data, out, gate);
    CHECK(reading.event().handle() != nullptr);
    const Thread opener([&] {
        std::this_thread::sleep_for(20ms);
        gate.complete();
    });
    reading = {};
    CHECK(out == Ints{5});

    const Stream stream(queue);
    out = {0};
    CHECK_FAILS(stream.host_fn([&] { read_into(data, out, gate).get(); }).enq_async().get(),
                "cannot wait for its own stream");
    stream.finish();
    CHECK(out == Ints{0});
}

TEST_CASE_FIXTURE(OnQueue, "the default error handler can be called, and an empty callback is refused") {
    const CaughtErrors restores_the_handler;
    set_error_handler({});
    const ErrorHandler by_default = set_error_handler({});
    CHECK_NOTHROW(by_default(Error(CL_SUCCESS, "this line is a part of a test")));
    CHECK_FAILS(Callback<void()>()(), "empty Callback");
    Future<void> done = queue.marker().enq_async();
    CHECK_FAILS(done.then(Callback<void()>()), "then() was given an empty function", "workers_test.cpp");
    CHECK_NOTHROW(done.get());
}

TEST_CASE_FIXTURE(OnQueue, "the error handler may wait for the stream whose host function failed") {
    const CaughtErrors restores_the_handler;
    const auto data = buffer({0});
    std::atomic<int> seen = 0;
    set_error_handler([&](const Error&) { seen = data.read_at(0); });
    const UserEvent gate(context);
    (void)Stream(queue).host_fn([] { throw std::runtime_error("mine"); }).ewait(gate).enq_async();
    data.fill(3).enq();
    gate.complete();
    CHECK(eventually([&] { return seen == 3; }));
    CHECK_THROWS_WITH(queue.finish(), "mine");
}

} // namespace oclpp::test
