#!/usr/bin/env python3
"""Writes a header that holds NAME.cl as the string NAME_source. Usage: embed.py NAME.cl HEADER"""
import pathlib
import sys

source, header = map(pathlib.Path, sys.argv[1:])
text = source.read_text(encoding="utf-8")
header.write_text(f'#pragma once\nconstexpr const char* {source.stem}_source = R"oclpp({text})oclpp";\n', encoding="utf-8")
