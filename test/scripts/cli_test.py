"""The oclpp command, as a user runs it."""
import concurrent.futures
import json
import unittest

from command import OCLPP
from harness import Case, run

POCL = "Portable Computing Language"
KERNELS = """
kernel void scale(global float* data, float factor) { data[get_global_id(0)] *= factor; }
kernel void shift(global int3* points, int3 by, uchar times) { points[get_global_id(0)] += by * (int)times; }
kernel void total(global const uint* in, local uint* scratch, global ulong* out) {
    scratch[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_group_id(0)] = scratch[0] + scratch[1];
}
"""


def oclpp(*words, **env):
    return run(OCLPP, *words, **env)


class Command(Case):
    def launch(self, kernel, args, *more):
        return oclpp("run", self.write("k.cl", KERNELS), kernel, *(f"--arg={arg}" for arg in args.split()), *more)

    def test_info(self):
        info = json.loads(self.succeeds(oclpp("info", "--json", OCLPP_DEVICE="0")))
        self.assertEqual(info["default"]["reason"], "OCLPP_DEVICE is '0'")
        devices = [device for platform in info["platforms"] for device in platform["devices"]]
        self.assertEqual(devices[0]["name"], info["default"]["name"])
        self.assertIn(devices[0]["name"], self.succeeds(oclpp("info")))

    def test_no_driver(self):
        self.fails(oclpp("run", "saxpy", OCL_ICD_VENDORS=str(self.folder), OCL_ICD_FILENAMES=""), 1,
                   "no OpenCL driver", "pocl-opencl-icd")

    def test_saxpy(self):
        for text, n in [("0", 0), ("2^10", 1024)]:
            report = json.loads(self.succeeds(oclpp("run", "saxpy", "--n", text, "--json")))
            self.assertEqual((report["n"], report["verified"]), (n, True))
        self.assertRegex(self.succeeds(oclpp("run", "saxpy", "--n", "1000")), r"verified\n.* GB/s, (\d?\d\.\d% of the limit|100\.0% of the limit|[\d.]+ times the yardstick)")
        self.fails(oclpp("run", "saxpy", "--n", "2^50"), 1, "above the limit")
        self.fails(oclpp("run", "saxpy", "--device", "abacus"), 1, "no device matches 'abacus'", "0 (")

    def test_wrong_usage(self):
        self.fails(oclpp(), 2, "subcommand")
        self.fails(oclpp("run", "saxpi"), 2, "oclpp list")
        self.fails(oclpp("run", "saxpy", "--n=-5"), 2, "--n: '-5'")
        self.fails(oclpp("bench", "speed"), 2, "no benchmark 'speed'", "launch")

    def test_check(self):
        self.write("inc/type.h", "#define T float\n")
        file = self.write("k.cl", '#include "type.h"\nkernel void NAME(global const T* in) {}\n')
        self.assertEqual(self.succeeds(oclpp("check", "-I", self.folder / "inc", "-D", "NAME=k", file)), "k(global const float* in)\n")
        self.fails(oclpp("check", file), 1, "k.cl:1:", "type.h")
        self.fails(oclpp("check", self.folder / "none.cl"), 1, "none.cl", "No such file")

    def test_run_file(self):
        result = self.launch("scale", "data=iota:4 factor=0.1", "--out", "data=-")
        self.assertEqual(self.succeeds(result), "0\n0.1\n0.2\n0.3\n")
        self.assertIn("scale ran on", result.stderr)
        self.assertEqual(self.succeeds(self.launch("shift", "points=iota:2 by=1,0,-1 times=10", "--out", "points=-", "--for-each", "1")),
                         "10 1 -8\n3 4 5\n")
        self.assertEqual(self.succeeds(self.launch("total", "in=iota:4 scratch=local:2 out=zeros:2", "--global", "4", "--local", "2", "--out", "out=-")),
                         "1\n5\n")
        self.assertEqual(self.succeeds(oclpp("run", self.folder / "k.cl", "--arg", "data=iota:2", "factor=3", "--out", "data=-", "scale")), "0\n3\n")
        values = [float(line) for line in self.succeeds(self.launch("scale", "data=random:100 factor=1", "--out", "data=-")).split()]
        self.assertTrue(len(set(values)) > 90 and all(0 <= value < 1 for value in values))

    def test_bad_arguments(self):
        self.fails(self.launch("scal", ""), 2, "scale, shift, total")
        self.fails(self.launch("scale", "data=iota:4"), 2, "missing for 'factor'", "scale(global float* data, float factor)")
        self.fails(self.launch("scale", "data=iota:4 facter=1"), 2, "no argument 'facter'")
        self.fails(self.launch("scale", "data=4 factor=1"), 2, "takes zeros:N")
        self.fails(self.launch("scale", "data=iota:4 factor=0,5"), 2, "decimal mark")
        self.fails(self.launch("scale", "data=iota:4 factor=1", "--out", "factor=-"), 2, "no buffer 'factor'")
        self.fails(self.launch("shift", "points=zeros:1 by=1 times=256"), 2, "outside the range of uchar")
        self.fails(self.launch("total", "in=iota:4 scratch=local:2 out=zeros:2"), 2, "local memory needs --local")
        self.fails(self.launch("total", "in=iota:4 scratch=local:2 out=zeros:2", "--local", "2"), 2, "no one length")
        self.fails(self.launch("scale", "data=zeros:2^60 factor=1"), 1, "limit")

    def test_eight_processes_share_the_cache(self):
        env = {"OCLPP_CACHE_DIR": str(self.folder / "cache"), "OCLPP_CACHE": "1"}
        words = ["run", self.write("k.cl", KERNELS), "scale", "--arg=data=iota:3", "--arg=factor=2", "--out=data=-"]
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            for result in pool.map(lambda _: oclpp(*words, **env), range(12)):
                self.assertEqual(self.succeeds(result), "0\n2\n4\n")
        self.assertEqual(len(list((self.folder / "cache").iterdir())), 1)
        self.assertIn("entries: 1", self.succeeds(oclpp("cache", **env)))
        self.assertRegex(self.succeeds(oclpp("cache", "--clear", **env)), r"(?s)removed: 1.*entries: 0")

    def test_the_cache_with_pocls_own_off(self):
        env = {"OCLPP_CACHE_DIR": str(self.folder / "cache"), "OCLPP_CACHE": "1", "POCL_KERNEL_CACHE": "0", "POCL_CACHE_DIR": str(self.folder / "pocl")}
        if POCL not in self.succeeds(oclpp("info")):
            self.skipTest("needs PoCL")
        words = ["run", self.write("k.cl", KERNELS), "scale", "--device", POCL, "--arg=factor=2", "--out=data=-"]
        cold = oclpp(*words, "--arg=data=iota:2", **env, POCL_DEBUG="general")
        self.succeeds(cold)
        self.assertIn("Built a specialized", cold.stderr)
        self.assertIn("entries: 1", self.succeeds(oclpp("cache", **env)))
        warm = oclpp(*words, "--arg=data=iota:2", **env, POCL_DEBUG="general")
        self.succeeds(warm)
        self.assertNotIn("Built a specialized", warm.stderr)
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            for result in pool.map(lambda n: oclpp(*words, f"--arg=data=iota:{n}", **env), range(2, 18)):
                self.assertEqual(self.succeeds(result).split()[:2], ["0", "2"])

    def test_a_cache_that_cannot_be_written_whole(self):
        env = {"OCLPP_CACHE_DIR": str(self.folder / "cache"), "OCLPP_CACHE": "1"}
        # The key holds the source, so the entry is larger than any of the driver's own files.
        file = self.write("k.cl", KERNELS + "// padding\n" * 100000)
        self.succeeds(oclpp("check", file, **env))
        [entry] = (self.folder / "cache").iterdir()
        blocks = entry.stat().st_size // 512 - 1
        entry.unlink()
        limited = ["sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "sh", OCLPP]
        self.assertIn("scale(", self.succeeds(run(*limited, "check", file, **env)))
        self.assertEqual(list((self.folder / "cache").iterdir()), [])

    def test_bench(self):
        figures = json.loads(self.succeeds(oclpp("bench", "cache", "--json")))["figures"]
        self.assertAlmostEqual(figures[0]["ratio"], figures[0]["value"] / figures[0]["baseline_value"])
        self.assertEqual((figures[0]["benchmark"], figures[0]["others"]), ("cache", []))


unittest.main(verbosity=2)
