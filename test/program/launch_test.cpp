#include "support/support.hpp"

#include <random>

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "offsets, local sizes and groups reach the kernel") {
    // Intel's compiler crashes if the two ids are tested apart.
    const Kernel k = kernel_of(R"(kernel void k(global int* out) {
        if (get_global_id(0) + get_global_id(1) == get_global_offset(0) + get_global_offset(1)) {
            out[0] = get_global_size(0); out[1] = get_global_size(1); out[2] = get_local_size(1); out[3] = get_global_id(1); } })");
    const auto out = buffer(Ints(4));
    k.set_arg(0, out);
    k.cmd().global_work_size({4, 6}).local_work_size({2, 3}).global_work_offset({1, 9}).enq();
    CHECK(out.read_vec() == Ints{4, 6, 3, 9});
    k.cmd().groups({3, 5}).local_work_size({2, 2}).enq();
    CHECK(out.read_vec() == Ints{6, 10, 2, 0});
    kernel("nothing").cmd().for_each(1).enq();
}

TEST_CASE_FIXTURE(OnQueue, "bad work sizes name the limit") {
    const Kernel add = kernel("add");
    const auto base = [command = add.cmd().args(buffer({0}), 0)] { return command; };
    const std::size_t limit = queue.device().max_work_group_size();
    CHECK_FAILS(base().enq(), "kernel 'add'", "no work size", ".for_each(n)");
    CHECK_FAILS(base().groups(1).local_work_size(2 * limit).enq(),
                std::to_string(2 * limit) + " work-items, above the limit of ", queue.device().name());
    CHECK_FAILS(base().global_work_size(10).local_work_size(4).enq(),
                "10 is not a multiple of the local size 4");
    CHECK_FAILS(base().global_work_size({4, 4}).local_work_size(4).enq(), "has 1 dimension");
    CHECK_FAILS(base().global_work_size(4).local_work_size(0).enq(), "no work-items");
    CHECK_FAILS(base().groups(4).enq(), "needs the size of a group");
    CHECK_FAILS(base().groups(SIZE_MAX).local_work_size(2).enq(), "overflows");
    CHECK_FAILS(base().global_work_size(2).global_work_offset(SIZE_MAX).enq(), "overflows");
    CHECK_FAILS(base().for_each(4).local_work_size(2).enq(), "cannot have a local size");

    if (context.platform().backend() == Backend::pocl) {
        CHECK_FAILS(base().groups({65536, 65536}).local_work_size({1, 1}).enq(),
                    "more work-groups than the limit");
    }
    if (context.platform().backend() == Backend::pocl &&
        !has_fault(Backend::pocl, "reports none of a kernel's own local memory", "56")) {
        // Other drivers refuse to build it.
        const Kernel greedy =
            kernel_of("kernel void k(global int* out) { volatile local int t[1 << 26]; t[*out] = 1; }");
        CHECK_FAILS(greedy.cmd().args(buffer({0})).global_work_size(1).enq(), "local memory",
                    "above the limit");
    }

    const Kernel fixed =
        kernel_of("kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(local int* l) {}");
    fixed.cmd().args(Local<int>(1)).groups(2).enq();
    CHECK_FAILS(fixed.cmd().args(Local<int>(1)).groups(2).local_work_size(2).enq(),
                "reqd_work_group_size of 4x1x1");
    CHECK_FAILS(fixed.cmd().args(Local<int>(1)).for_each(4).enq(), "cannot have local memory");
}

TEST_CASE_FIXTURE(OnQueue, "the last group may be smaller, if the device and the program allow that") {
    cl_bool allowed = CL_FALSE;
    clGetDeviceInfo(queue.device().handle(), CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof allowed,
                    &allowed, nullptr);
    if (skipped(allowed == CL_FALSE, "non-uniform work-groups")) {
        return;
    }
    const auto sizes = [&](const ProgramBuilder& program) {
        const auto out = buffer(Ints(6));
        kernel_of(program).cmd().args(out).global_work_size(6).local_work_size(4).enq();
        return out.read_vec();
    };
    auto program =
        Program::builder().src("kernel void k(global int* y) { y[get_global_id(0)] = get_local_size(0); }");
    CHECK_FAILS(sizes(program), "not a multiple", "-cl-std=CL2.0");
    program.option("-cl-std=CL3.0");
    CHECK(sizes(program) == Ints{4, 4, 4, 4, 2, 2});
    CHECK(sizes(Program::builder().binary(program.build(context).binary())) == Ints{4, 4, 4, 4, 2, 2});
    CHECK_FAILS(sizes(program.option("-cl-uniform-work-group-size")), "not a multiple");
}

TEST_CASE_FIXTURE(OnQueue, "a kernel with a large private array runs with no local size given") {
    if (skipped(queue.device().traits().is_simulated, "a real device")) {
        return;
    }
    const auto program = Program::builder().src(R"(kernel void k(global int* y) {
        const int id = get_global_id(0);
        int table[2048];
        for (int i = 0; i < 2048; ++i) table[i] = i + id;
        int sum = 0;
        for (int i = 0; i < 2048; ++i) sum += table[(i * 7 + y[id]) & 2047];
        y[id] = sum; })");
    const auto y = buffer(Ints(4096));
    for (const Kernel& k :
         {kernel_of(program), kernel_of(Program::builder().binary(program.build(context).binary()))}) {
        for (KernelCmd launch : {k.cmd().for_each(4096), k.cmd().global_work_size(4096)}) {
            y.fill(0).enq();
            launch.args(y).enq();
            CHECK(y.read_vec().back() == (2047 * 1024) + (2048 * 4095));
        }
    }
}

TEST_CASE_FIXTURE(OnQueue, "for_each visits each item once, in one to three dimensions") {
    const Kernel k = kernel_of(R"(kernel void k(global int* hits, uint w, uint h) {
        atomic_inc(hits + get_global_id(0) + w * (get_global_id(1) + h * get_global_id(2))); })");
    for (const Dims dims : {Dims(1), Dims(1024), Dims(10007), Dims(1031, 3), Dims(5, 257), Dims(3, 5, 71)}) {
        CAPTURE(dims);
        const auto hits = buffer(Ints(dims.len() + 1));
        k.cmd().args(hits, dims[0], dims.padded(1)[1]).for_each(dims).enq();
        Ints expected(dims.len(), 1);
        expected.push_back(0);
        CHECK(hits.read_vec() == expected);
    }
}

TEST_CASE_FIXTURE(OnQueue, "ids beyond 2^31 are right, or the launch is refused") {
    if (skips_long_test()) {
        return;
    }
    // Notes the first 300 ids and the last 300, and any that is outside the range.
    const Kernel k = kernel_of(R"(kernel void k(global int* hits, ulong first, ulong count) {
        const ulong i = get_global_id(0) + get_global_id(1) - first;
        if (i >= count) atomic_inc(hits + 600);
        else if (i < 300) atomic_inc(hits + i);
        else if (count - i <= 300) atomic_inc(hits + 600 - (count - i)); })");
    Ints each_once(600, 1);
    each_once.push_back(0);
    const auto hits_of = [&](KernelCmd launch, std::size_t first, std::size_t count) {
        const auto hits = buffer(Ints(601));
        launch.args(hits, first, count).enq();
        return hits.read_vec();
    };
    constexpr std::size_t half = std::size_t{1} << 31U;
    for (const std::size_t n : {half + 15, (2 * half) + 15}) {
        CHECK(hits_of(k.cmd().for_each(n), 0, n) == each_once);
    }
    CHECK(hits_of(k.cmd().for_each(1031).global_work_offset(half - 500), half - 500, 1031) == each_once);

    const KernelCmd far = k.cmd().for_each(1031).global_work_offset(half + 5);
    const KernelCmd tall = k.cmd().global_work_size({1, 2 * half}).local_work_size({1, 256});
    if (context.platform().backend() == Backend::nvidia) {
        CHECK_FAILS(hits_of(far, 0, 0), "offset 2147483653 is above the limit of 2147483647");
        CHECK_FAILS(hits_of(tall, 0, 0), "in dimension 1", "at most 65535 work-groups");
        CHECK_FAILS(hits_of(k.cmd().global_work_size((2 * half) + 15), 0, 0), "in dimension 0");
    } else {
        CHECK(hits_of(far, half + 5, 1031) == each_once);
        CHECK(hits_of(tall, 0, 2 * half) == each_once);
    }
}

TEST_CASE_FIXTURE(OnQueue, "for_each never changes what a kernel sees of the launch") {
    if (has_fault(Backend::rusticl, "crashes in its compiler on one of these sources")) {
        return;
    }
    constexpr int count = 1031;
    const auto check = [&](const ProgramBuilder& before) {
        const auto out = buffer(Ints(count));
        kernel_of(
            ProgramBuilder(before).src("kernel void k(global int* out) { out[get_global_id(0)] = size(); }"))
            .cmd()
            .args(out)
            .for_each(count)
            .enq();
        CHECK(out.read_vec() == Ints(count, count));
    };
    for (const std::string_view hidden : {
             "int inner(void) { return get_global_size(0); } int size(void) { return inner(); }",
             "#define size() get_global_size(0)",
             "#define CAT(a, b) a %:%: b\nint size(void) { return CAT(get_global, _size)(0); }",
             "#define NEXT(f) } int f(void) {\nvoid g(void) { NEXT(size) return get_global_size(0); }",
             "#define ASK(what) get_global_##what(0)\nint size(void) { return ASK(size); }",
             "#define MAKE(f) int f(void) { return get_global_size(0); }\nMAKE(size) void g(void) {}",
             "#define NAME size\nint NAME(void) { return get_global_\\\nsize(0); }",
             "#if 0\nint a(void) {\n#else\nint size(void) {\n#endif\nreturn get_global_size(0); }",
             R"(#define ADD(a, b) a + b
                int size(void) { return
                #ifdef __OPENCL_VERSION__
                    ADD(0,
                #else
                    ADD(1,
                #endif
                    get_global_size(0)); })",
         }) {
        CAPTURE(hidden);
        check(Program::builder().src(hidden));
    }
    check(Program::builder().option("-DASK=\"get_global_size(0)\"").src("int size(void) { return ASK; }"));
    check(Program::builder().option("-DASK=get_global_size").src("int size(void) { return ASK(0); }"));
}

TEST_CASE_FIXTURE(OnQueue, "a kernel that PoCL renames, for having a built-in's name, keeps its own") {
    if (skipped(context.platform().backend() != Backend::pocl, "PoCL")) {
        return;
    }
    const Program program =
        Program::builder()
            .src("kernel void step(global int* out) { out[get_global_id(0)] = get_global_size(0); }")
            .build(context);
    const auto out = buffer(Ints(1031));
    Kernel::builder().program(program).name("step").queue(queue).arg(out).for_each(1031).build().enq();
    CHECK(out.read_vec() == Ints(1031, 1031));
}

TEST_CASE_FIXTURE(OnQueue, "repeated launches notice every change") {
    const Kernel add = kernel("add");
    std::array buffers{buffer(Ints(4)), buffer(Ints(4))};
    std::array model{Ints(4), Ints(4)};
    std::size_t bound_buffer = 0;
    int bound_amount = 0;
    add.set_arg(0, buffers[0]);
    add.set_arg(1, 0);
    const KernelCmd stored = add.cmd().for_each(4);
    std::mt19937 random(7); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    // Each choice mostly stays as it was, so that the short path is taken, and left for one reason at a time.
    std::array<std::size_t, 4> choice{};
    for (int i = 0; i < 3000; ++i) {
        choice[random() % 4] += random() % 4 == 0 ? random() % 5 : 0;
        const std::size_t form = choice[0] % 5;
        std::size_t target = choice[1] % 2;
        std::size_t count = 1 + (choice[2] % 4);
        auto amount = static_cast<int>(random() % 3);
        if (choice[3] % 2 != bound_buffer) {
            add.set_arg("data", buffers[bound_buffer = choice[3] % 2]);
        }
        if (random() % 2 == 0) {
            add.set_arg("amount", bound_amount = static_cast<int>(random() % 7));
        }
        if (form == 0) {
            add.cmd().args(buffers[target], amount).for_each(count).enq();
        } else if (form == 1) {
            add.cmd().args(buffers[target], static_cast<long>(amount)).global_work_size(count).enq();
        } else if (form == 2) {
            add.cmd().args(buffers[target]).for_each(count).enq();
        } else if (form == 3) {
            add.cmd().for_each(count).enq();
        } else {
            stored.enq();
            count = 4;
        }
        amount = form >= 2 ? bound_amount : amount;
        target = form >= 3 ? bound_buffer : target;
        std::ranges::for_each(std::span(model[target]).first(count), [&](int& value) { value += amount; });
    }
    CHECK(buffers[0].read_vec() == model[0]);
    CHECK(buffers[1].read_vec() == model[1]);
}

TEST_CASE_FIXTURE(OnQueue, "arguments set through the raw handle don't leak into launches") {
    const Kernel add = kernel("add");
    const auto data = buffer({0});
    cl_kernel raw = add.handle();
    const int other = 100;
    for (int i = 0; i < 3; ++i) {
        add.cmd().args(data, 1).for_each(1).enq();
        clSetKernelArg(raw, 1, sizeof other, &other);
    }
    CHECK(data.read_vec() == Ints{3});
}

TEST_CASE_FIXTURE(OnQueue, "a held launch has the bound arguments of its enq") {
    const Kernel add = kernel("add");
    const auto data = buffer({0});
    const UserEvent gate(context);
    add.set_arg(0, data);
    add.set_arg(1, 1);
    add.cmd().for_each(1).ewait(gate).enq();
    add.set_arg(1, 100);
    gate.complete();
    CHECK(data.read_vec() == Ints{1});
}

TEST_CASE_FIXTURE(OnQueue, "four threads share one kernel and one input, each with its own set and output") {
    const Kernel saxpy = kernel("saxpy");
    const auto x = buffer(Floats(100, 1));
    for (const bool own_queues : {false, true}) {
        std::array<Floats, 4> results;
        {
            std::vector<Thread> threads;
            threads.reserve(results.size());
            for (std::size_t t = 0; t < results.size(); ++t) {
                threads.emplace_back([&, t] {
                    const Queue own = own_queues ? make_queue() : queue;
                    const auto y = Buffer<float>::from_slice(own, Floats(100));
                    const ArgSet set = ArgSet().bind(y, Access::read_write).bind(x, Access::read_only);
                    for (int i = 0; i < 200; ++i) {
                        (i < 100 ? saxpy.cmd().args(set, static_cast<float>(t))
                                 : saxpy.cmd().args(y, x, static_cast<float>(t)))
                            .for_each(100)
                            .queue(own)
                            .enq();
                    }
                    results[t] = y.read_vec();
                });
            }
        }
        for (std::size_t t = 0; t < results.size(); ++t) {
            CHECK(results[t] == Floats(100, 200 * static_cast<float>(t)));
        }
    }
}

} // namespace oclpp::test
