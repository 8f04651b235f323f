"""What differs between two reports of one kind, and whether it is worse."""

from __future__ import annotations

import collections
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeVar

from aclnn_py.tools import timing
from aclnn_py.tools.card_reports import in_binary_units, link_name
from aclnn_py.tools.compare.reports import Report, did_not_start, kind_of

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Verdict = Literal["worse", "better", "changed"]

_FACTS = {
    "backend": "backend",
    "soc": "chip",
    "cann_version": "CANN version",
    "driver_version": "driver version",
    "ran": "what ran",
}
_SEVERITY = {"ok": 0, "warning": 1, "failed": 2}
# For reports that give none: a call is rarely over 5% off the median.
_USUAL_SPREAD = [0.95, 1.05]
# Less memory than this share of what was tested before is a loss, not the usual coming and going.
_LEAST_TESTED_SHARE = 0.9


class Change(NamedTuple):
    verdict: Verdict
    what: str
    old: Any
    new: Any


def changes_between(old: Report, new: Report, margin: float) -> Iterator[Change]:
    """`margin` is the share by which a time must differ, beyond its own noise."""
    if did_not_start(old) or did_not_start(new):
        verdict: Verdict = "worse" if did_not_start(new) else "better" if new["ok"] else "changed"
        yield Change(verdict, "the run", *(each.get("error", "it ran") for each in (old, new)))
        return
    for key, what in _FACTS.items():
        if key in old and key in new and old[key] != new[key]:
            yield Change("changed", what, old[key], new[key])
    if old.get("emulated") != new.get("emulated"):
        where = ("the emulator" if each.get("emulated") else "an NPU" for each in (old, new))
        yield Change("worse" if new.get("emulated") else "changed", "it ran on", *where)
    if new.get("interrupted"):
        yield Change("worse", "the run", "-", "interrupted, so it shows only a part")
    yield from _troubles(*({(each,): each for each in it.get("problems", ())} for it in (old, new)))
    kind = kind_of(new)
    if kind.startswith("bench"):
        yield from _bench(old, new, margin)
    else:
        yield from {"doctor": _doctor, "selftest": _selftest, "memtest": _memtest}[kind](old, new)


def _doctor(old: Report, new: Report) -> Iterator[Change]:
    for what, before, after in _paired(_links_of(old), _links_of(new)):
        if before and after:
            step = after[0] - before[0]
            if step or before[1] != after[1]:
                verdict: Verdict = "worse" if step > 0 else "better" if step else "changed"
                yield Change(
                    verdict, what, _only_in(before[1], after[1]), _only_in(after[1], before[1])
                )
        elif after:
            yield Change("worse" if after[0] else "changed", what, None, "; ".join(after[1]))
        elif before:
            is_lost_chip = what.startswith("chip")
            verdict = (
                "worse" if is_lost_chip else "better" if before[0] and new["ok"] else "changed"
            )
            yield Change(verdict, what, "; ".join(before[1]), None)


def _links_of(report: Report) -> dict[str, tuple[int, list[str]]]:
    """For each link of the chain, and each chip, the worst status and the details."""
    links: dict[str, tuple[int, list[str]]] = {}
    for finding in report["findings"]:
        device = re.search(r"(?:^|while .* )(device \d+)", finding["detail"][:200])
        what = f"{finding['check']}, {device[1]}" if device else finding["check"]
        # Free memory comes and goes.
        detail = re.sub(
            r"^device \d+: |(?<= )[\d.]+ of (?=[\d.]+ GiB free)|(?<=GiB) free",
            "",
            finding["detail"],
        )
        severity = _SEVERITY.get(finding["status"], 2)
        worst, details = links.get(what, (0, []))
        details.append(f"{finding['status']}: {detail}" if severity else detail)
        links[what] = max(worst, severity), details
    return links


def _only_in(details: list[str], others: list[str]) -> str | None:
    known = set(others)
    return "; ".join(each for each in details if each not in known) or None


def _selftest(old: Report, new: Report) -> Iterator[Change]:
    counts = ({_device(each): each for each in it["devices"]} for it in (old, new))
    for what, before, after in _paired(*counts):
        if not (before and after):
            yield _presence(what, before, after)
        elif before["passed"] != after["passed"]:
            yield Change("changed", f"cases passed on {what}", before["passed"], after["passed"])
    failures = [_cases(each["failures"]) for each in (old, new)]
    # A case that did not run again has not been mended.
    is_complete = not (new.get("interrupted") or new.get("problems"))
    is_complete = is_complete and old.get("ran") == new.get("ran")
    for change in _troubles(*failures):
        yield (
            change
            if change.verdict != "better" or is_complete
            else change._replace(verdict="changed")
        )
    for change in _troubles(*(_cases(each["known_differences"]) for each in (old, new))):
        yield change._replace(verdict="changed", what=f"known difference: {change.what}")
    lacking = (
        {
            (name,): reason.replace("_", " ")
            for reason in ("not_installed", "other_signature")
            for name in each["unjudged_operators"].get(reason, ())
        }
        for each in (old, new)
    )
    for change in _troubles(*lacking):
        # With other cases, the old run may never have asked for it.
        yield change if old.get("ran") == new.get("ran") else change._replace(verdict="changed")


def _cases(cases: list[dict[str, Any]]) -> dict[tuple[Any, ...], str]:
    """By description, as a sample's number changes with our release."""
    rows = (
        (
            f"{each['op']} ({each['why'] or each['place'].rpartition('/')[2]}) on {_device(each)}",
            each,
        )
        for each in cases
    )
    return {key: f"{each['outcome']}: {each['detail']}" for key, each in _numbered(rows).items()}


def _memtest(old: Report, new: Report) -> Iterator[Change]:
    cards = ({f"device {each['device']}": each for each in it["devices"]} for it in (old, new))
    for what, before, after in _paired(*cards):
        if not (before and after):
            yield _presence(what, before, after)
        if after:
            yield from _troubles(_memory_faults(what, before), _memory_faults(what, after))
        if before and after:
            sizes = before["tested_bytes"], after["tested_bytes"]
            if min(sizes) < _LEAST_TESTED_SHARE * max(sizes):
                yield Change("changed", f"memory tested on {what}", *map(in_binary_units, sizes))


def _memory_faults(what: str, card: dict[str, Any] | None) -> dict[tuple[Any, ...], str]:
    if card is None or card["ok"]:
        return {}
    faults = {(f"{what}, offset {each['offset']:#x}",): each["detail"] for each in card["faults"]}
    return faults | ({(what,): card["error"] or "failed"} if card["error"] or not faults else {})


def _bench(old: Report, new: Report, margin: float) -> Iterator[Change]:
    slow = (
        {(f"device {at}",): "slower than its peers" for at in it.get("slow_devices", ())}
        for it in (old, new)
    )
    yield from _troubles(*slow)
    # Two reports of one card each may be of different cards.
    is_one_card = all(each.get("device") is not None for each in (old, new))
    if is_one_card and old["device"] != new["device"]:
        yield Change("changed", "device", old["device"], new["device"])
    for (what, _), before, after in _paired(_timed(old, is_one_card), _timed(new, is_one_card)):
        if after and after["error"] and not (before and before["error"]):
            yield Change("worse", what, before and _time(before), after["error"])
        elif not (before and after):
            yield _presence(what, before, after)
        elif before["error"] and not after["error"]:
            yield Change("better", what, before["error"], _time(after))
        elif "latency_us" in before and "latency_us" in after and not after["error"]:
            before, after = ({"spread": _USUAL_SPREAD} | each for each in (before, after))
            ratio = f" ({after['latency_us'] / max(before['latency_us'], 1e-3):.2f} times)"
            if timing.exceeds(timing.fastest(after), timing.upper_quartile(before), margin):
                yield Change("worse", what, _time(before), _time(after) + ratio)
            elif timing.exceeds(timing.fastest(before), timing.upper_quartile(after), margin):
                yield Change("better", what, _time(before), _time(after) + ratio)


def _timed(report: Report, is_one_card: bool) -> dict[tuple[Any, ...], dict[str, Any]]:
    if "links" in report:
        return _numbered((link_name(each), each) for each in report["links"])
    rows = []
    for each in report["results"]:
        where = "" if is_one_card else f" on device {each.get('device', report['device'])}"
        line = str(each.get("place", "")).rpartition("/")[2]
        rows.append((each["name"] + f" ({line})" * bool(line) + where, each))
    return _numbered(rows)


def _time(figures: dict[str, Any]) -> str:
    return f"{figures['latency_us']:,.0f} us" if "latency_us" in figures else "not timed"


def _device(row: dict[str, Any]) -> str:
    return f"{row['soc']} device {row['device']}"


def _presence(what: str, before: object, after: object) -> Change:
    if after:
        return Change("changed", what, None, "is in the new report only")
    return Change("worse", what, "was in the old report", None)


def _troubles(old: dict[tuple[Any, ...], str], new: dict[tuple[Any, ...], str]) -> Iterator[Change]:
    """What is wrong in only one of the two. A key starts with what it is about."""
    for key, before, after in _paired(old, new):
        if before is None or after is None:
            what = "problem" if key[0] in (before, after) else key[0]
            yield Change("better" if after is None else "worse", what, before, after)


def _numbered(rows: Iterable[tuple[str, Value]]) -> dict[tuple[Any, ...], Value]:
    """Rows with the same name are told apart by their order."""
    seen: collections.Counter[str] = collections.Counter()
    numbered: dict[tuple[Any, ...], Value] = {}
    for name, row in rows:
        seen[name] += 1
        numbered[name, seen[name]] = row
    return numbered


def _paired(
    old: dict[Key, Value], new: dict[Key, Value]
) -> Iterator[tuple[Key, Value | None, Value | None]]:
    return ((key, old.get(key), new.get(key)) for key in old | new)
