"""The public headers: their layers, and the company that they must keep."""
import re
import shutil
import unittest

from harness import COMPILER, ROOT, WARNINGS, Case, check_syntax, run

LAYERS = ["base", "driver", "runtime", "memory", "program", "flow", "interop", "offload"]
HEADERS = sorted((ROOT / "include/oclpp").glob("*/*.hpp"))
KERNEL_HEADERS = sorted((ROOT / "kernels/include").rglob("*.hpp"))


def use_of_every_name():
    """With `using namespace oclpp`, a name that a system header also has is ambiguous."""
    text = "\n".join(re.sub(r"(?s)namespace (oclpp::)?detail \{.*?\n\} // namespace (oclpp::)?detail", "", header.read_text(encoding="utf-8"))
                     for header in HEADERS)
    names = set(re.findall(r"(?m)(?<!>\n)^(?:class|struct|enum class|using) (?:\[\[nodiscard\]\] |OCLPP_API )*(\w+) [:{=]", text))
    assert {"Event", "Dims", "Access", "Stream", "half"} <= names
    templates = set(re.findall(r"(?m)^template .*\n(?:    requires.*\n)?(?:class|struct|using) (?:\[\[nodiscard\]\] )?(\w+)", text))
    uses = "".join(f"using Is{name} = {name};\n" for name in sorted(names - templates))
    every = "".join(f'#include "{header}"\n' for header in [*HEADERS, *KERNEL_HEADERS] if header.name != "clhpp.hpp")
    return f"{every}#include <oclpp/d3d11.hpp>\n#include <oclpp/gl.hpp>\n#include <oclpp/offload.hpp>\nusing namespace oclpp;\nusing namespace offload;\n{uses}Buffer<float> b; Future<int> f; Local<int> l(1); MemMap<int> m;\n"


class Headers(Case):
    def test_layers_include_only_downward(self):
        for file in [*HEADERS, *(ROOT / "lib").glob("*/*pp")]:
            for layer in re.findall(r'#include ["<](?:oclpp/)?(\w+)/', file.read_text(encoding="utf-8")):
                if layer in LAYERS:
                    self.assertLessEqual(LAYERS.index(layer), LAYERS.index(file.parent.name), file)

    def test_the_core_includes_no_graphics_api(self):
        for file in [*HEADERS, *(ROOT / "lib").glob("*/*pp")]:
            if file.parent != ROOT / "lib/interop":
                self.assertNotRegex(file.read_text(encoding="utf-8"), r"#include <(E?GL/|d3d11|CL/cl_gl|CL/cl_d3d)", file)

    def test_each_compiles_alone(self):
        headers = [*HEADERS, *KERNEL_HEADERS, *(ROOT / "include/oclpp").glob("*.hpp")]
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
        (self.folder / "CL").symlink_to("/usr/include/CL")
        compiler = [mingw, *(word for word in COMPILER if word.startswith(("-std", "-I"))), "-isystem", self.folder]
        self.succeeds(check_syntax("#include <windows.h>\n" + use_of_every_name(), *WARNINGS, compiler=compiler))

    def test_no_bare_min_or_max(self):
        """Microsoft's <windows.h> makes macros of them, though mingw's doesn't."""
        for header in HEADERS + KERNEL_HEADERS:
            self.assertNotRegex(header.read_text(encoding="utf-8"), r"\b(min|max)\(", header)


unittest.main(verbosity=2)
