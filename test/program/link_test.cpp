#include "support/support.hpp"

namespace oclpp::test {
namespace {

constexpr const char* header = "#pragma once\ntypedef struct { int a, b; } Pair;\nint combine(Pair "
                               "pair);\nkernel void k(global int* out, Pair pair);";

struct Linking : OnQueue {
    [[nodiscard]] ProgramObject compile(std::string_view text, std::string_view name = {}) const {
        return lacking ? ProgramObject()
                       : Program::builder().header("lib/pair.h", header).src(text, name).compile(context);
    }
    [[nodiscard]] Kernel k_of(const Program& program) const {
        return Kernel::builder().program(program).name("k").queue(queue).build();
    }

    bool lacking = skipped(!queue.device().supports_linking(), "a linker");
    ProgramObject caller = compile(R"(#include "lib/pair.h"
        typedef int whole;
        kernel void none(void) {}
        kernel void k(global whole* out, Pair pair) { out[get_global_id(0)] = combine(pair); })");
    ProgramObject sum =
        compile("#include <lib/pair.h>\ntypedef float whole;\nint combine(Pair p) { return p.a + p.b; }");
};

struct Pair {
    int a, b;
};

struct Particle {
    float3 position;
    char kind;
    float mass;
};

struct Packed {
    std::array<float, 3> position;
    char kind;
    float mass;
};

} // namespace

TEST_CASE_FIXTURE(OnQueue, "headers in memory are found ahead of files, and beside each other") {
    const TempFolder folder;
    folder.write("a/one.h", "#error the file was taken");
    const auto builder =
        Program::builder()
            .include_dir(folder.path)
            .header("a/one.h", "#error the earlier text was taken")
            .header("a/one.h", "#include \"two.h\"\n#include \"../three.h\"")
            .header("a/two.h", "#define TWO 2")
            .header("three.h", "\n#define THREE VALUE")
            .src("#include \"a/one.h\"\nkernel void k(global int* out) { *out = TWO * THREE; }");
    const auto out = buffer({0});
    kernel_of(ProgramBuilder(builder).define("VALUE", 3)).cmd().args(out).for_each(1).enq();
    CHECK(out.read_vec() == Ints{6});
    kernel_of(ProgramBuilder(builder).header("three.h", "#define THREE 4")).cmd().args(out).for_each(1).enq();
    CHECK(out.read_vec() == Ints{8});
    CHECK_FAILS_AS(BuildError, ProgramBuilder(builder).header("three.h", "\n#error wrong").build(context),
                   "three.h:2");
}

TEST_CASE_FIXTURE(Linking, "objects link into programs whose arguments are checked") {
    if (lacking || has_fault(Backend::rusticl, "gives its objects SPIR-V versions that it won't link")) {
        return;
    }
    const auto product = compile("#include \"lib/pair.h\"\nint combine(Pair p) { return p.a * p.b; }");
    const auto out = buffer({0});
    const Program linked = Program::link({caller, sum, caller});
    for (const auto& [program, expected] : {std::pair{linked, 7},
                                            {Program::link({product, caller}), 12},
                                            {Program::builder().binary(linked.binary()).build(context), 7}}) {
        const Kernel k = k_of(program);
        k.cmd().args(out, Pair{3, 4}).for_each(1).enq();
        CHECK(out.read_vec() == Ints{expected});
        CHECK_FAILS_AS(ArgError, k.set_arg("out", buffer(Floats{0})), "got Buffer<float>");
        CHECK_FAILS_AS(ArgError, k.set_arg("pair", 1), "Pair (8 bytes)");
    }
    check_layout<Pair>(linked, "Pair", {{"b", &Pair::b}});
    CHECK_FAILS(
        check_layout<Pair>(
            Program::link({sum, caller, compile("typedef int Pair; int other(void) { return 0; }")}), "Pair"),
        "size: 8 on the host, 4");
}

TEST_CASE_FIXTURE(Linking,
                  "for_each doesn't split a kernel for which another object asks the launch's size") {
    if (lacking) {
        return;
    }
    const auto size = compile("#include \"lib/pair.h\"\nint combine(Pair p) { return get_global_size(0); }");
    const auto out = buffer(Ints(2053));
    k_of(Program::link({caller, size})).cmd().args(out, Pair{}).for_each(2053).enq();
    CHECK(out.read_vec() == Ints(2053, 2053));
}

TEST_CASE_FIXTURE(Linking, "mistakes in compiling and linking are told") {
    if (lacking) {
        return;
    }
    CHECK_FAILS_AS(BuildError, compile("\nint f() { return missing; }", "unit.cl"), "failed to compile",
                   "unit.cl:2");
    CHECK_FAILS_AS(BuildError, Program::link({caller}), "failed to link");
    CHECK_FAILS_AS(
        BuildError,
        Program::link({caller, sum, compile("#include <lib/pair.h>\nint combine(Pair p) { return 0; }")}),
        "failed to link");
    CHECK_FAILS(Program::link({}), "at least one");
    CHECK_FAILS(Program::link({caller, {}}), "ProgramObject is an empty handle");
    CHECK_FAILS(Program::link({sum}, "-create-library"), "keep its ProgramObjects");
    CHECK_FAILS(
        Program::link({caller, Program::builder().src("int f();").compile(Context::builder().build())}),
        "different contexts");
    CHECK_FAILS(Program::builder().binary(common_program().binary()).compile(context), "whole program");
    if (!skipped(context.platform().backend() != Backend::pocl, "a log of warnings from compiling")) {
        CHECK(has(compile("#warning mind\n", "w.cl").build_log(), "w.cl:1"));
    }
}

TEST_CASE_FIXTURE(OnQueue, "check_layout says where a struct differs, also after a cache hit") {
    const auto builder = Program::builder().src(R"(
        struct particle { float3 position; char kind; float mass; };
        kernel void k(global int* out) {})");
    for (const Program& program : {builder.build(context), builder.build(context)}) {
        check_layout<Particle>(
            program, "struct particle",
            {{"position", &Particle::position}, {"kind", &Particle::kind}, {"mass", &Particle::mass}});
        CHECK_FAILS(check_layout<Packed>(program, "struct particle",
                                         {{"position", &Packed::position}, {"mass", &Packed::mass}}),
                    queue.device().name(), "size: 20 on the host, 32 on the device",
                    "alignment: 4 on the host, 16 on the device", "size of 'position': 12 on the host, 16",
                    "offset of 'mass': 16 on the host, 20", "link_test.cpp");
    }
    const Program program = builder.build(context);
    CHECK_FAILS_AS(BuildError,
                   check_layout<Particle>(program, "struct particle", {{"weight", &Particle::mass}}),
                   "weight");
    CHECK_FAILS_AS(BuildError, check_layout<Particle>(program, "Particle"), "no type 'Particle'");
    CHECK_FAILS_AS(Unsupported,
                   check_layout<int>(Program::builder().binary(program.binary()).build(context), "int"),
                   "source");
}

TEST_CASE_FIXTURE(OnQueue, "a clone starts with its original's arguments and goes its own way") {
    const auto data = buffer({0, 0});
    const Kernel original = Kernel::builder()
                                .program(common_program())
                                .name("add")
                                .queue(queue)
                                .args(data, 1)
                                .for_each(2)
                                .build();
    original.enq();
    const Kernel clone = original.clone();
    CHECK(clone != original);
    clone.enq();
    clone.set_arg("amount", 10);
    clone.enq();
    original.enq();
    CHECK(data.read_vec() == Ints{13, 13});

    const Kernel foreign = Kernel::adopt(clCreateKernel(common_program().handle(), "add", nullptr));
    const int amount = 100;
    REQUIRE(clSetKernelArg(foreign.handle(), 1, sizeof amount, &amount) == CL_SUCCESS);
    try {
        foreign.clone().cmd().args(data).for_each(1).queue(queue).enq();
        CHECK(data.read_vec() == Ints{113, 13});
    } catch (const Unsupported& error) {
        check_parts(error.what(), {"OpenCL 2.1"});
        skipped(true, "OpenCL 2.1, to clone a foreign kernel");
    }
}

TEST_CASE_FIXTURE(OnQueue, "a kernel tells its work-group's limits") {
    const Kernel k =
        kernel_of(R"(__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(global int* out) {
        local int shared[100];
        shared[out[0]] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[1] = shared[out[2]]; })");
    const WorkGroupInfo info = k.work_group_info();
    CHECK(info.required_size == Dims(4, 2, 1));
    if (!has_fault(Backend::pocl, "reports none of a kernel's own local memory", "56")) {
        CHECK(info.local_mem_bytes >= 400);
    }
    CHECK(info.max_size >= 8);
    CHECK(info.preferred_multiple >= 1);
    CHECK(kernel("add").work_group_info(queue.device()).required_size.rank() == 0);
}

} // namespace oclpp::test
