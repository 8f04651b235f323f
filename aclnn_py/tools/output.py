"""What the commands print: text, tables, progress and JSON.

On a terminal, rich wraps and colours. Anywhere else the text is plain, a line for each record.
Text is never read as markup, and control characters in it are shown as escapes.
"""

from __future__ import annotations

import contextlib
import contextvars
import json
import math
import os
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

JSON_VERSION = 1
GOOD, DOUBTFUL, BAD, HEADING = "green", "yellow", "bold red", "bold"

# Logs of CI jobs get a sign of life this often.
_PLAIN_PROGRESS_SECONDS = 15.0
_INVISIBLE = ("Cc", "Cf", "Cs", "Cn", "Zl", "Zp")

_json_stream: contextvars.ContextVar[TextIO] = contextvars.ContextVar("json_stream")


class CommandError(Exception):
    """A command cannot go on. The user sees the message, without a traceback."""

    exit_status = 1


class UsageError(CommandError):
    """The command line, or a file that it names, is wrong."""

    exit_status = 2


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a command, which has printed its report so far."""


class Styled(NamedTuple):
    """A table's cell in one of the styles above."""

    text: str
    style: str


def printable(text: str) -> str:
    """The text with every control character but the line feed spelt as an escape."""
    if text.isprintable():
        return text
    return "".join(ascii(each)[1:-1] if _is_invisible(each) else each for each in text)


def say(text: str = "", style: str = "", indent: int = 0) -> None:
    """Print a paragraph."""
    if not _is_terminal(sys.stdout):
        _write(sys.stdout, "\n".join(" " * indent + line for line in text.split("\n")))
        return
    console = _console(sys.stdout)
    for line in _text(Styled(text, style)).wrap(console, max(console.width - indent, 20)):
        line.rstrip()
        line.pad_left(indent)
        console.print(line, soft_wrap=True)


def say_unbroken(text: str, indent: int = 0) -> None:
    """Print a line that people copy, such as a command. It is never wrapped."""
    _write(sys.stdout, " " * indent + text)


def complain(text: str) -> None:
    """Print on standard error. A terminal's lines break between words, so paths stay whole."""
    if _is_terminal(sys.stderr):
        text = "\n".join(map(_wrapped, printable(text).split("\n")))
    try:
        _write(sys.stderr, text)
    except OSError:  # Nobody can be told, and that does not make the command's work a failure.
        discard(sys.stderr)


def warn(text: object) -> None:
    complain(f"aclnn-py: warning: {text}")


def discard(stream: TextIO) -> None:
    """Send what a broken stream still holds nowhere, as Python flushes once more when it exits."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def exit_status(ok: bool, interrupted: bool) -> int:
    """For a command that has printed its report."""
    if interrupted:
        raise Interrupted
    return 0 if ok else 1


def emulator_notice(reason: str) -> None:
    """Say, so that nobody can miss it, that the results are not a chip's."""
    say("EMULATOR: this ran on the CPU emulator, not on an NPU.", "bold reverse yellow")
    if reason:
        say(f"Reason: {reason.rstrip('.')}.", DOUBTFUL)


def print_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[str | Styled]],
    right: Sequence[int] = (),
) -> None:
    """Print columns. The last one wraps first; those numbered in `right` align to the right.

    With no `headings` there is no heading line.
    """
    lines = [headings, *rows] if headings else list(rows)
    if not lines:
        return
    texts = [[printable(_plain(cell)) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    if _is_terminal(sys.stdout):
        _print_rich_table(headings, rows, right, widths)
        return
    for line in texts:
        cells = [
            cell.replace("\n", " ").rjust(width) if at in right else cell.replace("\n", " ")
            for at, (cell, width) in enumerate(zip(line, widths, strict=True))
        ]
        _write(sys.stdout, "  ".join(map(str.ljust, cells, widths)))


def print_json(command: str, fields: Mapping[str, Any]) -> None:
    """Print a command's one JSON document."""
    document = {"version": JSON_VERSION, "command": command, **fields}
    stream = _json_stream.get(sys.stdout)
    stream.write(json.dumps(_without_nan(document), indent=2) + "\n")
    stream.flush()


@contextlib.contextmanager
def json_only(*, whole_process: bool) -> Iterator[None]:
    """Keep standard output for `print_json`, and send whatever else is printed to standard error.

    With `whole_process` that holds for native libraries too, and lasts until the process ends.
    """
    stream = sys.stdout
    with contextlib.ExitStack() as stack:
        if whole_process:
            stream.flush()
            stream = stack.enter_context(open(os.dup(1), "w", encoding="ascii"))
            os.dup2(2, 1)
        stack.callback(_json_stream.reset, _json_stream.set(stream))
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield


@contextlib.contextmanager
def progress(total: float | None = None) -> Iterator[Callable[..., None]]:
    """Yield `update(doing, completed=None)`, which shows how far work is on standard error."""
    if not _is_terminal(sys.stderr):
        yield _PlainProgress(total).update
        return
    from rich import progress as bars
    from rich.table import Column

    console = _console(sys.stderr)
    label = Column(no_wrap=True, overflow="crop", ratio=1)
    columns: list[bars.ProgressColumn] = [
        bars.BarColumn(20) if total else bars.SpinnerColumn("line"),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False, table_column=label),
    ]
    shown = bars.Progress(
        *columns, console=console, transient=True, expand=True, refresh_per_second=5
    )
    task = shown.add_task("", total=total)

    def update(doing: str, completed: float | None = None) -> None:
        description = _encodable(sys.stderr, doing.replace("\n", " "))
        shown.update(task, description=description, completed=completed)

    with shown:
        yield update


def counted(number: int, noun: str) -> str:
    """Such as "1 case" or "1,200 cases"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(items: Sequence[str], most: int) -> str:
    """Such as "a, b and 7 more"."""
    more = len(items) - most
    return ", ".join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


class _PlainProgress:
    def __init__(self, total: float | None) -> None:
        self._total = total
        self._last_shown = time.monotonic()

    def update(self, doing: str, completed: float | None = None) -> None:
        if time.monotonic() - self._last_shown < _PLAIN_PROGRESS_SECONDS:
            return
        self._last_shown = time.monotonic()
        known = self._total and completed is not None
        complain(f"[{(completed or 0) / (self._total or 1):4.0%}] {doing}" if known else doing)


def _wrapped(line: str) -> str:
    import textwrap

    return textwrap.fill(
        line,
        _console(sys.stderr).width,
        subsequent_indent=" " * (len(line) - len(line.lstrip()) + 2),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _print_rich_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[str | Styled]],
    right: Sequence[int],
    widths: Sequence[int],
) -> None:
    from rich.table import Table

    console = _console(sys.stdout)
    table = Table(box=None, show_header=bool(headings), pad_edge=False, header_style=HEADING)
    leading = sum(width + 2 for width in widths[:-1])
    has_room = leading + min(widths[-1], 20) <= console.width
    for at in range(len(widths)):
        table.add_column(
            _text(headings[at] if headings else ""),
            justify="right" if at in right else "left",
            no_wrap=has_room and at < len(widths) - 1,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*map(_text, row))
    console.print(table)


def _console(stream: TextIO) -> Console:
    from rich.console import Console

    return Console(file=stream, markup=False, emoji=False, highlight=False)


def _text(cell: str | Styled) -> Text:
    from rich.text import Text

    style = cell.style if isinstance(cell, Styled) else ""
    return Text(_encodable(sys.stdout, _plain(cell)), style=style)


def _plain(cell: str | Styled) -> str:
    return cell.text if isinstance(cell, Styled) else cell


def _write(stream: TextIO, text: str) -> None:
    lines = _encodable(stream, text).split("\n")
    stream.write("".join(line.rstrip(" ") + "\n" for line in lines))


def _encodable(stream: TextIO, text: str) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _is_invisible(character: str) -> bool:
    return character != "\n" and unicodedata.category(character) in _INVISIBLE


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _without_nan(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, Mapping):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(each) for each in value]
    return value
