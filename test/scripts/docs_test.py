"""Every C++ block in the README and the manual compiles, and every link leads somewhere."""
import re
import unittest

from harness import ROOT, WARNINGS, Case, check_syntax

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# What the pages take as given.
PRELUDE = """
#include <oclpp/core.hpp>
#include <oclpp/gl.hpp>
#include <oclpp/offload.hpp>
#include <oclpp/vulkan.hpp>
#include <algorithm>
#include <iostream>
using namespace oclpp;
extern Context context;
extern Queue queue, other_queue;
extern Stream stream;
extern Program program;
extern Kernel saxpy;
extern Buffer<float> x, y;
extern std::vector<float> host;
extern std::size_t n;
extern unsigned gl_name;
extern vulkan::Handles vk;
extern VkBuffer vk_buffer;
extern VkBufferCreateInfo vk_buffer_info;
extern VkDeviceMemory vk_memory;
"""


class Docs(Case):
    def test_code_blocks(self):
        source = PRELUDE
        for page in PAGES:
            text = page.read_text(encoding="utf-8")
            for block in re.finditer(r"(?ms)^```cpp\n(.*?)^```", text):
                code = f'#line {text.count(chr(10), 0, block.start()) + 2} "{page}"\n{block[1]}'
                if "int main(" in code:
                    self.succeeds(check_syntax(code, *WARNINGS))
                else:
                    # A block that starts with a definition stands at file scope; any other is statements.
                    at_file_scope = re.match(r"(#include|struct|template|Future<\w+> \w+\()", block[1])
                    source += code if at_file_scope else f"void block{len(source)}() {{\n{code}}}\n"
        self.assertIn("void block", source)
        self.succeeds(check_syntax(source, *WARNINGS, "-Wno-unused-variable", "-Wno-unused-but-set-variable"))

    def test_blocks_that_are_files(self):
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertIn((ROOT / "samples/quick_start.cpp").read_text(encoding="utf-8"), readme)
        for language, file in [("meson", "meson.build"), ("ini", "subprojects/oclpp.wrap")]:
            self.assertIn(f"```{language}\n{(ROOT / 'samples/subproject' / file).read_text(encoding='utf-8')}```", readme)
        self.assertIn(f"```meson\n{(ROOT / 'samples/offload/meson.build').read_text(encoding='utf-8')}```", (ROOT / "docs/offload.md").read_text(encoding="utf-8"))

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")


unittest.main(verbosity=2)
