"""scripts/opinfo: its quick part must be right, and its verdicts must be able to say otherwise."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch

pytest.importorskip("expecttest")

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

# Entries of our own, each built to earn one verdict, run by the script's own machinery.
PLANTED = """
import json, os, sys, time, types
import torch
from opinfo_support import entries, report

def on_npu(action):
    return lambda x: action(x) if x.device.type == "npu" else x.exp()

class Entry:
    has_nondeterministic_output = False

    def __init__(self, name, function):
        self.name = self.full_name = name
        self.function = function

    def __call__(self, x):
        return self.function(x)

    def supported_dtypes(self, device):
        return [torch.float32]

    def sample_inputs(self, device, dtype, requires_grad):
        return [types.SimpleNamespace(input=torch.ones(n, 2), args=(), kwargs={}) for n in (1, 2)]

functions = {
    "exp": torch.exp,
    "off": on_npu(lambda x: x.exp() * 1.001),
    "off once": on_npu(lambda x: x.exp() * len(x)),
    "excused": on_npu(lambda x: x.exp() + 1),
    "narrower": lambda x: (x + x).to(torch.float16 if x.is_npu else torch.float32),
    "fault": on_npu(lambda x: x[torch.tensor([9]).npu()]),
    "abort": on_npu(lambda x: os._exit(7)),
    "hang": on_npu(lambda x: time.sleep(600)),
    "copy": lambda x: x.t().contiguous(),
    "fallback": lambda x: torch.special.i0(x + x),
    "silent fallback": lambda x: torch.std(x + x, correction=0.5),
    "random": torch.rand_like,
    "refused": on_npu(lambda x: x.to(torch.int16).max(0)),
    "rejected": on_npu(lambda x: x.reshape(7)),
    "missing": on_npu(lambda x: torch.ops.npu.npu_mhc_sinkhorn_backward(x, x, x)),
}
known = dict.fromkeys(["exp", "excused", "narrower"], report.Difference("why", ["not close"]))
results = []
for name, function in functions.items():
    result = entries.run_isolated(Entry(name, function), 1 if name == "hang" else 120)
    results.append(report.excused(result, known))
print(json.dumps(report.as_json("910B", results)))
print(report.as_text("910B", results, known), file=sys.stderr)
"""


def run(*command, **options):
    return subprocess.run(
        [sys.executable, *command], capture_output=True, text=True, timeout=600, **options
    )


def verdicts(output):
    return {entry["name"]: entry["verdict"] for entry in json.loads(output)["entries"]}


def test_the_quick_entries_are_right():
    done = run(SCRIPTS / "opinfo", "--quick", "--json", "--soc", torch.npu.get_device_name())
    assert done.returncode == 0, done.stdout + done.stderr
    found = verdicts(done.stdout)
    assert len(found) >= 30
    assert {name: verdict for name, verdict in found.items() if verdict != "right"} == {}


def test_a_known_difference_excuses_results_or_gradients_but_not_both(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    report = importlib.import_module("opinfo_support.report")
    results, gradients = (report.known_differences("910B", backward) for backward in (False, True))
    assert "native_batch_norm" in results.keys() - gradients.keys()
    assert "nn.functional.group_norm" in gradients.keys() - results.keys()
    assert "nn.functional.gelu" in results.keys() & gradients.keys()


def test_each_kind_of_failure_gets_its_verdict(monkeypatch):
    monkeypatch.setenv("ACLNN_PY_TRACE", "1")
    done = run("-c", PLANTED, cwd=SCRIPTS)
    assert done.returncode == 0, done.stderr
    assert verdicts(done.stdout) == {
        "exp": "right",
        "off": "wrong",
        "off once": "wrong",
        "excused": "known difference",
        "narrower": "wrong",
        "fault": "wrong",
        "abort": "crashed",
        "hang": "crashed",
        "copy": "no computing operator",
        "fallback": "run on the CPU by torch_npu",
        "silent fallback": "run on the CPU by torch_npu",
        "random": "random or uninitialised",
        "refused": "refused by the chip's checks",
        "rejected": "rejected by torch_npu",
        "missing": "not emulated",
    }
    assert "1 aclnnMhcSinkhornBackward: missing" in done.stderr
    assert "right, yet listed in known_differences.txt: exp" in done.stderr
