#!/usr/bin/env python3
"""Prints the functions of OpenCL 1.2, one a line. Usage: opencl_entries.py INCLUDE_FOLDER FORMAT"""
import pathlib
import re
import sys

text = "".join((pathlib.Path(sys.argv[1]) / "CL" / name).read_text(encoding="utf-8") for name in ["cl.h", "cl_gl.h"])
for name in re.findall(r"CL_API_CALL\s+(cl\w+(?<!KHR|TEL))\s*\([^;]*_SUFFIX__VERSION_1_", text):
    print(sys.argv[2].format(name))
