"""Runs a test program under Oclgrind, and fails if that reports anything. Usage: oclgrind_test.py OCLGRIND PROGRAM"""
import os
import pathlib
import subprocess
import sys
import tempfile

oclgrind, program = sys.argv[1:]
# The program is to see Oclgrind's device, and its quick tests alone.
env = {name: value for name, value in os.environ.items() if name not in ("OCLPP_DEVICE", "OCLPP_TEST_LONG")}


def reports(*arguments):
    """Oclgrind's own exit status says nothing about what it found."""
    with tempfile.TemporaryDirectory() as folder:
        log = pathlib.Path(folder) / "log"
        subprocess.run([oclgrind, "--data-races", "--log", log, program, *arguments], env=env, check=True)
        return log.read_text(errors="replace") if log.exists() else ""


if "data race" not in reports("--no-skip", "--test-case=a race for Oclgrind to find"):
    sys.exit("Oclgrind did not report a deliberate race")
if found := reports():
    sys.exit(found[:8000])
