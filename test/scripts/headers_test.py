"""What each layer of the library may use, and where the public headers must compile."""
import os
import re
import shutil
import unittest

from harness import COMPILE_FLAGS, COMPILER, ROOT, WARNINGS, Case, check_syntax, run

LIBRARY = sorted((ROOT / "lib").rglob("*pp"))
LAYERS = ["base", "driver", "runtime", "memory", "program", "flow", "checks", "tuner", "interop", "offload"]
LEFT_OUT = ["vulkan.hpp"] if check_syntax("#include <vulkan/vulkan_core.h>").returncode != 0 else []
HEADERS = sorted(header for header in (ROOT / "include/oclpp").glob("*/*.hpp") if header.name not in LEFT_OUT)
KERNEL_HEADERS = sorted((ROOT / "kernels/include").rglob("*.hpp"))
# Those of Qt, Apple's AssertMacros.h, Objective-C, Windows, Xlib, curses, termios, complex.h, R and glibc.
FOREIGN_MACROS = """slots signals emit foreach forever check(x) require(x,y) verify(x) nil Nil YES NO interface near far small hyper pascal
    IN OUT OPTIONAL ERROR DELETE CONST None Bool Status Success Always True False Complex timeout(x) border(x) refresh() OK ERR ECHO B0 I
    PI Free(x) major(x) minor(x) linux unix""".split()
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wsign-conversion", "-Wold-style-cast", "-Wcast-qual", "-Wcast-align",
          "-Wdouble-promotion", "-Wnon-virtual-dtor", "-Woverloaded-virtual", "-Wsuggest-override", "-Wzero-as-null-pointer-constant", "-Wundef",
          "-Wextra-semi", "-Wformat=2", "-Wimplicit-fallthrough", "-Wmissing-declarations", "-Wredundant-decls", "-Wswitch-enum"]
STRICT_OF_GCC = ["-Wuseless-cast", "-Wduplicated-cond", "-Wduplicated-branches", "-Wlogical-op"]
STRICT_OF_CLANG = ["-Wshadow-field", "-Wshadow-field-in-constructor", "-Wcomma", "-Wdeprecated", "-Wnewline-eof", "-Wunreachable-code", "-Wdocumentation"]


def use_of_every_name():
    """With `using namespace oclpp`, a name that a system header also has is ambiguous."""
    text = "\n".join(re.sub(r"(?s)namespace (oclpp::)?detail \{.*?\n\} // namespace (oclpp::)?detail", "", header.read_text(encoding="utf-8"))
                     for header in HEADERS)
    names = set(re.findall(r"(?m)(?<!>\n)^(?:class|struct|enum class|using) (?:\[\[nodiscard\]\] |OCLPP_API )*(\w+) [:{=]", text))
    assert {"Event", "Dims", "Access", "Stream", "half"} <= names
    templates = set(re.findall(r"(?m)^template .*\n(?:    requires.*\n)?(?:class|struct|using) (?:\[\[nodiscard\]\] )?(\w+)", text))
    uses = "".join(f"using Is{name} = {name};\n" for name in sorted(names - templates))
    every = "".join(f'#include "{header}"\n' for header in [*HEADERS, *KERNEL_HEADERS] if header.name != "clhpp.hpp")
    return f"{every}#include <oclpp/d3d11.hpp>\n#include <oclpp/gl.hpp>\n#include <oclpp/offload.hpp>\nusing namespace oclpp;\nusing namespace offload;\nusing namespace vulkan;\n{uses}Buffer<float> b; Future<int> f; Local<int> l(1); MemMap<int> m;\n"


def layer_of(file):
    return next(part for part in file.relative_to(ROOT).parts if part in LAYERS)


class Headers(Case):
    maxDiff = None

    def test_layers_include_only_downward(self):
        for file in [*HEADERS, *LIBRARY]:
            for layer in re.findall(r'#include ["<](?:oclpp/)?(\w+)/', file.read_text(encoding="utf-8")):
                if layer in LAYERS:
                    self.assertLessEqual(LAYERS.index(layer), LAYERS.index(layer_of(file)), file)

    def test_only_the_scheduler_takes_its_locks(self):
        for file in LIBRARY:
            if file.parent != ROOT / "lib/runtime/schedule":
                self.assertNotRegex(file.read_text(encoding="utf-8"), r"graph_mutex|(queue|core)(\(\))?(\.|->)mutex", file)

    def test_the_core_includes_no_graphics_api(self):
        for file in [*HEADERS, *LIBRARY]:
            if ROOT / "lib/interop" not in file.parents and file.name != "vulkan.hpp":
                self.assertNotRegex(file.read_text(encoding="utf-8"), r"#include <(E?GL/|vulkan/|d3d11|CL/cl_d3d)", file)

    def test_only_the_table_of_quirks_knows_vendors(self):
        for file in [*LIBRARY, *(ROOT / "kernels").rglob("*.?pp")]:
            if file.name != "quirks.cpp":
                self.assertNotRegex(file.read_text(encoding="utf-8"), r"Backend::", file)

    def test_each_compiles_alone(self):
        headers = [*HEADERS, *KERNEL_HEADERS, *(header for header in (ROOT / "include/oclpp").glob("*.hpp") if header.name not in LEFT_OUT)]
        if check_syntax("#if !__has_include(<CL/opencl.hpp>)\n#error\n#endif").returncode != 0:
            headers = [header for header in headers if header.name not in ["clhpp.hpp", "core.hpp"]]
        sources = [self.write(f"{index}.cpp", f'#include "{header}"\n') for index, header in enumerate(headers)]
        self.succeeds(run(*COMPILER, *WARNINGS, "-fsyntax-only", *sources))

    def test_older_standards_get_a_clear_error(self):
        self.assertIn("oclpp needs C++20", check_syntax("#include <oclpp/base/config.hpp>", "-std=c++17").stderr)

    def test_after_xlib(self):
        if check_syntax("#include <X11/Xlib.h>").returncode != 0:
            self.skipTest("needs X11/Xlib.h")
        self.succeeds(check_syntax("#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n" + use_of_every_name(), *WARNINGS))

    def test_after_windows_h(self):
        mingw = shutil.which("x86_64-w64-mingw32-g++-posix")
        if not mingw:
            self.skipTest("needs mingw-w64")
        for name in ["CL", "vulkan", "vk_video"]:
            (self.folder / name).symlink_to(f"/usr/include/{name}")
        compiler = [mingw, *COMPILE_FLAGS, "-isystem", self.folder]
        self.succeeds(check_syntax("#include <windows.h>\n" + use_of_every_name(), *WARNINGS, compiler=compiler))

    def test_after_the_macros_of_other_toolkits(self):
        macros = "".join(f"#define {name} @\n" for name in FOREIGN_MACROS)
        standard = sorted({name for header in HEADERS + KERNEL_HEADERS for name in re.findall(r"#include <\w+>", header.read_text(encoding="utf-8"))})
        self.succeeds(check_syntax("\n".join(standard) + "\n#include <oclpp/base/config.hpp>\n" + macros + use_of_every_name(), *WARNINGS))

    def test_under_strict_warnings(self):
        """A template is checked only where it is used, so the samples are compiled too."""
        samples = "".join(f'#define main {name}\n#include "{ROOT / "samples" / name}.cpp"\n#undef main\n' for name in ["quick_start", "chain", "lending", "coroutines"])
        for compiler, own in [("g++", STRICT_OF_GCC), ("clang++-19", STRICT_OF_CLANG)]:
            with self.subTest(compiler):
                if not shutil.which(compiler):
                    self.skipTest(f"needs {compiler}")
                result = check_syntax(use_of_every_name() + samples, *STRICT, *own, compiler=[compiler, *COMPILE_FLAGS])
                self.assertEqual(re.findall(r".*include/oclpp/.*: warning: .*|.* error: .*", result.stderr), [])
                self.succeeds(result)

    def test_without_exceptions_and_rtti(self):
        use = "void f(const Kernel& k, const Buffer<float>& y) { k.cmd().args(y, 2.0F).for_each(1).enq_async().then([] { return 1; }).get(); }\n"
        self.succeeds(check_syntax(use_of_every_name().replace(" f;", " future;") + use, *WARNINGS, "-fno-exceptions", "-fno-rtti"))

    def test_with_only_the_framework_header_of_macos(self):
        """That has OpenCL 1.2 and no folder CL, which a compiler without the system's folders stands in for."""
        shutil.copytree("/usr/include/CL", self.folder / "sdk/OpenCL")
        for header in (self.folder / "sdk/OpenCL").glob("*.h"):
            header.write_text(header.read_text(encoding="utf-8").replace("<CL/", "<OpenCL/"), encoding="utf-8")
        for entry in os.scandir("/usr/include"):
            if entry.name != "CL":
                (self.folder / "sdk" / entry.name).symlink_to(entry.path)
        listed = run(*COMPILER, "-E", "-v", "-x", "c++", os.devnull, LC_ALL="C").stderr.split("<...> search starts here:")[1].split("End of")[0].split()
        folders = [f"-isystem{self.folder / 'sdk' if folder == '/usr/include' else folder}" for folder in listed if not folder.startswith(str(ROOT))]
        sources = [file for layer in ["driver", "runtime", "memory", "program"] for file in (ROOT / "lib" / layer).rglob("*.cpp")]
        self.succeeds(check_syntax("#if __has_include(<CL/cl.h>)\n#error\n#endif\n" + "".join(f'#include "{file}"\n' for file in sources), "-nostdinc", *folders,
                                   f"-I{ROOT / 'lib'}", "-DCL_TARGET_OPENCL_VERSION=120", '-DOCLPP_VERSION="0"', "-w"))

    def test_nothing_that_only_gcc_has(self):
        for header in HEADERS + KERNEL_HEADERS:
            self.assertNotRegex(header.read_text(encoding="utf-8"), r"<bits/" if header.name == "config.hpp" else r"<bits/|gnu::|__attribute__", header)

    def test_no_bare_min_or_max(self):
        """Microsoft's <windows.h> makes macros of them, though mingw's doesn't."""
        for header in HEADERS + KERNEL_HEADERS:
            self.assertNotRegex(header.read_text(encoding="utf-8"), r'(?<!")\b(min|max)\(', header)


unittest.main(verbosity=2)
