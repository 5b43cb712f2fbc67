"""Runs a test program under Oclgrind, and fails if that reports anything.

Usage: oclgrind_test.py OCLGRIND PROGRAM [FILTER]. With no filter, the program must hold a deliberate race too.
"""
import os
import pathlib
import subprocess
import sys
import tempfile

oclgrind, program, *cases = sys.argv[1:]
# The program is to see Oclgrind's device, and its quick tests alone.
env = {name: value for name, value in os.environ.items() if name not in ("OCLPP_DEVICE", "OCLPP_TEST_LONG")}


def reports(options, arguments):
    """Oclgrind's own exit status says nothing about what it found."""
    with tempfile.TemporaryDirectory() as folder:
        log = pathlib.Path(folder) / "log"
        if status := subprocess.run([oclgrind, *options, "--log", log, program, *arguments], env=env, check=False).returncode:
            sys.exit(f"the program ended with {status}")
        return log.read_text(errors="replace") if log.exists() else ""


if cases:
    found = reports([], [f"--test-case={cases[0]}"])
elif "data race" in reports(["--data-races"], ["--no-skip", "--test-case=a race for Oclgrind to find"]):
    found = reports(["--data-races"], [])
else:
    found = "Oclgrind did not report a deliberate race"
sys.exit(found[:8000] or None)
