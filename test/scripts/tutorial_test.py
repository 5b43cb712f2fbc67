"""The tutorial's code is that of its programs, and they print what the page says.

Each numbered section of docs/tutorial.md belongs to the file of that number in samples/tutorial.

- A `cpp` or `c` block stands in that file as it is, or indented by one level.
- The `output` block has what the program prints, on both streams. In it, `...` stands for any text.
"""
import json
import re
import textwrap
import unittest

from harness import BUILD, ROOT, Case, run

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"(?ms)^## (\d+)\. (.*?)(?=^## |\Z)", PAGE))
FILES = {file.stem.partition("_")[0]: file for file in sorted((ROOT / "samples/tutorial").glob("*.cpp"))}
EXIT_STATUS = {"2_mistake": 1}


def blocks_of(text, *languages):
    return [block for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text) if language in languages]


class Tutorial(Case):
    def run_step(self, name, **env):
        # The cache is the test's own, since the tuner prints no trials once it remembers a winner.
        result = run("sh", "-c", 'exec "$0" 2>&1', BUILD / "samples/tutorial" / name, cwd=self.folder,
                     POCL_DEVICES="pthread", OCLPP_CACHE_DIR=str(self.folder / "cache"), **env)
        self.assertEqual(result.returncode, EXIT_STATUS.get(name, 0), result.stdout)
        return result.stdout

    def test_each_file_has_a_section(self):
        self.assertTrue(FILES)
        self.assertEqual(list(SECTIONS), list(FILES))
        for number, file in FILES.items():
            self.assertIn(f"](../samples/tutorial/{file.name})", SECTIONS[number])

    def test_no_code_stands_outside_the_steps(self):
        self.assertEqual(blocks_of(PAGE, "cpp", "c", "output"), blocks_of("".join(SECTIONS.values()), "cpp", "c", "output"))

    def test_the_code_is_in_the_files(self):
        for number, file in FILES.items():
            with self.subTest(file.name):
                source = file.read_text(encoding="utf-8")
                blocks = blocks_of(SECTIONS[number], "cpp", "c")
                self.assertTrue(blocks)
                for block in blocks:
                    self.assertTrue(any(f"\n{text}" in source for text in [block, textwrap.indent(block, "    ")]), f"the file lacks\n{block}")

    def test_the_programs_print_what_the_page_says(self):
        for number, file in FILES.items():
            with self.subTest(file.name):
                [expected] = blocks_of(SECTIONS[number], "output")
                self.check_output(file.name, self.run_step(file.stem), expected)

    def test_the_tuner_remembers_its_winner(self):
        first = self.run_step("6_tuning")
        self.assertEqual(self.run_step("6_tuning").splitlines(), first.splitlines()[-2:])

    def test_the_bug_is_fixed_in_the_last_step(self):
        self.assertNotIn("oclpp:", self.run_step("7_timeline", OCLPP_CHECK="1"))

    def test_the_trace_has_the_commands_of_the_picture(self):
        self.run_step("7_timeline")
        events = json.loads((self.folder / "rod.json").read_text(encoding="utf-8"))["traceEvents"]
        self.assertEqual([event["name"] for event in events if event["ph"] == "X"], ["upload", *["diffuse"] * 4, "download"])


unittest.main(verbosity=2)
