"""The pytest plugin, as other suites meet it: by its entry point, in a process of their own."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from support.case_records import hardtanh_case, write_cases
from support.emulate import LAUNCHER, ROOT, plain_environment, run
from support.pages import examples_for

SUITE = Path(__file__).with_name("plugin_suite.py").read_text(encoding="utf-8")
SIMPLE = """
import pytest

def test_device(npu):
    print("ran on", npu.backend, npu.soc, npu.index)

@pytest.mark.npu_hardware
def test_hardware(): pass

@pytest.mark.npu_emulator
def test_emulator(npu): pass

kept = []
def test_leak(npu):
    kept.append(npu.empty(4, "float32"))
"""


def run_pytest(folder, source, *arguments, prefix=(), env=None):
    (folder / "test_suite.py").write_text(source, encoding="utf-8")
    environment = env or plain_environment()
    environment.pop("PYTEST_ADDOPTS", None)
    command = [*prefix, sys.executable, "-m", "pytest", "-v", "-rA", "-Werror", *arguments]
    return run(*command, "-p", "no:hypothesispytest", cwd=folder, env=environment, check=False)


def outcomes(done):
    """Each test's last word: an error at teardown comes after its pass."""
    return dict(re.findall(r"^test_suite.py::(\S+) ([A-Z]+)", done.stdout, re.MULTILINE))


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return run_pytest(tmp_path_factory.mktemp("suite"), SUITE, "--npu-backend", "emulator")


@pytest.mark.parametrize("name", re.findall(r"^def (test_\w+)", SUITE, re.MULTILINE))
def test_each_test_of_the_suite_ends_as_its_name_says(suite, name):
    expected = name.split("_")[1].upper()
    assert [outcomes(suite)[f"{name}[{chip}]"] for chip in ("910B", "950")] == [expected] * 2


def test_the_messages(suite):
    assert "aclnn_py: backend emulator (EMULATED" in suite.stdout.split("collected")[0]
    assert "the test leaked (bytes of device memory: 512" in suite.stdout
    assert "the test leaked (streams: 1)" in suite.stdout
    assert re.search("a fault was still pending .*aclnnIndexSelect", suite.stdout, re.DOTALL)


def test_a_suite_that_does_not_use_it_loads_nothing(tmp_path):
    source = """
import sys, pytest

@pytest.fixture
def npu():
    return "its own"

def test_plain(npu):
    assert npu == "its own"
    ours = {name for name in sys.modules if name.startswith(("aclnn_py.", "numpy", "cffi", "rich"))}
    assert ours == {"aclnn_py.tools", "aclnn_py.tools.pytest_plugin"}
"""
    done = run_pytest(tmp_path, source)
    assert outcomes(done) == {"test_plain": "PASSED"}
    assert "aclnn_py: " not in done.stdout


def test_options_and_markers(tmp_path):
    source = SIMPLE + "@pytest.mark.npu_soc('910b')\ndef test_other_chip(npu): pass"
    options = ("--npu-backend=emulator", "--npu-soc=950", "--npu-device=1")
    done = run_pytest(tmp_path, source, *options)
    assert "ran on emulator Ascend950PR_9599 1" in done.stdout
    assert outcomes(done) == {
        "test_device[950]": "PASSED",
        "test_hardware": "SKIPPED",
        "test_emulator[950]": "PASSED",
        "test_leak[950]": "ERROR",
        "test_other_chip[950]": "SKIPPED",
    }


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--npu-backend=npu", "CANN"),
        ("--npu-soc=310P", "unknown soc"),
        ("--npu-device=9", "it must be 0 to 1"),
    ],
)
def test_a_choice_that_cannot_be_had_fails_the_run(no_chip, tmp_path, option, message):
    done = run_pytest(tmp_path, SIMPLE, option)
    assert (done.returncode, outcomes(done)) == (pytest.ExitCode.USAGE_ERROR, {})
    assert message in done.stderr


def test_xdist(no_chip, tmp_path):
    pytest.importorskip("xdist")
    done = run_pytest(tmp_path, SIMPLE, "-n", "2")
    assert "6 passed, 1 skipped, 2 errors" in done.stdout
    assert done.stdout.count("aclnn_py: backend emulator") == 1


def test_on_hardware(server, tmp_path):
    done = run_pytest(tmp_path, SIMPLE, env=server.environment())
    assert "aclnn_py: backend npu, Ascend910B3, device 0" in done.stdout
    assert outcomes(done) == {
        "test_device[910B]": "PASSED",
        "test_hardware": "PASSED",
        "test_emulator[910B]": "SKIPPED",
        "test_leak[910B]": "ERROR",
    }


def test_on_the_drop_in_libraries(cc, tmp_path):
    done = run_pytest(tmp_path, SIMPLE, prefix=[*LAUNCHER, "--soc", "950", "--"])
    assert "aclnn_py: backend library (EMULATED" in done.stdout
    assert outcomes(done) == {
        "test_device[950]": "PASSED",
        "test_hardware": "SKIPPED",
        "test_emulator[950]": "PASSED",
        "test_leak[950]": "ERROR",
    }


def test_the_workflow_in_the_guide(server, tmp_path):
    (workflow,) = examples_for("workflow")
    commands = re.findall(r"run: ((?:pytest|aclnn-py) .*)", workflow.text)
    (tmp_path / "test_suite.py").write_text("def test_device(npu): npu.synchronize()")
    # The stand-in has few operators, and gets only plain cases right.
    write_cases(tmp_path / "plain.jsonl", hardtanh_case())
    assert len(commands) == 4
    for command in commands:
        program, *arguments = shlex.split(command.replace("--op", "--cases plain.jsonl --op"))
        module = program.replace("-", "_")
        run(sys.executable, "-m", module, *arguments, cwd=tmp_path, env=server.environment())
    assert (tmp_path / "selftest.xml").stat().st_size


def test_our_own_suite_on_hardware_skips_what_needs_the_emulator(server):
    tests = [
        "binding/test_tensors.py::test_other_views",
        "binding/test_tensors.py::test_views_match_numpy",
        "operators/indexing/test_indexing.py::test_an_empty_index_copies_and_warns",
        "emulator/runtime/test_deferred.py::test_a_launch_on_freed_memory",
    ]
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--npu-backend", "npu"]
    environment = server.environment(PYTEST_ADDOPTS=None)
    assert (
        "1 passed, 3 skipped" in run(*command, *tests, cwd=ROOT / "tests", env=environment).stdout
    )


@pytest.mark.parametrize(
    ("options", "indices", "summary"),
    [("", "010", "devices 0, 1"), ("--npu-device 1", "111", "device 1")],
)
def test_xdists_workers_are_spread_over_the_cards(server, tmp_path, options, indices, summary):
    source = "def test_it(npu, worker_id): open(worker_id, 'w').write(str(npu.index))"
    arguments = ["-n", "3", "--dist", "each", *options.split()]
    done = run_pytest(tmp_path, source, *arguments, env=server.environment())
    assert "".join((tmp_path / f"gw{n}").read_text() for n in range(3)) == indices
    assert f"backend npu, Ascend910B3, {summary}\n" in done.stdout
