"""The chips' reports on one screen."""

from __future__ import annotations

import collections
import sys
from collections.abc import Sequence
from typing import Any

from aclnn_py.tools import output
from aclnn_py.tools.output import BAD, DOUBTFUL, GOOD, HEADING, counted

Report = dict[str, Any]

HEADINGS = {
    "refused": "Refused",
    "not_emulated": "Not emulated, so not judged",
    "cpu_fallbacks": "Run on the CPU by torch_npu",
    "may_differ": "May differ on the chip",
}
# By the finding's name. Any other is an operator's.
_GUESSES = {"a value": "values that the job read", "weights": "large tensors on the host"}
_CHART_ROWS = 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_PLAIN_EIGHTHS = " ...:::##"
# Findings that get their cause and shapes, and those that get a line, in all.
_IN_FULL, _IN_BRIEF = 4, 10
_PLACES = 3


def print_verdict(reports: Sequence[Report]) -> None:
    output.say("PREFLIGHT: judged on the CPU emulator, not on an NPU.", "bold reverse yellow")
    for report in reports:
        style = BAD if not report["ok"] else DOUBTFUL if report["near"] else GOOD
        output.say(f"{report['soc']}: {_runs(report)}{_fits(report)}", style)
    fullest = max(reports, key=lambda report: report["peak_bytes"] / report["memory_bytes"])
    if fullest["peak_bytes"]:
        output.say("Memory is an estimate, without CANN's own reserve and its workspaces.")
        _print_chart(fullest)
    for line, style, indent in finding_lines(reports, list(HEADINGS)):
        output.say(line, style, indent)
    guesses = collections.defaultdict[str, dict[str, None]](dict)
    for each in (each for report in reports for each in report["guessed"]):
        guesses[_GUESSES.get(each["name"], "the shapes of results")][each["where"]] = None
    if guesses:
        output.say("Guessed, not computed:", HEADING)
    for what, places in guesses.items():
        where = output.listed(list(filter(None, places)), _PLACES)
        output.say(f"{what}, at {where}" if where else what, indent=2)


def finding_lines(reports: Sequence[Report], kinds: Sequence[str]) -> list[tuple[str, str, int]]:
    """Each with its style and its indent."""
    lines: list[tuple[str, str, int]] = []
    shown = 0
    for kind in kinds:
        found: dict[tuple[str, ...], tuple[Report, list[str]]] = {}
        for report in reports:
            for each in report[kind]:
                key = each["name"], each["where"], each["cause"]
                found.setdefault(key, (each, []))[1].append(report["soc"])
        lines += [(f"{HEADINGS[kind]}:", HEADING, 0)] if found else []
        room = max(_IN_BRIEF - shown, 2)
        for at, (finding, socs) in enumerate([*found.values()][:room]):
            only = f", on the {' and '.join(socs)}" if len(socs) < len(reports) else ""
            count = counted(finding["calls"], "call")
            where = finding["where"] and f" at {finding['where']}"
            lines.append((f"{finding['name']}{where}, {count}{only}", "", 2))
            if not at or shown < _IN_FULL:
                lines += [(shapes, "dim", 4) for shapes in finding["shapes"][:1]]
                lines.append(
                    ("; ".join(filter(None, (finding["cause"], finding["advice"]))), "", 4)
                )
            shown += 1
        if len(found) > room:
            lines.append((f"and {len(found) - room} more, which the JSON report lists", "", 2))
    return lines


def _runs(report: Report) -> str:
    calls = counted(sum(each["calls"] for each in report["operators"]), "call")
    if not report["finished"]:
        after = ", perhaps because of a guess" if report["guessed"] else ""
        return f"DID NOT FINISH: the job {report['ending']} after {calls}{after}."
    if not report["processes"]:
        return "NOTHING TO JUDGE: the job never used the NPU."
    if report["refused"]:
        return f"DOES NOT RUN: {_calls(report, 'refused')} of {calls} refused."
    if report["not_emulated"]:
        return f"CANNOT TELL: {_calls(report, 'not_emulated')} of {calls} not emulated."
    return f"runs ({calls} of {counted(len(report['operators']), 'operator')})."


def _calls(report: Report, kind: str) -> str:
    return f"{sum(each['calls'] for each in report[kind]):,}"


def _fits(report: Report) -> str:
    amounts = f"{_size(report['peak_bytes'])} of {_size(report['memory_bytes'])}"
    if not report["processes"]:
        return ""
    if report["fits"] is None:
        return f" Until then it took {amounts}."
    if not report["fits"]:
        return f" DOES NOT FIT: it needs {'about' if report['finished'] else 'at least'} {amounts}."
    return f" {'A near fit' if report['near'] else 'Fits'}: about {amounts}."


def _print_chart(report: Report) -> None:
    points, peak, memory = report["memory_over_time"], report["peak_bytes"], report["memory_bytes"]
    is_unicode = "utf" in (sys.stdout.encoding or "").lower()
    bars = _EIGHTHS if is_unicode else _PLAIN_EIGHTHS
    heights = [-(-point * 8 * _CHART_ROWS // peak) for point in points]
    for row in reversed(range(_CHART_ROWS)):
        label = _size(peak) if row == _CHART_ROWS - 1 else "" if row else "0"
        cells = "".join(bars[min(max(height - 8 * row, 0), 8)] for height in heights)
        card = " < the card" if memory * _CHART_ROWS // peak == row else ""
        output.say_unbroken(f"{label:>9} |{cells}{card}")
    output.say_unbroken(f"{'':>9} +{'-' * points.index(peak) + '^':-<{len(points)}} calls")
    at = report["peak_at"]
    if at:
        where = at["where"] and f", at {at['where']}"
        output.say(f"The peak on the {report['soc']} is in {at['name']}{where}.")


def _size(count: int) -> str:
    return f"{count / 2**30:.1f} GiB" if count >= 1 << 30 else f"{count / 2**20:.1f} MiB"
