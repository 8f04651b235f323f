"""Programs with processes of their own, and those that might hang."""

import os
import runpy
import sys
from pathlib import Path

import pytest
import torch
from support.emulate import ROOT, emulate, python, run

PROGRAMS = Path(__file__).with_name("programs")
SOC = torch.npu.get_device_name()


def test_the_deadlock_scenarios_finish():
    output = emulate("--soc", SOC, "--", sys.executable, PROGRAMS / "contention.py").stdout
    assert output.count("finished") == 10


@pytest.mark.skipif("950" in SOC, reason="slow and alike on both chips, so run on the 910B")
def test_activate_serves_the_process_and_its_children():
    output = run(sys.executable, PROGRAMS / "children.py", SOC).stdout
    assert output.splitlines() == [
        f"{process} {SOC} [7.0, 7.0]" for process in ("fork", "spawn", "two devices")
    ] + ["workers [7.0, 7.0, 7.0, 7.0]"]


def test_the_training_example_matches_the_cpu(capsys):
    before = torch.npu.conv.allow_hf32
    try:
        runpy.run_path(str(ROOT / "examples/torch_npu_train.py"), run_name="__main__")
    finally:
        torch.npu.conv.allow_hf32 = before
    assert capsys.readouterr().out.startswith(f"{SOC}: the loss fell")


@pytest.mark.skipif("950" not in SOC, reason="slow and alike on both chips, so run on the 950")
def test_torch_compile_refuses_to_generate_code_but_can_trace(tmp_path):
    code = """
        import torch
        x = torch.ones(2).npu()
        print(torch.compile(lambda a: a * 3, backend="aot_eager")(x).tolist())
        torch.compile(lambda a: a * 2 + 1)(x)
    """
    done = run(*python(code), env=dict(os.environ), check=False, cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "[3.0, 3.0]")
    assert "Device npu not supported" in done.stderr
