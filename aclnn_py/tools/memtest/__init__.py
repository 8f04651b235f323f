"""`aclnn-py memtest`: write patterns over each card's free memory, and read them back."""

from __future__ import annotations

import argparse
import dataclasses
import time
from typing import TYPE_CHECKING, Any

from aclnn_py.tools import options, output
from aclnn_py.tools.card_reports import backend_notice, conclude, in_binary_units
from aclnn_py.tools.output import Styled, say

if TYPE_CHECKING:
    from aclnn_py.tools.workers.cards import Card
    from aclnn_py.tools.workers.machine import Survey

SUMMARY = "write and verify patterns over each card's free memory"
EXAMPLE = """\
aclnn-py memtest --backend npu
aclnn-py memtest --device 3 --size 4GiB --duration 10m"""

_EMULATED_BYTES = 64 << 20
_SHOWN_FAULTS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_devices(parser, "every real device, or emulated device 0")
    parser.add_argument(
        "--size",
        type=options.byte_size,
        metavar="SIZE",
        help="at most this much of each card, such as 4GiB (default: all that is free; 64MiB on "
        "the emulator)",
    )
    length = parser.add_mutually_exclusive_group().add_argument
    length("--repeat", type=options.positive_int, default=1, metavar="N", help="run N rounds")
    length("--duration", type=options.seconds, metavar="TIME", help="run for 90s, 10m, 2h ...")
    options.add_timeout(parser, 60, "copy")


def run(args: argparse.Namespace) -> int:
    from aclnn_py.tools.memtest.worker import Progress
    from aclnn_py.tools.workers.cards import Cards, survey_backend

    started = time.monotonic()
    survey, _ = survey_backend(args)
    indices = options.chosen_devices(args.device, survey.device_count, not survey.emulated)
    limit = args.size or (_EMULATED_BYTES if survey.emulated else None)
    states = {index: Progress() for index in indices}
    errors: dict[int, str] = {}

    def test(card: Card) -> None:
        try:
            for state in card.replies("run", limit, args.repeat, args.duration):
                states[card.index] = state
        except output.CommandError as error:
            if not cards.interrupted:
                errors[card.index] = str(error)

    def show() -> None:
        running = {index: state for index, state in states.items() if index not in errors}
        if running:
            index = min(running, key=lambda each: running[each].done)
            wrong = sum(state.wrong_bytes for state in states.values())
            update(
                f"{wrong:,} bytes wrong; device {index}: {running[index].doing}",
                running[index].done,
            )

    service = "aclnn_py.tools.memtest.worker:MemoryTest"
    with Cards(service, survey, indices, args.timeout) as cards, output.progress(1) as update:
        cards.side_by_side(test, cards.all, show)
    devices = [_describe(index, states[index], errors.get(index)) for index in indices]
    report = {
        "ok": all(each["ok"] for each in devices) and not (cards.problems or cards.interrupted),
        **survey.json_fields(),
        "seconds": round(time.monotonic() - started, 3),
        "interrupted": cards.interrupted,
        "devices": devices,
        "problems": cards.problems,
    }
    if args.json:
        output.print_json("memtest", report)
    else:
        _print(survey, report)
    return output.exit_status(report["ok"], cards.interrupted)


def _describe(index: int, state: Any, error: str | None) -> dict[str, Any]:
    fields = dataclasses.asdict(state)
    del fields["doing"], fields["done"]
    for described, fault in zip(fields["faults"], state.faults, strict=True):
        described["detail"] = str(fault)
    return {"device": index, "ok": not (error or state.wrong_bytes), **fields, "error": error}


def _print(survey: Survey, report: dict[str, Any]) -> None:
    backend_notice(survey, "The memory that was tested is this computer's, not a chip's.")
    rows: list[list[str | Styled]] = []
    for each in report["devices"]:
        sizes = [in_binary_units(each[key]) for key in ("tested_bytes", "free_bytes")]
        counts = [str(len(each["patterns"])), str(each["rounds"]), f"{each['wrong_bytes']:,}"]
        fine = Styled("unfinished", "") if report["interrupted"] else Styled("ok", output.GOOD)
        verdict = fine if each["ok"] else Styled("FAILED", output.BAD)
        rows.append([f"{survey.soc} device {each['device']}", *sizes, *counts, verdict])
    headings = ["Device", "Tested", "Of free", "Patterns", "Rounds", "Wrong bytes", ""]
    output.print_table(headings, rows, right=range(1, 6))
    failed = [each for each in report["devices"] if not each["ok"]]
    for each in failed:
        say()
        say(f"Device {each['device']}", output.BAD)
        details = [fault["detail"] for fault in each["faults"]]
        if len(details) > _SHOWN_FAULTS:
            details[_SHOWN_FAULTS:] = ["... and more; --json lists further ones"]
        for detail in filter(None, [*details, each["error"]]):
            say(detail, indent=2)
    names = ", ".join(f"device {each['device']}" for each in failed)
    conclude(report, f"{names} failed" if failed else "no byte came back wrong")
