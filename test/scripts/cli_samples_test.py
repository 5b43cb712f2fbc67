"""oclpp run SAMPLE, list, and what a terminal shows."""
import json
import os
import pty
import struct
import subprocess
import unittest

from command import OCLPP, CommandCase
from pictures import GREY, decode, encode

SAMPLES = ["saxpy", "reduce", "scan", "sort", "sgemm", "transpose", "histogram", "blur", "mandelbrot", "nbody"]


class Samples(CommandCase):
    def test_list_and_help(self):
        self.assertEqual([line.split()[0] for line in self.succeeds(self.oclpp("list")).splitlines()], SAMPLES)
        self.assertRegex(self.succeeds(self.oclpp("list nbody")), r"(?s)--in positions=.*--arg steps=.*velocities, picture")
        self.assertIn("Examples:\n  oclpp run saxpy", self.succeeds(self.oclpp("run --help")))
        self.fails(self.oclpp("list sorts"), 2, "no sample 'sorts'")
        self.fails(self.oclpp("bench sorts"), 2, " ".join(SAMPLES))

    def test_each_on_generated_data(self):
        for name in SAMPLES:
            draws = name in ("blur", "mandelbrot", "nbody")
            report = self.report(f"run {name} --n 37 --out {name}.{'png' if draws else 'npy'}")
            self.assertEqual((report["sample"], report["n"], report["verified"]), (name, 37, True))
            self.assertEqual(report["numbers_checked"], report["numbers"])
            self.assertAlmostEqual(report["share_of_limit"], report["rate"] / report["limit"])
            if draws:
                self.assertGreater(len({pixel for row in decode((self.folder / f"{name}.png").read_bytes()) for pixel in row}), 1)
        self.assertEqual(len(self.files()), len(SAMPLES))

    def test_a_wrong_result(self):
        if "OCLPP_TEST_IDLE_LAYER" not in os.environ:
            self.skipTest("needs OpenCL headers and a loader that have layers")
        old = self.write("old.npy", "old")
        for name in SAMPLES:
            result = self.oclpp(f"run {name} --n 37 --out old.npy --json", OPENCL_LAYERS=os.environ["OCLPP_TEST_IDLE_LAYER"])
            self.fails(result, 1, f"{name} gave a wrong result")
            report = json.loads(result.stdout)
            self.assertFalse(report["verified"])
            self.assertIn(report["mismatch"], result.stderr)
        self.assertEqual(old.read_text(), "old")

    def test_columns_of_a_table(self):
        self.write("t.csv", "id;price\n16777219;2,5\n16777217;0,25\n-3;1\n")
        report = self.report("run reduce --in t.csv:price --type float")
        self.assertEqual((report["result"], report["inputs"]), (3.75, {"x": "float"}))
        self.assertIn("x is double\n  the result is 16777219\n", self.succeeds(self.oclpp("run reduce --in t.csv:id --arg op=max")))
        self.assertEqual(self.numbers("run saxpy --in y=iota:3 --in t.csv:price --arg a=2 --out -"), [5, 1.5, 4])
        self.assertEqual(self.numbers("run sort --in t.csv:id --in t.csv:price --out keys=- --out values=-"), [-3, 16777217, 16777219, 1, 0.25, 2.5])
        self.fails(self.oclpp("run histogram --in t.csv:id"), 1, "line 2, column 1", "outside the range of uchar")

    def test_keys_that_a_float_would_change(self):
        self.write("t.txt", "1700000000003\n1700000000001\n")
        self.fails(self.oclpp("run sort --in t.txt"), 1, "would change 1700000000003", "--type float")
        self.assertEqual(self.numbers("run sort --in t.txt --type float --out -"), [1.7e12] * 2)

    def test_no_precision_is_lost_in_silence(self):
        self.write("short.txt", "0.3\n0.1\n")
        self.write("long.txt", "0.5\n1700000003.25\n")
        self.write("d.cl", "kernel void keep(global long* x) {}")
        self.write("whole.txt", "1\n16777217\n")
        self.succeeds(self.oclpp("run d.cl --arg x=whole.txt --out x=whole.npy"))
        self.succeeds(self.oclpp("run scan --in long.txt --out long.npy"))
        self.assertEqual(self.numbers("run sort --in short.txt --out -"), [0.1, 0.3])
        self.assertNotIn("rounded", self.oclpp("run saxpy --in short.txt --in short.txt").stderr)
        for file in ["long.txt", "long.npy"]:
            self.fails(self.oclpp(f"run sort --in {file} --out sorted.txt"), 1, "would change 1700000003.", "--type float")
        for file in ["long.txt", "long.npy", "whole.npy"]:
            self.fails(self.oclpp(f"run saxpy --in {file} --in short.txt"), 0, f"'{file}' is rounded to float")

    def test_raw_numbers(self):
        (self.folder / "x.bin").write_bytes(struct.pack("3I", 1, 2, 3))
        self.assertEqual(self.numbers("run scan --in x.bin --type uint --arg kind=exclusive --out -"), [0, 1, 3])
        self.fails(self.oclpp("run transpose --in x.bin"), 2, "needs a shape")

    def test_matrices_and_pictures(self):
        self.write("a.csv", "p,q,r\n1,2,3\n4,5,6\n")
        self.write("b.txt", "1\n0\n-2\n")
        self.assertEqual(self.numbers("run sgemm --in a.csv --in b.txt --out -"), [-5, -8])
        self.assertEqual(self.report("run transpose --in a.csv")["shapes"], {"y": [3, 2]})
        self.fails(self.oclpp("run sgemm --in a.csv --in a.csv"), 2, "M x K and K x N")
        (self.folder / "in.png").write_bytes(encode([[(0,), (60000,), (0,)]], GREY, 16))
        self.succeeds(self.oclpp("run blur --in in.png --arg sigma=0.5 --out out.png"))
        [[(left,), (middle,), (right,)]] = decode((self.folder / "out.png").read_bytes())
        for got, expected in [(left, 6387), (middle, 47194), (right, 6387)]:
            self.assertAlmostEqual(got, expected, delta=1)

    def test_wrong_usage(self):
        for words, message in [("saxpy --arg b=1", "no setting 'b'"), ("saxpy --arg a=1 a=2", "two values"), ("saxpy x.npy", "--in"),
                               ("nbody --out s.png b.csv", "'b.csv' follows no option"), ("scan --lines 2-", "what --in gives"),
                               ("scan --in iota:2 --type int --type uint", "second value"), ("scan --out t.npy --trace t.npy", "data file"),
                               ("saxpy --in z=iota:2", "has x, y"), ("saxpy --in iota:2", "needs the input 'y'"),
                               ("scan --in iota:2 --in iota:2", "one too many"), ("scan --in iota:2 --n 2", "no size"),
                               ("scan --out z=-", "no 'z'"), ("scan --repeat 2", "for .cl files"), ("scan --tuning fast", "no tuning"),
                               ("sort --in iota:2 --type double", "takes float, int, uint"), ("sort --n 37 --out values=-", "no 'values'")]:
            self.fails(self.oclpp(f"run {words}"), 2, message)

    def test_progress_shows_on_a_terminal_only(self):
        def start(errors):
            return subprocess.Popen([OCLPP, "run", "scan", "--in", "-", "--type", "uint"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors)

        # Both wait for their input, for as long as it takes the terminal to show that twice.
        screen, terminal = pty.openpty()
        with start(subprocess.PIPE) as piped, start(terminal) as shown, open(screen, "rb", 0) as seen:
            os.close(terminal)
            text = b""
            while text.count(b"reading standard input") < 2:
                text += seen.read(100)
            shown.communicate(b"1\n")
            self.assertEqual((piped.communicate(b"1\n")[1], piped.returncode, shown.returncode), (b"", 0, 0))


unittest.main(verbosity=2)
