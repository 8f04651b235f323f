"""`aclnn-py emulate`: its options, and what a program inherits through it."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.emulate import LAUNCHER, ROOT, emulate, plain_environment, python, run
from support.standin import build_standin

from aclnn_py.tools.emulate import shell_lines

MACHINE = """
    import ctypes
    cann = ctypes.CDLL("libascendcl.so")
    cann.aclrtGetSocName.restype = cann.aclGetRecentErrMsg.restype = ctypes.c_char_p
    count, memory = ctypes.c_uint32(), ctypes.c_int64()
    if cann.aclrtGetDeviceCount(ctypes.byref(count)):
        raise SystemExit(cann.aclGetRecentErrMsg().decode())
    cann.aclrtGetDeviceInfo(0, 301, ctypes.byref(memory))
    print(cann.aclrtGetSocName().decode(), count.value, memory.value)
"""
PLUGIN = """
from aclnn_py.emulator import register

@register("aclnnMine", declaration='''
    aclnnStatus aclnnMineGetWorkspaceSize(aclTensor* out, uint64_t* size, aclOpExecutor** executor);
    aclnnStatus aclnnMine(void* workspace, uint64_t size, aclOpExecutor* e, aclrtStream stream);''')
def mine(out):
    out[...] = 7
"""
HAS_MINE = """
import ctypes
operators = ctypes.CDLL("libopapi.so")
print(hasattr(operators, "aclnnMineGetWorkspaceSize"), operators.aclnnPyIsEmulated(b"aclnnMine"))
"""


def test_arguments_input_and_exit_status_pass_through():
    script = 'cat; printf "%s|" "$@"; exit 42'
    done = emulate("--", "sh", "-c", script, "sh", "--soc", "--", "a b", input="in ", check=False)
    assert (done.returncode, done.stdout, done.stderr) == (42, "in --soc|--|a b|", "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_a_signal_reaches_the_program_and_shows_in_the_status(number):
    command = [*LAUNCHER, "--", "sh", "-c", "echo $$; exec sleep 100"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        env=plain_environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert int(process.stdout.readline()) == process.pid
        process.send_signal(number)
        assert process.wait(timeout=60) == -number


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "give a command"),
        (["--soc", "310P", "--", "true"], 2, "unknown soc '310P'"),
        (["--devices", "0", "--", "true"], 2, "from 1 to 64"),
        (["--memory", "lots", "--", "true"], 2, "a size such as"),
        (["--plugin", "no.py", "--", "true"], 2, "does not exist"),
        (["--plugin", "a; b", "--", "true"], 2, "must be a module's name"),
        (["--plugin", "no_such_module", "--", "true"], 125, "No module named 'no_such_module'"),
        (["--", "no-such-program"], 127, "cannot run 'no-such-program'"),
        (["--", os.devnull], 126, "Permission denied"),
    ],
)
def test_a_mistake_is_named(arguments, status, message):
    done = emulate(*arguments, check=False)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_standard_output_may_be_closed():
    assert run("sh", "-c", '"$@" >&- 2>&-', "sh", *LAUNCHER, "--", "true").returncode == 0


def test_options_choose_the_machine_and_win_over_the_environment():
    options = ("--soc", "dav_3510", "--devices", "3", "--memory", "1.5GiB")
    others = plain_environment(ACLNN_PY_SOC="910B", ACLNN_PY_DEVICES="5", ACLNN_PY_MEMORY="1M")
    output = emulate(*options, "--", *python(MACHINE), env=others).stdout
    assert output == f"Ascend950PR_9599 3 {3 << 29}\n"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "Ascend910B2 1 1048576"),
        ({"ACLNN_PY_SOC": "ascend950", "ACLNN_PY_DEVICES": "64"}, "Ascend950PR_9599 64 1048576"),
        ({"ACLNN_PY_SOC": "Ascend910B", "ACLNN_PY_MEMORY": "2 kb"}, "Ascend910B2 1 2048"),
        ({"ACLNN_PY_SOC": "Ascend910_9391", "ACLNN_PY_MEMORY": "77"}, "Ascend910_9391 1 77"),
        ({"ACLNN_PY_DEVICES": "4", "ASCEND_RT_VISIBLE_DEVICES": "1,3,2"}, "Ascend910B2 2 "),
        ({"ACLNN_PY_SOC": "Ascend310P3"}, "ACLNN_PY_SOC is 'Ascend310P3'; it must be"),
        ({"ACLNN_PY_DEVICES": "65"}, "ACLNN_PY_DEVICES is '65'; it must be"),
        ({"ACLNN_PY_MEMORY": "1 parsec"}, "ACLNN_PY_MEMORY is '1 parsec'; it must be"),
    ],
)
def test_a_program_may_set_the_machine_for_its_child(environment, changes, expected):
    changed = environment | {"ACLNN_PY_MEMORY": "1MiB"} | changes
    done = run(*python(MACHINE), env=changed, check=False)
    assert expected in done.stdout + done.stderr


def test_devices_that_are_hidden_are_blamed_on_the_variable(environment):
    code = MACHINE + "    cann.aclrtSetDevice(0); print(cann.aclGetRecentErrMsg())"
    output = run(*python(code), env=environment | {"ASCEND_RT_VISIBLE_DEVICES": "4,5"}).stdout
    assert "the emulator has 1 " in output
    assert "ASCEND_RT_VISIBLE_DEVICES leaves fewer" in output


def test_only_canns_variables_and_ours_change():
    before = plain_environment(LD_LIBRARY_PATH="/mine", ASCEND_CUSTOM_OPP_PATH="/for/a/chip")
    before["LC_ALL"] = "C.UTF-8"
    listing = emulate("--", "env", "-0", env=before).stdout
    after = dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        *("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH"),
        *("LD_LIBRARY_PATH", "TASK_QUEUE_ENABLE", "ACLNN_PY_MEMORY", "OPENBLAS_THREAD_TIMEOUT"),
    }
    assert after["LD_LIBRARY_PATH"] == f"{after['ASCEND_HOME_PATH']}/lib64:/mine"
    assert not list(Path(after["ASCEND_HOME_PATH"]).rglob("*.py"))


@given(st.text(st.characters(min_codepoint=1, max_codepoint=127)) | st.just("$(exit 1)'\"`\n"))
def test_printed_values_stay_text(value):
    script = shell_lines({"KEPT": value, "GONE": None}) + 'printf "%s" "$KEPT${GONE+set}"'
    done = subprocess.run(["sh", "-c", script], env={"GONE": ""}, capture_output=True)
    assert done.stdout.decode() == value


@pytest.mark.parametrize("plugin", ["mine", "mine.py"])
def test_a_plugin_reaches_a_grandchild_in_another_folder(tmp_path, plugin):
    (tmp_path / "mine.py").write_text(PLUGIN)
    grandchild = json.dumps([sys.executable, "-I", "-c", HAS_MINE])
    code = f"import subprocess; subprocess.run({grandchild}, cwd='/', check=True)"
    assert emulate("--plugin", plugin, "--", *python(code), cwd=tmp_path).stdout == "True 1\n"


def test_a_plugin_cannot_hide_behind_a_module_of_its_name(tmp_path):
    (tmp_path / "os.py").write_text(PLUGIN)
    done = emulate("--plugin", tmp_path / "os.py", "--", "true", check=False)
    assert "has the name of another module" in done.stderr


def test_without_an_npu_if_no_npu_emulates():
    assert emulate("--if-no-npu", "--", *python(MACHINE)).stdout.startswith("Ascend910B2 1 ")


def test_with_an_npu_if_no_npu_changes_nothing(cache, tmp_path):
    standin = build_standin(tmp_path, kernels=False)
    working = standin.environment(ACLNN_PY_CACHE=cache)
    show = ("--if-no-npu", "--soc", "950", "--", "sh", "-c", "echo $ASCEND_HOME_PATH $ACLNN_PY_SOC")
    assert emulate(*show, env=working).stdout == f"{standin.home}\n"

    (standin.driver / "libascend_hal.so").unlink()
    done = emulate(*show, env=working)
    assert done.stdout.startswith(str(cache))
    assert "emulating, because no NPU answers" in done.stderr


def test_the_python_of_another_environment_brings_its_own_torch_npu(cc, tmp_path):
    venv.create(tmp_path, symlinks=True)
    script = tmp_path / "bin/tool"
    script.write_text(f"#!{tmp_path}/bin/python\n{HAS_MINE}")
    script.chmod(0o755)
    (tmp_path / "json.py").write_text("raise SystemExit('not the json that we mean')")
    # With no torch_npu it may be a build tool, which needs nothing of ours.
    assert emulate("--", tmp_path / "bin/python", "-c", "print(1)", cwd="/").stdout == "1\n"

    (packages,) = tmp_path.glob("lib/*/site-packages")
    (packages / "torch_npu").mkdir()
    (packages / "torch_npu/__init__.py").touch()
    launch = (sys.executable, "-I", *LAUNCHER[1:], "--", script)
    refused = run(*launch, check=False, cwd=tmp_path)
    assert refused.returncode == 125
    assert f"{tmp_path}/bin/python, which does not have aclnn-py" in refused.stderr

    (packages / "ours.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
    wheel = ("-shared", "-fPIC", "-x", "c", "-", "-o", packages / "torch_npu/_C.so")
    run(cc, *wheel, input='const char* wanted = "aclnnMineGetWorkspaceSize";')
    assert emulate("--", script).stdout == "True 0\n"
