#include "support/support.hpp"

#include <cmath>
#include <limits>

namespace oclpp::test {
namespace {

struct Sources : OnQueue {
    TempFolder folder;

    /// What the kernel "k" writes to an array of `count`.
    template <class T = int>
    [[nodiscard]] std::vector<T> result(const ProgramBuilder& program, std::size_t count = 1) const {
        const auto out = buffer(std::vector<T>(count));
        kernel_of(program).cmd().args(out).global_work_size(1).enq();
        return out.read_vec();
    }
    [[nodiscard]] ProgramBuilder main_file(std::string_view text) const {
        return Program::builder().src_file(folder.write("main.cl", text));
    }
};

constexpr std::string_view writes_value = "kernel void k(global int* out) { *out = VALUE; }";

std::string widened(std::string_view ascii, std::size_t unit, bool big_endian) {
    std::string wide;
    for (const char c : ascii) {
        wide += big_endian ? std::string(unit - 1, '\0') + c : c + std::string(unit - 1, '\0');
    }
    return wide;
}

} // namespace

TEST_CASE_FIXTURE(Sources, "texts and files are joined in call order") {
    const auto program = Program::builder()
                             .src("int one(void) { return 1; } // no final newline")
                             .src_file(folder.write("two.cl", "int two(void) { return one() + 1; } \\"))
                             .src("kernel void k(global int* out) { *out = two(); } kernel void b(void) {}");
    CHECK(result(program) == Ints{2});
    CHECK(program.build(context).kernel_names() == std::vector<std::string>{"b", "k"});
    CHECK(Program::builder().src("").build(context).kernel_names().empty());
    CHECK_FAILS(Program::builder().build(context), ".src(text)");
    CHECK_FAILS(Program::builder().src_file("missing.cl").build(context), "'missing.cl'", "No such file");
    CHECK_FAILS(Program::builder().src_file(folder.path).build(context), "cannot read", "directory");
}

TEST_CASE_FIXTURE(Sources, "files build however they were saved") {
    const std::string header = "#define VALUE \\\n 7\n";
    const std::vector<std::string> forms{"\xEF\xBB\xBF" + header,
                                         "#define VALUE \\\r\n 7\r\n",
                                         "#define VALUE \\\r 7\r",
                                         "// caf\xE9\n#define VALUE 7",
                                         "\xFF\xFE" + widened(header, 2, false),
                                         "\xFE\xFF" + widened(header, 2, true),
                                         widened(header, 2, false),
                                         widened(header, 2, true),
                                         std::string("\xFF\xFE\0\0", 4) + widened(header, 4, false),
                                         header + '\x1A'};
    for (const std::string& form : forms) {
        folder.write("value.h", form);
        CHECK(result(main_file("#include \"value.h\"\r\n" + std::string(writes_value))) == Ints{7});
    }
    CHECK_FAILS(main_file(std::string("ab\ncd\0ef", 8)).build(context), "not text", "line 2");
    CHECK_FAILS(main_file("\xFF\xFEx").build(context), "UTF-16");
}

TEST_CASE_FIXTURE(Sources, "includes are found beside the file, then in folders with any name") {
    folder.write("my héaders/a.h", "#include \"deep/b.h\"\n");
    folder.write("my héaders/deep/b.h", "#include \"c.h\"\n#define VALUE (C + 1)\n");
    folder.write("my héaders/deep/c.h", "#define C 10\n");
    folder.write("my héaders/c.h", "#error the wrong c.h\n");
    const std::string text = "  #  include <a.h> // why\n" + std::string(writes_value);
    const std::filesystem::path headers = folder.path / "my héaders";
    CHECK(result(Program::builder().src(text).include_dir(headers)) == Ints{11});
    CHECK(result(Program::builder().src(text).option("-I \"" + headers.string() + "\" -cl-mad-enable")) ==
          Ints{11});
    CHECK(result(Program::builder()
                     .src("#include NAME\n")
                     .src(writes_value)
                     .define("NAME", "\"a.h\"")
                     .include_dir(headers)) == Ints{11});
    CHECK_FAILS_AS(BuildError, Program::builder().src(text).build(context),
                   "<src>:1:", ": cannot find the include 'a.h'");
    CHECK(result(main_file("#ifndef __OPENCL_VERSION__\n#include \"lost/*.h\"\n#endif\n#define VALUE 3\n" +
                           std::string(writes_value))) == Ints{3});
}

TEST_CASE_FIXTURE(Sources, "guards, pragma once, cycles and branches not taken") {
    folder.write("once.h", "#pragma once\n#include \"guarded.h\"\nint once(void) { return 1; }\n");
    folder.write("guarded.h",
                 "#ifndef G\n#define G\n#include \"once.h\"\nint guarded(void) { return 2; }\n#endif\n");
    folder.write("repeat.h", "+ 4\n");
    CHECK(result(main_file(R"(
#if 0
#include "missing.h"
#include "once.h"
#endif
/* #include "missing.h"
#include "missing.h" */
#include "once.h"
#include "./once.h"
#include "guarded.h"
kernel void k(global int* out) { *out = once() + guarded()
#include "repeat.h"
#include "repeat.h"
; })")) == Ints{11});

    folder.write("loop.h", "#include \"loop.h\"\n");
    CHECK_FAILS_AS(BuildError, main_file("#include \"loop.h\"\n").build(context),
                   "loop.h:1:", "include cycle");
    folder.write("again.h", "#ifndef AGAIN\n#define AGAIN\n+ 1\n#endif\n");
    CHECK(result(main_file("kernel void k(global int* out) { *out = 0\n#include \"again.h\"\n#undef "
                           "AGAIN\n#include \"again.h\"\n; }")) == Ints{2});
}

TEST_CASE_FIXTURE(Sources, "includes that are asked about, chosen by macros, or made by the file itself") {
    folder.write("one.h", "#define VALUE 1\n");
    folder.write("two.h", "#define VALUE 2\n");
    const auto after = [&](const std::string& text) { return main_file(text + std::string(writes_value)); };
    CHECK(result(after("#if __has_include(\"none.h\")\n#elif __has_include ( <one.h> ) && \\\n 1\n#include "
                       "\"one.h\"\n#endif\n")) == Ints{1});
    // Under Wine the driver is a Linux one.
    if (!skipped(on_windows, "a driver that reads the program's paths")) {
        CHECK(result(after("#ifndef HEADER\n#define HEADER \"one.h\"\n#endif\n#include HEADER\n")
                         .option("-DHEADER=<two.h>")) == Ints{2});
        CHECK(result(after("#if 0\n#define HEADER \"one.h\"\n#else\n#define HEADER "
                           "\"two.h\"\n#endif\n#include HEADER\n")) == Ints{2});
    }
    folder.write("self.h", "#if !defined A\n#define A\n#include \"self.h\"\n#elif !defined B\n#define "
                           "B\n#include \"self.h\"\n#else\n#define VALUE 3\n#endif\n");
    CHECK(result(after("#include \"self.h\"\n")) == Ints{3});
}

TEST_CASE_FIXTURE(Sources, "headers that all include each other don't multiply") {
    std::string includes;
    for (int i = 0; i < 30; ++i) {
        includes += "#include \"h" + std::to_string(i) + ".h\"\n";
    }
    for (int i = 0; i < 30; ++i) {
        const std::string name = "h" + std::to_string(i);
        std::ostringstream text;
        text << "#ifndef " << name << "_H\n#define " << name << "_H\n"
             << includes << "constant int " << name << " = " << i << ";\n#endif\n";
        folder.write(name + ".h", text.str());
    }
    CHECK(result(main_file(includes + std::string(writes_value)).define("VALUE", "h29")) == Ints{29});
}

TEST_CASE_FIXTURE(Sources, "a source above a limit is refused before the driver sees it") {
    CHECK_FAILS(Program::builder().src(std::string((64 << 20) + 1, ' ')).build(context), "limit of 64 MiB");
    CHECK_FAILS(Program::builder().src(std::string(4000001, '\n')).build(context), "limit of 4000000 lines");
    auto doubling = Program::builder().src("#include <0.h>");
    for (int level = 0; level < 40; ++level) {
        const std::string next = "#include <" + std::to_string(level + 1) + ".h>\n";
        doubling.header(std::to_string(level) + ".h", next + next);
    }
    CHECK_FAILS(doubling.header("40.h", "").build(context), "100000 includes", "include guards");
    auto deep = Program::builder().src("#include <0.h>");
    for (int level = 0; level < 201; ++level) {
        deep.header(std::to_string(level) + ".h", "#include <" + std::to_string(level + 1) + ".h>");
    }
    CHECK_FAILS(deep.header("201.h", "").build(context), "200 deep");
}

TEST_CASE_FIXTURE(Sources, "logs name the user's own file and line") {
    folder.write("good.h", "// 1\n// 2\n// 3\n");
    folder.write("bad.h", "#pragma once\n\nint broken(void) { return in_header; }\n");
    const auto program =
        main_file("#if 0\n#include \"good.h\"\n#endif\nint a(void) { return first; }\n#include \"bad.h\"\n"
                  "#define TWO \\\n 2\nint b(void) { return second; }\n")
            .define("X", 1);
    CHECK_FAILS_AS(BuildError, program.build(context), "main.cl:4:", "bad.h:3:", "main.cl:8:", "in_header",
                   "source_test.cpp");
    if (queue.device().traits().is_simulated) {
        // Only Oclgrind's log quotes the line.
        CHECK_FAILS_AS(BuildError, program.build(context), "int b(void) { return second; }",
                       "int broken(void) { return in_header; }");
    }
    CHECK_FAILS_AS(BuildError, Program::builder().src("\n").src("\n\noops").build(context), "<src 2>:3:");
    CHECK_FAILS_AS(BuildError, Program::builder().src("\noops", "input.cl").build(context), "input.cl:2:");
    CHECK_FAILS_AS(BuildError, Program::builder().src("\n/* open").src("*/").build(context),
                   "<src>:2:", "never closed");
    CHECK(result(main_file("#include \"good.h\"\nkernel void k(global int* out) { *out = __LINE__; }")) ==
          Ints{2});
}

TEST_CASE("a failed build tells its error once, however many devices had it") {
    const Context all = Context::builder().devices(Device::select().platform().devices()).build();
    const std::string message =
        thrown<BuildError>([&] { (void)Program::builder().src("int f(void) { return oops; }").build(all); });
    CHECK(has(message, "<src>:1:"));
    CHECK(message.find("<src>:1:") == message.rfind("<src>:1:"));
}

TEST_CASE_FIXTURE(Sources, "defines arrive exactly") {
    const auto floats = Program::builder()
                            .define("A", 0.1F)
                            .define("B", -3.0F)
                            .define("C", 1e30F)
                            .define("D", -std::numeric_limits<float>::infinity())
                            .src("kernel void k(global float* out) { out[0] = A; out[1] = 1-B; out[2] = C; "
                                 "out[3] = D; out[4] = sizeof(A); }");
    CHECK(result<float>(floats, 5) ==
          Floats{0.1F, 4.0F, 1e30F, -std::numeric_limits<float>::infinity(), 4.0F});

    const auto others = Program::builder()
                            .define("LOW", INT64_MIN)
                            .define("HIGH", UINT64_MAX)
                            .define("SMALL", INT32_MIN)
                            .define("ON")
                            .define("OFF", false)
                            .define("LIST", "{1, 2,\n 3} // three")
                            .define("TEXT", R"("a 'b' \" //")")
                            .define("TWICE(x)", "(2 * (x))")
                            .define("OLD", 1)
                            .define("OLD", 2)
                            .option("-DRAW=5")
                            .src(R"(kernel void k(global long* out) { int list[] = LIST;
                                    out[0] = LOW; out[1] = HIGH / 2; out[2] = sizeof(SMALL); out[3] = ON + OFF;
                                    out[4] = TWICE(list[2]); out[5] = sizeof(TEXT); out[6] = OLD + RAW; })");
    CHECK(result<std::int64_t>(others, 7) == std::vector<std::int64_t>{INT64_MIN, INT64_MAX, 4, 1, 6, 11, 7});
    CHECK_FAILS(Program::builder().src("").define("N=1").build(context), "no macro name");
    CHECK_FAILS(Program::builder().src("").option("-I").build(context), "needs a value");
    if (has_fault(Backend::rusticl, "doesn't say that an option is what it refuses")) {
        return;
    }
    CHECK_FAILS_AS(
        BuildError,
        Program::builder().src(writes_value).define("VALUE").option("-cl-no-such-option").build(context),
        "-cl-no-such-option");
}

TEST_CASE_FIXTURE(Sources, "defines ignore the locale") {
    struct Comma : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::locale old = std::locale::global(std::locale(std::locale(), new Comma));
    const auto program = Program::builder()
                             .src(writes_value)
                             .define("F", 0.5F)
                             .define("I", 12345)
                             .define("VALUE", "F * 4 + I");
    std::locale::global(old);
    CHECK(result(program) == Ints{12347});
}

TEST_CASE_FIXTURE(Sources, "texts of one name each have their own #pragma once") {
    const Program program = Program::builder()
                                .src("#pragma once\nkernel void a(int n) {}", "gen.cl")
                                .src("#pragma once\nkernel void b(int n) {}", "gen.cl")
                                .build(context);
    CHECK(program.kernel_names().size() == 2);
}

} // namespace oclpp::test
