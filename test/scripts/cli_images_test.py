"""oclpp run FILE.cl with images, samplers and PNG files."""
import random
import unittest

from command import CommandCase
from pictures import GREY, GREY_ALPHA, PALETTE, RGB, RGBA, chunk, decode, encode

KERNELS = """
#define HERE (int2)(get_global_id(0), get_global_id(1))
kernel void keep(global ushort* data) {}
kernel void dim(global float* data) { data[get_global_id(0)] *= 0.5f; }
kernel void shift(read_only image2d_t from, write_only image2d_t to, sampler_t how, float2 by, float2 unit) {
    write_imagef(to, HERE, read_imagef(from, how, (convert_float2(HERE) + 0.5f + by) * unit));
}
kernel void next(read_only image2d_t from, write_only image2d_t to) {
    write_imageui(to, HERE, read_imageui(from, HERE) + 1);
}
kernel void layers(read_only image3d_t solid, read_only image2d_array_t stack, read_only image1d_t line, global float* out) {
    out[0] = read_imagef(solid, (int4)(1, 2, 1, 0)).x;
    out[1] = read_imagef(stack, (int4)(0, 1, 1, 0)).x;
    out[2] = read_imagef(line, 2).x;
}
"""


def noise(channels, depth):
    generator = random.Random(channels + depth)
    return [[tuple(generator.getrandbits(depth) for _ in range(channels)) for _ in range(11)] for _ in range(9)]


class Images(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("k.cl", KERNELS)

    def through(self, png, words):
        (self.folder / "in.png").write_bytes(png)
        self.succeeds(self.oclpp(f"run k.cl {words}"))
        return decode((self.folder / "out.png").read_bytes())

    def kept(self, png):
        return self.through(png, "keep --arg data=in.png --out data=out.png --for-each 1")

    def test_kinds_of_png(self):
        for colour, channels, depth, interlaced in [(GREY, 1, 8, False), (GREY, 1, 16, True), (GREY_ALPHA, 2, 8, True),
                                                    (RGB, 3, 8, True), (RGB, 3, 16, False), (RGBA, 4, 16, False)]:
            rows = noise(channels, depth)
            self.assertEqual(self.kept(encode(rows, colour, depth, interlaced)), rows)
        self.assertEqual(self.kept(encode([[(0,), (1,), (3,)]], GREY, 2)), [[(0,), (85,), (255,)]])
        palette = chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6])) + chunk(b"tRNS", b"\x80")
        self.assertEqual(self.kept(encode([[(1,), (0,)]], PALETTE, 1, extra=palette)), [[(4, 5, 6, 255), (1, 2, 3, 128)]])

    def test_floats_are_fractions_of_white(self):
        self.assertEqual(self.through(encode([[(200,), (50,)]], GREY), "dim --arg data=in.png --out data=out.png"), [[(100,), (25,)]])
        self.assertIn("3 of 6 were clamped", self.oclpp("run k.cl dim --arg data=iota:3x2 --out data=out.png").stderr)

    def test_bad_pictures(self):
        whole = encode(noise(3, 8), RGB)
        for data, message in [(whole[:-40], "truncated"), (b"GIF89a", "not a PNG"), (whole[:60] + b"oops" + whole[64:], "damaged"),
                              (encode([[(0,)]], GREY, claimed_size=(900000, 900000)), "claims 900000x900000")]:
            (self.folder / "in.png").write_bytes(data)
            self.fails(self.oclpp("run k.cl keep --arg data=in.png"), 1, "in.png", message)
        self.fails(self.oclpp("run k.cl keep --arg data=zeros:6 --out data=out.png"), 2, "a width and a height")

    def test_samplers(self):
        png = encode([[(10, 0, 0), (20, 0, 0), (40, 0, 0), (80, 0, 0)]], RGB)
        for sampler, reds in [("how=nearest by=1,0 unit=1", [20, 40, 80, 80]), ("how=linear by=0.5,0 unit=1", [15, 30, 60, 80]),
                              ("how=normalized,repeat by=1,0 unit=0.25,1", [20, 40, 80, 10])]:
            [row] = self.through(png, f"shift --arg from=in.png to=like:from {sampler} --out to=out.png")
            self.assertEqual(row, [(red, 0, 0, 255) for red in reds])
        self.fails(self.oclpp("run k.cl shift --arg from=in.png to=like:from how=cubic by=0 unit=1"), 2, "'cubic'", "nearest or linear")

    def test_formats_follow_the_kernel(self):
        words = "next --arg from=in.png to=like:from"
        self.assertEqual(self.through(encode([[(1, 2, 3, 4)]], RGBA), words + " --out to=out.png"), [[(2, 3, 4, 5)]])
        self.assertEqual(self.report(f"run k.cl {words} --format to=rgba32uint")["images"], {"from": "Rgba8Uint", "to": "Rgba32Uint"})
        self.fails(self.oclpp(f"run k.cl {words} --format to=Rgba8Unorm"), 2, "does not suit")

    def test_formats_follow_a_helper(self):
        source = """uint red(read_only image2d_t image) { return read_imageui(image, (int2)0).x; }
                    kernel void k(read_only image2d_t from, global uint* out) { *out = red(from); }"""
        (self.folder / "in.png").write_bytes(encode([[(7, 2, 3, 4)]], RGBA))
        words = "run h.cl --arg from=in.png out=zeros:1 --out out=-"
        self.write("h.cl", source)
        self.assertEqual(self.numbers(words), [7])
        source = "#define SHADE(image) read_imagef(image, (int2)0)\n" + source
        self.write("h.cl", source)
        self.assertEqual(self.numbers(words), [7])
        self.write("h.cl", source.replace("red(from)", "*out ? SHADE(from).x : red(from)"))
        self.fails(self.oclpp(words), 2, "several kinds", "--format from=")
        self.assertEqual(self.numbers(words + " --format from=Rgba8Uint"), [7])

    def test_a_kernel_of_two_dimensions_needs_a_size(self):
        self.write("h.cl", "kernel void k(global int* x) { x[get_global_id(1) * 2 + get_global_id(0)] = get_global_id(1); }")
        self.fails(self.oclpp("run h.cl --arg x=zeros:2x2"), 2, "several dimensions")
        self.assertEqual(self.numbers("run h.cl --arg x=zeros:2x2 --for-each 2,2 --out x=-"), [0, 0, 1, 1])
        self.assertEqual(self.report("run h.cl --arg x=zeros:2x3 --for-each 2,3")["work_size"], [2, 3])

    def test_other_kinds_of_image(self):
        self.assertEqual(self.numbers("run k.cl layers --arg solid=iota:2x3x2 stack=iota:2x2x2 line=iota:3 out=zeros:3 --for-each 1 --out out=-"),
                         [4 * 11, 4 * 6, 4 * 2])


unittest.main(verbosity=2)
