"""oclpp-offload: each pass by itself, and the code that it generates."""
import os
import shlex
import shutil
import unittest

from command import OCLPP
from harness import BUILD, COMPILE_FLAGS, COMPILER, CXX, LINK_FLAGS, ROOT, WARNINGS, Case, check_syntax, run

TOOL = BUILD / "lib/offload/tool/oclpp-offload"
HEADING = "oclpp-offload manifest 1\n"
ASKS_THE_DRIVER = '#ifdef cl_khr_fp64\n#define H "a.h"\n#else\n#define H "b.h"\n#endif\n#if __has_include(H)\n#endif\n'
AXPY = """#pragma oclpp generic(T, TILE)
#include "detail/twice.h"
kernel void axpy(global T* y, global const T* x, T a, uint n) { y[0] = TWICE(a) * x[n % TILE]; }
"""
USES = """#include <oclpp/offload.hpp>
using namespace oclpp;
template <class T> struct Outer { template <int N> static void run(const Queue& q) { (void)offload::kernel<"axpy", T, offload::constant<N>>(q); } };
inline void never_called(const Queue& q) { Outer<cl_uchar16>::run<-1>(q); }
void f(const Queue& q) { Outer<double>::run<16>(q); if (q.handle() == nullptr && false) (void)offload::kernel<"plain">(q); }
"""


class Tool(Case):
    def setUp(self):
        super().setUp()
        self.write("k/axpy.cl", AXPY)
        self.write("k/detail/twice.h", "#define TWICE(x) (2 * (x))\n")

    def tool(self, *words, cwd=None, **env):
        return run(TOOL, *words, cwd=cwd or self.folder, **env)

    def device(self, instances, *words, **env):
        self.write("app.manifest", HEADING + "".join(f"{instance}\n" for instance in instances))
        return self.tool("device", "app.manifest", "k/axpy.cl", "-o", "app.bundle", *words, **env)

    def without_driver(self):
        (self.folder / "none").mkdir(exist_ok=True)
        return {"OCL_ICD_VENDORS": str(self.folder / "none"), "OCL_ICD_FILENAMES": ""}

    def shown(self):
        return self.succeeds(self.tool("show", "app.bundle"))


class MetadataPass(Tool):
    def manifest_of(self, *objects):
        self.succeeds(self.tool("metadata", *objects, "-o", "app.manifest"))
        return (self.folder / "app.manifest").read_text(encoding="utf-8")

    def test_markers_survive_in_every_compiler(self):
        self.write("uses.cpp", USES)
        (self.folder / "CL").symlink_to("/usr/include/CL")
        compilers = [[name, "-isystem", self.folder] for name in ["g++", "clang++-19", "x86_64-w64-mingw32-g++-posix"] if shutil.which(name)]
        self.assertTrue(compilers)
        for compiler in compilers:
            for level in [["-O0", "-g"], ["-O3"]]:
                with self.subTest(f"{compiler[0]} {level}"):
                    self.succeeds(run(*compiler, *COMPILE_FLAGS, *WARNINGS, *level, "-c", "uses.cpp", "-o", "uses.o", cwd=self.folder))
                    self.assertEqual(self.manifest_of("uses.o"), HEADING + "axpy<double, 16>\naxpy<uchar16, -1>\nplain\n")

    def object(self, name, instance, *flags):
        self.write(f"{name}.c", f'const char marker[] = "\\1oclpp-offload-1\\1" "{instance}";')
        self.succeeds(run(*shlex.split(CXX), *flags, "-x", "c", "-c", f"{name}.c", "-o", f"{name}.o", cwd=self.folder))

    def test_files_and_archives_are_joined_and_sorted(self):
        self.object("b", "b<int>")
        self.object("k/a", "a")
        self.succeeds(run("ar", "rc", "whole.a", "b.o", "k/a.o", cwd=self.folder))
        self.succeeds(run("ar", "rcT", "k/thin.a", "b.o", "k/a.o", cwd=self.folder))
        for objects in [["b.o", "k/a.o", "b.o"], ["whole.a"], ["k/thin.a"]]:
            self.assertEqual(self.manifest_of(*objects), HEADING + "a\nb<int>\n")
        self.assertEqual(self.manifest_of(), HEADING)

    def test_what_hides_instances_is_refused(self):
        self.object("lto", "a", "-flto")
        self.succeeds(run("ar", "rcS", "lto.a", "lto.o", cwd=self.folder))
        self.object("bad", "a<")
        for file, cause in [("lto.o", "-fno-lto"), ("lto.a", "-fno-lto"), ("lto.c", "neither an object file"), ("bad.o", "damaged"), ("none.o", "cannot read")]:
            self.fails(self.tool("metadata", file, "-o", "app.manifest"), 1, file, cause)
        self.assertFalse((self.folder / "app.manifest").exists())


class DevicePass(Tool):
    def test_exactly_the_instances_and_the_plain_kernels(self):
        self.write("plain.cl", "kernel void one(void) {}\n#ifndef __OPENCL_VERSION__\nkernel void absent(void) {}\n#endif\n")
        self.succeeds(self.device(["axpy<int, 2>"], "plain.cl", "--device=0"))
        self.assertEqual(self.shown(), "axpy<int, 2>\n  axpy(global int* y, global const int* x, int a, uint n)\n  binaries for 1 platform, source\n"
                                       "one\n  one()\n  binaries for 1 platform, source\n")
        self.succeeds(self.device([], "plain.cl"))
        self.assertEqual(self.shown(), "one\n  one()\n  source\n")
        self.fails(self.device(["absent"], "plain.cl"), 1, "absent", "plain.cl", "not taken")

    def test_a_kernel_error_names_file_line_and_instance_and_keeps_the_old_bundle(self):
        self.succeeds(self.device(["axpy<int, 2>"]))
        before = self.shown()
        self.write("k/detail/twice.h", "#define TWICE(x) (2 * (x))\nT low_bit(T x) { return x & 1; }\n")
        self.fails(self.device(["axpy<float, 2>", "axpy<int, 2>"]), 1, "axpy<float, 2>: ", "k/detail/twice.h:2:")
        self.assertEqual(self.shown(), before)

    def test_wrong_instances(self):
        for flags in [[], ["--source-only"]]:
            self.fails(self.device(["axby<int, 2>"], *flags), 1, "axby<int, 2>: there is no such kernel", "axpy<T, TILE>")
            self.fails(self.device(["axpy<int>"], *flags), 1, "axpy<int> gives 1 parameter", "k/axpy.cl has generic(T, TILE)")
            self.fails(self.device(["axpy"], *flags), 1, "axpy gives 0 parameters")
        self.write("k/again.cl", AXPY)
        self.fails(self.device(["axpy<int, 2>"], "k/again.cl"), 1, "both k/again.cl and k/axpy.cl")

    def test_wrong_files(self):
        for text, cause in [("\n#pragma oclpp generic(T,)", "bad.cl:2: expected"), ("#pragma oclpp generic(T, T)", "distinct"), ("#pragma oclpp generik(T)", "generik"),
                            ("#pragma oclpp generic(T)\n#pragma oclpp generic(U)", "bad.cl:2: a file has one"), ("#include WHAT", "names no file"),
                            (ASKS_THE_DRIVER, "cannot be bundled")]:
            self.write("bad.cl", text)
            self.fails(self.device([], "bad.cl"), 1, cause)
        self.fails(self.device([], "missing.cl"), 1, "cannot read 'missing.cl'")
        self.fails(self.device([], "-DT=int"), 1, "would replace a parameter")
        self.fails(self.device([], "--device", "no such device"), 1, "no such device")

    def test_manifests(self):
        def device(text):
            return self.tool("device", self.write("m", text), "k/axpy.cl", "-o", "app.bundle", "--source-only")

        self.succeeds(device("\ufeffoclpp-offload manifest 1\r\n\r\n# by hand\r\n axpy < int,2 > \r\naxpy<int, 2>"))
        self.assertEqual(self.shown(), "axpy<int, 2>\n  unchecked\n  source\n")
        self.fails(device("oclpp-offload manifest 2\n"), 1, "m:1:", "format version 2", "reads up to 1")
        self.fails(device(""), 1, "not a manifest")
        self.fails(device(HEADING + "\naxpy<int\n"), 1, "m:3: 'axpy<int' is not an instance")
        self.fails(device(HEADING + "a" * 1001), 1, "limit of 1000")
        self.fails(device(HEADING + "\n" * 2**24), 1, "limit of 16 MiB")

    def test_stored_files_of_version_1(self):
        tests = ROOT / "test/offload"
        self.succeeds(self.tool("device", ROOT / "test/stored/version1.manifest", tests / "plain.cl", tests / "second.cl", "-DBASE=5", "-o", "app.bundle"))
        stored = self.succeeds(self.tool("show", ROOT / "test/stored/version1.bundle"))
        self.assertEqual(self.shown(), stored.replace("SPIR-V, ", ""))
        self.assertIn("scale<int, -7>\n  scale(global int* values)\n  SPIR-V, source", stored)

    def test_with_no_driver_the_checks_are_left_to_run_time(self):
        self.write("k/detail/twice.h", '#include "lost.h"\n')
        result = self.device(["axpy<int, 2>"], "--device", "gpu", **self.without_driver())
        self.fails(result, 0, "no OpenCL device", "left to run time", "warning: k/detail/twice.h:1: cannot find the include 'lost.h'")
        self.assertEqual(self.shown(), "axpy<int, 2>\n  unchecked\n  source\n")

    @unittest.skipUnless(OCLPP.exists(), "needs the command")
    def test_a_type_that_the_checking_device_lacks(self):
        if "cl_khr_fp16" in run(OCLPP, "info", "--json").stdout:
            self.skipTest("needs a device without cl_khr_fp16")
        self.fails(self.device(["axpy<half, 2>"]), 0, "axpy<half, 2>: ", "cl_khr_fp16", "left to run time")
        self.fails(self.device(["axpy<half, 2>"], "--device", "all"), 1, "axpy<half, 2>: ", "cl_khr_fp16", "axpy.cl:")

    @unittest.skipUnless(os.environ.get("OCLPP_TEST_SPIRV"), "needs clang and llvm-spirv")
    def test_spirv_has_no_vendors_macros_and_no_paths(self):
        self.write("k/axpy.cl", AXPY + '#if defined(cl_amd_media_ops) || defined(cl_khr_fp16)\n#error\n#endif\nkernel void where(global char* out, int i) { *out = __FILE__[i]; }\n')
        self.succeeds(self.device(["axpy<int, 2>"], "--spirv", "--source-only"))
        self.assertIn("SPIR-V", self.shown())
        self.assertNotIn(b"k/axpy.cl", (self.folder / "app.bundle").read_bytes())

    def test_a_kernel_from_a_macro_beside_a_plain_one_of_its_name(self):
        self.write("k/axpy.cl", "#pragma oclpp generic(T)\n#define MAKE(name) kernel void name(global T* x) { *x += *x; }\nMAKE(twice)\n")
        self.write("plain.cl", "kernel void twice(int x) {}\n")
        self.succeeds(self.device(["twice<int>", "twice<half>"], "plain.cl"))
        self.assertRegex(self.shown(), r"(?s)twice<half>.*twice<int>")

    def test_spirv_needs_its_tools(self):
        self.fails(self.device(["axpy<int, 2>"], "--spirv", "--source-only", PATH=""), 0, "no SPIR-V", "llvm-spirv")
        self.assertNotIn("SPIR-V", self.shown())

    def test_source_bundles_are_the_same_wherever_they_are_made(self):
        self.write("k/axpy.cl", AXPY + '#include <twice.h>\n#if 0\n#include "lost.h"\n#endif\n')
        self.write("other/twice.h", "#pragma once\n")
        self.succeeds(self.device(["axpy<int, 2>", "axpy<float, 1>"], "-Iother"))
        copy = shutil.copytree(self.folder, self.folder / "far/deep er", ignore=shutil.ignore_patterns("far", "*.bundle"))
        self.succeeds(self.tool("device", "-I", copy / "other", copy / "app.manifest", copy / "k/axpy.cl", "-o", copy / "app.bundle", "--depfile", copy / "d", cwd="/"))
        self.assertEqual((copy / "app.bundle").read_bytes(), (self.folder / "app.bundle").read_bytes())
        self.assertIn("deep\\ er/k/detail/twice.h", (copy / "d").read_text(encoding="utf-8"))

    def test_usage(self):
        for words, cause in [([], "name a pass"), (["link"], "no pass 'link'"), (["metadata"], "-o is needed"), (["device", "m", "-o", "b"], "kernel files"),
                             (["host", "a", "b", "-o", "."], "one bundle"), (["host", "-o"], "needs a value"), (["show", "--spirv"], "no option --spirv")]:
            self.fails(self.tool(*words), 2, cause, "usage:")
        self.assertIn("--depfile", self.succeeds(self.tool("device", "--help")))


class HostPass(Tool):
    def test_wrong_uses_do_not_compile(self):
        self.write("kinds.cl", "typedef struct { int a, b; } Pair;\nkernel void kinds(local float* l, Pair p, read_only image2d_t i, sampler_t s, global void* v) {}")
        self.succeeds(self.device(["axpy<float, 2>"], "kinds.cl"))
        self.succeeds(self.tool("host", "app.bundle", "-o", "."))
        prelude = self.write("prelude.hpp", """#include <oclpp/offload.hpp>
            using namespace oclpp;
            extern Queue q; extern Buffer<float> x; extern Buffer<int> ints; extern Image<Rgba8Unorm> image; extern Sampler sampler;
            extern offload::Launcher<"axpy", float, offload::constant<2>> axpy; extern offload::Launcher<"kinds"> kinds;
            struct Pair { int a, b; }; struct Triple { int a, b, c; };""")
        flags = [*WARNINGS, "-DOCLPP_OFFLOAD_BUNDLE=app", f"-I{self.folder}"]
        self.succeeds(run(*COMPILER, *flags, "-x", "c++-header", prelude, "-o", f"{prelude}.gch"))

        def check(code):
            return check_syntax(f"void f() {{ {code}; }}", "-include", prelude, *flags)

        self.succeeds(check("""axpy.cmd().args(x, nullptr, 1.0F, 5L).enq(); axpy.cmd().args(x, unchecked(ints), 1.0F, 5).enq(); axpy.cmd().args(x, ArgSet()).enq();
                               kinds.cmd().args(Local<float>(1), Pair(), image, sampler, ints).enq()"""))
        for code, *parts in [
            ("axpy.cmd().args(x, x, 1.0, 5).enq()", "does not fit", "float a", "double"),
            ("axpy.cmd().for_each(1).queue(q).args(x, ints, 1.0F, 5).enq()", "does not fit", "global const float* x"),
            ("axpy.cmd().args(1.0F, ArgSet()).enq()", "does not fit", "global float* y"),
            ("axpy.cmd().args(x, x, 1.0F).enq()", "too few arguments"),
            ("axpy.cmd().args(x, x, 1.0F, 5, 6).enq()", "too many arguments"),
            ("kinds.cmd().args(x, Pair(), image, sampler, x).enq()", "does not fit", "local float* l"),
            ("kinds.cmd().args(Local<float>(1), Triple(), image, sampler, x).enq()", "does not fit", "Pair p"),
            ('(void)offload::kernel<"axpy", int, offload::constant<2>>(q)', "lacks this instance", "axpy<int, 2>"),
            ('(void)offload::kernel<"axpy", Pair>(q)', "specialise offload::type_name"),
            ('(void)offload::kernel<"axpy", float*>(q)', "device memory can hold"),
            ('(void)offload::kernel<"axpy.cl">(q)', "not the name of a kernel"),
        ]:
            with self.subTest(code):
                self.fails(check(code), 1, *parts)

    def test_names_and_damage(self):
        self.succeeds(self.device([], "--source-only"))
        shutil.copy(self.folder / "app.bundle", self.folder / "my-app.bundle")
        self.fails(self.tool("host", "my-app.bundle", "-o", "."), 2, "'my-app'", "--name")
        self.succeeds(self.tool("host", "my-app.bundle", "-o", ".", "--name", "mine"))
        self.assertTrue((self.folder / "mine.offload.cpp").exists())
        self.fails(self.tool("host", "app.manifest", "-o", "."), 1, "app.manifest", "not an offload bundle")


class Embed(Tool):
    def test_two_files_share_a_header_and_name_their_own_lines(self):
        self.write("k/shared.h", "#pragma once\nint one(void) { return 1; }\n")
        self.write("k/first.cl", '#include "shared.h"\n// "??/" \\n é\nint two(void) { return 2 * one(); }\n')
        self.write("k/se-cond.cl", "#include <shared.h>\nkernel void k(global int* out) { *out = two() + one() + VALUE; }\n")
        self.succeeds(self.tool("embed", "k/first.cl", "-o", "first.hpp", "--name", "base"))
        self.succeeds(self.tool("embed", "k/se-cond.cl", "-I", "k", "-o", "second.hpp", "--depfile", "second.d"))
        self.assertIn("shared.h", (self.folder / "second.d").read_text(encoding="utf-8"))
        self.assertNotIn(str(self.folder), (self.folder / "second.hpp").read_text(encoding="utf-8"))
        shutil.rmtree(self.folder / "k")
        main = self.write("main.cpp", """#include "first.hpp"
#include "second.hpp"
#include <oclpp/oclpp.hpp>
#include <iostream>
int main(int, char** words) try {
    const auto pq = oclpp::ProQue::builder().program(oclpp::Program::builder().src(oclpp::embedded::base).src(oclpp::embedded::se_cond_cl).define("VALUE", words[1])).dims(1).build();
    const auto out = pq.create_buffer<int>();
    pq.kernel_builder("k").arg(out).build().enq();
    std::cout << out.read_vec()[0];
} catch (const oclpp::Error& error) { std::cout << error.what(); }
""")
        self.succeeds(run(*COMPILER, *WARNINGS, main, *LINK_FLAGS, "-o", self.folder / "app"))
        self.assertEqual(self.succeeds(run(self.folder / "app", "4")), "7")
        self.assertIn("se-cond.cl:2:", self.succeeds(run(self.folder / "app", "unknown")))

    def test_what_cannot_be_embedded(self):
        self.fails(self.tool("embed", "k/none.cl", "-o", "out.hpp"), 1, "k/none.cl")
        self.fails(self.tool("embed", self.write("3d.cl", ""), "-o", "out.hpp"), 2, "'3d_cl'", "--name")
        self.fails(self.tool("embed", self.write("open.cl", ASKS_THE_DRIVER), "-o", "out.hpp"), 1, "open.cl", "cannot be embedded")
        self.assertFalse((self.folder / "out.hpp").exists())


class AtRunTime(Tool):
    """One program, linked with bundles of each form."""

    def test_forms(self):
        self.write("main.cpp", """#include <oclpp/offload.hpp>
            #include <iostream>
            using namespace oclpp;
            int main() try {
                const Stream stream(Context::builder().device(Device::select()).build());
                const auto y = Buffer<int>::from_slice(stream, std::vector{5, 7});
                const Kernel axpy = offload::kernel<"axpy", int, offload::constant<2>>(stream);
                axpy.cmd().args(y, y, 3, 1).for_each(1).enq();
                std::cout << offload::bundle().form("axpy<int, 2>", stream.context()) << ' ' << y.read_vec()[0] << ' ' << stream.device().supports_il() << '\\n';
                axpy.set_arg("a", 1.0F);
            } catch (const Error& error) { std::cout << error.what(); }""")

        def output(*objects):
            self.succeeds(run(*COMPILER, *objects, *LINK_FLAGS, "-lOpenCL", "-o", "app", cwd=self.folder))
            return self.succeeds(run(self.folder / "app"))

        def with_bundle(device_words, host_words=(), edit=lambda text: text):
            self.succeeds(self.device(["axpy<int, 2>"], *device_words))
            self.succeeds(self.tool("host", "app.bundle", "-o", ".", *host_words))
            self.write("app.offload.cpp", edit((self.folder / "app.offload.cpp").read_text(encoding="utf-8")))
            if not (self.folder / "main.o").exists():
                self.succeeds(run(*COMPILER, "-I.", "-DOCLPP_OFFLOAD_BUNDLE=app", "-c", "main.cpp", cwd=self.folder))
            return output("main.o", "app.offload.cpp", *WARNINGS)

        checked = r" 42 \d\n.*'a': expected int, got float"
        self.assertIn("no code for axpy<int, 2> in host metadata mode", output("main.cpp"))
        self.assertRegex(with_bundle(["--device", "all"], ["--strict"]), "binary" + checked)
        self.assertIn("strict mode refuses", with_bundle([], ["--strict"]))
        self.assertIn("warning: --strict runs binaries only", self.tool("host", "app.bundle", "-o", ".", "--strict").stderr)
        self.assertIn("'app': an offload bundle is damaged", with_bundle([], edit=lambda text: text.replace("TWICE", "THICE")))
        for flags in [[], ["--source-only"]]:
            printed = with_bundle(["--spirv", *flags])
            self.assertRegex(printed, "(source|SPIR-V)" + checked)
            if os.environ.get("OCLPP_TEST_SPIRV") and not flags:
                self.assertIn("SPIR-V", self.shown())
                self.assertRegex(printed, "SPIR-V 42 1|source 42 0")
        self.write("k/detail/twice.h", "\n#error not so\n")
        self.assertRegex(with_bundle(["--source-only"]), r"(?s)axpy<int, 2>: .*detail/twice\.h:2:.*not so")


unittest.main(verbosity=2)
