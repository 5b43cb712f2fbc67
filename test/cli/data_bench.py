#!/usr/bin/env python3
"""How much host memory the command needs for a 1 GiB .npy file, and how fast it reads text.

Usage: data_bench.py PATH/TO/oclpp. It needs 2 GiB in the folder for temporary files, and exits with 1 if a figure
misses its target. Both figures are of the whole command, less a run on a single number. Rates go by
processor time, user and system, which other work on the machine changes little; one thread reads a table.
"""
import json
import os
import pathlib
import random
import statistics
import struct
import subprocess
import sys
import tempfile

GIB = 1 << 30
MOST_GIB = 1.3
LEAST_MB_PER_SECOND = 100


def cost(*words):
    """The processor's seconds and the peak bytes of a run."""
    with subprocess.Popen([OCLPP, "run", "k.cl", "--for-each", "1", *words], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"oclpp failed on {' '.join(words)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def median_seconds(*words):
    return statistics.median(cost(*words)[0] for _ in range(5))


def device_shares_host_memory():
    info = json.loads(subprocess.check_output([OCLPP, "info", "--json"]))
    devices = [device for platform in info["platforms"] for device in platform["devices"]]
    device = devices[info["default"]["index"]]
    print(device["name"])
    return device["type"].lower() == "cpu"


def npy_figures(own_copy):
    idle = cost("--arg", "x=zeros:1")[1]
    for name, descr, fortran in [("C order", "<f4", False), ("Fortran order, big-endian", ">f4", True), ("converted from int32", "<i4", False)]:
        header = repr({"descr": descr, "fortran_order": fortran, "shape": (16384, 16384)}).encode()
        with open("in.npy", "wb") as file:
            file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
            block = random.randbytes(1 << 20)
            for _ in range(1024):
                file.write(block)
        seconds, peak = cost("--arg", "x=in.npy", "--out", "x=out.npy")
        os.remove("out.npy")
        extra = (peak - idle - own_copy) / GIB
        print(f"1 GiB .npy in and out, {name}: {extra:.2f} GiB beyond the device's copy, {seconds:.1f} s")
        yield extra <= MOST_GIB


def text_figures():
    idle = median_seconds("--arg", "x=zeros:1")
    number = lambda: f"{random.uniform(-1000, 1000):.6f}"
    for name, header, columns, row in [
        ("one column of floats", "", "", number),
        ("one column of small integers", "", "", lambda: str(random.randrange(1000))),
        ("eight columns of floats", "", "", lambda: ",".join(number() for _ in range(8))),
        ("quotes, decimal commas and CRLF", "item;price;count\r\n", ":price", lambda: f'"item {random.randrange(9999)}";{number().replace(".", ",")};7\r'),
    ]:
        block = "".join(row() + "\n" for _ in range(10000))
        size = pathlib.Path("in.csv").write_bytes((header + block * (200_000_000 // len(block))).encode())
        rate = size / 1e6 / (median_seconds("--arg", f"x=in.csv{columns}") - idle)
        print(f"200 MB of text, {name}: {rate:.0f} MB/s")
        yield rate >= LEAST_MB_PER_SECOND


if len(sys.argv) != 2:
    sys.exit(__doc__)
OCLPP = pathlib.Path(sys.argv[1]).resolve()
random.seed(1)
with tempfile.TemporaryDirectory(prefix="oclpp-bench-") as folder:
    os.chdir(folder)
    pathlib.Path("k.cl").write_text("kernel void k(global float* x) {}", encoding="utf-8")
    cost("--arg", "x=zeros:1")
    met = [*npy_figures(GIB if device_shares_host_memory() else 0), *text_figures()]
sys.exit(0 if all(met) else 1)
