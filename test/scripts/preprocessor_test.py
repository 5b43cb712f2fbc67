"""The reader of sources against `clang -E`, on generated trees of includes. OCLPP_TEST_TREES=N tries more of them."""
import os
import random
import re
import shutil
import sys
import unittest

from harness import BUILD, Case, run

CLANG = shutil.which("clang-19") or shutil.which("clang")
FOLDERS = ["main", "main/sub", "first", "second one"]
NAMES = ["a.h", "b.h", "c.h", "d.h"]
MACROS = ["M0", "M1", "M2"]
PRELUDE = """#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define PRAGMA(x) _Pragma(#x)
#define FIRST(x, ...) x
#define STEM a
#define HEADER "b.h"
"""


class Tree:
    """Writes random files. Each line of code is one word, unlike any other, and some macros after it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def condition(self):
        macro, name = self.pick(*MACROS, "OF_COMPILER"), self.pick(*NAMES, "none.h")
        return self.pick("0", "1", f"defined({macro})", f"!defined {macro}", f"{macro} == 1", f"{macro} > 1 || OF_COMPILER",
                         f'__has_include("{name}")', f'__has_include("sub/{name}")', f"__has_include(<{name}>)", "__INCLUDE_LEVEL__ < 3")

    def include(self):
        name = self.pick(*NAMES)
        return self.pick(f'#include "{name}"', f'#include "{name}"', f"#include <{name}>", f'# /* */ include\\\n "{name}" // remark',
                         f"#include TEXT({name})", "#include TEXT(STEM.h)", "#include HEADER", "#include JOIN(HEAD, ER)",
                         f'#include FIRST("{name}", "none.h")', f'#include "../main/sub/{name}"')

    def statement(self, depth):
        self.words += 1
        macro, stem = self.pick(*MACROS), self.pick(*"abcd")
        kind = self.pick("code", "code", "define", "include", "include", "pragma", "branch" if depth < 3 else "code", "branch" if depth < 2 else "code")
        if kind == "code":
            return f"word{self.words} {macro} JOIN(joined, {macro}) __LINE__" + self.pick("", ' /* \n#include "none.h"\n */', ' // \\\n#include "none.h"')
        if kind == "define":
            return self.pick(f"#undef {macro}", f"#undef {macro}\n#define {macro} \\\n {self.pick(0, 1, 2)}",
                             f"#undef STEM\n#define STEM {stem}", f"#undef HEADER\n#define HEADER <{stem}.h>")
        if kind == "pragma":
            pragma = f'{self.pick("push", "pop")}_macro("{self.pick(macro, "STEM", "HEADER")}")'
            return self.pick(f"#pragma {pragma}", f"PRAGMA({pragma})")
        if kind == "include":
            # Without a bound, few trees would end.
            once = f"SEEN{self.words}"
            return self.pick(self.include(), f"#ifndef {once}\n#define {once}\n{self.include()}\n#endif", '#if 0\n#include "draft.h"\n#endif')
        lines = [self.pick(f"#if {self.condition()}", f"#ifdef {macro}", f"#ifndef {macro}"), self.block(depth + 1)]
        for line in self.pick([], ["#else"], [f"#elif {self.condition()}", "#else"]):
            lines += [line, self.block(depth + 1)]
        return "\n".join([*lines, "#endif"])

    def block(self, depth, least=1):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(least, least + 2)))

    def header(self):
        guard, body = f"GUARD{self.words}", self.block(1)
        return self.pick(body, f"#pragma once\n{body}", f'_Pragma("once")\n{body}', f"PRAGMA(once)\n{body}",
                         f"#ifndef {guard}\n#define {guard}\n{body}\n#endif", f"#if {self.condition()}\n#pragma once\n#endif\n{body}")

    def files(self):
        files = {"main/main.cl": PRELUDE + self.block(0, least=6), "first/draft.h": "#if UNFINISHED"}
        for folder in FOLDERS:
            for name in NAMES:
                if folder in ("main/sub", "second one") or self.random.random() < 0.4:
                    files[f"{folder}/{name}"] = self.header()
        files.update({f"elsewhere/{name}": "from_the_working_folder" for name in NAMES})
        return {name: text.replace("\n", self.pick("\n", "\r\n")) + self.pick("", "\n") for name, text in files.items()}


def words_of(text):
    return re.sub("#pragma clang diagnostic.*", "", text).split()


class Preprocessor(Case):
    def compare(self, seed):
        """Gives how many of the compiler's configurations accept the tree."""
        for name, text in Tree(seed).files().items():
            self.write(f"{seed}/{name}", text)
        root = self.folder / str(seed)
        main, folders, elsewhere = root / "main/main.cl", [root / "first", root / "second one"], root / "elsewhere"
        accepted, ours = 0, None
        for configuration in [[], ["-DOF_COMPILER=1"]]:
            clang = [CLANG, "-E", "-P", "-w", "-ferror-limit=1", "-x", "cl", "-cl-no-stdinc", *configuration]
            theirs = run("timeout", "2", *clang, *(f"-I{folder}" for folder in folders), main, cwd=elsewhere)
            if theirs.returncode != 0:
                continue
            accepted += 1
            ours = ours or self.succeeds(run(BUILD / "test/print_source", main, *folders, cwd=elsewhere))
            text, seen = ours.split("\f")
            self.assertNotRegex(text, r'(?m)^#include (?!"none.h")')
            words = words_of(theirs.stdout)
            self.assertEqual(words_of(self.succeeds(run(*clang, "-", stdin=text, cwd=elsewhere))), words)
            # The reader leaves a ## where it can't tell what is pasted.
            certain = "word" if "##" in seen else "word|joined"
            self.assertLessEqual({word for word in words if re.match(certain, word)}, set(seen.split()))
        return accepted

    def test_generated_trees_mean_the_same(self):
        count, accepted = int(os.environ.get("OCLPP_TEST_TREES", "150")), 0
        for seed in range(count):
            with self.subTest(seed=seed):
                accepted += self.compare(seed)
        self.assertGreater(accepted, count)


if CLANG is None:
    print("skipped: needs clang")
    sys.exit(77)
unittest.main(verbosity=2)
