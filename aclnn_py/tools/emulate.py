"""`aclnn-py emulate`: run an unmodified program on the emulator."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from typing import TYPE_CHECKING

from aclnn_py.tools import output

if TYPE_CHECKING:
    from aclnn_py.emulator.dropin.environment import Variables

SUMMARY = "run a torch_npu, C or C++ program on the emulator"
EXAMPLE = "aclnn-py emulate --soc 950 -- python train.py"

# As `env` does: these tell our failures from the program's.
_OWN_FAILURE, _CANNOT_RUN, _NOT_FOUND = 125, 126, 127


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--soc", help="the chip: 910B (the default), 950 or a full SoC name")
    add("--devices", type=int, metavar="N", help="how many devices there are (default: 1)")
    add("--memory", metavar="SIZE", help="each device's memory, such as 2GiB")
    add(
        "--plugin",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module or .py file that registers operators; may be repeated",
    )
    add("--trace", action="store_true", help="log each operator call to standard error")
    add("--if-no-npu", action="store_true", help="change nothing if a real NPU answers")
    add("--print-env", action="store_true", help="print the settings for a shell, and run nothing")
    add("program", nargs=argparse.REMAINDER, metavar="-- COMMAND ...", help="what to run")


def run(args: argparse.Namespace) -> int:
    from aclnn_py.emulator.dropin import DropInError, launcher
    from aclnn_py.emulator.dropin.environment import Options

    command = args.program[1:] if args.program[:1] == ["--"] else args.program
    if not command and not args.print_env:
        return _fail(f"give a command to run, as in: {EXAMPLE}", 2)
    options = Options(args.soc, args.devices, args.memory, args.plugin, args.trace)
    try:
        variables = {} if args.if_no_npu and _npu_answers() else launcher.prepare(options, command)
    except ValueError as error:
        return _fail(str(error), 2)
    except (DropInError, OSError) as error:
        return _fail(str(error), _OWN_FAILURE)
    if args.print_env:
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(shell_lines(variables)))
        return 0
    try:
        launcher.become(command, variables)
    except (OSError, ValueError) as error:
        status = _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN
        return _fail(f"cannot run {command[0]!r}: {getattr(error, 'strerror', error)}", status)


def shell_lines(variables: Variables) -> str:
    return "".join(
        f"unset {name}\n" if value is None else f"export {name}={shlex.quote(value)}\n"
        for name, value in variables.items()
    )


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
