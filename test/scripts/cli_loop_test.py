"""oclpp run FILE.cl as a kernel's author uses it: to test kernels, and from scripts."""
import json
import signal
import struct
import subprocess
import unittest

from command import OCLPP, CommandCase
from pictures import GREY, PALETTE, RGB, chunk, encode

KERNELS = """
#define I get_global_id(0)
kernel void scale(global float* data, float factor) { data[I] *= factor; }
kernel void shift(global float2* data, int factor) { data[I] += factor; }
kernel void total(global const float* data, global float* sum) { sum[0] = data[0] + data[3]; }
kernel void whole(global long* data) {}
kernel void points(global int3* data) {}
kernel void talk(global int* data) { if (I == 0) printf("debugging %d\\n", 77); }
kernel void copy(read_only image2d_t from, write_only image2d_t to) {
    write_imagef(to, (int2)(I, get_global_id(1)), read_imagef(from, (int2)(I, get_global_id(1))));
}
typedef struct { char tag; float gain; int offsets[3]; } Settings;
struct Small { char a, b, c; };
kernel void configure(global float* data, Settings s, struct Small t) { data[I] = s.tag + s.gain + s.offsets[I] + t.c; }
typedef enum { ADD, MUL = 5, BACK = -1 } Op;
enum Plain { LOW, HIGH };
kernel void choose(global Op* data, Op op, enum Plain plain) { data[I] = data[I] + op + 10 * plain; }
kernel void rows(global int data[][3]) { data[I][2] += 100; }
"""


class Loop(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("k.cl", KERNELS)

    def test_expected_numbers(self):
        scale = "run k.cl scale --arg data=iota:4 factor=100 --expect data=want.csv"
        self.write("want.csv", "0\n100\n200\n300\n")
        self.assertIn("data matches 'want.csv'", self.succeeds(self.oclpp(scale)))
        self.write("want.csv", "0.005\n100\n201\n300\n")
        self.fails(self.oclpp(scale + " --out data=got.txt"), 1, "in 2 of 4 elements", "element 0, which is 0 but should be 0.005")
        self.assertEqual((self.folder / "got.txt").read_text().split(), ["0", "100", "200", "300"])
        self.fails(self.oclpp(scale + " --tolerance 0.00498"), 1, "in 1 of 4 elements", "largest error is 0.005")
        self.assertEqual(self.report(scale + " --tolerance 0.01")["expected"], {"data": {"elements": 4, "differing": 0, "mismatch": None}})
        self.assertEqual(json.loads(self.oclpp(scale + " --json").stdout)["expected"]["data"]["differing"], 2)

    def test_expected_numbers_that_are_special(self):
        self.write("odd.txt", "nan\ninf\n-0\n")
        self.write("same.txt", "-nan\ninf\n0\n")
        self.succeeds(self.oclpp("run k.cl scale --arg data=odd.txt factor=1 --expect data=same.txt"))
        self.fails(self.oclpp("run k.cl scale --arg data=odd.txt factor=1 --expect data=zeros:3 --tolerance 1e30"), 1, "2 of 3", "is nan but should be 0")
        self.write("a.txt", f"{2**62}\n{-2**63}\n")
        self.write("b.txt", f"{2**62 + 1}\n{-2**63}\n")
        self.fails(self.oclpp("run k.cl whole --arg data=a.txt --expect data=b.txt --tolerance 0.5"), 1, f"is {2**62} but should be {2**62 + 1}")
        self.succeeds(self.oclpp("run k.cl whole --arg data=a.txt --expect data=b.txt --tolerance 1"))

    def test_a_mismatch_is_placed_in_vectors_pictures_and_late_blocks(self):
        self.write("want.txt", "0 1 2\n3 4 6\n")
        self.fails(self.oclpp("run k.cl points --arg data=iota:2 --expect data=want.txt"), 1, "element 1, component 2, which is 5 but should be 6")
        (self.folder / "want.bin").write_bytes(bytes(8 * 999999) + struct.pack("q", 7))
        self.fails(self.oclpp("run k.cl whole --arg data=zeros:1000x1000 --expect data=want.bin"), 1, "1 of 1000000", "element 999999, at [999, 999]")
        (self.folder / "a.png").write_bytes(encode([[(1, 2, 3), (4, 5, 6)]], RGB))
        (self.folder / "b.png").write_bytes(encode([[(1, 2, 3), (4, 7, 6)]], RGB))
        copy = "run k.cl copy --arg from=a.png to=like:from --expect to="
        self.succeeds(self.oclpp(copy + "a.png"))
        self.fails(self.oclpp(copy + "b.png"), 1, "at [0, 1], component 1, which is 5 but should be 7")

    def test_expectations_that_cannot_hold_are_refused(self):
        self.write("want.csv", "1\n2\n")
        scale = "run k.cl scale --arg data=iota:4 factor=1 "
        self.fails(self.oclpp(scale + "--expect data=want.csv"), 1, "'want.csv' has 2 elements, but data has 4")
        self.fails(self.oclpp(scale + "--expect data=none.csv"), 1, "none.csv", "No such file")
        self.fails(self.oclpp(scale + "--expect factor=want.csv"), 2, "no buffer 'factor'")
        self.fails(self.oclpp(scale + "--expect data=want.csv --out data=./want.csv"), 2, "would replace")
        self.fails(self.oclpp(scale + "--tolerance 1"), 2, "needs an --expect")
        for tolerance in ["-1", "nan", "tight"]:
            self.fails(self.oclpp(scale + f"--expect data=iota:4 --tolerance={tolerance}"), 2, "--tolerance")
        self.fails(self.oclpp("run saxpy --expect y=want.csv"), 2, "for .cl files")

    def test_kernels_in_a_row(self):
        self.assertEqual(self.numbers("run k.cl scale shift scale --arg data=iota:4 factor=2 --out data=- --repeat 3"), [4, 8, 12, 16])
        self.assertEqual(self.numbers("run k.cl --arg data=iota:4 factor=2 sum=zeros:4 scale total --out sum=-")[0], 6)
        report = self.report("run k.cl scale shift --arg data=iota:4 factor=2")
        self.assertEqual([(run["kernel"], run["work_size"]) for run in report["kernels"]], [("scale", [4]), ("shift", [2])])
        self.assertAlmostEqual(report["seconds"], sum(run["seconds"] for run in report["kernels"]))
        self.fails(self.oclpp("run k.cl scale whole --arg data=iota:4 factor=2"), 2, "'data' cannot be both a global float* and a global long*")
        self.fails(self.oclpp("run k.cl scale total --arg data=iota:4 factor=2"), 2, "missing for 'sum'", "the kernels are scale(")
        self.fails(self.oclpp("run k.cl scale shiftt"), 2, "no 'shiftt'")

    def test_build_options(self):
        self.write("o.cl", "#ifdef __FAST_RELAXED_MATH__\nkernel void fast(global int* y) { *y = N; }\n#endif")
        self.assertEqual(self.numbers("run o.cl --option -cl-fast-relaxed-math --option -DN=3 --arg y=zeros:1 --out y=-"), [3])
        self.assertEqual(self.succeeds(self.oclpp("check --option=-cl-fast-relaxed-math o.cl -D N")), "fast(global int* y)\n")
        self.fails(self.oclpp("check o.cl --option -cl-no-such-option"), 1, "-cl-no-such-option")

    def test_structs_enumerations_and_arrays(self):
        (self.folder / "s.bin").write_bytes(struct.pack("bf3i", 1, 0.5, 10, 20, 30))
        (self.folder / "t.bin").write_bytes(bytes([0, 0, 100]))
        self.assertEqual(self.numbers("run k.cl configure --arg data=zeros:3 s=s.bin t=t.bin --out data=- --repeat 3"), [111.5, 121.5, 131.5])
        self.fails(self.oclpp("run k.cl configure --arg data=zeros:3 s=t.bin t=t.bin"), 1, "'t.bin' has 3 bytes, but a Settings has 20")
        self.fails(self.oclpp("run k.cl configure --arg data=zeros:3 s=1 t=t.bin"), 2, "takes a .bin file of 20 bytes")
        self.assertEqual(self.numbers("run k.cl choose --arg data=iota:2 op=-1 plain=1 --out data=-"), [9, 10])
        self.assertEqual(self.numbers("run k.cl choose --arg data=iota:2 op=MUL plain=LOW --out data=-"), [5, 6])
        self.fails(self.oclpp("run k.cl choose --arg data=iota:2 op=DIV plain=0"), 2, "'DIV' is neither an integer nor a constant")
        self.assertEqual(self.numbers("run k.cl rows --arg data=iota:2 --out data=-"), [0, 1, 102, 3, 4, 105])

    def test_a_second_dimension_is_never_run_as_one(self):
        self.write("row.h", "#define AXIS (2 - 1u)\nsize_t row(void) { return get_global_id(AXIS); }\nsize_t id(uint d) { return get_global_id(d); }")
        self.write("d.cl", '#include "row.h"\nkernel void known(global int* y) { y[row()] = 1; }\nkernel void open(global int* y) { y[id(1)] = 1; }')
        self.fails(self.oclpp("run d.cl known --arg y=zeros:4x3"), 2, "work size", "has several dimensions")
        self.fails(self.oclpp("run d.cl open --arg y=zeros:4x3"), 2, "work size", "doesn't tell")

    def test_printf_leaves_results_clean(self):
        for words, read, expected in [("--json", lambda text: json.loads(text)["kernel"], "talk"), ("--out data=-", str.split, ["0", "1"])]:
            result = self.oclpp("run k.cl talk --arg data=iota:2 " + words)
            self.assertEqual(read(self.succeeds(result)), expected)
            self.assertEqual(result.stderr.count("debugging 77"), 1)
        self.assertIn("debugging 77", self.succeeds(self.oclpp("run k.cl talk --arg data=iota:2")))

    def test_a_signal_leaves_no_temporary_file(self):
        for which in [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGPIPE]:
            # The first output is written aside, and the second fills a pipe that nobody reads.
            self.write("old.csv", "old")
            words = "run k.cl whole --arg data=iota:2^18 --out data=old.csv --out data=-"
            with subprocess.Popen([OCLPP, *words.split()], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                  preexec_fn=lambda which=which: signal.signal(which, signal.SIG_DFL)) as process:
                process.stdout.read(1)
                self.assertEqual(len(self.files()), 3)
                process.stdout.close() if which == signal.SIGPIPE else process.send_signal(which)
                self.assertNotEqual(process.wait(60), 0)
            self.assertEqual((self.files(), (self.folder / "old.csv").read_text()), (["k.cl", "old.csv"], "old"))

    def test_a_palette_gives_colours_or_indices(self):
        palette = chunk(b"PLTE", bytes(range(12))) + chunk(b"tRNS", b"\0")
        for depth, interlaced in [(2, True), (8, False)]:
            (self.folder / "l.png").write_bytes(encode([[(3,), (0,), (1,)], [(2,), (2,), (0,)]], PALETTE, depth, interlaced, palette))
            indices = self.oclpp("run k.cl scale --arg data=l.png:index factor=1 --out data=-")
            self.assertEqual(self.succeeds(indices).split(), list("301220"))
            self.assertNotIn("palette", indices.stderr)
        colours = self.oclpp("run k.cl whole --arg data=l.png --out data=-")
        self.assertEqual(self.succeeds(colours).split()[:4], ["9", "10", "11", "255"])
        self.assertIn("has a palette, whose colours were read", colours.stderr)
        (self.folder / "g.png").write_bytes(encode([[(3,)]], GREY))
        self.fails(self.oclpp("run k.cl whole --arg data=g.png:index"), 1, "has no palette")


unittest.main(verbosity=2)
