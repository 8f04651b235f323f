"""One chip's report, from the journals of a job's processes."""

from __future__ import annotations

import collections
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aclnn_py.emulator.watch import journal
from aclnn_py.emulator.watch.journal import Entry, Memory
from aclnn_py.tools.jobs.running import Ending

FINDINGS = ("refused", "not_emulated", "cpu_fallbacks", "may_differ", "guessed")
# Of the card's memory, as in dropin/c/watch.c. Workspaces and CANN's reserve may take the rest.
NEAR = 0.9
CHART_POINTS = 60
_SHAPES_KEPT = 5


@dataclass
class Usage:
    """The memory of one device in one process. Time counts that process's calls and copies."""

    changes: list[tuple[int, int]] = field(default_factory=list)
    duration: int = 0
    peak: int = 0
    peak_at: Entry | None = None

    def chart(self) -> list[int]:
        """The most in use during each of equal spans of time."""
        points, level, done = [0] * CHART_POINTS, 0, 0
        for time, total in [*self.changes, (self.duration, 0)]:
            point = min(time * CHART_POINTS // max(self.duration, 1), CHART_POINTS - 1)
            points[done + 1 : point + 1] = [level] * (point - done)
            points[point], level, done = max(points[point], total), total, point
        return points


class Tally:
    def __init__(self, folder: Path) -> None:
        self.counts = collections.Counter[Entry]()
        self.usages: list[Usage] = []
        self.most_refused = 0
        self.processes = 0
        for path in sorted(folder.glob("*.journal")):
            self._add(journal.read(path))

    def _add(self, lines: Iterable[Entry | Memory]) -> None:
        usages = collections.defaultdict[int, Usage](Usage)
        time, latest = 0, None
        # Memory is allocated just before the call that needs it.
        rising: dict[int, Usage] = {}
        for line in lines:
            if isinstance(line, Entry):
                self.counts[line] += 1
                if line.kind in ("operators", "copies"):
                    time, latest = time + 1, line
                    while rising:
                        rising.popitem()[1].peak_at = line
            elif not line.is_granted:
                self.most_refused = max(self.most_refused, line.total)
            else:
                usage = usages[line.device]
                usage.changes.append((time, line.total))
                if line.total > usage.peak:
                    usage.peak, usage.peak_at, rising[line.device] = line.total, latest, usage
        for usage in usages.values():
            usage.duration = time
        self.usages += usages.values()
        self.processes += bool(usages or time)


def chip_report(
    folder: Path, soc: str, memory: int | None, ending: Ending, fatal: Collection[str]
) -> dict[str, Any]:
    """`memory` is the card's, if that is known. Findings of the `fatal` kinds fail the job."""
    tally = Tally(folder)
    fullest = max(tally.usages, key=lambda usage: usage.peak, default=Usage())
    finished = not ending.status and not ending.was_stopped
    needed = fullest.peak if finished else max(fullest.peak, tally.most_refused)
    # A job that ended early may not have reached its peak.
    fits = None if memory is None or (needed <= memory and not finished) else needed <= memory
    findings = {kind: _findings(tally.counts, kind) for kind in FINDINGS}
    operators = collections.Counter[str]()
    for entry, count in tally.counts.items():
        if entry.kind == "operators":
            operators[entry.name] += count
    at = fullest.peak_at
    return {
        "soc": soc,
        "ok": finished and not any(findings[kind] for kind in fatal),
        "finished": finished,
        "exit_status": ending.status,
        "ending": "was interrupted" if ending.was_stopped else ending.words,
        "processes": tally.processes,
        "fits": fits,
        "near": bool(fits and memory and needed > NEAR * memory),
        "peak_bytes": fullest.peak,
        "memory_bytes": memory,
        "peak_at": at and {"name": at.name, "where": _relative(at.where)},
        "memory_over_time": fullest.chart(),
        "operators": [{"name": name, "calls": operators[name]} for name in sorted(operators)],
        **findings,
    }


def _findings(counts: collections.Counter[Entry], kind: str) -> list[dict[str, Any]]:
    """One for each operator and line, the most frequent first."""
    groups = collections.defaultdict[tuple[str, str], list[Entry]](list)
    for entry, _ in counts.most_common():
        if entry.kind == kind:
            groups[entry.name, entry.where].append(entry)
    findings: list[dict[str, Any]] = [
        {
            "name": name,
            "calls": sum(counts[entry] for entry in entries),
            "shapes": [*dict.fromkeys(each.shapes for each in entries if each.shapes)][
                :_SHAPES_KEPT
            ],
            "where": _relative(where),
            "cause": entries[0].cause,
            "advice": entries[0].advice,
        }
        for (name, where), entries in groups.items()
    ]
    return sorted(findings, key=lambda finding: -finding["calls"])


def _relative(where: str) -> str:
    return where.removeprefix(os.path.join(os.getcwd(), ""))
