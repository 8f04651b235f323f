"""C and C++ programs, in which the libraries embed Python."""

import ast
import shutil
import signal
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support.emulate import ROOT, compile_program, emulate, printed_environment, run

from aclnn_py.emulator.dropin.build import build_home
from aclnn_py.emulator.dropin.interpreter import this_interpreter

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLE = ROOT / "examples/c"
GRADIENTS = "0 2 3 4 0 6\n"

pytestmark = pytest.mark.skipif(
    this_interpreter().shared_library is None, reason="this Python has no shared library"
)


@pytest.fixture(scope="module")
def example(cc, environment, tmp_path_factory):
    program = tmp_path_factory.mktemp("example") / "example"
    return compile_program(cc, EXAMPLE / "hardtanh_backward.c", program, environment, "-std=c99")


@pytest.fixture(scope="module")
def echo(cc, environment, tmp_path_factory):
    """Runs programs/echo.c."""
    plugged = printed_environment("--plugin", PROGRAMS / "echo_plugin.py", env=environment)
    program = tmp_path_factory.mktemp("echo") / "echo"
    compile_program(cc, PROGRAMS / "echo.c", program, plugged)
    return lambda *actions, check=True, **changes: run(
        program, *actions, env=plugged | changes, check=check, cwd=program.parent
    )


@pytest.mark.parametrize(("soc", "name"), [("910B", "Ascend910B2"), ("950", "Ascend950PR_9599")])
def test_the_example_runs_as_c(example, soc, name):
    done = emulate("--soc", soc, "--", example)
    assert (done.stdout, done.stderr) == (f"{name}: {GRADIENTS}", "")


def test_the_example_builds_as_cxx_with_its_makefile(environment, tmp_path):
    if not (shutil.which("make") and shutil.which("g++")):
        pytest.skip("no make, or no C++ compiler")
    shutil.copytree(EXAMPLE, tmp_path / "c", ignore=shutil.ignore_patterns("hardtanh_backward"))
    run("make", "-C", tmp_path / "c", "CXXFLAGS=-Wall -Wextra -Werror", env=environment)
    assert run(tmp_path / "c/hardtanh_backward", env=environment).stdout.endswith(GRADIENTS)


def test_a_program_with_an_rpath_needs_no_environment(cc, environment, tmp_path):
    home = environment["ASCEND_HOME_PATH"]
    flags = (f"-Wl,-rpath,{home}/lib64", f"-L{home}/lib64", "-Wl,--no-as-needed", "-lopapi_nn")
    compile_program(cc, EXAMPLE / "hardtanh_backward.c", tmp_path / "a.out", environment, *flags)
    assert run(tmp_path / "a.out", env={}).stdout.endswith(GRADIENTS)


def test_a_leak_checker_does_not_blame_the_program_for_python(cc, environment, tmp_path):
    empty = (cc, "-fsanitize=leak", "-x", "c", "-", "-o", tmp_path / "a.out")
    built = run(*empty, input="int main(void) { return 0; }", check=False).returncode == 0
    if not built or run(tmp_path / "a.out", check=False).returncode:
        pytest.skip("LeakSanitizer does not work here")
    source = EXAMPLE / "hardtanh_backward.c"
    program = compile_program(cc, source, tmp_path / "a.out", environment, "-fsanitize=leak")
    assert run(program, env=environment).stderr == ""


def test_trace_logs_each_call_with_its_arguments_and_status(example):
    (line,) = emulate("--trace", "--", example).stderr.splitlines()
    assert "aclnnHardtanhBackward(gradOutput=float32[2, 3], self=float32[2, 3], min=-1.0" in line
    assert line.endswith("-> 0 SUCCESS")


def test_every_kind_of_argument_arrives_from_registers_and_stack(echo):
    assert ast.literal_eval(echo("echo").stdout) == [
        *(1.25, -128, 2.1, True, -3.5, 255, 4.1, -300, 5.1, -70000, 6.1, 2**64 - 1, 7.1, "text"),
        *(8.1, 9.75, False, 10.1, -(2**63), "float16", 2**32 - 1, 0.5, tuple(range(-1, 39))),
        *((1.5, -2.5, 4.0), (True, False, True), (3,), None),
    ]


def test_the_embedded_python_is_the_launchers_whatever_is_on_the_path(echo):
    assert echo("prefix", PATH="/usr/bin:/bin").stdout == f"{sys.prefix}\n"


def test_the_embedded_python_may_have_any_path_in_the_c_locale(example, environment, tmp_path):
    folder = tmp_path / "环境 it's"
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "ours.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
    interpreter = this_interpreter()._replace(executable=str(folder / "bin/python"))
    home = build_home(interpreter, ["aclnnHardtanhBackward"])
    assert run(example, env={"LD_LIBRARY_PATH": f"{home}/lib64"}).stdout.endswith(GRADIENTS)


def test_threads_may_race_to_the_first_call(echo):
    assert echo("threads").stdout.split() == ["200"] * 4


def test_a_fork_is_safe_only_before_the_first_operator(echo):
    assert echo("fork", "prefix").stdout == f"{sys.prefix}\n" * 2
    child, parent = echo("count", "fork", "prefix").stdout.splitlines()
    assert child.startswith("361001 aclnnActGetWorkspaceSize: this process was forked")
    assert parent == sys.prefix


def test_ctrl_c_and_the_locale_stay_the_programs(echo):
    done = echo("count", "locale", "interrupt", "prefix", check=False, LC_ALL="C.UTF-8")
    assert (done.returncode, done.stdout) == (-signal.SIGINT, "C\n")


def test_the_host_cannot_read_through_a_device_pointer(echo):
    assert echo("dereference", check=False).returncode in (-signal.SIGSEGV, -signal.SIGBUS)


def test_a_doubt_about_the_chip_is_shown(echo):
    done = echo("warn")
    assert done.stdout == ""
    assert "ChipMayDifferWarning: this is doubtful" in done.stderr


def test_a_warning_that_is_made_an_error_fails_the_call(echo):
    output = echo("forbid warnings", "warn").stdout
    assert output.startswith("561000 ChipMayDifferWarning: this is doubtful")


def test_an_exception_fails_the_call_and_later_calls_work(echo):
    done = echo("raise", "prefix")
    assert done.stdout.startswith("561000 ZeroDivisionError: on purpose")
    assert done.stdout.endswith(f"{sys.prefix}\n")
    assert "echo_plugin.py" in done.stderr


def test_an_operator_that_nothing_registered_is_refused_by_name(echo):
    output = echo("count", ACLNN_PY_PLUGINS="").stdout
    assert output.startswith("561003 aclnnAct is not emulated")
    assert "aclnn_py.emulator.register('aclnnAct'" in output


def test_a_plugin_that_is_gone_is_named(echo):
    done = echo("count", ACLNN_PY_PLUGINS="/nowhere/lost_plugin")
    assert done.stdout.startswith("561000 ")
    assert "No module named 'lost_plugin'" in done.stderr


@pytest.mark.parametrize(
    ("library", "message"),
    [(None, "has no shared library. Install it"), ("/gone/libpython3.so", "cannot embed Python")],
)
def test_a_python_that_cannot_be_embedded_is_explained(example, environment, library, message):
    interpreter = this_interpreter()._replace(shared_library=library)
    home = build_home(interpreter, ["aclnnHardtanhBackward"])
    done = run(example, env=environment | {"LD_LIBRARY_PATH": f"{home}/lib64"}, check=False)
    assert done.returncode == 1
    assert message in done.stderr
