"""Checked mode and capture in whole processes, and `oclpp tune`."""
import json
import os
import shlex
import unittest

from command import OCLPP, CommandCase
from harness import BUILD, ROOT, run

FAULTY = BUILD / "test/checks/faulty_program"
SMOOTH = """kernel void smooth(global float* y, global const float* x, local float* room) {
#if UNROLL == 3
#error three is too odd
#endif
    for (int j = 0; j < UNROLL - (UNROLL == 8); ++j) { const size_t i = get_global_id(0) * UNROLL + j; y[i] += 2 * x[i]; }
}"""


class Checks(CommandCase):
    def replay(self, folder, *more):
        return run("sh", folder / "run.sh", *more, PATH=f"{OCLPP.parent}{os.pathsep}{os.environ['PATH']}")

    def test_the_command_exits_with_1_after_a_finding(self):
        self.write("k.cl", "kernel void k(global float* y) { y[get_global_id(0)] = 1.0f / get_global_id(0); }")
        self.succeeds(self.oclpp("run k.cl --check --arg y=zeros:4"))
        self.fails(self.oclpp("run k.cl --arg y=zeros:4 --for-each 5 --check"), 1, "argument 0 'y': it wrote element 4 of a buffer of length 4")
        self.fails(self.oclpp("run k.cl --check=nan --arg y=zeros:4"), 1, "nan: kernel 'k'")
        self.fails(self.oclpp("run k.cl --check=nap --arg y=zeros:4"), 2, "there is no check 'nap'")
        self.succeeds(self.oclpp("run sort --n 5000 --check"))

    def test_times_that_include_checks_say_so(self):
        warning = "the times include its checks"
        self.write("k.cl", "kernel void k(global float* y) { y[get_global_id(0)] = 1; }")
        for words in ["run k.cl --arg y=zeros:4", "run saxpy --n 8"]:
            self.assertIn(warning, self.succeeds(self.oclpp(words + " --check")))
            self.assertNotIn(warning, self.succeeds(self.oclpp(words + " --check=leaks")))
            as_json = self.oclpp(words + " --json", OCLPP_CHECK="1")
            self.assertIn("seconds", json.loads(self.succeeds(as_json)))
            self.assertIn(warning, as_json.stderr)
        for words in ["tune k.cl --arg y=zeros:4 --try A=1", "bench cache"]:
            self.assertIn(warning, self.oclpp(words, OCLPP_CHECK="1").stderr)

    def test_leaks_are_listed_with_their_lines(self):
        self.assertNotIn("leaks", run(FAULTY, OCLPP_CHECK="1").stderr)
        lines = (ROOT / "test/checks/faulty_program.cpp").read_text(encoding="utf-8").splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "new Buffer" in text)
        leaks = [text for text in run(FAULTY, "leak", OCLPP_CHECK="1").stderr.splitlines() if "leaks:" in text]
        self.assertEqual(len(leaks), 1, leaks)
        self.assertRegex(leaks[0], rf"a buffer of 20 bytes is still alive at the end, and 2 more like it.*faulty_program.cpp:{line}")

    def test_a_capture_repeats_the_finding_and_the_results(self):
        folder = self.folder / "it's a $bug"
        first = run(FAULTY, OCLPP_CAPTURE=str(folder))
        self.assertIn("it wrote element 6 of a buffer of length 6", (folder / "findings.txt").read_text(encoding="utf-8"))
        again = self.replay(folder, "--out", "y=-")
        self.fails(again, 1, "kernel 'mix_in', argument 0 'y': it wrote element 6 of a buffer of length 6")
        for got, expected in zip(again.stdout.split(), self.succeeds(first).split(), strict=True):
            self.assertAlmostEqual(float(got), float(expected), 3)
        self.assertIn("was not captured", run(FAULTY, OCLPP_CAPTURE=str(folder)).stderr)

    def test_a_launch_is_chosen_by_name_and_count(self):
        folder = self.folder / "third"
        self.succeeds(run(FAULTY, OCLPP_CAPTURE=str(folder), OCLPP_CAPTURE_LAUNCH="mix_in:3", OCLPP_CHECK="bounds"))
        self.assertFalse((folder / "findings.txt").exists())
        self.assertAlmostEqual(float(self.succeeds(self.replay(folder, "--out", "y=-")).split()[2]), 33.601, 3)
        self.fails(run(FAULTY, OCLPP_CAPTURE=str(folder), OCLPP_CAPTURE_LAUNCH="mix_in:0"), 1, "a count from 1")


class Tune(CommandCase):
    WORDS = ["tune", "smooth.cl", "--arg", "y=iota:4096", "x=random:4096", "room=local:2*group", "--try", "UNROLL=1,3,4,8", "--try", "group=16,48",
             "--global", "2^12/UNROLL", "--local", "group", "--only-if", "UNROLL * group != 48 * (8 - 7)"]

    def test_a_file(self):
        self.write("smooth.cl", SMOOTH)
        report = json.loads(self.succeeds(run(OCLPP, *self.WORDS, "--json", "--export", "best", cwd=self.folder)))
        outcomes = {(trial["choice"]["UNROLL"], trial["choice"]["group"]): trial["outcome"] for trial in report["trials"]}
        self.assertEqual(outcomes, {(1, 16): "measured", (3, 48): "build failed", (4, 16): "measured", (4, 48): "launch failed",
                                    (8, 16): "wrong result", (8, 48): "launch failed"})
        self.assertIn(f"-D UNROLL={report['choice']['UNROLL']} ", report["command"])
        self.succeeds(run(OCLPP, *shlex.split(report["command"])[1:], cwd=self.folder))
        self.assertTrue((self.folder / "best").read_bytes().startswith(b"OCLPPTUN"))
        table = self.succeeds(run(OCLPP, *self.WORDS, "--max-trials", "1", cwd=self.folder))
        self.assertRegex(table, r"UNROLL +group +ms +runs\n +1 +16 +[\d.]+ +\d+\n\nThe fastest is UNROLL=1 group=16")

    def test_wrong_usage(self):
        self.write("smooth.cl", SMOOTH)
        self.fails(self.oclpp("tune smooth.cl"), 2, "at least one --try")
        self.fails(self.oclpp("tune smooth.cl --try UNROLL=1,x"), 2, "--try UNROLL")
        self.fails(self.oclpp("tune smooth.cl --try UNROLL=1 --only-if UNROLL<TILE"), 2, "cannot read 'UNROLL<TILE' at 'TILE'")
        self.fails(self.oclpp("tune smooth.cl --try UNROLL=1"), 2, "--arg is missing for 'y'")
        self.fails(self.oclpp("tune nbody"), 1, "nbody has nothing to tune")
        for option in ["-I inc", "--option -w", "--format x=R32Float", "--separator tab", "--decimal comma", "--lines 2-"]:
            self.fails(self.oclpp(f"tune transpose {option}"), 2, "a sample brings its own data")

    def test_data_is_read_once(self):
        self.write("k.cl", "kernel void k(global float* y) { y[get_global_id(0)] += 1; }")
        report = json.loads(self.succeeds(self.oclpp("tune k.cl --arg y=- --try A=1,2 --json", stdin="1\n2\n")))
        self.assertEqual([trial["outcome"] for trial in report["trials"]], ["measured"] * 2)

    def test_a_sample(self):
        cache = {"OCLPP_CACHE_DIR": str(self.folder)}
        report = json.loads(self.succeeds(self.oclpp("tune transpose --max-trials 3 --json", **cache)))
        self.assertEqual([trial["outcome"] for trial in report["trials"]], ["measured"] * 3)
        self.assertTrue(json.loads(self.succeeds(self.oclpp("run transpose --n 301 --json", **cache)))["verified"])


unittest.main(verbosity=2)
