// What the scheduler does when memory or threads run out. Each allocation is failed in turn.
#include "support/support.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>
#include <cstdlib>
#include <sstream>

namespace {

/// Allocations of this thread that go through before the fault; negative for none.
thread_local int spared = -1;
/// The fault lasts, and doesn't hit one allocation only.
thread_local bool lasts = false;
thread_local bool has_failed = false;
std::atomic<bool> refuses_threads = false;

/// The driver is written in C++ too, and ends the process if its own allocations fail.
bool is_in_this_program(const void* code) {
    Dl_info caller{};
    Dl_info own{};
    return dladdr(code, &caller) != 0 && dladdr(&refuses_threads, &own) != 0 &&
           caller.dli_fbase == own.dli_fbase;
}

} // namespace

void* operator new(std::size_t size) {
    if (spared >= 0 && is_in_this_program(__builtin_return_address(0))) {
        if (spared == 0) {
            spared = lasts ? 0 : -1;
            has_failed = true;
            throw std::bad_alloc();
        }
        --spared;
    }
    return std::malloc(size);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                              void* argument) {
    static const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return refuses_threads ? EAGAIN : real(thread, attributes, start, argument);
}

namespace oclpp::test {
namespace {

/// Runs a step in which memory may run out, and gives whether it went through.
using Attempt = Callback<bool(const Callback<void()>& step)>;

/// Runs `scenario` again and again, with another allocation of the step that it attempts failing each time.
/// Gives how many have failed.
int fail_each_allocation(const Callback<void(const Attempt&)>& scenario) {
    int faults = 0;
    for (const bool lasting : {false, true}) {
        has_failed = true;
        for (int count = 0; std::exchange(has_failed, false); ++count) {
            CAPTURE(lasting);
            CAPTURE(count);
            scenario([&](const Callback<void()>& step) {
                lasts = lasting;
                spared = count;
                try {
                    step();
                } catch (const std::bad_alloc&) {
                    spared = -1;
                    return false;
                }
                spared = -1;
                return true;
            });
            faults += has_failed ? 1 : 0;
        }
    }
    return faults;
}

struct Exhausted : OnQueue {
    CaughtErrors errors;
    Queue other = make_queue();
    Kernel add = kernel("add");
};

} // namespace

// This comes first, while the library has no threads yet.
TEST_CASE_FIXTURE(Exhausted,
                  "with no threads to be had, the handler is told and waiting threads do the work") {
    const auto data = Buffer<int>::builder().queue(queue).len(1).fill_val(1).build();
    add.cmd().args(data, 0).for_each(1).enq();
    queue.finish();
    const UserEvent gate(context);
    const auto foreign = UserEvent::adopt(clCreateUserEvent(context.handle(), nullptr));
    REQUIRE(eventually([&] {
        // A worker that an earlier step has started must have ended.
        refuses_threads = true;
        other.marker().enq_async().then([] {}).get();
        std::this_thread::sleep_for(600ms);
        return has(errors.text(), "refused to start a thread");
    }));
    add.cmd().args(data, 1).for_each(1).ewait({gate, foreign}).enq();
    bool ran = false;
    Stream(queue).host_fn([&] { ran = true; }).enq();
    auto doubled = data.read_vec_async().then([](Ints values) { return 2 * values[0]; });
    gate.complete();
    clSetUserEventStatus(foreign.handle(), CL_COMPLETE);
    CHECK(doubled.get() == 4);
    CHECK(ran);
    queue.finish();

    refuses_threads = false;
    std::atomic<bool> unwaited = false;
    (void)queue.marker().enq_async().then([&] { unwaited = true; });
    CHECK(eventually([&] { return unwaited.load(); }));
}

TEST_CASE_FIXTURE(Exhausted, "a command whose enq runs out of memory doesn't run, and the queues go on") {
    for (int form = 0; form < 10; ++form) {
        CAPTURE(form);
        const int faults = fail_each_allocation([&](const Attempt& attempt) {
            const auto data = buffer(Ints(40));
            const UserEvent gate(context);
            for (std::size_t row = 0; row < data.len(); ++row) {
                FillCmd fill = data.fill(1).offset(row).len(1);
                (form < 5 ? fill.ewait(gate) : fill).enq();
            }
            const Event done;
            const EventList list;
            Future<void> future;
            const std::array<Callback<void()>, 5> steps{
                [&] { add.cmd().args(data, 1).for_each(40).enq(); },
                [&] {
                    add.cmd().args(data, 1).for_each(40).queue(other).ewait(gate).enew(done).enew(list).enq();
                },
                [&] { future = data.write(Ints(40, 2)).queue(other).enq_async(); },
                [&] { Chain(other).then(other.barrier()).then(data.fill(2)).enq(); },
                [&] { data.fill(2).enq(); }};
            const bool went_through = attempt(steps.at(static_cast<std::size_t>(form % 5)));
            gate.complete();
            queue.finish();
            other.finish();
            REQUIRE(data.read_vec(other) == Ints(40, went_through ? 2 : 1));
            CHECK(static_cast<bool>(done) == (went_through && form % 5 == 1));
        });
        CHECK(faults > 0);
    }
    // After a pause the workers have ended, and the allocation that fails may be that of a new one.
    std::istringstream told(errors.text());
    for (std::string line; std::getline(told, line);) {
        CHECK_MESSAGE(has(line, "refused to start a thread"), line);
    }
}

TEST_CASE_FIXTURE(Exhausted, "a gate that opens or fails as memory runs out leaves nothing held") {
    int faults = 0;
    for (const bool fails : {false, true}) {
        faults += fail_each_allocation([&](const Attempt& attempt) {
            const auto data = buffer({1});
            std::optional<UserEvent> gate(context);
            data.write(Ints{2}).ewait(*gate).block(false).enq();
            auto read = data.read_vec_async(other).then([](Ints values) { return values[0]; });
            const bool went_through = attempt([&] { fails ? gate.reset() : gate->complete(); });
            if (!went_through) {
                gate->complete();
            }
            if (fails) {
                CHECK_FAILS(read.get(), "skipped");
            } else {
                CHECK(read.get() == 2);
            }
            queue.finish();
            CHECK(data.read_at(0) == (fails ? 1 : 2));
        });
    }
    CHECK(faults > 0);
}

} // namespace oclpp::test
