"""`aclnn-py compare`: what has changed between two saved reports, as across a driver upgrade."""

from __future__ import annotations

import argparse
import re

from aclnn_py.tools import output, timing
from aclnn_py.tools.compare.changes import Change, changes_between
from aclnn_py.tools.compare.reports import Report, did_not_start, kind_of, read_report
from aclnn_py.tools.output import UsageError, say

SUMMARY = "show what changed between two --json reports"
EXAMPLE = "aclnn-py compare before/bench.json after/bench.json"

# The emulator's times are those of a CPU that does other things too.
_EMULATED_MARGIN = 0.5
_SHOWN_CHANGES = 30
_HEADINGS = {"worse": output.BAD, "better": output.GOOD, "changed": output.HEADING}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD.json", help="a report of doctor, selftest, bench or memtest")
    add("new", metavar="NEW.json", help="a later report of the same kind")
    add(
        "--tolerance",
        type=_share,
        metavar="PERCENT",
        help=f"by how much a time may change beyond its own noise (default: "
        f"{100 * timing.MARGIN:g}, or {100 * _EMULATED_MARGIN:g} on the emulator)",
    )


def run(args: argparse.Namespace) -> int:
    old, new = read_report(args.old), read_report(args.new)
    _require_alike(args, old, new)
    margin = args.tolerance
    if margin is None:
        margin = _EMULATED_MARGIN if new.get("emulated") else timing.MARGIN
    changes = list(changes_between(old, new, margin))
    groups = {name: [each for each in changes if each.verdict == name] for name in _HEADINGS}
    if args.json:
        facts = {"kind": kind_of(new), "old": args.old, "new": args.new, "new_ok": new["ok"]}
        listed = {
            name: [{"what": each.what, "old": each.old, "new": each.new} for each in some]
            for name, some in groups.items()
        }
        output.print_json("compare", {"ok": not groups["worse"], **facts, **listed})
    else:
        _print(args, new, groups)
    return 1 if groups["worse"] else 0


def _require_alike(args: argparse.Namespace, old: Report, new: Report) -> None:
    have_run = not (did_not_start(old) or did_not_start(new))
    if old["command"] != new["command"] or (have_run and kind_of(old) != kind_of(new)):
        raise UsageError(
            f"{args.old} is a report of {kind_of(old)}, but {args.new} is one of {kind_of(new)}; "
            "give two of the same kind"
        )
    for key in ("dtype", "size") if have_run and old["command"] == "bench" else ():
        if old.get(key) != new.get(key):
            settings = [each.get(key) or "that of --cases" for each in (old, new)]
            raise UsageError(
                f"the times cannot be compared: the {key} is {settings[0]} in {args.old}, but "
                f"{settings[1]} in {args.new}"
            )


def _print(args: argparse.Namespace, new: Report, groups: dict[str, list[Change]]) -> None:
    say(f"{kind_of(new)}: from {args.old} to {args.new}")
    if new.get("emulated"):
        say("The new report is the emulator's, and says nothing about a chip.", output.DOUBTFUL)
    for name, changes in groups.items():
        if changes:
            say()
            say(f"{name.capitalize()}: {len(changes):,}", _HEADINGS[name])
        for change in changes[:_SHOWN_CHANGES]:
            old, now = ("nothing" if each is None else each for each in (change.old, change.new))
            say(f"{change.what}: {old} -> {now}", indent=2)
        if len(changes) > _SHOWN_CHANGES:
            say("... and more; --json lists them all", indent=2)
    say()
    if groups["worse"]:
        say(f"WORSE: {output.counted(len(groups['worse']), 'change')} for the worse.", output.BAD)
    else:
        verdict = "nothing is worse" if any(groups.values()) else "nothing has changed"
        caveat = "" if new["ok"] else ", but the new report has failures of its own"
        say(f"OK: {verdict}{caveat}.", output.GOOD if new["ok"] else output.DOUBTFUL)


def _share(text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?) *%?", text.strip())
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage such as 10")
    return float(match[1]) / 100
