#include "support/support.hpp"

#include <functional>

namespace oclpp::test {
namespace {

/// A container that says when its elements die.
struct Watched : Ints {
    Watched(Ints values, std::shared_ptr<int> alive) : Ints(std::move(values)), token(std::move(alive)) {}
    std::shared_ptr<int> token;
};

Future<int> first(Buffer<int> data) {
    co_return (co_await data.read_vec_async())[0];
}

Future<void> double_first(Buffer<int> data, Event gate) {
    auto filled = data.fill(21).ewait(gate).enq_async();
    co_await filled;
    const int value = co_await first(data);
    data.fill(2 * value).enq();
    data.default_queue().finish();
}

} // namespace

TEST_CASE_FIXTURE(OnQueue, "a future waits, polls, and gives its value once") {
    const auto data = buffer({1, 2, 3});
    const UserEvent gate(context);
    data.fill(7).ewait(gate).enq();
    Future<Ints> read = data.read_vec_async();
    CHECK_FALSE(read.ready());
    CHECK_FALSE(read.wait_for(1ms));
    gate.complete();
    CHECK(read.wait_for(std::chrono::nanoseconds::max()));
    CHECK(read.event().is_complete());
    CHECK(read.get() == Ints{7, 7, 7});
    CHECK_FALSE(read.valid());
    CHECK_FAILS(read.get(), "Future is empty");
}

TEST_CASE_FIXTURE(OnQueue, "the _some_async forms give their counts") {
    const auto data = buffer({1, 2, 3});
    CHECK(data.write_some_async(Ints{4, 5, 6, 7}).get() == 3);
    Ints out(2);
    CHECK(data.read_some_async(out).get() == 2);
    CHECK(out == Ints{4, 5});
}

TEST_CASE_FIXTURE(OnQueue, "a moved container lives until the device is done, and no longer") {
    const auto data = buffer(Ints(1000));
    const UserEvent gate(context);
    auto token = std::make_shared<int>();
    const std::weak_ptr<int> alive = token;
    (void)data.write(Watched(iota(1000), std::move(token))).ewait(gate).enq_async();
    data.write(Ints{-1}).block(false).enq();
    CHECK_FALSE(alive.expired());
    gate.complete();
    CHECK(eventually([&] { return alive.expired(); }));
    Ints expected = iota(1000);
    expected[0] = -1;
    CHECK(data.read_vec() == expected);
}

TEST_CASE_FIXTURE(OnQueue, "a dropped read_vec_async has somewhere to write") {
    const auto data = buffer(iota(100000));
    const UserEvent gate(context);
    data.fill(1).ewait(gate).enq();
    (void)data.read_vec_async();
    gate.complete();
    CHECK(data.read_vec() == Ints(100000, 1));
}

TEST_CASE_FIXTURE(OnQueue, "a future that borrows waits in its destructor, also through then and when_all") {
    const auto data = buffer({5});
    for (int form = 0; form < 3; ++form) {
        const UserEvent gate(context);
        Ints out{0};
        const Thread opener([&] {
            std::this_thread::sleep_for(20ms);
            gate.complete();
        });
        {
            Future<void> read = data.read(out).ewait(gate).enq_async();
            if (form == 1) {
                read = read.then([] {});
            } else if (form == 2) {
                read = when_all(std::move(read), queue.marker().enq_async());
            }
        }
        CHECK(out == Ints{5});
    }
}

TEST_CASE_FIXTURE(OnQueue, "an exception cancels a borrowing future's held command") {
    const auto data = buffer({5});
    const UserEvent never(context);
    Ints out{0};
    const auto leave = [&](bool with_then) {
        auto read = data.read(out).ewait(never).enq_async();
        if (with_then) {
            read = read.then([] {});
        }
        throw std::runtime_error("leaving");
    };
    CHECK_THROWS_WITH(leave(false), "leaving");
    CHECK_THROWS_WITH(leave(true), "leaving");
    never.complete();
    queue.finish();
    CHECK(out == Ints{0});
}

TEST_CASE_FIXTURE(OnQueue, "a future takes on what the one that it unwraps borrows") {
    const auto data = buffer({5});
    for (const bool throwing : {false, true}) {
        const UserEvent gate(context);
        const Event inner;
        Ints out{0};
        Thread opener;
        try {
            // The continuation is destroyed once its future has been taken on.
            auto token = std::make_shared<char>();
            const std::weak_ptr<char> continuation = token;
            const auto outer = queue.marker().enq_async().then(
                [&, token = std::move(token)] { return data.read(out).ewait(gate).enew(inner).enq_async(); });
            REQUIRE(eventually([&] { return continuation.expired(); }));
            if (throwing) {
                throw std::runtime_error("leaving");
            }
            opener = Thread([&] {
                std::this_thread::sleep_for(20ms);
                gate.complete();
            });
        } catch (const std::runtime_error&) {
            CHECK(inner.status() == EventStatus::failed);
        }
        CHECK(out == Ints{throwing ? 0 : 5});
    }
}

TEST_CASE_FIXTURE(OnQueue, "many futures on parts of one buffer fold into one") {
    constexpr int count = 20000;
    const auto data = buffer(Ints(count));
    const UserEvent gate(context);
    Future<void> all = queue.marker().ewait(gate).enq_async();
    for (int i = 0; i < count; ++i) {
        all = when_all(std::move(all), data.fill(i).offset(static_cast<std::size_t>(i)).len(1).enq_async());
    }
    gate.complete();
    all.get();
    CHECK(data.read_vec() == iota(count));
}

TEST_CASE_FIXTURE(OnQueue, "block(false) returns before the read") {
    const auto data = buffer({5});
    const UserEvent gate(context);
    Ints out{0};
    data.read(out).ewait(gate).block(false).enq();
    CHECK(out == Ints{0});
    gate.complete();
    queue.finish();
    CHECK(out == Ints{5});
}

TEST_CASE_FIXTURE(OnQueue, "then passes values, futures and failures on") {
    const auto data = buffer({20});
    auto sum = data.read_vec_async()
                   .then([extra = std::make_unique<int>(1)](Ints values) { return values[0] + *extra; })
                   .then([&](int value) { return data.fill(2 * value).enq_async(); })
                   .then([&] { return data.read_vec_async(); });
    CHECK(sum.get() == Ints{42});

    bool ran = false;
    auto failed = data.read_vec_async()
                      .then([](const Ints&) -> int { throw std::out_of_range("mine"); })
                      .then([&](int) { ran = true; });
    CHECK_THROWS_AS(failed.get(), std::out_of_range);
    CHECK_FALSE(ran);
}

TEST_CASE_FIXTURE(OnQueue, "a continuation's event holds commands") {
    const auto data = buffer({0});
    const UserEvent gate(context);
    Ints host{0};
    auto prepared = make_queue().marker().ewait(gate).enq_async().then([&] { host[0] = 8; });
    auto written = data.write(host).ewait(prepared.event()).enq_async();
    gate.complete();
    written.get();
    CHECK(data.read_vec() == Ints{8});
}

TEST_CASE_FIXTURE(OnQueue, "when_all gathers values and waits even after a failure") {
    const auto data = buffer({1});
    auto read = data.read_vec_async();
    auto filled = data.fill(2).enq_async();
    const auto [values, count] =
        when_all(std::move(read), std::move(filled), data.write_some_async(Ints{3, 4})).get();
    CHECK(values == Ints{1});
    CHECK(count == 1);

    std::vector<Future<int>> many;
    many.push_back(first(data));
    many.push_back(first(buffer({9})));
    CHECK(when_all(std::move(many)).get() == Ints{3, 9});
    CHECK(when_all(std::vector<Future<void>>()).ready());

    const UserEvent doomed(context);
    const UserEvent slow(context);
    auto both =
        when_all(queue.marker().ewait(doomed).enq_async(), make_queue().marker().ewait(slow).enq_async());
    doomed.fail("first part");
    CHECK_FALSE(both.wait_for(10ms));
    slow.complete();
    CHECK_FAILS(both.get(), "first part");
}

TEST_CASE_FIXTURE(OnQueue, "coroutines await futures, block, and pass failures on") {
    const auto data = buffer({0});
    const UserEvent gate(context);
    auto doubled = double_first(data, gate);
    CHECK_FALSE(doubled.ready());
    gate.complete();
    doubled.get();
    CHECK(first(data).get() == 42);

    const UserEvent doomed(context);
    auto failed = double_first(data, doomed);
    doomed.fail("in a coroutine");
    CHECK_FAILS(failed.get(), "in a coroutine");
}

TEST_CASE_FIXTURE(OnQueue, "dropped continuations still run") {
    const auto data = buffer({1});
    std::atomic<int> sum = 0;
    for (int i = 0; i < 2000; ++i) {
        (void)data.read_vec_async().then([&](Ints values) { sum += values[0]; });
    }
    CHECK(eventually([&] { return sum == 2000; }));
}

TEST_CASE_FIXTURE(OnQueue, "an asynchronous map gives its elements, and unmaps if abandoned") {
    const auto data = buffer({1, 2});
    CHECK(data.map().read().enq_async().get()[1] == 2);

    const UserEvent gate(context);
    (void)data.map().ewait(gate).enq_async();
    data.fill(6).enq();
    gate.complete();
    CHECK(data.read_vec() == Ints{6, 6});
    CHECK(ends_unmapped(data));
}

TEST_CASE_FIXTURE(OnQueue, "what a command owned is gone when the wait for it ends") {
    const auto from = buffer({1});
    const auto to = buffer({0});
    for (int round = 0; round < 300; ++round) {
        to.write(from.map().read().enq()).enq();
        from.fill(round).enq();
        to.write(from.map().read().enq()).enq_async().get();
        from.fill(0).enq();
    }
    CHECK(to.read_vec() == Ints{299});
}

TEST_CASE_FIXTURE(OnQueue, "a temporary view of any type borrows") {
    struct View {
        const int* first;
        [[nodiscard]] const int* begin() const { return first; }
        [[nodiscard]] const int* end() const { return first + 1; }
    };
    const auto data = buffer({0});
    const UserEvent gate(context);
    int value = 1;
    const Thread opener([&] {
        std::this_thread::sleep_for(20ms);
        gate.complete();
    });
    (void)data.write(View{&value}).ewait(gate).enq_async();
    value = 2;
    CHECK(data.read_vec() == Ints{value - 1});
}

TEST_CASE_FIXTURE(OnQueue, "the longest timeout of any unit waits") {
    const UserEvent gate(context);
    CHECK_FALSE(gate.wait_for(std::chrono::hours::min()));
    const Thread opener([&] {
        std::this_thread::sleep_for(20ms);
        gate.complete();
    });
    CHECK(gate.wait_for(std::chrono::milliseconds::max()));
}

TEST_CASE_FIXTURE(OnQueue, "a user's exception may hold the library's objects") {
    struct Holder {
        Buffer<int> kept;
    };
    const BufferPool pool(queue);
    const auto data = buffer({0});
    Event slot;
    {
        auto failing = queue.marker().enq_async().then([&] { throw Holder{pool.get<int>(8)}; });
        slot = failing.event();
        CHECK_THROWS_AS(failing.get(), Holder);
    }
    std::this_thread::sleep_for(20ms);
    data.fill(1).enew(slot).enq();
    CHECK(data.read_vec() == Ints{1});
}

TEST_CASE_FIXTURE(OnQueue, "the error handler gets an error of its own type") {
    const auto log = std::make_shared<std::atomic<bool>>();
    const CaughtErrors restores_the_handler;
    set_error_handler(
        [log](const Error& error) { *log = dynamic_cast<const BuildError*>(&error) != nullptr; });
    (void)queue.marker().enq_async().then(
        [] { throw BuildError(CL_BUILD_PROGRAM_FAILURE, "failed", "log"); });
    CHECK(eventually([&] { return log->load(); }));
}

TEST_CASE("a null function gives an empty callback") {
    void (*const none)() = nullptr;
    CHECK_FALSE(Callback<void()>(none));
    CHECK_FALSE(Callback<void()>(std::function<void()>()));
    CHECK(Callback<void()>([] {}));
}

} // namespace oclpp::test
