"""Whole jobs under `preflight` and `emulate --report`. Each chip's run takes some of them."""

import json
import re
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file
from support.emulate import emulate, python, run

from aclnn_py.tools.jobs.report import chip_report
from aclnn_py.tools.jobs.running import Ending

SOC = torch.npu.get_device_name()
PROGRAMS = Path(__file__).with_name("programs")
GIB = 1 << 30
on_910b = pytest.mark.skipif("950" in SOC, reason="the 910B's run has it")
on_950 = pytest.mark.skipif("950" not in SOC, reason="the 950's run has it")


def command(*arguments):
    return run(sys.executable, "-m", "aclnn_py", *arguments, check=False)


def preflight(*arguments):
    done = command("preflight", "--json", "--soc", SOC, *arguments)
    (chip,) = json.loads(done.stdout)["chips"]
    assert chip["finished"], done.stderr
    return done, chip


def calls_of(chip):
    return {each["name"]: each["calls"] for each in chip["operators"]}


@pytest.fixture(scope="module")
def journals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("journals")
    emulate("--soc", SOC, "--", sys.executable, PROGRAMS / "watched_jobs.py", folder)
    return folder


@on_950
@pytest.mark.parametrize("model", ["perceptron", "convolutions", "encoder", "recurrent", "decoder"])
def test_a_preflight_has_the_calls_and_the_peak_of_the_full_emulation(journals, model):
    full, quick = (
        chip_report(journals / model / mode, SOC, GIB, Ending(0, ""), ())
        for mode in ("full", "preflight")
    )
    assert len(full["operators"]) > 10
    assert calls_of(quick) == calls_of(full)
    assert quick["peak_bytes"] == full["peak_bytes"] > 2 << 20
    assert (quick["refused"], quick["not_emulated"], full["guessed"]) == ([], [], [])
    assert {each["name"] for each in quick["guessed"]} == {"a value"}


@on_910b
def test_one_run_lists_every_planted_fault(tmp_path):
    weights = {"weight": torch.zeros(8192, 8192)}
    torch.save(weights, tmp_path / "weights.pt")
    save_file(weights, tmp_path / "weights.safetensors")
    program = PROGRAMS / "planted_faults.py"
    done, chip = preflight("--", sys.executable, program, tmp_path)
    for file in tmp_path.iterdir():
        file.unlink()
    lines = program.read_text().splitlines()

    def comment_at(finding):
        return lines[int(finding["where"].rpartition(":")[2]) - 1].partition("# ")[2]

    def found(kind):
        return {comment_at(each): (each["name"], each["calls"]) for each in chip[kind]}

    assert found("refused") == {
        "dtype": ("aclnnMm", 1),
        "limit": ("aclnnNonzero", 1),
        "index": ("aclnnIndex", 1),
    }
    assert found("not_emulated") == {
        "missing": ("aclnnMatmulAllReduce", 1),
        "missing graph operator": ("CIoU", 1),
    }
    assert found("cpu_fallbacks") == {
        "fallback": ("aten::lgamma.out", 3),
        "large fallback": ("aten::lgamma.out", 1),
        "fallback inside a kernel": ("aten::scatter_reduce.two", 1),
        "": ("aten::copysign.out", 1),
    }
    assert {"guess"} == found("guessed").keys() & {"guess", "fallback", "dtype"}
    assert chip["refused"][0]["shapes"] == ["self int32[4, 4], mat2 int32[4, 4], out int32[4, 4]"]
    assert (done.returncode, chip["fits"]) == (1, False)
    assert 256 * GIB < chip["peak_bytes"] < 257 * GIB
    assert int(re.search(r"host KiB: (\d+)", done.stderr)[1]) < 64 << 10  # of 256 MiB


@on_910b
def test_one_rank_stands_for_many():
    done, chip = preflight("--world-size", "64", "--", sys.executable, PROGRAMS / "sharded_job.py")
    calls = calls_of(chip)
    assert (calls["HcclReduceScatter"], calls["HcclAllGather"]) == (16, 2 * 16 + 2)
    assert [each["name"] for each in chip["refused"]] == ["HcclAllReduce"]
    # Of 32 GiB of weights and gradients, it has a share and the few layers that are in flight.
    assert 2 * GIB < chip["peak_bytes"] < 9 * GIB
    assert (done.returncode, chip["fits"]) == (1, True)


@on_910b
def test_a_real_run_of_two_ranks_has_one_report(tmp_path):
    job = python(f"""
        import torch, torch.distributed as dist
        def be_rank(rank):
            torch.npu.set_device(rank)
            dist.init_process_group("hccl", "file://{tmp_path}/store", rank=rank, world_size=2)
            x = torch.full((3,), 2.0, device="npu")
            dist.all_reduce(x)
            assert torch.lgamma(x).exp().round().tolist() == [6] * 3
            dist.destroy_process_group()
        torch.multiprocessing.start_processes(be_rank, nprocs=2, start_method="fork")
    """)
    options = "--devices", 2, "--fail-on", "cpu-fallback", "--report", tmp_path / "report.json"
    done = emulate(*options, "--", *job, check=False)
    (chip,) = json.loads((tmp_path / "report.json").read_text())["chips"]
    assert (chip["exit_status"], done.returncode, chip["ok"]) == (0, 1, False), done.stderr
    assert (chip["processes"], calls_of(chip)["HcclAllReduce"]) == (2, 2)
    assert "aten::lgamma.out at <string>:8, 2 calls" in done.stderr


@pytest.mark.parametrize(
    "options", [pytest.param([], marks=on_910b), pytest.param(["--record-data"], marks=on_950)]
)
def test_a_recorded_training_step_replays(tmp_path, options):
    job = python("""
        import torch
        from torch import nn
        layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()
        model = nn.Sequential(*layers, nn.LayerNorm(36), nn.Dropout(), nn.Linear(36, 5)).npu()
        optimizer = torch.optim.AdamW(model.parameters())
        labels = torch.tensor([4, -100]).npu()
        nn.functional.cross_entropy(model(torch.randn(2, 3, 8, 8).npu()), labels).backward()
        optimizer.step()
    """)
    calls, report = tmp_path / "calls", tmp_path / "report.json"
    emulate("--soc", SOC, "--record", calls, "--report", report, *options, "--", *job)
    cases = [json.loads(line) for file in calls.glob("*.jsonl") for line in file.open()]
    assert {case["op"] for case in cases} == calls_of(
        json.loads(report.read_text())["chips"][0]
    ).keys()
    assert bool(list(calls.glob("*.npy"))) == bool(options)
    assert sum(case["values"] for case in cases) > 0.8 * len(cases)
    done = command("selftest", "--cases", calls, "--backend", "emulator", "--save", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
