"""The benchmark runs and reports its rows. Its times are not judged here."""

import re
import sys

import torch
from support.emulate import ROOT, run

# It picks its own chip, so the two runs of this folder take one part each.
OPTIONS, ROWS = {
    False: ("--only core --rows depthwise float32", 3),
    True: ("--only launches --threads 1", 9),
}["950" in torch.npu.get_device_name()]


def test_each_row_gets_a_ratio():
    report = run(sys.executable, ROOT / "scripts/benchmarks/main.py", *OPTIONS.split()).stdout
    ratios = re.findall(r"[µm]s \| \**([\d.]+)\** \|$", report, re.MULTILINE)
    assert len(ratios) == ROWS
    assert min(map(float, ratios)) > 0
