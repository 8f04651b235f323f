"""A report, for people and for programs."""

from __future__ import annotations

from typing import Any

from aclnn_py.tools import output
from aclnn_py.tools.doctor.findings import FAILED, OK, WARNING, Finding, Report
from aclnn_py.tools.output import Styled

_MARKS = {
    OK: Styled("ok", output.GOOD),
    WARNING: Styled("warning", output.DOUBTFUL),
    FAILED: Styled("FAILED", output.BAD),
}


def print_report(report: Report) -> None:
    if report.emulated:
        output.emulator_notice(report.reason)
        output.say()
    first = report.first_failure
    rows: list[list[str | Styled]] = []
    previous = None
    for finding in report.findings:
        check = finding.check if finding.check != previous else ""
        previous = finding.check
        # The first failure's remedy comes last, where the eye lands.
        advice = f"\nRemedy: {finding.remedy}." if finding.remedy and finding is not first else ""
        detail = f"{finding.detail.rstrip('.')}.{advice}" if advice else finding.detail
        rows.append([check, _MARKS[finding.status], detail])
    output.print_table([], rows)
    output.say()
    if report.interrupted:
        output.say("INTERRUPTED: the examination is not complete.", output.BAD)
    if report.ok:
        output.say(_verdict(report), output.GOOD)
        return
    if report.unchecked:
        output.say(f"Not checked: {', '.join(report.unchecked)}.")
        output.say()
    if first is None:
        return
    output.say(f"First broken link: {first.check}", output.BAD)
    output.say(first.detail, indent=2)
    output.say("Remedy", output.HEADING)
    output.say(f"{first.remedy}.", indent=2)


def json_fields(report: Report) -> dict[str, Any]:
    first = report.first_failure
    return {
        "ok": report.ok,
        "interrupted": report.interrupted,
        "backend": report.backend,
        "emulated": report.emulated,
        "reason": report.reason,
        "first_failure": first and _fields(first),
        "findings": list(map(_fields, report.findings)),
        "unchecked": report.unchecked,
    }


def _fields(finding: Finding) -> dict[str, str]:
    return {name: getattr(finding, name) for name in ("check", "status", "detail", "remedy")}


def _verdict(report: Report) -> str:
    warnings = sum(each.status == WARNING for each in report.findings)
    caveat = f", with {output.counted(warnings, 'warning')}" if warnings else ""
    if report.emulated:
        return f"The emulator works{caveat}. That says nothing about any NPU."
    return f"Every link holds{caveat}. Next: aclnn-py selftest --backend npu"
