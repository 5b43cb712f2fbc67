#!/usr/bin/env python3
"""Writes the given files as C++ initialisers, each a name and a text. Usage: embed.py OUTPUT FILE..."""
import pathlib
import sys

output, *files = map(pathlib.Path, sys.argv[1:])
output.write_text("".join(f'{{"{file.name}", R"oclpp({file.read_text(encoding="utf-8")})oclpp"}},\n' for file in files), encoding="utf-8")
