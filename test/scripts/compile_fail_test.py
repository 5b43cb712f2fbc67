"""Each misuse in test/compile_fail/cases.txt fails to compile, for its own reason, and its remedy compiles."""
import re
import unittest

from harness import COMPILER, ROOT, WARNINGS, Case, check_syntax, run

PRELUDE, *BLOCKS = (ROOT / "test/compile_fail/cases.txt").read_text(encoding="utf-8").split("\n\nwrong: ")
CASES = [re.fullmatch(r"(.*)\nright: (.*)\nerror: (.*)\n?", block).groups() for block in BLOCKS]


class Misuse(Case):
    def test_remedies_compile(self):
        self.succeeds(check_syntax(PRELUDE + "".join(f"\nvoid f{i}() {{ {right} }}" for i, (_, right, _) in enumerate(CASES)), *WARNINGS))

    def test_misuse_does_not(self):
        prelude = self.write("prelude.hpp", PRELUDE)
        self.succeeds(run(*COMPILER, "-x", "c++-header", prelude, "-o", f"{prelude}.gch"))
        for wrong, _, error in CASES:
            with self.subTest(wrong):
                result = check_syntax(f"void f() {{ {wrong} }}", "-include", prelude, *WARNINGS)
                self.assertNotEqual(result.returncode, 0)
                self.assertRegex(result.stderr, error)


unittest.main(verbosity=2)
