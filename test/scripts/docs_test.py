"""The manual's code runs, and prints what the page says; and every link leads somewhere.

Usage: docs_test.py [PAGE...], to run only the code of those files.

- A `cpp` block is statements, with the objects of docs_fixture.hpp at hand. If it starts with an #include or a definition, all
  before its first line `// In a function:` stands at file scope. One that has a `main` is a whole program.
- An `output` block has what the `cpp` block before it prints, on standard output and then on standard error.
- A `console` block has commands after `$ `, and what each prints. The blocks of one page share a folder, and run in their order.
- A block whose first line is a comment with a file's name, such as `// smooth.cl`, is written to that folder first.
- In an output, `...` stands for any text.
- A `cpp` block is passed over if the device lacks a feature that it uses, or if it asks for a CPU device and there is none.
"""
import concurrent.futures
import os
import pathlib
import re
import sys
import unittest

from harness import BUILD, COMPILER, ROOT, WARNINGS, Case, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The tutorial's programs are files, which tutorial_test.py runs.
WITH_CODE = [pathlib.Path(name).resolve() for name in sys.argv[1:]] or [page for page in PAGES if page.name != "tutorial.md"]
FLAGS = [*WARNINGS, "-Wno-unused-variable", "-Wno-unused-but-set-variable", "-Wno-unused-function", "-Wno-missing-field-initializers", f"-I{ROOT}"]
SKIPPED = 77


def blocks_of(page):
    """Each block's language, text and first line, and the output that follows it, if any."""
    text = page.read_text(encoding="utf-8")
    found = list(re.finditer(r"(?ms)^```(\w*)\n(.*?)^```", text))
    for block, after in zip(found, [*found[1:], None]):
        yield block[1], block[2], text.count("\n", 0, block.start()) + 2, after[2] if after and after[1] == "output" else None


def file_name_of(text):
    match = re.match(r"(?://|#) ([\w/.-]+\.\w+)\n", text)
    return match and match[1]


def is_statements(language, text):
    return language == "cpp" and "int main(" not in text and not file_name_of(text)


def source_of(pages):
    """One program, whose argument says which block to run."""
    includes, body, calls = '#include "test/scripts/docs_fixture.hpp"\n', "", ""
    for page in pages:
        space = re.sub(r"\W", "_", page.stem)
        for language, text, line, _ in blocks_of(page):
            if is_statements(language, text):
                includes += "".join(re.findall(r"(?m)^#include .*\n", text))
                text = re.sub(r"(?m)^#include .*", "", text) if text.startswith("#include") else text
                has_definitions = "// In a function:" in text or re.match(r"\s*(struct|template|Future<\w+> \w+\()", text)
                outside, _, inside = text.partition("// In a function:") if has_definitions else ("", "", text)
                body += (f'namespace page_{space} {{\n#line {line} "{page}"\n{outside}\nstruct Block{line} : Given {{ void run() {{\n'
                         f'#line {line + outside.count(chr(10))} "{page}"\n{inside}\n}} }};\n}}\n')
                calls += f'if (argv[1] == std::string("{page.name}:{line}")) return run_block<page_{space}::Block{line}>();\n'
    return f"{includes}{body}int main(int, [[maybe_unused]] char** argv) {{\n{calls}return 1; }}\n"


class Docs(Case):
    def build(self, source, name):
        libraries = ["kernels/liboclpp-kernels", "lib/interop/liboclpp-gl", "lib/interop/liboclpp-vulkan", "lib/liboclpp"]
        self.succeeds(run(*COMPILER, *FLAGS, "-x", "c++", "-", "-x", "none", *(BUILD / f"{library}.a" for library in libraries),
                          "-lOpenCL", "-lEGL", "-lOpenGL", "-lvulkan", "-pthread", "-ldl", "-o", self.folder / name, stdin=source))
        return self.folder / name

    def run_page(self, page, program):
        folder = self.folder / page.stem
        folder.mkdir()
        env = {"PATH": os.pathsep.join([str(BUILD / "samples/cli"), str(BUILD / "lib/offload/tool"), os.environ["PATH"]]), "POCL_DEVICES": "pthread"}
        for language, text, line, expected in blocks_of(page):
            place = f"{page.name}:{line}"
            if name := file_name_of(text):
                self.write(f"{page.stem}/{name}", text)
            elif language == "cpp":
                result = run(*([program, place] if is_statements(language, text) else [self.build(text, f"{page.stem}{line}")]), cwd=folder, **env)
                if result.returncode != SKIPPED:
                    self.assertEqual(result.returncode, 0, f"{place}: {result.stdout}{result.stderr}")
                    self.check_output(place, (result.stdout + result.stderr).strip(), (expected or "...").strip())
            elif language == "console":
                for command, shown in re.findall(r"(?ms)^\$ (.*?(?<!\\))\n(.*?)(?=^\$ |\Z)", text):
                    result = run("sh", "-c", f"exec 2>&1; {command}", cwd=folder, **env)
                    self.check_output(f"{place}: {command}", result.stdout.strip(), shown.strip())

    def test_code_blocks(self):
        program = self.build(source_of(WITH_CODE), "blocks")
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            runs = {page: pool.submit(self.run_page, page, program) for page in WITH_CODE}
        for page, done in runs.items():
            with self.subTest(page.name):
                done.result()

    def test_blocks_that_are_files(self):
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertIn((ROOT / "samples/quick_start.cpp").read_text(encoding="utf-8"), readme)
        for language, file in [("meson", "meson.build"), ("ini", "subprojects/oclpp.wrap")]:
            self.assertIn(f"```{language}\n{(ROOT / 'samples/subproject' / file).read_text(encoding='utf-8')}```", readme)
        offload = (ROOT / "docs/offload.md").read_text(encoding="utf-8")
        for start, file in [("meson", "meson.build"), ("c\n// axpy.cl", "axpy.cl"), ("cpp\n// blas.hpp", "blas.hpp")]:
            self.assertIn(f"```{start}\n{(ROOT / 'samples/offload' / file).read_text(encoding='utf-8')}```", offload)

    def test_links(self):
        def prose_of(page):
            return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))

        for page in WITH_CODE if sys.argv[1:] else PAGES:
            for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", re.sub(r"`.*?`", "", prose_of(page))):
                target = page.parent / file if file else page
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    self.assertTrue(target.exists())
                    headings = re.findall(r"(?m)^#+ (.*)", prose_of(target)) if anchor else [""]
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings])


unittest.main(argv=sys.argv[:1], verbosity=2)
