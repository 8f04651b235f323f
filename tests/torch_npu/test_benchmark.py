"""The benchmark runs and reports its rows. Its times are not judged here."""

import re
import sys

import torch
from support.emulate import ROOT, run
from support.pages import examples_for

# It picks its own chip, so the two runs of this folder take one part each.
PART = "950" in torch.npu.get_device_name()
ROWS = (3, 17)


def test_each_row_gets_a_ratio():
    [example] = examples_for("benchmark")
    commands = [line.split() for line in example.text.splitlines()]
    assert [command[0] for command in commands] == ["scripts/benchmark"] * len(ROWS)
    # That script only makes an environment like this one.
    report = run(sys.executable, ROOT / "scripts/benchmarks/main.py", *commands[PART][1:]).stdout
    ratios = re.findall(r"[µm]s \| \**([\d.]+)\** \|", report, re.MULTILINE)
    assert len(ratios) == ROWS[PART]
    assert min(map(float, ratios)) > 0
