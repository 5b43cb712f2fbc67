#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "arguments come by position or name, bound or for one launch") {
    const auto y = buffer(Floats{0});
    const auto x = buffer(Floats{1});
    const Kernel saxpy = Kernel::builder()
                             .program(common_program())
                             .name("saxpy")
                             .queue(queue)
                             .arg("a", 1.0F)
                             .arg(y)
                             .arg(x)
                             .for_each(1)
                             .build();
    saxpy.enq();
    saxpy.cmd().args(y, x, 10.0F).enq();
    saxpy.cmd().arg("a", 100.0F).enq();
    saxpy.cmd().args(y, buffer(Floats{1000})).enq();
    saxpy.enq();
    CHECK(y.read_vec() == Floats{1112});
    const KernelCmd stored = saxpy.cmd();
    Kernel(saxpy).set_arg(2, 5.0F);
    stored.enq();
    CHECK(y.read_vec() == Floats{1117});
    CHECK(printed(saxpy) == "Kernel(saxpy(global float* y, global const float* x, float a))");
    CHECK(saxpy.params()[1].is_const);
}

TEST_CASE_FIXTURE(OnQueue, "mismatches are ArgErrors that name the argument") {
    const Kernel saxpy = kernel("saxpy");
    const auto y = buffer(Floats{0});
    const auto run = [&](const auto&... args) { saxpy.cmd().args(args...).for_each(1).enq(); };
    CHECK_FAILS_AS(ArgError, run(y, y, 2.0),
                   "kernel 'saxpy', argument 2 'a': expected float, got double (argument_test.cpp:");
    CHECK_FAILS_AS(ArgError, run(y, y, 2), "expected float, got int");
    CHECK_FAILS_AS(ArgError, run(y, buffer({1}), 2.0F), "expected global const float*, got Buffer<int>");
    CHECK_FAILS_AS(ArgError, run(buffer(Floats(4)).as<float4>(), y, 2.0F), "got Buffer<float4>");
    CHECK_FAILS_AS(ArgError, run(std::int64_t{0}, y, 2.0F), "argument 0 'y'", "got long");
    CHECK_FAILS_AS(ArgError, run(y, y, y), "expected float, got Buffer<float>");
    CHECK_FAILS_AS(ArgError, run(Local<float>(4), y, 2.0F), "got Local<float>");
    CHECK_FAILS_AS(ArgError, run(Buffer<float>(), y, 2.0F), "empty handle");
    CHECK_FAILS_AS(ArgError, run(y, y, 2.0F, 1), "takes 3 arguments, but got 4");
    run(y, y, 2.0F);
    CHECK_FAILS_AS(ArgError, run(y, y), "argument 2 'a': missing");
    CHECK_FAILS_AS(ArgError, saxpy.set_arg("b", 1.0F), "no argument 'b'", "float* y", "float a");
    CHECK_FAILS_AS(ArgError, saxpy.set_arg(3, 1.0F), "none at index 3");
    CHECK_FAILS(kernel("saxpi"), "no kernel 'saxpi'", "add, blend, nothing, saxpy");
    const auto foreign = Buffer<float>::builder().context(Context::builder().build()).len(1).build();
    CHECK_FAILS(run(foreign, y, 1.0F), "different contexts");
}

TEST_CASE_FIXTURE(OnQueue, "integers convert when the value fits") {
    const Kernel k = kernel_of(
        "kernel void k(global long* out, signed char a, unsigned int b, long c) { *out = a + (long)b + c; }");
    const auto out = buffer<std::int64_t>({0});
    const auto run = [&](auto a, auto b, auto c) { k.cmd().args(out, a, b, c).for_each(1).enq(); };
    run(-128, std::size_t{4000000000}, short{-5});
    CHECK(out.read_vec()[0] == 4000000000 - 133);
    CHECK_FAILS_AS(ArgError, run(128, std::size_t{0}, short{0}),
                   "expected char, whose range does not hold 128");
    CHECK_FAILS_AS(ArgError, run(0, -1, 0), "does not hold -1");
    CHECK_FAILS_AS(ArgError, run(0, 0, UINT64_MAX), "argument 3 'c'");
    CHECK_FAILS_AS(ArgError, run(0, 1.0F, 0), "expected uint, got float");
}

TEST_CASE_FIXTURE(OnQueue, "vectors, void pointers, null and local memory") {
    const Kernel k =
        kernel_of(R"(kernel void k(global void* out, float3 v, constant float4* maybe, local float* scratch) {
        scratch[get_local_id(0)] = v.z;
        barrier(CLK_LOCAL_MEM_FENCE);
        *(global float*)out = scratch[1 - get_local_id(0)] + (maybe ? maybe->w : 0); })");
    const auto out = buffer(Floats{0});
    const auto run = [&](const auto&... args) {
        k.cmd().args(args...).groups(1).local_work_size(2).enq();
        return out.read_vec()[0];
    };
    CHECK(run(out, float3{1, 2, 3}, nullptr, Local<float>(2)) == 3);
    CHECK(run(out.as<uchar>(), cl_float3{{1, 2, 4}}, buffer<float4>({{0, 0, 0, 10}}).as<cl_float4>(),
              Local<float>(2)) == 14);
    CHECK_FAILS_AS(ArgError, run(out, float4{}, nullptr, Local<float>(2)), "expected float3, got float4");
    CHECK_FAILS_AS(ArgError, run(out, float3{}, nullptr, out), "expected local float*");
    CHECK_FAILS_AS(ArgError, run(out, float3{}, nullptr, Local<int>(2)), "got Local<int>");
    CHECK_FAILS(run(out, float3{}, nullptr, Local<float>(1U << 28U)),
                "limit of " + std::to_string(queue.device().local_mem_bytes()));
    CHECK(run(out, unchecked(float4{0, 0, 6, 0}), nullptr, unchecked(Local<int>(2))) == 6);
}

TEST_CASE_FIXTURE(OnQueue, "typedefs and structs are asked of the compiler") {
    struct Item {
        float weight;
        int count;
        int spare;
    };
    const Kernel k = kernel_of(R"(typedef float floating; typedef ushort index_t; struct Opaque;
        typedef struct { float weight; int count, spare; } Item;
        kernel void k(global floating* out, Item item, global const Item* items, index_t i, global struct Opaque* o) {
            *out = item.weight * items[i].count; })");
    const auto out = buffer(Floats{0});
    const auto items = buffer<Item>({{0, 0, 0}, {0, 4, 0}});
    const auto run = [&](const auto&... args) { k.cmd().args(args..., out).for_each(1).enq(); };
    run(out, Item{1.5F, 0, 0}, items, 1);
    CHECK(out.read_vec() == Floats{6});
    CHECK_FAILS_AS(ArgError, run(out, 1.0, items, 1), "expected Item (12 bytes), got double");
    CHECK_FAILS_AS(ArgError, run(out, items, items, 1), "got Buffer<a struct of 12 bytes>");
    CHECK_FAILS_AS(ArgError, run(out, Item{}, out, 1), "argument 2 'items'");
    CHECK_FAILS_AS(ArgError, run(buffer({0}), Item{}, items, 1), "global floating* (float), got Buffer<int>");
    CHECK_FAILS_AS(ArgError, run(out, Item{}, items, 70000), "does not hold 70000");
    const std::vector<Param> params = k.params();
    CHECK(params[0].checked() == Checked::type);
    CHECK(params[1].checked() == Checked::size);
    CHECK(params[4].checked() == Checked::kind);
}

TEST_CASE_FIXTURE(OnQueue, "enumerations are known by size, and a macro does not hide a type") {
    const Kernel k = kernel_of(R"(typedef enum { A, B } Mode; typedef uint count_t; typedef int delta_t;
        #define short long
        typedef short wide;
        kernel void k(global Mode* out, Mode mode, global wide* w, count_t c, delta_t d) { *out = mode; })");
    const auto out = buffer({0});
    k.cmd().args(out, 1, buffer<std::int64_t>({0}), 0, 0).for_each(1).enq();
    CHECK(out.read_vec() == Ints{1});
    CHECK_FAILS_AS(ArgError, k.set_arg("w", buffer<short>({0})), "(long)", "(8 bytes)");
    CHECK(k.params()[1].is_enum);
    CHECK_FALSE(k.params()[3].is_enum);
    CHECK(k.params()[3].type == element_type<uint>());
    CHECK(k.params()[4].type == element_type<int>());
}

TEST_CASE_FIXTURE(OnQueue, "a foreign kernel keeps its maker's arguments") {
    const char* source = "kernel void k(global int* out, int value) { *out = value; }";
    cl_program program = clCreateProgramWithSource(context.handle(), 1, &source, nullptr, nullptr);
    CHECK_FAILS(Program::retain(program), "not built");
    REQUIRE(clBuildProgram(program, 0, nullptr, "-cl-mad-enable", nullptr, nullptr) == CL_SUCCESS);
    const Kernel k = Kernel::adopt(clCreateKernel(program, "k", nullptr)).set_default_queue(queue);
    CHECK(k.program() == Program::adopt(program));
    const int value = 6;
    clSetKernelArg(k.handle(), 1, sizeof value, &value);
    const auto out = buffer({0});
    k.cmd().args(out).for_each(1).enq();
    CHECK(out.read_vec() == Ints{6});
    if (k.params()[0].checked() == Checked::nothing) {
        CHECK_FAILS_AS(Unsupported, k.set_arg("value", 1), "cannot be set by name");
    }
}

TEST_CASE_FIXTURE(OnQueue, "a kernel keeps its bound buffers alive, and can let go") {
    const BufferPool pool(queue);
    const Kernel add = kernel("add");
    add.set_arg("data", pool.get<int>(1));
    add.cmd().arg("amount", 1).for_each(1).enq();
    add.cmd().args(pool.get<int>(1), 1).for_each(1).enq();
    // In checked mode a launch holds its buffers until it is over.
    const auto has_in_use = [&](std::size_t bytes) {
        const auto is_so = [&] { return pool.stats().in_use_bytes == bytes; };
        return context.checks() == Checks::none ? is_so() : eventually(is_so);
    };
    CHECK(has_in_use(256));
    add.unset_arg("data");
    CHECK(has_in_use(0));
    CHECK_FAILS_AS(ArgError, add.cmd().arg("amount", 1).for_each(1).enq(), "'data': missing");
}

TEST_CASE_FIXTURE(OnQueue, "ArgSets combine, and read-only ones can't be written") {
    const auto y = buffer(Floats{1});
    const auto x = buffer(Floats{2});
    const Kernel saxpy = kernel("saxpy");
    const ArgSet output = ArgSet().bind(y, Access::read_write);
    const ArgSet input = ArgSet().bind(x, Access::read_only).bind(3.0F);
    saxpy.cmd().args(output, input).for_each(1).enq();
    saxpy.cmd().args(y, input).for_each(1).enq();
    CHECK(y.read_vec() == Floats{13});
    CHECK(input.len() == 2);
    CHECK_FAILS_AS(ArgError, saxpy.cmd().args(ArgSet().bind(y, Access::read_only), input).for_each(1).enq(),
                   "argument 0 'y'", "read-only");
    CHECK_FAILS_AS(ArgError,
                   ArgSet().bind(y.create_sub_buffer(MemFlags::read_only, 0, 1), Access::read_write),
                   "read_only");
}

TEST_CASE_FIXTURE(OnQueue, "words that only resemble half types cost typedefs none of their checks") {
    const Kernel k = kernel_of(R"(typedef float real;
        float4 widen(global const half* from) { return vload_half4(0, from); }
        #define HALF2 half2
        kernel void k(global real* y, real a) { *y = a; })");
    CHECK_FAILS_AS(ArgError, k.set_arg("a", 2), "got int");
}

TEST_CASE_FIXTURE(OnQueue, "host memory with too little alignment for the kernel's type is refused") {
    if (skipped(!queue.device().shares_host_memory(), "a device that works in the host's memory")) {
        return;
    }
    using Cell = std::array<float, 8>;
    struct alignas(128) Store {
        std::array<Cell, 4> aligned;
        float between;
        std::array<Cell, 4> shifted;
    } store{};
    store.aligned[3][7] = 1.5F;
    const Kernel twice =
        kernel_of("typedef struct { float8 v; } Cell; "
                  "kernel void k(global Cell* cells) { cells[get_global_id(0)].v *= 2.0f; }");
    const auto run = [&](std::span<Cell> host) {
        const auto cells = Buffer<Cell>::builder().queue(queue).use_host_slice(host).build();
        twice.cmd().args(cells).for_each(4).enq();
        return cells.read_vec()[3][7];
    };
    CHECK(run(store.aligned) == 3);
    CHECK_FAILS_AS(ArgError, run(store.shifted), "'cells'", "aligned to 32 bytes", "alignas(32)");
}

} // namespace oclpp::test
