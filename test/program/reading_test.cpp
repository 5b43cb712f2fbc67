// What oclpp learns from a program's text. test/scripts/preprocessor_test.py compares its includes with
// clang's.
#include "support/support.hpp"

namespace oclpp::test {
namespace {

struct Reading : OnQueue {
    TempFolder folder;

    [[nodiscard]] ProgramBuilder writing_value(const std::string& head) const {
        return Program::builder().src_file(
            folder.write("main.cl", head + "\nkernel void k(global int* out) { *out = VALUE; }"));
    }
    [[nodiscard]] int value_of(const ProgramBuilder& program) const {
        const auto out = buffer({0});
        kernel_of(program).cmd().args(out).global_work_size(1).enq();
        return out.read_at(0);
    }
    [[nodiscard]] std::size_t dimensions_of(const std::string& head, const std::string& index) const {
        return kernel_of(head + "\nkernel void k(global int* y) { y[" + index + "] = 1; }").dimensions_used();
    }
};

} // namespace

TEST_CASE_FIXTURE(Reading,
                  "a computed include is read like a plain one, and is cached until its header changes") {
    const std::string head = "#define TEXT_(x) #x\n#define TEXT(x) TEXT_(x)\n#include TEXT(my "
                             "headers/NAME.h)\n#include \"my headers/gain.h\"";
    const auto program = writing_value(head + "\n// " + folder.path.string()).define("NAME", "gain");
    for (const int gain : {1, 2}) {
        folder.write("my headers/gain.h",
                     "_Pragma(\"once\")\nenum { VALUE = " + std::to_string(gain) + " };");
        CHECK_FALSE(program.build(context).from_cache());
        CHECK(value_of(program) == gain);
    }
    CHECK(program.build(context).from_cache());
}

TEST_CASE_FIXTURE(Reading, "the compiler chooses among the meanings of a computed include") {
    folder.write("old.h", "#define VALUE 1");
    folder.write("new.h", "#define VALUE 2");
    folder.write("draft.h", "#if UNFINISHED");
    const std::string head =
        "#if __OPENCL_VERSION__ >= 100\n#define HEADER \"new.h\"\n#else\n#define HEADER \"draft.h\"\n#endif\n"
        "#pragma push_macro(\"HEADER\")\n#undef HEADER\n#define HEADER \"old.h\"\n";
    CHECK(value_of(writing_value(head + "#include HEADER")) == 1);
    CHECK(value_of(writing_value(head + "#pragma pop_macro(\"HEADER\")\n#include HEADER")) == 2);
    CHECK_FAILS(
        writing_value("#define TEXT_(x) #x\n#define TEXT(x) TEXT_(x)\n#include TEXT(__OPENCL_VERSION__.h)")
            .build(context),
        "depends on a macro of the compiler's");
}

TEST_CASE_FIXTURE(Reading, "an #elif does not see what the branch before it defines") {
    folder.write("seven.h", "#define VALUE 7");
    CHECK(value_of(writing_value("#ifdef LEVEL\n#undef LEVEL\n#define LEVEL 2\n#elif LEVEL > "
                                 "1\n#else\n#include \"seven.h\"\n#endif")) == 7);
}

TEST_CASE_FIXTURE(Reading, "a conditional may have thousands of branches") {
    folder.write("seven.h", "#define VALUE 7");
    std::string head = "#if 0\n";
    for (int branch = 1; branch < 3000; ++branch) {
        const std::string number = std::to_string(branch);
        head.append("#elif __LINE__ == -")
            .append(number)
            .append("\n#define AXIS (0 * ")
            .append(number)
            .append(")\n#define ONLY_")
            .append(number)
            .append("\n");
    }
    head += "#else\n#define AXIS 1\n#define HEADER \"seven.h\"\n#endif\n";
    CHECK(value_of(writing_value(head + "#include HEADER")) == 7);
    CHECK(dimensions_of(head, "get_global_id(AXIS)") == 0);
}

TEST_CASE_FIXTURE(Reading, "a macro's call may have thousands of directives in it") {
    std::string index = "ROW(0,\n";
    for (int term = 0; term < 20000; ++term) {
        index += "#if 1\n+\n#endif\n";
    }
    CHECK(dimensions_of("#define ROW(a, unused) get_global_id(a + 1)", index + ")") == 2);
}

TEST_CASE_FIXTURE(Reading, "files may include each other until their macros end it") {
    folder.write("a.h", "#ifndef ONE\n#define ONE 1\n#include \"b.h\"\n#elif !defined(TWO)\n#define TWO "
                        "2\n#include \"b.h\"\n#else\n#define VALUE (ONE + TWO + 4)\n#endif");
    folder.write("b.h", "#include \"a.h\"");
    CHECK(value_of(writing_value("#include \"a.h\"")) == 7);
}

TEST_CASE_FIXTURE(Reading, "a definition is continued over any line end") {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        CHECK(value_of(writing_value("").define("VALUE", "(40 + \\" + end + " 2)")) == 42);
    }
}

TEST_CASE_FIXTURE(Reading, "a kernel's dimensions are found through macros and helpers, or are unknown") {
    CHECK(dimensions_of("size_t unused(void) { return get_global_id(2); }", "get_global_id(0)") == 1);
    CHECK(dimensions_of("#if 0\n#define AXIS 1\n#else\n#define AXIS 0\n#endif", "get_global_id(AXIS)") == 1);
    CHECK(dimensions_of("", "get_global_id(/* y */ 1u)") == 2);
    CHECK(dimensions_of("#define ID(kind, axis) get_##kind##_id((uint)(axis))", "ID(group, 0x2)") == 3);
    CHECK(dimensions_of("size_t row(void) { return get_global_id(1); }", "row()") == 2);
    CHECK(dimensions_of("size_t id(uint axis) { return get_global_id(axis); }", "id(1)") == 0);
}

TEST_CASE_FIXTURE(Reading, "an image is followed through helpers") {
    const Kernel k = kernel_of(R"(#define PUT(...) write_imagef(__VA_ARGS__)
        uint4 get(int2 at, read_only image2d_t image) { return read_imageui(image, at); }
        kernel void k(read_only image2d_t a, write_only image2d_t b, read_only image2d_t c) { PUT(b, (int2)0, convert_float4(get(0, a))); })");
    CHECK(k.image_functions("a") == std::vector<std::string>{"read_imageui"});
    CHECK(k.image_functions(1) == std::vector<std::string>{"write_imagef"});
    CHECK(k.image_functions("c").empty());
}

TEST_CASE_FIXTURE(Reading, "a typedef means what it meant where the kernel was declared") {
    const Kernel k = kernel_of("typedef float real;\nkernel void k(global real* x, real y) {}\n#define real "
                               "long\nkernel void other(global real* x) {}\n#define float int");
    CHECK(k.params()[0].type == element_type<float>());
    CHECK(k.params()[1].type == element_type<float>());
    CHECK(k.program().kernel_names() == std::vector<std::string>{"k", "other"});
    CHECK(Kernel::builder().program(k.program()).name("other").build().params()[0].type ==
          element_type<std::int64_t>());
}

TEST_CASE_FIXTURE(Reading, "a pointer to arrays takes a buffer of their elements") {
    for (const std::string parameter :
         {"global int m[][2]", "global int (*m)[2]", "global Row* m", "global whole m[][2]"}) {
        CAPTURE(parameter);
        const Kernel k = kernel_of("typedef int whole; typedef whole Row[2]; kernel void k(" + parameter +
                                   ") { m[get_global_id(0)][1] += 10; }");
        const auto m = buffer({0, 1, 2, 3});
        k.cmd().args(m).for_each(2).enq();
        CHECK(m.read_vec() == Ints{0, 11, 2, 13});
        CHECK_FAILS_AS(ArgError, k.set_arg(0, buffer<float>({0, 0})), "Buffer<float>");
    }
}

TEST_CASE_FIXTURE(Reading, "a pipe is no image") {
    cl_uint pipes = 0;
    clGetDeviceInfo(queue.device().handle(), CL_DEVICE_MAX_PIPE_ARGS, sizeof pipes, &pipes, nullptr);
    if (skipped(pipes == 0, "pipes")) {
        return;
    }
    const Kernel k = kernel_of(
        Program::builder()
            .option("-cl-std=CL2.0")
            .src("kernel void k(read_only pipe int from, global int* out) { read_pipe(from, out); }"));
    CHECK(k.params()[0].kind == ParamKind::pipe);
    CHECK(k.signature() == "k(read_only pipe int from, global int* out)");
}

TEST_CASE_FIXTURE(Reading, "a clean build has an empty log") {
    CHECK(writing_value("typedef int unused;")
              .define("VALUE", 1)
              .cache(false)
              .build(context)
              .build_log()
              .empty());
}

TEST_CASE_FIXTURE(Reading, "bytes pass for a value of any size") {
    const Kernel k = kernel_of("typedef struct { char c[3]; } Three; kernel void k(global int* out, Three t, "
                               "int at) { out[at] = t.c[2]; }");
    const auto out = buffer({0, 0, 0, 0});
    k.set_arg(0, out);
    const KernelCmd launch = k.cmd().for_each(1);
    for (int at = 0; at < 4; ++at) {
        const std::array<std::byte, 3> bytes{std::byte{}, std::byte{}, static_cast<std::byte>(at + 5)};
        k.set_arg(1, unchecked(std::span<const std::byte>(bytes)));
        k.set_arg(2, at);
        launch.enq();
    }
    CHECK(out.read_vec() == Ints{5, 6, 7, 8});
}

} // namespace oclpp::test
