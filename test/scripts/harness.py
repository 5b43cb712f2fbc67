"""What the script tests share. Meson tells them where things are through the environment."""
import os
import pathlib
import re
import shlex
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["OCLPP_TEST_BUILD"])
CXX = os.environ["OCLPP_TEST_CXX"]
COMPILE_FLAGS = ["-std=c++20", f"-I{ROOT / 'include'}", f"-I{ROOT / 'kernels/include'}"]
COMPILER = [*shlex.split(CXX), *COMPILE_FLAGS]
LINK_FLAGS = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-loclpp", "-pthread"]
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror"]


def run(*command, cwd=None, stdin=None, **env):
    return subprocess.run([str(word) for word in command], cwd=cwd, input=stdin, env={**os.environ, **env},
                          capture_output=True, text=True, errors="replace", timeout=1200, check=False)


def check_syntax(source, *flags, compiler=None):
    return run(*(compiler or COMPILER), *flags, "-fsyntax-only", "-x", "c++", "-", stdin=source, LC_ALL="C")


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="oclpp-test-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def succeeds(self, result):
        self.assertEqual(result.returncode, 0, result.stdout[-4000:] + result.stderr[-4000:])
        return result.stdout

    def fails(self, result, status, *parts):
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        for part in parts:
            self.assertIn(part, result.stderr)

    def check_output(self, place, printed, expected):
        """In `expected`, `...` stands for any text."""
        pattern = ".*".join(map(re.escape, expected.split("...")))
        self.assertTrue(re.fullmatch(pattern, printed, re.DOTALL), f"{place} prints\n{printed}\nand not\n{expected}")
