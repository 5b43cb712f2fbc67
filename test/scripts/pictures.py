"""PNG files, written and read without libpng. A picture is a list of rows of pixels, which are tuples."""
import struct
import zlib

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, GREY_ALPHA: 2, RGBA: 4}
# Of each pass of an interlaced picture: the first column and row, and the steps between them.
PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(rows, colour, depth=8, interlaced=False, extra=b"", claimed_size=None):
    lines = b""
    for left, top, across, down in PASSES if interlaced else [(0, 0, 1, 1)]:
        for row in rows[top::down]:
            bits = "".join(f"{value:0{depth}b}" for pixel in row[left::across] for value in pixel)
            if bits:
                lines += b"\0" + int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8, "big")
    header = struct.pack(">IIBBBBB", *(claimed_size or (len(rows[0]), len(rows))), depth, colour, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b"")


def predicted(method, left, up, corner):
    nearest = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2, nearest)[method]


def decode(data):
    """For pictures of 8 or 16 bits that are not interlaced."""
    width, height, depth, colour = struct.unpack_from(">IIBB", data, 16)
    packed, at = b"", 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + length] if kind == b"IDAT" else b""
        at += 12 + length
    step = CHANNELS[colour] * depth // 8
    stream, rows, above = iter(zlib.decompress(packed)), [], bytes(step * (width + 1))
    for _ in range(height):
        method, line = next(stream), bytearray(step)
        for i in range(step * width):
            line.append((next(stream) + predicted(method, line[i], above[i + step], above[i])) % 256)
        rows.append(list(struct.iter_unpack(f">{CHANNELS[colour]}{'B' if depth == 8 else 'H'}", line[step:])))
        above = line
    return rows
