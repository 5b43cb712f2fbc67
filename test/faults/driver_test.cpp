// What the library asks of a real driver, and what it does when the driver fails it.
#include "support/hooks.hpp"
#include "support/support.hpp"

namespace oclpp::test {
namespace {

struct Counts {
    std::atomic<int> launches = 0;
    std::atomic<int> events = 0;
    std::atomic<int> args = 0;
};
Counts counts;
/// Calls that go through before the fault.
std::atomic<int> spared = 0;
std::atomic<cl_event> failing_event = nullptr;

struct Hooked : OnQueue {
    Hooked() {
        counts.launches = counts.events = counts.args = spared = 0;
        failing_event = nullptr;
    }
    Hooked(const Hooked&) = delete;
    Hooked& operator=(const Hooked&) = delete;
    ~Hooked() { hooks.clear(); }

    void count_launches() {
        hooks.clEnqueueNDRangeKernel = [](auto... arguments) {
            ++counts.launches;
            counts.events += std::get<8>(std::tuple(arguments...)) != nullptr ? 1 : 0;
            return driver().clEnqueueNDRangeKernel(arguments...);
        };
    }
    void count_args() {
        hooks.clSetKernelArg = [](auto... arguments) {
            ++counts.args;
            return driver().clSetKernelArg(arguments...);
        };
    }
    /// The driver then says that `failing_event` has failed, where it would say that it is complete. The
    /// first `spared` times it says that the command is still running.
    void spoil_failing_event() {
        hooks.clGetEventInfo = [](cl_event event, cl_event_info name, std::size_t size, void* value,
                                  std::size_t* written) {
            const cl_int status = driver().clGetEventInfo(event, name, size, value, written);
            if (event == failing_event && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
                *static_cast<cl_int*>(value) == CL_COMPLETE) {
                *static_cast<cl_int*>(value) = spared-- > 0 ? CL_RUNNING : CL_OUT_OF_RESOURCES;
            }
            return status;
        };
    }

    Hooks& hooks = installed_hooks();
};

} // namespace

TEST_CASE_FIXTURE(Hooked, "one in-order queue makes no events, and sets only the arguments that change") {
    const Kernel add = kernel("add");
    const auto data = buffer({0});
    (void)data.read_vec(make_queue());
    add.cmd().args(data, 0).for_each(1).enq();
    count_launches();
    hooks.clEnqueueMarkerWithWaitList = [](auto... arguments) {
        ++counts.events;
        return driver().clEnqueueMarkerWithWaitList(arguments...);
    };
    count_args();
    for (int i = 1; i <= 100; ++i) {
        add.cmd().args(data, i).for_each(1).enq();
        data.fill(0).len(0).enq();
    }
    CHECK(data.read_vec() == Ints{5050});
    CHECK(counts.launches == 100);
    CHECK(counts.args == 100);
    CHECK(counts.events == 0);
}

TEST_CASE_FIXTURE(Hooked, "for_each splits a kernel that allows it, whatever else its program holds") {
    const auto builder = Program::builder().src(R"(
        #define LID get_local_id(0)
        int helper(void) { return LID; }
        kernel void other(global int* out) { barrier(CLK_LOCAL_MEM_FENCE); *out = helper(); }
        // get_global_size in a comment
        kernel void k(global int* out) { out[get_global_id(0)] = 1; })");
    const auto out = buffer(Ints(2053));
    const Kernel from_source = kernel_of(builder);
    const Kernel from_binary = kernel_of(Program::builder().binary(builder.build(context).binary()));
    count_launches();
    from_source.cmd().args(out).for_each(2053).enq();
    from_binary.cmd().args(out).for_each(2053).enq();
    CHECK(counts.launches == 4);
    from_source.cmd().args(out).for_each(2048).enq();
    CHECK(counts.launches == 5);
}

TEST_CASE_FIXTURE(Hooked, "a launch that the driver refuses throws, or fails its future if it was held") {
    const Kernel add = kernel("add");
    const auto data = buffer({0});
    const KernelCmd command = add.cmd().args(data, 1).for_each(1);
    command.enq();
    hooks.clEnqueueNDRangeKernel = [](auto...) { return CL_OUT_OF_RESOURCES; };
    CHECK_FAILS(command.enq(), "kernel 'add'", "CL_OUT_OF_RESOURCES", "driver_test.cpp");
    CHECK_FAILS(command.enq_async(), "CL_OUT_OF_RESOURCES");
    Ints out{9};
    CHECK_FAILS(Chain().then(data.read(out)).then(command).enq(), "chain step 2: kernel 'add'");
    CHECK(out == Ints{1});

    const UserEvent gate(context);
    auto held = KernelCmd(command).ewait(gate).enq_async();
    auto behind = data.read_vec_async();
    gate.complete();
    CHECK_FAILS(held.get(), "CL_OUT_OF_RESOURCES");
    CHECK_FAILS(behind.get(), "read was skipped");
    queue.finish();
    hooks.clear();
    command.enq();
    CHECK(data.read_vec() == Ints{2});
}

TEST_CASE_FIXTURE(
    Hooked,
    "a command that fails on the device reaches futures, closures and dependants, with no callbacks") {
    hooks.clSetEventCallback = [](auto...) { return CL_INVALID_OPERATION; };
    hooks.clEnqueueNDRangeKernel = [](auto... arguments) {
        const cl_int status = driver().clEnqueueNDRangeKernel(arguments...);
        failing_event = *std::get<8>(std::tuple(arguments...));
        return status;
    };
    spoil_failing_event();
    const auto data = buffer({0});
    const Event launched;
    auto next =
        kernel("add").cmd().args(data, 1).for_each(1).enew(launched).enq_async().then([] { return 1; });
    CHECK(next.wait_for(60s));
    CHECK_FAILS(next.get(), "add failed with CL_OUT_OF_RESOURCES");
    CHECK(launched.status() == EventStatus::failed);
    CHECK_FAILS(data.fill(5).ewait(launched).enq_async().get(), "fill was skipped");
    CHECK(data.read_vec() == Ints{1});
}

TEST_CASE_FIXTURE(Hooked, "a status query that fails once doesn't end a read that is under way") {
    const auto data = buffer({7});
    hooks.clGetEventInfo = [](auto... arguments) {
        return spared-- == 0 ? CL_OUT_OF_HOST_MEMORY : driver().clGetEventInfo(arguments...);
    };
    auto read = data.read_vec_async();
    CHECK(read.wait_for(60s));
    CHECK(read.get() == Ints{7});
    CHECK(spared < 0);
}

TEST_CASE_FIXTURE(Hooked, "if pinning fails, the plain path serves") {
    hooks.clCreateBuffer = [](cl_context in, cl_mem_flags flags, std::size_t size, void* host,
                              cl_int* status) -> cl_mem {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? nullptr
                                                    : driver().clCreateBuffer(in, flags, size, host, status);
    };
    set_staging(context, {.mode = StagingMode::always});
    CHECK(buffer(iota(1000003)).read_vec() == iota(1000003));
    CHECK(staging_stats(context).transfers == 1);
    CHECK(staging_stats(context).pinned_bytes == 0);
    CHECK_FAILS(PinnedVector<int>(4, context), "pinning host memory failed");
    set_staging(context, {});
}

TEST_CASE_FIXTURE(Hooked, "a staged write that fails midway throws, and the next works") {
    set_staging(context, {.mode = StagingMode::always, .threads = 2, .memory_bytes = 65536});
    const auto data = Buffer<int>::with_capacity(queue, 100000);
    spared = 5;
    hooks.clEnqueueWriteBuffer = [](auto... arguments) {
        return spared-- == 0 ? CL_OUT_OF_HOST_MEMORY : driver().clEnqueueWriteBuffer(arguments...);
    };
    CHECK_FAILS(data.write(iota(100000)).enq(), "a staged write failed with CL_OUT_OF_HOST_MEMORY");
    data.write(iota(100000)).enq();
    CHECK(data.read_vec() == iota(100000));
    set_staging(context, {});
}

TEST_CASE_FIXTURE(Hooked, "a pool frees what it keeps when the device is full, and tries again") {
    spared = 2;
    hooks.clCreateBuffer = [](cl_context in, cl_mem_flags flags, std::size_t size, void* host,
                              cl_int* status) -> cl_mem {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return spared == 0 ? nullptr : (--spared, driver().clCreateBuffer(in, flags, size, host, status));
    };
    hooks.clReleaseMemObject = [](cl_mem memory) {
        ++spared;
        return driver().clReleaseMemObject(memory);
    };
    const BufferPool pool(queue);
    const auto first = pool.get<char>(1000);
    (void)pool.get<char>(2000);
    const auto third = pool.get<char>(4000);
    CHECK(pool.stats().kept_bytes == 0);
    CHECK_FAILS(pool.get<char>(8000), "CL_MEM_OBJECT_ALLOCATION_FAILURE");
}

TEST_CASE_FIXTURE(Hooked, "a pool leaves memory alone until the driver says its commands are over") {
    static std::atomic<bool> seems_running = false;
    hooks.clGetEventInfo = [](cl_event event, cl_event_info name, std::size_t size, void* value,
                              std::size_t* written) {
        const cl_int status = driver().clGetEventInfo(event, name, size, value, written);
        if (seems_running && name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
            *static_cast<cl_int*>(value) = CL_RUNNING;
        }
        return status;
    };
    for (const bool two_queues : {false, true}) {
        const Queue second = two_queues ? make_queue() : queue;
        for (const bool unordered : {false, true}) {
            const BufferPool pool(queue);
            seems_running = true;
            {
                FillCmd fill = pool.get<int>(1).fill(1);
                (unordered ? fill.unordered() : fill).enq();
            }
            const auto other = pool.get<int>(1);
            CHECK(pool.stats().hits == 0);
            seems_running = false;
            queue.finish();
            (void)pool.get<int>(1);
            CHECK(pool.stats().hits == 1);
        }
    }
}

TEST_CASE_FIXTURE(Hooked,
                  "other queues cost a launch no event, and a chain that keeps running sets no argument") {
    const Queue other = make_queue();
    const Kernel add = kernel("add");
    const auto data = buffer({0});
    const auto elsewhere = Buffer<int>::from_slice(other, {0});
    Chain chain;
    for (int step = 1; step <= 4; ++step) {
        chain.then(add.cmd().args(data, step).for_each(1));
    }
    count_launches();
    for (int round = 0; round < 20; ++round) {
        if (round == 10) {
            count_args();
        }
        chain.enq();
        add.cmd().args(elsewhere, 1).for_each(1).queue(other).enq();
        CHECK(data.read_at(0) == 10 * (round + 1));
    }
    CHECK(counts.launches == 100);
    CHECK(counts.events == 0);
    CHECK(counts.args == 0);
}

TEST_CASE_FIXTURE(
    Hooked, "a failure that only an event reports reaches finish, or the handler once the queue is dropped") {
    const CaughtErrors errors;
    spoil_failing_event();
    const auto data = buffer({0});
    const Event filled;
    data.fill(7).enew(filled).enq();
    failing_event = filled.handle();
    CHECK_FAILS(queue.finish(), "fill failed with CL_OUT_OF_RESOURCES");
    CHECK_NOTHROW(queue.finish());

    Queue dropped = make_queue();
    dropped.marker().enew(filled).enq();
    failing_event = filled.handle();
    dropped = {};
    CHECK(eventually([&] { return has(errors.text(), "marker failed"); }));
}

TEST_CASE_FIXTURE(Hooked, "a command that ends while its queue is being dropped is seen to its end") {
    const CaughtErrors errors;
    spoil_failing_event();
    const auto data = buffer({0});
    const Event filled;
    {
        const Queue dropped = make_queue();
        data.fill(7).queue(dropped).enew(filled).enq();
        failing_event = filled.handle();
        // This read shows that the fill is over, but not how it ended. Dropping the queue then finds it
        // running, as it would if another thread had seen the read end a moment later.
        CHECK(data.read_vec(dropped) == Ints{7});
        spared = 1;
    }
    CHECK(eventually([&] { return has(errors.text(), "fill failed with CL_OUT_OF_RESOURCES"); }));
}

TEST_CASE_FIXTURE(Hooked, "when a transfer in pieces has thrown, the driver is done with its first piece") {
    const auto data = buffer(Ints(64, 5));
    const auto state = buffer<uint>({1});
    const KernelCmd busy = kernel("spin").cmd().args(state, 3000000).for_each(1);
    hooks.clEnqueueWriteBuffer = [](auto... arguments) {
        return spared-- == 0 ? CL_OUT_OF_RESOURCES : driver().clEnqueueWriteBuffer(arguments...);
    };
    for (int form = 0; form < 4; ++form) {
        CAPTURE(form);
        Ints host(8, form);
        const UserEvent gate(context);
        WriteRectCmd write = data.write_rect(host, {.extent = {4, 2}, .dst_row_pitch = 60});
        const std::array<Callback<void()>, 4> ways{[&] { write.enew(Event()).enq(); },
                                                   [&] { write.block(false).enq(); },
                                                   [&] { Chain().then(write).then(queue.marker()).enq(); },
                                                   [&] {
                                                       auto held = write.ewait(gate).enq_async();
                                                       gate.complete();
                                                       held.get();
                                                   }};
        busy.enq();
        spared = 1;
        CHECK_FAILS(ways.at(static_cast<std::size_t>(form))(), "CL_OUT_OF_RESOURCES");
        std::ranges::fill(host, -1);
        CHECK(data.read_at(0) == form);
    }
}

} // namespace oclpp::test
