"""The graphics samples draw what they should. The arguments are the command that runs one of them."""
import struct
import sys
import unittest
import zlib

from harness import Case, run

COMMAND = sys.argv[1:]


def lit_pixels(file):
    """The columns of the pixels that are not black, in an 8-bit RGB PNG."""
    data = file.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    at, packed = 8, b""
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, stride, above, columns = zlib.decompress(packed), 3 * width, bytes(3 * width + 3), []
    for y in range(height):
        method, row = raw[y * (stride + 1)], bytearray(3) + raw[y * (stride + 1) + 1:(y + 1) * (stride + 1)]
        for i in range(3, stride + 3):
            a, b, c = row[i - 3], above[i], above[i - 3]
            guess = min((a, b, c), key=lambda near: abs(a + b - c - near)) if method == 4 else (0, a, b, (a + b) // 2)[method]
            row[i] = (row[i] + guess) % 256
        columns += [x for x in range(width) if any(row[3 * x + 3:3 * x + 6])]
        above = row
    return columns


class GraphicsSamples(Case):
    def test_gl_nbody(self):
        """The discs start apart, and fall towards each other."""
        middle = []
        for steps in [1, 250]:
            self.assertIn("path", self.succeeds(run(*COMMAND, self.folder / "out.png", steps)))
            columns = lit_pixels(self.folder / "out.png")
            self.assertGreater(len(columns), 5000)
            middle.append(sum(abs(x - 320) < 60 for x in columns))
        self.assertEqual(middle[0], 0)
        self.assertGreater(middle[1], 1000)

    def test_d3d11_filter(self):
        def inside(x, y):
            return x * x + 9 * y * y < 256

        edges = ["".join("#" if inside(x, y) and not all(inside(x + i, y + j) for i, j in [(1, 0), (-1, 0), (0, 1), (0, -1)]) else " "
                         for x in range(-18, 19)) for y in range(-6, 7)]
        self.assertEqual(self.succeeds(run(*COMMAND)).splitlines()[:-1], edges)


unittest.main(argv=[sys.argv[0], "-k", "gl_nbody" if "gl_nbody" in COMMAND[-1] else "d3d11_filter"])
