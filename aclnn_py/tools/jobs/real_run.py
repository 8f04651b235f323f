"""`emulate` with --report, --record or --fail-on, where it stays to see the job end."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from aclnn_py.abi.chips import parse_chip
from aclnn_py.emulator.dropin.environment import Variables
from aclnn_py.emulator.watch import Orders
from aclnn_py.tools import output
from aclnn_py.tools.jobs.report import chip_report
from aclnn_py.tools.jobs.running import run_job
from aclnn_py.tools.jobs.verdict import finding_lines
from aclnn_py.tools.output import CommandError, UsageError


def watch(command: Sequence[str], variables: Variables, args: argparse.Namespace) -> int:
    """The result is the job's status, or 1 if only its findings fail it."""
    chip = parse_chip(variables.get("ACLNN_PY_SOC") or "910B")
    is_sized = args.memory is not None or os.environ.get("ACLNN_PY_MEMORY", "").strip()
    memory = int(variables["ACLNN_PY_MEMORY"] or 0) if is_sized else chip.memory
    # Now, so that no job runs in vain, and no older report passes for this one.
    if args.report is not None:
        with _writing(args.report, UsageError):
            Path(args.report).write_text("")
    if args.record is not None:
        with _writing(args.record, UsageError):
            os.makedirs(args.record, exist_ok=True)
            tempfile.TemporaryFile(dir=args.record).close()
    record = "" if args.record is None else "data" if args.record_data else "calls"
    with tempfile.TemporaryDirectory(prefix="aclnn-py-") as folder:
        ending = run_job(command, variables | Orders(folder, record=record).variables())
        report = chip_report(Path(folder), chip.soc, memory, ending, args.fail_on)
        if args.report is not None:
            head = {"version": output.JSON_VERSION, "command": "emulate", "ok": report["ok"]}
            with _writing(args.report, CommandError):
                Path(args.report).write_text(
                    json.dumps(head | {"chips": [report]}, indent=2) + "\n"
                )
        if record:
            from aclnn_py.tools.jobs.recording import write_recording

            with _writing(args.record, CommandError):
                count = write_recording(Path(folder), Path(args.record), chip.soc)
            output.complain(
                f"aclnn-py emulate: saved {output.counted(count, 'case')} in {args.record}"
            )
    if lines := finding_lines([report], list(dict.fromkeys(args.fail_on))):
        text = "".join(f"\n{' ' * indent}{line}" for line, _, indent in lines)
        output.complain(f"aclnn-py emulate: the job fails because of --fail-on.{text}")
    return ending.status or int(bool(lines))


@contextlib.contextmanager
def _writing(path: str, failure: type[CommandError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise failure(f"cannot write {path!r}: {error.strerror}") from None
