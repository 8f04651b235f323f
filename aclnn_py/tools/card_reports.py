"""What the reports on several cards have in common."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from aclnn_py.tools.output import BAD, DOUBTFUL, GOOD, emulator_notice, say

if TYPE_CHECKING:
    from aclnn_py.tools.workers.machine import Survey


def backend_notice(survey: Survey, caveat: str) -> None:
    """The top of a report. `caveat` says what the emulator's figures are worth."""
    if survey.emulated:
        emulator_notice(survey.reason)
        say(caveat, DOUBTFUL)
    else:
        say(f"Backend {survey.backend}: {survey.reason}")
    say()


def conclude(report: Mapping[str, Any], verdict: str) -> None:
    """The end of a report that has `problems`, `interrupted` and `ok`."""
    for problem in report["problems"]:
        say(f"Problem: {problem}", BAD)
    word = "INTERRUPTED, so far" if report["interrupted"] else "OK" if report["ok"] else "FAILED"
    say()
    say(f"{word}: {verdict}.", GOOD if report["ok"] else BAD)


def link_name(link: Mapping[str, Any]) -> str:
    """Such as "host to device 3, pinned"."""
    ends = (end if end == "host" else f"device {end}" for end in (link["from"], link["to"]))
    return " to ".join(ends) + (f", {link['memory']}" if link["memory"] else "")


def in_binary_units(nbytes: int) -> str:
    """Such as "1.5 GiB"."""
    power = min(max(nbytes.bit_length() - 1, 0) // 10, 4)
    return f"{nbytes / 1024**power:.4g} {('B', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"
