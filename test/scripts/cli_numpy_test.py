"""The command's .npy files, against those that NumPy writes and reads."""
import itertools
import sys
import unittest

from command import CommandCase

try:
    import numpy
except ImportError:
    print("skipped: NumPy is not installed (Debian and Ubuntu: python3-numpy)")
    sys.exit(77)

TYPES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long",
         "u8": "ulong", "f2": "half", "f4": "float", "f8": "double"}


def noise(dtype, shape):
    size = int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize
    return numpy.frombuffer(numpy.random.default_rng(size).bytes(size), dtype).reshape(shape)


class NumPy(CommandCase):
    def send(self, cases):
        """Runs a kernel that does nothing on each (parameter's type, array, version)."""
        self.write("k.cl", "kernel void k(" + ", ".join(f"global {case[0]}* a{i}" for i, case in enumerate(cases)) + ") {}")
        for i, (_, array, version) in enumerate(cases):
            with open(self.folder / f"in{i}.npy", "wb") as file:
                numpy.lib.format.write_array(file, array, version)
        return self.oclpp("run k.cl --for-each 1" + "".join(f" --arg a{i}=in{i}.npy --out a{i}=out{i}.npy" for i in range(len(cases))))

    def check(self, cases, expected):
        self.succeeds(self.send(cases))
        for i, array in enumerate(expected):
            got = numpy.load(self.folder / f"out{i}.npy")
            native = array.astype(array.dtype.newbyteorder("="))
            self.assertEqual((got.dtype, got.shape), (native.dtype, native.shape), f"case {i}")
            self.assertTrue(got.tobytes() == native.tobytes(), f"case {i}")

    def test_every_type_order_and_version(self):
        versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
        cases = [(name, numpy.asarray(noise(ends + code, (3, 4, 5)), order=order), next(versions))
                 for code, name in TYPES.items() for ends in "<>" for order in "CF"]
        self.check(cases, [case[1] for case in cases])

    def test_shapes(self):
        shapes = [(), (0,), (3, 0, 2), (1,), (1, 7, 1, 3), (2,) * 12, (1031, 1033), (3, 500009), (500009, 3)]
        cases = [("int", numpy.asarray(noise("<i4", shape), order=order), None) for shape in shapes for order in "CF"]
        self.check(cases, [case[1] for case in cases])

    def test_vectors_and_conversions(self):
        tenths = numpy.arange(12).reshape(4, 3) / 10
        self.check([("float3", tenths, None), ("short4", numpy.arange(8), None), ("int", numpy.array([True, False]), None),
                    ("float2", numpy.array([1 + 2j, 3j], ">c8"), None), ("void", tenths, None)],
                   [tenths.astype("f4"), numpy.arange(8, dtype="i2"), numpy.array([1, 0], "i4"), numpy.array([[1, 2], [0, 3]], "f4"), tenths])

    def test_refusals(self):
        self.fails(self.send([("int", numpy.array([1, 2.5]), None)]), 1, "float64", "int32", "2.5 at [1]")
        self.fails(self.send([("int", numpy.array(["a"]), None)]), 1, "'<U1'")
        self.assertNotIn("out0.npy", self.files())

    def test_numpy_reads_our_text_and_we_read_its(self):
        numbers = numpy.random.default_rng(1).standard_normal((50, 2)) * 1e5
        numpy.savetxt(self.folder / "in.txt", numbers, header="x y")
        self.write("k.cl", "kernel void k(global double* a) {}")
        self.succeeds(self.oclpp("run k.cl --arg a=in.txt --out a=out.csv"))
        self.assertEqual(numpy.loadtxt(self.folder / "out.csv", delimiter=",").tolist(), numbers.tolist())


unittest.main(verbosity=2)
