"""oclpp run FILE.cl with tables and raw files, and what it does to the files that it writes."""
import json
import struct
import unittest

from command import OCLPP, CommandCase
from harness import run

KERNELS = """
typedef struct { int id; float weight; } Item;
kernel void scale(global float* data, float factor) { data[get_global_id(0)] *= factor; }
kernel void pair(global float* a, global int* b) { b[get_global_id(0)] += a[get_global_id(0)]; }
kernel void points(global float3* p) { p[get_global_id(0)] = p[get_global_id(0)].zyx; }
kernel void weigh(global Item* items) { items[get_global_id(0)].weight += items[get_global_id(0)].id; }
"""
SCALE = "run k.cl scale --arg factor=2"


class Files(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("k.cl", KERNELS)

    def test_tables_in_and_out(self):
        self.write("in.csv", "Prices\nitem;price\na;1,5\nb;0,05\n")
        result = self.oclpp(f"{SCALE} data=in.csv:price --out data=out.txt")
        self.assertIn("scale ran on", self.succeeds(result))
        self.assertIn("taken for a title", result.stderr)
        self.assertEqual((self.folder / "out.txt").read_text(), "3\n0.1\n")

        self.write("p.txt", "x y z\n1 2 3\n4 5 6\n")
        self.succeeds(self.oclpp("run k.cl points --arg p=p.txt --out p=p.csv --out p=p.tsv"))
        self.assertEqual((self.folder / "p.csv").read_text(), "3,2,1\n6,5,4\n")
        self.assertEqual((self.folder / "p.tsv").read_text(), "3\t2\t1\n6\t5\t4\n")
        self.fails(self.oclpp("run k.cl points --arg p=p.txt:x,y"), 1, "(2, 2)", "float3")

    def test_standard_input(self):
        self.assertEqual(self.numbers(f"{SCALE} data=- --out data=-", stdin="1\n2.5\n"), [2, 5])
        self.fails(self.oclpp(f"{SCALE} data=-", stdin="1\n\0 2\n"), 1, "'standard input' is not text")

    def test_hints(self):
        self.write("in.csv", "1,5\n2,5\n")
        self.fails(self.oclpp(f"{SCALE} data=in.csv"), 1, "line 1, column 1", "--separator")
        self.assertEqual(self.numbers(f"{SCALE} data=in.csv --separator comma --lines 1-1 --out data=-"), [2, 10])
        self.assertEqual(self.numbers(f"{SCALE} data=in.csv --decimal data=comma --out data=-"), [3, 5])
        self.fails(self.oclpp(f"{SCALE} data=in.csv --decimal dta=comma"), 2, "none of: data")
        self.fails(self.oclpp(f"{SCALE} data=in.csv --lines 3-2"), 2, "FIRST-LAST")

    def test_raw_files(self):
        (self.folder / "in.bin").write_bytes(struct.pack("ifif", 1, 0.5, 2, 0.25))
        self.succeeds(self.oclpp("run k.cl weigh --arg items=in.bin --out items=in.bin"))
        self.assertEqual(struct.unpack("ifif", (self.folder / "in.bin").read_bytes()), (1, 1.5, 2, 2.25))
        self.fails(self.oclpp("run k.cl weigh --arg items=in.bin --out items=x.csv"), 2, "only be saved as .bin")
        self.write("odd.bin", "12345")
        self.fails(self.oclpp(f"{SCALE} data=odd.bin"), 1, "has 5 bytes")

    def test_a_file_above_the_devices_limit(self):
        with open(self.folder / "huge.bin", "wb") as file:
            file.truncate(1 << 40)
        self.fails(self.oclpp(f"{SCALE} data=huge.bin"), 1, "above the limit")

    def test_each_repeat_starts_from_the_same_data(self):
        result = self.oclpp(f"{SCALE} data=iota:3 --repeat 5 --trace t.json --json --out data=-")
        self.assertEqual(self.succeeds(result), "0\n2\n4\n")
        self.assertEqual(json.loads(result.stderr)["runs"], 5)
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        self.assertGreaterEqual(sum("scale" in event["name"] for event in events), 5)
        self.fails(self.oclpp(f"{SCALE} data=iota:3 --repeat 0"), 2, "--repeat")

    def test_includes_and_macros(self):
        self.write("inc/step.h", "#define STEP (BASE + 1)\n")
        self.write("m.cl", '#include "step.h"\nkernel void k(global int* x) { x[get_global_id(0)] += STEP; }\n')
        self.assertEqual(self.numbers("run m.cl -I inc -D BASE=4 --arg x=iota:2 --out x=-"), [5, 6])

    def test_wrong_places(self):
        self.fails(self.oclpp(f"{SCALE} data=none.npy"), 1, "none.npy", "No such file")
        self.fails(self.oclpp(f"{SCALE} data=iota:2 --out data=x.xlsx"), 2, ".npy")
        self.fails(self.oclpp(f"{SCALE} data=iota:2 --out data=no/x.npy"), 1, "no/x.npy", "No such file")
        self.fails(self.oclpp("run k.cl pair --arg a=iota:2 b=like:a --out a=x.npy --out b=./x.npy"), 2, "twice")

    def test_a_failed_run_leaves_old_files_whole(self):
        old = [self.write(name, "old") for name in ("a.txt", "b.png", "t.json")]
        self.write("b.txt", "1 2 3\n4 5 256\n")
        before = self.files()
        # The second output can't hold its last number.
        self.fails(self.oclpp("run k.cl pair --arg a=like:b b=b.txt --out a=a.txt --out b=b.png --trace t.json"), 1, "256")
        # Room for the driver's own files, but not for the output.
        limited = ["sh", "-c", 'ulimit -f 8192; exec "$@"', "sh", OCLPP]
        self.fails(run(*limited, *f"{SCALE} data=random:2^20 --out data=a.txt".split(), cwd=self.folder), 1, "cannot write 'a.txt'")
        self.assertEqual([path.read_text() for path in old], ["old"] * 3)
        self.assertEqual(self.files(), before)

    def test_links_and_permissions_stay(self):
        real = self.write("real.txt", "old")
        real.chmod(0o600)
        (self.folder / "link.txt").symlink_to("real.txt")
        self.succeeds(self.oclpp(f"{SCALE} data=iota:2 --out data=link.txt"))
        self.assertEqual((real.read_text(), real.stat().st_mode & 0o777), ("0\n2\n", 0o600))


unittest.main(verbosity=2)
