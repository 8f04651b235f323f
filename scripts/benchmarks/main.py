"""Measure aclnn_py beside its peers, and print the ratios as Markdown."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from measure import Row
from report import draw, markdown

SECTIONS = ("launches", "core", "sweep", "models", "collectives", "startup", "memory", "preflight")
ON_TORCH_NPU = ("collectives", "launches", "sweep", "models")
USE_THE_EXTENSION = ("launches", "core", "models")


def rows_of(section: str, words: list[str], environment: dict[str, str]) -> list[Row]:
    command = [sys.executable, str(Path(__file__).with_name(f"{section}.py")), *words]
    if section in ON_TORCH_NPU:
        command = [sys.executable, "-m", "aclnn_py", "emulate", "--devices", "2", "--", *command]
    else:
        environment = {**environment, "TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}
    rows = []
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout:
            if line.startswith("row "):
                rows.append(row := Row(*json.loads(line[4:])))
                print(f"{row.ratio:6.2f}  {row.group}: {row.name}", file=sys.stderr)
    if child.returncode:
        sys.exit(f"the {section} benchmark failed")
    return rows


def machine(threads: int) -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "cffi", "torch"))
    return (
        f"{cpu[1] if cpu else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"threads for each side: {threads}; Python {platform.python_version()}, {packages}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="a section to run")
    parser.add_argument(
        "--rows", nargs="+", default=[], help="words that pick rows of core, sweep or models"
    )
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", default="15", help="the turns that each rival takes")
    parser.add_argument("--both", action="store_true", help="also without the C extension")
    parser.add_argument("--chart", type=Path, help="draw the ratios into this SVG or PNG file")
    options = parser.parse_args()

    environment = {**os.environ, "BENCHMARK_ROUNDS": options.rounds}
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        environment[name] = str(options.threads)
    rows = []
    for section in options.only or SECTIONS:
        words = options.rows if section in ("core", "sweep", "models") else []
        found = rows_of(section, words, environment)
        if options.both and section in USE_THE_EXTENSION:
            plain = rows_of(section, words, {**environment, "ACLNN_PY_SPEEDUPS": "0"})
            ratios = {row[:2]: row.ratio for row in plain}
            found = [row._replace(without=ratios.get(row[:2])) for row in found]
        rows += found
    print(f"{machine(options.threads)}\n\n{markdown(rows)}")
    if options.chart:
        draw(rows, options.chart)


if __name__ == "__main__":
    main()
