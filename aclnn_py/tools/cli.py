"""The `aclnn-py` command."""

from __future__ import annotations

import argparse
import contextlib
import errno
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from aclnn_py import __version__
from aclnn_py.tools import output
from aclnn_py.tools.output import CommandError, UsageError

INTERRUPTED, PIPE_CLOSED = 130, 141
_OUTPUT_ERRORS = (errno.EBADF, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class Command(NamedTuple):
    """`module` has SUMMARY, EXAMPLE, `add_arguments(parser)` and `run(args)`."""

    module: str
    has_json: bool = True
    has_backend: bool = True


COMMANDS = {
    "doctor": Command("doctor"),
    "selftest": Command("selftest.command"),
    "ops": Command("ops"),
    "explain": Command("explain", has_backend=False),
    "bench": Command("bench"),
    "memtest": Command("memtest"),
    "compare": Command("compare", has_backend=False),
    "preflight": Command("preflight", has_backend=False),
    "emulate": Command("emulate", has_json=False, has_backend=False),
}

_DESCRIPTION = "Check an Ascend machine, look operators up, and run programs on the emulator."
_EPILOG = """\
example:
  aclnn-py doctor && aclnn-py selftest

exit status: 0 fine, 1 something failed, 2 wrong usage.
`aclnn-py COMMAND --help` describes a command."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        output.complain(f"{self.prog}: {message}\nSee `{self.prog} --help`.")
        self.exit(UsageError.exit_status)

    def _print_message(self, message: str, file: Any = None) -> None:
        (file or sys.stderr).write(message)  # argparse would hide a failure to write


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. With no `argv`, the process is the command's."""
    if argv is None:
        _fill_closed_streams()
    try:
        status = _run(sys.argv[1:] if argv is None else list(argv), whole_process=argv is None)
        sys.stdout.flush()
    except KeyboardInterrupt:
        output.complain("aclnn-py: interrupted")
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except OSError as error:
        is_output = error.filename is None and error.errno in _OUTPUT_ERRORS
        cause = f"cannot write the output: {error.strerror}" if is_output else error
        output.complain(f"aclnn-py: {cause}")
        status = CommandError.exit_status
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            output.discard(stream)
    return status


def _fill_closed_streams() -> None:
    """Else the next file that is opened would take a standard stream's place.

    Writing to such a standard output fails, as it should. `emulate`'s program finds them closed.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            stream = os.fdopen(descriptor, "w" if number else "r", closefd=False)
            vars(sys).update({name: stream, f"__{name}__": stream})


def _run(arguments: list[str], *, whole_process: bool) -> int:
    try:
        args = _parse(arguments)
    except SystemExit as end:
        return int(end.code or 0)
    name = args.command
    with contextlib.ExitStack() as stack:
        if COMMANDS[name].has_json and args.json:
            stack.enter_context(output.json_only(whole_process=whole_process))
        if whole_process:
            warnings.showwarning = _show_warning
        try:
            return _dispatch(args)
        except CommandError as error:
            output.complain(f"aclnn-py {name}: {error}")
            if COMMANDS[name].has_json and args.json:
                output.print_json(name, {"ok": False, "error": str(error)})
            return error.exit_status
        except KeyboardInterrupt as interrupt:
            has_reported = isinstance(interrupt, output.Interrupted)
            if COMMANDS[name].has_json and args.json and not has_reported:
                output.print_json(name, {"ok": False, "interrupted": True, "error": "interrupted"})
            raise


def _dispatch(args: argparse.Namespace) -> int:
    module = _load(args.command)
    if not COMMANDS[args.command].has_backend:
        return int(module.run(args))
    from aclnn_py.binding.errors import AclError, BackendError
    from aclnn_py.binding.loading.backend import requested_backend, requested_soc

    try:
        requested_backend(args.backend)
        requested_soc(args.soc)
    except ValueError as error:
        raise UsageError(str(error)) from None
    try:
        return int(module.run(args))
    except (AclError, BackendError) as error:
        raise CommandError(str(error)) from None


def _parse(arguments: list[str]) -> argparse.Namespace:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if arguments and arguments[0] in COMMANDS:
        parser = _command_parser(arguments[0])
        return parser.parse_args(arguments[1:], argparse.Namespace(command=arguments[0]))
    parser = _main_parser()
    if not arguments:
        parser.print_help(sys.stderr)
        raise SystemExit(UsageError.exit_status)
    if arguments[0] not in ("-h", "--help", "--version"):
        parser.error(_not_a_command(arguments[0]))
    return parser.parse_args(arguments[:1])  # prints, and exits


def _not_a_command(word: str) -> str:
    from aclnn_py.abi.names import did_you_mean

    if word.startswith("-"):
        return f"give a COMMAND first, and then options such as {word!r}"
    hint = did_you_mean(word, COMMANDS) or f"; use one of {', '.join(COMMANDS)}"
    return f"{word!r} is not a command{hint}"


def _main_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="aclnn-py",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"aclnn-py {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        commands.add_parser(name, help=_load(name).SUMMARY)
    return parser


def _command_parser(name: str) -> argparse.ArgumentParser:
    module = _load(name)
    examples = "".join(f"\n  {line}" for line in module.EXAMPLE.splitlines())
    parser = _Parser(
        prog=f"aclnn-py {name}",
        description=f"{module.SUMMARY[0].upper()}{module.SUMMARY[1:]}.",
        epilog=f"example:{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    if COMMANDS[name].has_backend:
        parser.add_argument(
            "--backend",
            metavar="NAME",
            help="auto (the default), npu (real hardware or failure), emulator or library",
        )
        parser.add_argument("--soc", metavar="CHIP", help="910B, 950 or a full SoC name")
    if COMMANDS[name].has_json:
        parser.add_argument("--json", action="store_true", help="print one JSON document")
    return parser


def _load(name: str) -> ModuleType:
    return importlib.import_module(f"aclnn_py.tools.{COMMANDS[name].module}")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    output.warn(message)
