"""Runs the benchmarks that are named on the command line, or all of them."""

import subprocess
import sys

BENCHMARKS = ("tasks", "worksheets", "classroom", "requests", "load")

for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name} ==", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
