"""Known differences, and the results as text or JSON."""

from __future__ import annotations

import collections
import dataclasses
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aclnn_py.abi.chips import parse_chip
from aclnn_py.abi.text import read_text
from opinfo_support.verdicts import FAILURES, Result, Verdict

KNOWN_DIFFERENCES = Path(__file__).with_name("known_differences.txt")
_GRADIENT = "grad:"
_EXPLAINED = (*FAILURES, Verdict.KNOWN_DIFFERENCE, Verdict.CHIP_REFUSES, Verdict.TORCH_NPU_REJECTS)


class Difference(NamedTuple):
    reason: str
    # Every wrong sample's message must hold one, so that the reason excuses nothing else.
    symptoms: Sequence[str]


def known_differences(soc: str, backward: bool, dtype: str = "float32") -> dict[str, Difference]:
    """The entries whose results, or gradients, are known to differ from PyTorch on this chip."""
    family = parse_chip(soc).family
    reasons = {}
    for number, line in enumerate(read_text(KNOWN_DIFFERENCES, 1 << 20).splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("|")]
        if len(fields) < 3 or fields[1] not in ("both", "910B", "950") or not all(fields):
            raise ValueError(f"{KNOWN_DIFFERENCES}:{number}: expected 'entries | chip | reason'")
        if fields[1] in ("both", family):
            for name, _, dtypes in (each.partition("@") for each in fields[0].split()):
                if not dtypes or dtype in dtypes.split(","):
                    reasons[name] = Difference(fields[2], fields[3:])
    return {
        name.removeprefix(_GRADIENT): difference
        for name, difference in reasons.items()
        if name.startswith(_GRADIENT) == backward
    }


def excused(result: Result, known: Mapping[str, Difference]) -> Result:
    if result.verdict not in FAILURES or result.name not in known:
        return result
    reason, symptoms = known[result.name]
    for message in result.differences or [result.detail]:
        if symptoms and not any(symptom in message for symptom in symptoms):
            return dataclasses.replace(result, detail=message)
    detail = f"{reason} ({result.detail})"
    return dataclasses.replace(result, verdict=Verdict.KNOWN_DIFFERENCE, detail=detail)


def wanted_operators(results: Sequence[Result]) -> list[tuple[str, list[str]]]:
    """What is not emulated, with the entries that stop there; the most wanted first."""
    waiting = collections.defaultdict(list)
    for result in results:
        for operator in result.missing:
            waiting[operator].append(result.name)
    return sorted(waiting.items(), key=lambda pair: (-len(pair[1]), pair[0]))


def as_json(soc: str, results: Sequence[Result]) -> dict[str, Any]:
    counts = collections.Counter(result.verdict for result in results)
    return {
        "version": 1,
        "soc": parse_chip(soc).soc,
        "counts": {verdict.value: counts[verdict] for verdict in Verdict},
        "missing": dict(wanted_operators(results)),
        "entries": [
            {**dataclasses.asdict(result), "verdict": result.verdict.value} for result in results
        ],
    }


def as_text(soc: str, results: Sequence[Result], known: Mapping[str, Difference]) -> str:
    groups = {verdict: [each for each in results if each.verdict is verdict] for verdict in Verdict}
    groups = {verdict: group for verdict, group in groups.items() if group}
    lines = []
    for verdict, group in reversed(groups.items()):
        lines.append(f"{verdict.value}:")
        if verdict in _EXPLAINED:
            lines += [f"  {each.name}: {each.detail}" for each in group]
        else:
            lines.append(_wrapped(" ".join(each.name for each in group)))
    if wanted := wanted_operators(results):
        lines.append("missing operators, by the number of entries that stop at each:")
        lines += [_wrapped(f"{len(names)} {what}: {' '.join(names)}") for what, names in wanted]
    if stale := [each.name for each in groups.get(Verdict.RIGHT, ()) if each.name in known]:
        lines.append(f"right, yet listed in {KNOWN_DIFFERENCES.name}: {' '.join(stale)}")
    lines.append(f"\n{len(results)} entries on {parse_chip(soc).soc}")
    lines += [f"{len(group):5} {verdict.value}" for verdict, group in groups.items()]
    return "\n".join(lines)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="  ")
