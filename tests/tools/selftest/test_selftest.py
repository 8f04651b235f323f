"""`aclnn-py selftest` on the emulator, with injected faults, and on a stand-in for a server."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.case_records import hardtanh_case, tensor, write_cases
from support.emulate import plain_environment, run

from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.names import CORE_OPERATORS
from aclnn_py.operators.kit.registry import operator_names
from aclnn_py.operators.kit.sampling.catalog import cases_of
from aclnn_py.tools import cli as frame
from aclnn_py.tools.selftest import planning
from aclnn_py.tools.selftest.model import Target
from aclnn_py.tools.workers.machine import Survey

SELFTEST = (sys.executable, "-m", "aclnn_py", "selftest")

# The length of `self` chooses what goes wrong.
FAULTY = """
import ctypes, os, time
import numpy as np
from aclnn_py.emulator import register

print("noise from a plugin")

def check(grad, x, low, high, out):
    if x.shape == (2,):
        raise ValueError("<no> & \\x1b[31m[bold]\\x01")

@register("aclnnHardtanhBackward", check=check)
def hardtanh_backward(grad, x, low, high, out):
    out[...] = np.where((low < x) & (x < high), grad, 0)
    if x.shape == (1,):
        out += 1
    if x.shape == (3,):
        ctypes.string_at(0)
    if x.shape == (4,):
        open("hanging", "w").write(str(os.getpid()))
        time.sleep(600)
    if x.shape == (5,) and not os.path.exists("once"):
        open("once", "w").close()
    elif x.shape == (5,):
        out += 1

@register("aclnnMine", declaration='''
    aclnnStatus aclnnMineGetWorkspaceSize(aclTensor* out, uint64_t* size, aclOpExecutor** executor);
    aclnnStatus aclnnMine(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream s);
''')
def mine(out):
    out[...] = 1
"""


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    return ("--plugin", "faulty.py")


def cases_of_length(folder, *lengths, **fields):
    records = [hardtanh_case(tensor(length), **fields) for length in lengths]
    return "--cases", write_cases(folder / "cases.jsonl", *records)


def test_the_default_run_judges_every_operator_and_dtype_on_both_chips(cli):
    done = cli("selftest", "--json", "--junit", "r.xml")
    report = done.json
    assert (done.status, report["ok"], report["emulated"]) == (0, True, True)
    assert not any(report["unjudged_operators"].values())
    assert list(Path().iterdir()) == [Path("r.xml")]
    suites = ElementTree.parse("r.xml").getroot()
    for chip, device, suite in zip(CHIPS, report["devices"], suites, strict=True):
        assert (device["soc"], device["passed"]) == (chip.soc, device["cases"])
        ran = {(t.get("classname").split(".")[1], t.get("name").split(":")[0]) for t in suite[1:]}
        for name in operator_names():
            samples = cases_of(name, chip)
            chosen = [case for case in samples if (name, f"sample {case.seed}") in ran]
            assert {case.status for case in chosen} == {case.status for case in samples}, name
            assert dtypes_judged(chosen) == dtypes_judged(samples), name
            assert name not in CORE_OPERATORS or len(chosen) == len(samples)


def dtypes_judged(cases):
    tensors = [case.tensors() for case in cases if case.values]
    firsts = {each[0].spec.acl_dtype for each in tensors if each}
    return firsts, {member.spec.acl_dtype for each in tensors for member in each}


@pytest.mark.parametrize(
    ("options", "emulated", "is_whole"),
    [("", True, False), ("--all", True, True), ("--op abs", True, True), ("", False, True)],
)
def test_only_the_emulators_default_run_leaves_samples_out(options, emulated, is_whole):
    survey = Survey("library", emulated, False, "", 1, CHIPS[0].soc, None, ["aclnnAbs"])
    target = Target(survey.backend, survey.soc, 0, emulated)
    args = frame._parse(["selftest", *options.split()])
    trials = planning._plan_samples(survey, [target], args).trials[target]
    assert (len(trials) == len(cases_of("aclnnAbs", CHIPS[0]))) is is_whole


def test_a_wrong_value_a_wrong_status_a_crash_and_a_hang_cost_one_case_each(cli, faulty, tmp_path):
    cases = cases_of_length(tmp_path, 9, 1, 9, 2, 9, 3, 9, 4, 9, why="a\x00<b>\ud800")
    done = cli("selftest", *faulty, *cases, "--timeout", 3, "--json", "--junit", "new/r.xml")
    report = done.json
    assert (done.status, report["totals"]["passed"], report["totals"]["failed"]) == (1, 5, 4)
    expected = [
        ("wrong_value", "line 2", "The worst is at (0,)"),
        ("wrong_status", "line 4", "expected status 0 SUCCESS, got 161002"),
        ("crash", "line 6", "SIGSEGV"),
        ("hang", "line 8", "no answer in 3 s"),
    ]
    for failure, (outcome, place, detail) in zip(report["failures"], expected, strict=True):
        assert failure["outcome"] == outcome
        assert failure["place"].endswith(place)
        assert detail in failure["detail"]
        assert json.loads(Path(failure["saved_as"]).read_text())["version"] == 1
    totals = ElementTree.parse("new/r.xml").getroot().attrib
    assert (totals["tests"], totals["failures"], totals["errors"]) == ("9", "2", "2")


def test_a_failed_sample_replays_with_the_printed_command(cli, tmp_path):
    (tmp_path / "it's here").mkdir()
    plugin = tmp_path / "it's here" / "negating.py"
    plugin.write_text(
        "from aclnn_py.emulator import register\n"
        "@register('aclnnAbs')\n"
        "def wrong(x, out): out[...] = x.real\n"
    )
    done = cli("selftest", "--op", "abs", "--soc", "950", "--plugin", plugin, "--save", "a $b")
    assert done.status == 1
    assert done.out.startswith("EMULATOR: ")
    lines = done.out[done.out.index("WRONG VALUE: aclnnAbs on Ascend950") :].splitlines()
    detail, command = lines[2].strip(), lines[3].removeprefix("  Replay: ")
    replayed = run("sh", "-c", command, cwd="/", check=False)
    assert replayed.returncode == 1
    assert detail in replayed.stdout
    saved = shlex.split(command)[shlex.split(command).index("--cases") + 1]
    assert Path(saved).parent == tmp_path / "a $b"
    assert cli("selftest", "--cases", "a $b").status == 0


def test_burn_in_finds_what_fails_only_sometimes(cli, faulty, tmp_path):
    done = cli("selftest", *faulty, *cases_of_length(tmp_path, 5, 2, 9), "--repeat", 3)
    assert done.status == 1
    assert "line 1 (in 2 of 3 runs)" in done.out
    assert r"<no> & \x1b[31m[bold]\x01" in done.out
    assert "3 full rounds" in done.out


def test_duration_and_devices(cli, tmp_path):
    cases = cases_of_length(tmp_path, 9)
    report = cli("selftest", *cases, "--duration", "0.5s", "--device", "All", "--json").json
    assert report["ok"]
    assert report["seconds"] >= 0.5
    assert [device["device"] for device in report["devices"]] == [0, 1]
    assert report["totals"]["runs"] >= 2 * report["rounds"] > 0


def test_the_report_says_what_was_not_judged(cli, faulty, tmp_path):
    mine = {"op": "aclnnMine", "args": {"out": tensor(2)}, "status": 0, "values": True}
    huge = hardtanh_case(tensor(1 << 20, 1 << 20))
    others = [hardtanh_case(values=False), hardtanh_case(soc="950")]
    cases = write_cases(tmp_path / "cases.jsonl", mine, huge, *others)
    done = cli("selftest", *faulty, "--cases", cases, "--soc", "910B")
    assert done.status == 0
    for phrase in [
        "1  status only: too large to run",
        "1  status only: the case does not ask for values",
        "Could not judge the values (no reference): aclnnMine",
        "Skipped 1 case for another chip",
        "OK: 3 passed and 0 failed on the emulator, not on an NPU; 1 skipped.",
    ]:
        assert phrase in done.out
    done = cli("selftest", *faulty, "--op", "aclnnMine")
    assert done.status == 1
    assert "Could not judge (no samples and no reference): aclnnMine" in done.out
    assert "no case could be judged" in done.out


def test_each_case_is_judged_under_its_own_soc(cli, tmp_path):
    reshaped = {"args": {"out": tensor(3, 2)}, "values": False}
    records = [hardtanh_case(**reshaped), hardtanh_case(**reshaped, soc="950", status=561103)]
    cases = write_cases(tmp_path / "cases.jsonl", *records, hardtanh_case(soc=None))
    report = cli("selftest", "--cases", cases, "--json").json
    assert [(each["passed"], each["failed"]) for each in report["devices"]] == [(2, 0), (2, 0)]


def test_inputs_whose_elements_share_memory_are_judged_on_what_they_hold(cli, tmp_path):
    views = [tensor(2, 3, strides=[1, 1]), tensor(2, 3, strides=[0, 1], data=[1, 2, 3, 4, 5, 6])]
    records = [hardtanh_case(args={"gradOutput": view, "min": -9, "max": 9}) for view in views]
    report = cli("selftest", "--cases", write_cases(tmp_path / "c.jsonl", *records), "--json").json
    assert report["totals"]["outcomes"] == {"values": 2}


def test_a_bad_line_stops_everything_before_it_runs(cli, faulty, tmp_path):
    cases = write_cases(tmp_path / "c.jsonl", hardtanh_case(tensor(4)), hardtanh_case(status="x"))
    done = cli("selftest", *faulty, "--cases", cases, "absent.jsonl")
    assert (done.status, done.out) == (2, "")
    assert "c.jsonl, line 2: field status" in done.err
    assert "absent.jsonl: No such file" in done.err
    assert not (tmp_path / "hanging").exists()


def test_a_plugin_that_crashes_on_import(cli, tmp_path):
    (tmp_path / "fatal.py").write_text("import os; print('goodbye', flush=True); os._exit(0)")
    done = cli("selftest", "--plugin", "fatal")
    assert done.status == 1
    assert "a crash before any case ran" in done.err
    assert "goodbye" in done.err


def test_ctrl_c_reports_what_ran_and_ends_the_worker(faulty, tmp_path):
    command = [*SELFTEST, *faulty, *cases_of_length(tmp_path, 9, 4), "--backend=emulator", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=plain_environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        marker = tmp_path / "hanging"
        while process.poll() is None and not (marker.exists() and marker.read_text()):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    report = json.loads(out)
    assert (process.returncode, report["interrupted"], report["ok"]) == (130, True, False)
    assert report["totals"]["failed"] == 0
    assert b"Traceback" not in err
    assert not Path("/proc", marker.read_text()).exists()


def on_server(server, folder, *arguments, **variables):
    command = [*SELFTEST, "--backend", "npu", "--json", *arguments]
    done = run(*command, env=server.environment(**variables), cwd=folder, check=False)
    return done.returncode, json.loads(done.stdout)


def test_on_hardware(server, tmp_path):
    absent = {"op": "aclnnAbs", "args": {"self": None, "out": None}, "status": 161001}
    doubtful = hardtanh_case(args={"out": tensor(3, 2)}, status=161002)
    records = [hardtanh_case(), hardtanh_case(soc="950"), absent, doubtful]
    cases = write_cases(tmp_path / "cases.jsonl", *records)
    status, report = on_server(server, tmp_path, "--cases", cases)
    assert (status, report["backend"], report["emulated"]) == (0, "npu", False)
    outcomes = {"values": 1, "not_installed": 1, "known_difference": 1}
    assert [each["outcomes"] for each in report["devices"]] == [outcomes, outcomes]
    assert report["totals"]["for_other_chips"] == 1
    assert report["unjudged_operators"]["not_installed"] == ["aclnnAbs"]
    assert "The emulator warns" in report["known_differences"][0]["detail"]


def test_a_long_list_of_missing_operators_is_cut_short(server, tmp_path):
    command = [*SELFTEST, "--device", "0", "--op", "foreach"]
    done = run(*command, env=server.environment(), cwd=tmp_path, check=False)
    (line,) = [each for each in done.stdout.splitlines() if "CANN lacks them" in each]
    assert (done.returncode, line.count("aclnnForeach")) == (1, 30)
    assert line.endswith("more; --json lists them all")


def test_hardware_that_damages_copies(server, tmp_path):
    arguments = (*cases_of_length(tmp_path, 9), "--device", "1")
    status, report = on_server(server, tmp_path, *arguments, STANDIN_FAULT="aclrtMemcpy=corrupt")
    (failure,) = report["failures"]
    assert (status, failure["outcome"], failure["device"]) == (1, "wrong_value", 1)
    assert failure["replay"].endswith("--backend npu --device 1")


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("aclrtMalloc=crash", "a crash while opening the device"),
        ("aclrtSetDevice=507033", "507033"),
    ],
)
def test_a_device_that_does_not_open(server, tmp_path, fault, problem):
    arguments = ("--op", "core", "--device", "0", "--junit", "r.xml")
    status, report = on_server(server, tmp_path, *arguments, STANDIN_FAULT=fault)
    assert (status, report["totals"]["passed"]) == (1, 0)
    assert problem in report["problems"][0]
    assert ElementTree.parse(tmp_path / "r.xml").getroot().get("errors") == "1"


def test_a_release_that_declares_operators_differently(server, tmp_path):
    other = server.copy(tmp_path / "Ascend")
    header = other.headers / "computing.h"
    text = header.read_text().replace("gradOutput", "dy")
    header.write_text(text.replace("* self, aclTensor* out", "* self, int64_t n, aclTensor* out"))
    nonzero = {"op": "aclnnNonzero", "args": {"self": None, "out": None}, "status": 161001}
    cases = write_cases(tmp_path / "cases.jsonl", hardtanh_case(), nonzero)
    status, report = on_server(other, tmp_path, "--cases", cases, "--device", "0")
    assert (status, report["totals"]["outcomes"]) == (0, {"values": 1, "other_signature": 1})


DEAD_DEVICE = """
import os
from aclnn_py.emulator import register
from aclnn_py.operators.kit.refusal import device_fault

def fail(x, out):
    raise {failure}

for name in {names}:
    register(name)(fail)
"""


@pytest.mark.parametrize("failure", ["device_fault('dead')", "os._exit(9)"])
def test_a_device_on_which_nothing_runs_is_given_up(cli, tmp_path, failure):
    names = ["aclnnAbs", "aclnnExp", "aclnnLog", "aclnnNeg", "aclnnSin", "aclnnSqrt"]
    (tmp_path / "dead.py").write_text(DEAD_DEVICE.format(failure=failure, names=names))
    args = {"self": tensor(2), "out": tensor(2)}
    records = [{"op": name, "status": 0, "values": True, "args": args} for name in names]
    (tmp_path / "all.json").write_text(json.dumps(records))
    done = cli("selftest", "--soc", "950", "--plugin", "dead.py", "--cases", "all.json", "--json")
    assert (done.status, len(done.json["failures"])) == (1, 5)
    assert "gave up after 5 operators" in json.dumps(done.json)


def test_an_atk_file_for_a_plugins_operator(cli, faulty, tmp_path):
    out = {"name": "out", "type": "tensor", "dtype": "fp16", "shape": [2], "range_values": [0, 1]}
    records = [{"aclnn_name": name, "inputs": [out]} for name in ("Mine", "Maximum")]
    (tmp_path / "atk_aclnnMine.json").write_text(json.dumps(records))
    done = cli("selftest", *faulty, "--cases", ".", "--soc", "950", "--json")
    assert done.json["totals"]["outcomes"] == {"no_reference": 1, "not_understood": 1}
    assert (done.status, done.json["unusable_cases"][0]["op"]) == (0, "aclnnMaximum")
