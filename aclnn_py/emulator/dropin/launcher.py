"""Prepares the environment for a command, and becomes that command."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from aclnn_py.emulator import plugins
from aclnn_py.emulator.dropin import DropInError
from aclnn_py.emulator.dropin import interpreter as interpreter_module
from aclnn_py.emulator.dropin.build import build_home
from aclnn_py.emulator.dropin.environment import (
    Options,
    Variables,
    installation_variables,
    machine_variables,
    with_variables,
)
from aclnn_py.emulator.dropin.interpreter import Interpreter, this_interpreter
from aclnn_py.operators.kit.registry import operator_names

_PYTHON_NAME = re.compile(r"python[0-9.]*t?")
_LIST_OPERATORS = """\
from aclnn_py.emulator import plugins
from aclnn_py.operators.kit import registry
plugins.load_plugins()
print("\\n" + __import__("json").dumps(registry.operator_names()))
"""
_RUN_FILE = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
_WORKING_FOLDER_LAST = "import sys; sys.path.sort(key=lambda folder: not folder)\n"


def prepare(options: Options, command: Sequence[str] = ()) -> Variables:
    """Build what the command needs, and return the variables to run it with."""
    variables = machine_variables(options)
    interpreter = _interpreter_for(command)
    variables |= installation_variables(build_home(interpreter, operator_names()))
    if options.plugins or os.environ.get(plugins.VARIABLE):
        # In a process of its own, since a plugin may import torch, which needs the libraries.
        asking = python_command(interpreter.executable, _LIST_OPERATORS)
        names = _ask(asking, with_variables(variables), "a plugin did not load")
        variables |= installation_variables(build_home(interpreter, [*operator_names(), *names]))
    return variables


def become(command: Sequence[str], variables: Variables) -> NoReturn:
    """Replace this process, so that signals and the exit status need no passing on."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    # Python ignores these for itself, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvpe(command[0], list(command), with_variables(variables))


def python_command(python: str, code: str) -> list[str]:
    """Runs code of ours, whose imports a user's random.py or json.py must not answer."""
    return [python, "-c", _WORKING_FOLDER_LAST + code]


def _interpreter_for(command: Sequence[str]) -> Interpreter:
    """The command's own Python if it is one or a script of one, and otherwise ours."""
    python = _python_of(command[0]) if command else None
    if python is None or _is_ours(python):
        return this_interpreter()
    asking = [*python_command(python, _RUN_FILE), interpreter_module.__file__]
    executable, library, torch_npu, package = _ask(asking, None, f"{python} did not run")
    if not package and not torch_npu:  # a build tool, say, which starts C programs
        return this_interpreter()
    if not package:
        raise DropInError(
            f"{command[0]} runs in {executable}, which does not have aclnn-py. Operators run "
            "inside that Python, so install the package there too"
        )
    return Interpreter(executable, library, Path(torch_npu) if torch_npu else None)


def _is_ours(python: str) -> bool:
    # The folder tells virtual environments apart, whose interpreters all link to one file.
    same_folder = os.path.dirname(os.path.abspath(python)) == os.path.dirname(sys.executable)
    return same_folder and os.path.samefile(python, sys.executable)


def _python_of(program: str) -> str | None:
    path = shutil.which(program)
    if path is None or _PYTHON_NAME.fullmatch(os.path.basename(path)):
        return path
    try:
        with open(path, "rb") as file:
            first_line = os.fsdecode(file.readline(4096))
    except OSError:
        return None
    words = first_line[2:].split() if first_line.startswith("#!") else []
    pythons = (word for word in words if _PYTHON_NAME.fullmatch(os.path.basename(word)))
    return next(map(shutil.which, pythons), None)


def _ask(command: list[str], environment: dict[str, str] | None, failure: str) -> list[str]:
    """The JSON on a command's last line of output."""
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    try:
        answer: list[str] = json.loads(done.stdout.splitlines()[-1] if not done.returncode else b"")
    except (ValueError, IndexError):
        raise DropInError(f"{failure}:\n{os.fsdecode(done.stderr)[-4000:].rstrip()}") from None
    return answer
