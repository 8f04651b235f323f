"""Programs with processes of their own, and those that might hang."""

import importlib.metadata
import os
import runpy
import sys
from pathlib import Path

import pytest
import torch
import yaml
from support.emulate import ROOT, emulate, plain_environment, python, run
from support.pages import examples_for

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


@pytest.mark.parametrize("folder", [ROOT, ROOT / "tests/first_release"], ids=["today", "0.1.0"])
def test_the_training_example_matches_the_cpu(capsys, folder):
    before = torch.npu.conv.allow_hf32
    try:
        runpy.run_path(str(folder / "examples/torch_npu_train.py"), run_name="__main__")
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
    assert "Inductor, the default backend of torch.compile, is not emulated" in done.stderr


def test_the_ci_recipe_runs(tmp_path):
    (recipe,) = examples_for("torch_npu_workflow")
    (job,) = yaml.safe_load(recipe.text)["jobs"].values()
    (soc,) = (
        name for name in job["strategy"]["matrix"]["soc"] if (name == "950") == ("950" in SOC)
    )
    install, command = (step["run"] for step in job["steps"] if "run" in step)
    assert f"torch_npu=={importlib.metadata.version('torch_npu')}" in install
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_npu.py").write_text(
        "import torch\n"
        "def test_sum():\n"
        "    assert torch.ones(3).npu().sum() == 3\n"
        f"    assert {soc!r} in torch.npu.get_device_name()\n"
    )
    runner = plain_environment(PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    done = run("sh", "-c", command.replace("${{ matrix.soc }}", soc), env=runner, cwd=tmp_path)
    assert "1 passed" in done.stdout


@pytest.mark.skipif("950" in SOC, reason="slow and alike on both chips, so run on the 910B")
def test_a_call_on_another_card_leaves_torch_its_default_device():
    program = """
        import aclnn_py as aclnn
        x = aclnn.Device(1).zeros(2, "float32")
        aclnn.hardtanh(x)
        import torch, torch_npu
        aclnn.hardtanh(x).numpy()
        print(torch.ones(1, device="npu").device)
        aclnn.hardtanh(x).numpy()
        print((torch.ones(1, device="npu") + 1).device)
        """
    assert emulate("--devices", "2", "--", *python(program)).stdout.split() == ["npu:0"] * 2
