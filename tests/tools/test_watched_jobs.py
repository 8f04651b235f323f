"""`preflight`, and `emulate` with a report, on jobs that use the binding."""

import json
import os
import signal
import subprocess
import sys
import textwrap

import pytest
from support.emulate import LAUNCHER, emulate, plain_environment, python, run

from aclnn_py.conformance.casefile import read_cases
from aclnn_py.tools import cli
from aclnn_py.tools.jobs.report import CHART_POINTS, Usage

pytestmark = [
    pytest.mark.usefixtures("cc"),
    pytest.mark.skipif(sys.platform != "linux", reason="the drop-in libraries need Linux"),
]

START = """\
import os, signal, sys, time
import numpy as np
import aclnn_py as aclnn
device = aclnn.Device(0, "library")
x = device.tensor(np.array([-1, 2], np.float32))
def absolute(self=x, out=x):
    device.call("aclnnAbs", self=self, out=out)
"""
GIB = 1 << 30


def job(code):
    return python(START + textwrap.dedent(code))


def preflight(*arguments, **options):
    return run(sys.executable, "-m", "aclnn_py", "preflight", *arguments, check=False, **options)


def chip_in(text):
    document = json.loads(text)
    (chip,) = document["chips"]
    assert (document["version"], document["ok"]) == (1, chip["ok"])
    return chip


@pytest.mark.parametrize(
    ("ending", "status"),
    [("", 0), ("sys.exit(42)", 42), ("os.kill(os.getpid(), signal.SIGKILL)", 137)],
)
def test_the_report_is_written_however_the_job_ends(tmp_path, ending, status):
    code = f"""
        for _ in range(5): absolute()
        try: absolute(out=device.empty(3, "float32"))
        except aclnn.AclError: pass
        {ending}
    """
    done = emulate("--report", tmp_path / "r.json", "--", *job(code), check=False)
    chip = chip_in((tmp_path / "r.json").read_text())
    assert (done.returncode, chip["ok"], chip["fits"]) == (status, not status, not status or None)
    assert chip["operators"] == [{"name": "aclnnAbs", "calls": 6}]
    (refused,) = chip["refused"]
    assert (refused["calls"], refused["where"]) == (1, "<string>:7")
    assert refused["shapes"] == ["self float32[2], out float32[3]"]


def test_only_the_chosen_findings_fail_a_job(tmp_path):
    (tmp_path / "doubtful.py").write_text(
        "from aclnn_py.emulator import register\n"
        "from aclnn_py.operators.kit.refusal import chip_may_differ\n"
        "register('aclnnAbs')(lambda self, out: chip_may_differ('a doubt'))\n"
    )
    command = job(
        "import doubtful, warnings; warnings.simplefilter('ignore'); absolute(); absolute()"
    )
    env = plain_environment(PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path]))
    assert emulate("--fail-on", "cpu-fallback", "--", *command, env=env).stderr == ""
    done = emulate("--fail-on", "cpu-fallback,may-differ", "--", *command, env=env, check=False)
    assert done.returncode == 1
    assert "aclnnAbs at <string>:7, 2 calls" in done.stderr


def test_a_signal_reaches_the_job_and_there_is_still_a_report(tmp_path):
    code = (
        "signal.signal(15, lambda *_: sys.exit(0)); absolute(); print(flush=True); time.sleep(99)"
    )
    command = [*LAUNCHER, "--report", str(tmp_path / "r.json"), "--", *job(code)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=plain_environment()) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGTERM)
    chip = chip_in((tmp_path / "r.json").read_text())
    assert (chip["exit_status"], chip["ok"], len(chip["operators"])) == (0, False, 1)


def test_a_recording_has_each_call_once_and_no_data(tmp_path):
    code = """
        for alpha in range(30):
            absolute()
            device.call("aclnnAdd", self=x, other=x, alpha=alpha, out=device.empty(2, "float32"))
        absolute(out=device.empty(3, "float32"))
    """
    assert emulate("--record", tmp_path, "--", *job(code), check=False).returncode == 1
    files = {file.name: [case for _, case in read_cases(file)] for file in tmp_path.iterdir()}
    accepted, refused = files["aclnnAbs-910B.jsonl"]
    assert (accepted.status, accepted.args["out"].same_as, refused.status) == (0, "self", 161002)
    assert [case.args["alpha"].value for case in files["aclnnAdd-910B.jsonl"]] == [*range(8)]
    assert all(t.data is None for cases in files.values() for c in cases for t in c.tensors())


def test_small_values_are_true_and_large_ones_are_guessed_and_reported():
    code = """
        large = device.empty(1 << 38, "float32")
        absolute(large, large)
        absolute()
        print(x.numpy())
        absolute(large[:2], x)
        print(x.numpy())
        x[:1].copy_from(np.ones(1, np.float32)); print(x[:1].numpy())
    """
    done = preflight("--json", "--soc", "950", "--", *job(code))
    chip = chip_in(done.stdout)
    assert done.stderr.splitlines() == ["[1. 2.]", "[0. 0.]", "[1.]"]
    assert [each["where"] for each in chip["guessed"]] == ["<string>:14"]
    assert (done.returncode, chip["fits"], chip["memory_bytes"]) == (1, False, 128 * GIB)
    assert 1024 * GIB <= chip["peak_bytes"] < 1100 * GIB  # the pool rounds sizes up


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("absolute()", 0, "runs (1 call of 1 operator). Fits: about"),
        ("y = device.empty(29 << 30, 'int8')", 0, "A near fit: about 30.0 GiB of 32.0 GiB"),
        ("absolute(); raise KeyError", 1, "DID NOT FINISH: the job exited with status 1"),
        ("absolute(out=x[:1]); absolute(x[:1])", 1, "DOES NOT RUN: 2 of 2 calls refused"),
        (None, 1, "NOTHING TO JUDGE"),
    ],
)
def test_verdicts(code, status, words):
    command = job(code) if code else ["true"]
    env = plain_environment(PYTHONIOENCODING="ascii")
    done = preflight("--soc", "Ascend910B4", "--", *command, env=env)
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout + done.stderr
    assert len(done.stdout.splitlines()) < 24
    assert "\\u" not in done.stdout


def test_both_chips_are_judged_by_default():
    chips = json.loads(preflight("--json", "--", "true").stdout)["chips"]
    sizes = {chip["soc"]: chip["memory_bytes"] for chip in chips}
    assert sizes == {"Ascend910B2": 64 * GIB, "Ascend950PR_9599": 128 * GIB}


def test_without_a_compiler_it_says_so(tmp_path):
    done = preflight(
        "--", "true", env=plain_environment(PATH=tmp_path, CC="", ACLNN_PY_CACHE=tmp_path)
    )
    assert (done.returncode, "no C compiler was found" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("preflight", "give a command"),
        ("preflight --soc 310P -- true", "unknown soc"),
        ("preflight --soc Ascend910B2C -- true", "give it with --memory"),
        ("preflight --world-size 0 -- true", "not a whole number"),
        ("preflight --world-size 99999 -- true", "at most 32768 ranks"),
        ("preflight -- no-such-program", "cannot run 'no-such-program'"),
        ("emulate --fail-on slowness -- true", "'slowness' is not cpu-fallback or may-differ"),
        ("emulate --record-data -- true", "needs --record"),
        ("emulate --report r.json --print-env", "runs nothing"),
        ("emulate --report absent/r.json -- true", "cannot write 'absent/r.json'"),
    ],
)
def test_wrong_usage(line, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.main(line.split()) == 2
    assert words in capsys.readouterr().err


def test_the_chart_keeps_a_brief_peak_and_holds_each_level():
    chart = Usage([(0, 1), (305, 9), (306, 2)], duration=10 * CHART_POINTS).chart()
    assert chart == [1] * 30 + [9] + [2] * (CHART_POINTS - 31)
