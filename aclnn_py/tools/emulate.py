"""`aclnn-py emulate`: run an unmodified program on the emulator."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from typing import TYPE_CHECKING

from aclnn_py.tools import options, output

if TYPE_CHECKING:
    from aclnn_py.emulator.dropin.environment import Variables

SUMMARY = "run a torch_npu, C or C++ program on the emulator"
EXAMPLE = "aclnn-py emulate --soc 950 -- python train.py"

# As `env` does: these tell our failures from the program's.
_OWN_FAILURE, _CANNOT_RUN, _NOT_FOUND = 125, 126, 127
# With the report's name for each.
_FINDINGS = {"cpu-fallback": "cpu_fallbacks", "may-differ": "may_differ"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--soc", help="the chip: 910B (the default), 950 or a full SoC name")
    add("--memory", metavar="SIZE", help="each device's memory, such as 2GiB")
    add("--trace", action="store_true", help="log each operator call to standard error")
    add("--if-no-npu", action="store_true", help="change nothing if a real NPU answers")
    add("--print-env", action="store_true", help="print the settings for a shell, and run nothing")
    add("--report", metavar="FILE", help="write the job's calls, findings and memory as JSON")
    add("--record", metavar="FOLDER", help="save the job's distinct calls as case files")
    add("--record-data", action="store_true", help="save their tensors' contents too")
    add_job_arguments(parser)


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    """Those that `preflight` has too."""
    add = parser.add_argument
    add("--devices", type=int, metavar="N", help="how many devices there are (default: 1)")
    add(
        "--plugin",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module or .py file that registers operators; may be repeated",
    )
    add(
        "--fail-on",
        action="extend",
        type=_findings,
        default=[],
        metavar="KINDS",
        help=f"findings that fail the job: {','.join(_FINDINGS)}",
    )
    add("program", nargs=argparse.REMAINDER, metavar="-- COMMAND ...", help="what to run")


def command_of(args: argparse.Namespace) -> list[str]:
    return list(args.program[1:] if args.program[:1] == ["--"] else args.program)


def run(args: argparse.Namespace) -> int:
    from aclnn_py.emulator.dropin import DropInError, launcher
    from aclnn_py.emulator.dropin.environment import Options

    command = command_of(args)
    if not command and not args.print_env:
        return _fail(f"give a command to run, as in: {EXAMPLE}", 2)
    is_watched = args.report is not None or args.record is not None or args.fail_on
    if args.record_data and args.record is None:
        return _fail("--record-data needs --record", 2)
    if is_watched and args.print_env:
        return _fail("--print-env runs nothing, so there is nothing to report or record", 2)
    machine = Options(args.soc, args.devices, args.memory, args.plugin, args.trace)
    try:
        variables = {} if args.if_no_npu and _npu_answers() else launcher.prepare(machine, command)
    except ValueError as error:
        return _fail(str(error), 2)
    except (DropInError, OSError) as error:
        return _fail(str(error), _OWN_FAILURE)
    if args.print_env:
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(shell_lines(variables)))
        return 0
    try:
        if is_watched and variables:
            from aclnn_py.tools.jobs.real_run import watch

            return watch(command, variables, args)
        if is_watched:
            output.warn("a real NPU answers, so the job is not watched: there will be no report")
        launcher.become(command, variables)
    except (OSError, ValueError) as error:
        status = _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN
        return _fail(f"cannot run {command[0]!r}: {getattr(error, 'strerror', error)}", status)


def shell_lines(variables: Variables) -> str:
    return "".join(
        f"unset {name}\n" if value is None else f"export {name}={shlex.quote(value)}\n"
        for name, value in variables.items()
    )


def _findings(text: str) -> list[str]:
    kinds = [kind.lower().replace("_", "-") for kind in options.comma_separated(text)]
    if unknown := [kind for kind in kinds if kind not in _FINDINGS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not {' or '.join(_FINDINGS)}")
    return [_FINDINGS[kind] for kind in kinds]


def _npu_answers() -> bool:
    """Asked in another process, so that the program finds the card as it was."""
    import subprocess

    from aclnn_py.binding.loading import host, layout
    from aclnn_py.emulator.dropin.launcher import python_command

    if not layout.sign_of_cann() and not host.sign_of_device():
        return False
    asking = python_command(sys.executable, _ASK_FOR_NPU)
    done = subprocess.run(asking, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = os.fsdecode(done.stderr).strip() or f"the probe ended with {done.returncode}"
        output.complain(f"aclnn-py emulate: emulating, because no NPU answers: {cause}")
    return not done.returncode


_ASK_FOR_NPU = """\
import os
os.environ.pop("ACLNN_PY_SOC", None)
from aclnn_py.binding.loading.backend import choose_backend
try:
    choose_backend("npu", None)
except Exception as error:
    raise SystemExit(str(error))
"""


def _fail(message: str, status: int) -> int:
    output.complain(f"aclnn-py emulate: {message}")
    return status
