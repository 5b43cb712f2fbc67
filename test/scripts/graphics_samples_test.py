"""The graphics samples draw what they should. The arguments are the command that runs one of them."""
import pathlib
import sys
import unittest

from harness import Case, run
from pictures import decode

COMMAND = sys.argv[1:]


def lit_pixels(file):
    """The columns of the pixels that are not black, in an 8-bit PNG."""
    return [x for row in decode(file.read_bytes()) for x, pixel in enumerate(row) if any(pixel[:3])]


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

    def test_vulkan_julia(self):
        """The set is the same when turned by half, and bright only near its middle."""
        self.assertIn("path", self.succeeds(run(*COMMAND, self.folder / "out.png")))
        green = [pixel[1] for row in decode((self.folder / "out.png").read_bytes()) for pixel in row]
        self.assertEqual(len(green), 512 * 512)
        self.assertLess(sum(abs(a - b) > 8 for a, b in zip(green, reversed(green))), 3000)
        self.assertLess(max(green[:512 * 100]), 30)
        self.assertGreater(sum(value > 200 for value in green), 10000)

    def test_d3d11_filter(self):
        def inside(x, y):
            return x * x + 9 * y * y < 256

        edges = ["".join("#" if inside(x, y) and not all(inside(x + i, y + j) for i, j in [(1, 0), (-1, 0), (0, 1), (0, -1)]) else " "
                         for x in range(-18, 19)) for y in range(-6, 7)]
        self.assertEqual(self.succeeds(run(*COMMAND)).splitlines()[:-1], edges)


unittest.main(argv=[sys.argv[0], f"GraphicsSamples.test_{pathlib.Path(COMMAND[-1]).stem}"])
