#!/usr/bin/env python3
"""Prints the functions of OpenCL, one a line. Usage: opencl_entries.py INCLUDE_FOLDER FORMAT [MAJOR_VERSIONS]

MAJOR_VERSIONS is 1 by default; 23 gives the functions that came after 1.2."""
import pathlib
import re
import sys

text = "".join((pathlib.Path(sys.argv[1]) / "CL" / name).read_text(encoding="utf-8") for name in ["cl.h", "cl_gl.h"])
majors = sys.argv[3] if len(sys.argv) > 3 else "1"
for name in re.findall(rf"CL_API_CALL\s+(cl\w+(?<!KHR|TEL))\s*\([^;]*_SUFFIX__VERSION_[{majors}]_", text):
    print(sys.argv[2].format(name))
