"""Reads a saved report, and checks that it has what `compare` relies on."""

from __future__ import annotations

import json
from typing import Any, TypeAlias

from aclnn_py.abi.text import TextError, read_text
from aclnn_py.tools import output
from aclnn_py.tools.output import UsageError

Report: TypeAlias = dict[str, Any]

MAX_BYTES = 64 << 20
COMMANDS = ("doctor", "selftest", "bench", "memtest")

_NUMBER, _NULL = (int, float), type(None)
_TEXT = (str, _NULL)
_TIMES = {"error": _TEXT, "latency_us?": _NUMBER, "spread?": [_NUMBER]}
_CASE = {"op": str, "soc": str, "device": int, "place": str, "why": str, "outcome": str}
_COUNTS = {"soc": str, "device": int, "passed": int, "failed": int, "skipped": int}
# A key with "?" came after the first release, or is not always there.
_SHAPES: dict[str, dict[str, Any]] = {
    "doctor": {"findings": [{"check": str, "status": str, "detail": str}]},
    "selftest": {
        "failures": [_CASE | {"detail": str}],
        "known_differences": [_CASE | {"detail": str}],
        "devices": [_COUNTS],
        "unjudged_operators": {"not_installed?": [str], "other_signature?": [str]},
    },
    "bench": {
        "results": [_TIMES | {"name": str, "shape?": str, "device?": int}],
        "device": (int, _NULL),
        "slow_devices?": [int],
    },
    "bench --links": {
        "links": [
            _TIMES | {"from": (int, str), "to": (int, str), "memory": _TEXT, "verified": bool}
        ]
    },
    "memtest": {
        "devices": [
            {"device": int, "ok": bool, "error": _TEXT, "tested_bytes": int}
            | {"faults": [{"offset": int, "detail": str}]}
        ]
    },
}


def read_report(path: str) -> Report:
    try:
        report = json.loads(read_text(path, MAX_BYTES, notify=output.warn))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except TextError as error:
        raise UsageError(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON ({error}); save a report with --json") from None
    command = report.get("command") if isinstance(report, dict) else None
    if command not in COMMANDS:
        what = f"a report of {command[:40]}" if isinstance(command, str) else "not a report"
        raise UsageError(f"{path} is {what}; compare takes those of {', '.join(COMMANDS)}")
    if report.get("version") != output.JSON_VERSION:
        version = f"{report.get('version')!r:.40}"
        raise UsageError(f"{path} has version {version}; this aclnn_py reads {output.JSON_VERSION}")
    shape = {"error": str} if did_not_start(report) else _SHAPES[kind_of(report)]
    try:
        _check(report, {"ok": bool, "problems?": [str], **shape}, "")
    except ValueError as error:
        raise UsageError(f"{path} is damaged: {error}") from None
    return dict(report)


def kind_of(report: Report) -> str:
    return (
        "bench --links"
        if report["command"] == "bench" and "links" in report
        else str(report["command"])
    )


def did_not_start(report: Report) -> bool:
    return bool(report.get("error"))


def _check(value: Any, shape: Any, where: str) -> None:
    kinds = type(shape) if isinstance(shape, dict | list) else shape
    is_odd_number = isinstance(value, int | float) and not -1 < value < 1e300
    if not isinstance(value, kinds) or is_odd_number:
        raise ValueError(f"{where.lstrip('.')} is {value!r:.40}")
    if isinstance(shape, list):
        if where.endswith("spread") and len(value) != 2:
            raise ValueError(f"{where.lstrip('.')} is not two numbers")
        for at, member in enumerate(value):
            _check(member, shape[0], f"{where}[{at}]")
    elif isinstance(shape, dict):
        for key, member in shape.items():
            name = key.removesuffix("?")
            if name in value:
                _check(value[name], member, f"{where}.{name}")
            elif name == key:
                raise ValueError(f"{f'{where}.{name}'.lstrip('.')} is missing")
