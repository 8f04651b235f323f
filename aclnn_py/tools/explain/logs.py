"""Finds the statuses and codes in a log, and puts the likeliest first cause first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from aclnn_py.tools.explain import catalog
from aclnn_py.tools.explain.catalog import MESSAGE_CODE, Explanation

MAX_BYTES = 256 << 20
# In the order in which they are listed.
ROLES = ("cause", "consequence", "label", "harmless")

# Waits that ran out, aborts, and what the clean-up after any failure runs into.
_CONSEQUENCES = {
    *(9, 107019, 107020, 507046, 507047, 507048, 507915, "EE1002", "EI0002", "EI0006", "EI0015"),
    *(21, 107022, 107023, 107035, 507011, 507023, 507057, 507903, "EE1009"),
    *(107002, 107003, "EE1001"),
}
# These only pass on that something else has failed, as do torch_npu's and those ending in 9999.
_LABELS = {4, 15, 16, 361001, 500000, 500001, 500002, 500003, 561000, "EZ9903"}
_HARMLESS = {100002, 100036, 100037, 507004, 507005, 507006, 507012}

_EXCERPT_CHARACTERS = 240
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_TIME = re.compile(r"(20\d\d-\d\d-\d\d)[-T ](\d\d:\d\d:\d\d)((?:[.,]\d{1,9}){0,2})")
_CANDIDATE = re.compile(
    rf"(?<!\w)(?:(?P<message>{MESSAGE_CODE})"
    r"|(?P<name>(?:ACL_ERROR|ACLNN_ERR|HCCL_E)_\w{1,60})"
    r"|(?<!\d[.,])(?P<number>[1235]\d{5}|0[xX]0{0,3}[0-9a-fA-F]{5})(?!\.\d))(?!\w)",
    re.ASCII,
)
# A bare number may be a size or a process. These words before it make it a status.
_SAYS_STATUS = re.compile(
    r"(?:code|status|ret|result|err(?:or|no)?|return(?:ed|s)?|fail(?:ed|s)?(?: with)?|错误码)"
    r"(?:\W{0,3}(?:is|was|为|是))?\W{0,5}$",
    re.IGNORECASE | re.ASCII,
)
_SAYS_OTHER = re.compile(
    r"(?:id|size|bytes|len\w*|count|num|step|line|port|shape)\W{0,4}$|\w\($", re.I
)
_SAYS_FAILURE = re.compile(r"error|fail|exception|refused", re.IGNORECASE)
_HCCL_STATUS = re.compile(
    r"(?:error code(?: is)?|ret(?:code)?)\W{1,4}(\d{1,2})(?![\w.]\w*\d|\w)", re.I
)


@dataclass
class Sighting:
    """A code, with the line in which it showed first."""

    explanation: Explanation
    line: int
    text: str
    time: str
    count: int = 0

    @property
    def role(self) -> str:
        code = self.explanation.code
        key = self.explanation.status or code
        if key in _HARMLESS or code.startswith("W"):
            return "harmless"
        if key in _LABELS or code.startswith("ERR") or code.endswith("9999"):
            return "label"
        return "consequence" if key in _CONSEQUENCES else "cause"


def find_codes(log: str) -> list[Sighting]:
    """By role, and then by time, since the logs of several ranks may have been joined."""
    found: dict[str, Sighting] = {}
    time = ""
    for number, line in enumerate(_COLOUR.sub("", log).split("\n"), 1):
        if stamp := _TIME.search(line):
            time = stamp[1] + stamp[2] + re.sub(r"\D", "", stamp[3])
        for explanation, at in dict(_codes_in(line)).items():
            known = found.get(explanation.code)
            if known is None or time < known.time:
                count = known.count if known else 0
                known = Sighting(explanation, number, _excerpt(line, at), time, count)
                found[explanation.code] = known
            known.count += 1
    return sorted(found.values(), key=lambda each: (ROLES.index(each.role), each.time, each.line))


def _codes_in(line: str) -> Iterator[tuple[Explanation, int]]:
    for match in _CANDIDATE.finditer(line):
        before, after = (
            line[max(match.start() - 80, 0) : match.start()],
            line[match.end() : match.end() + 80],
        )
        if match["message"]:
            explanation = catalog.explain_message(match["message"])
            if explanation.known or (explanation.advice and after.startswith((":", ")", "]"))):
                yield explanation, match.start()
        elif match["name"]:
            if number := catalog.numbers_by_name().get(match["name"]):
                yield catalog.explain_status(number), match.start()
        elif _is_status(explanation := catalog.explain_status(int(match[0], 0)), before, after):
            yield explanation, match.start()
    if "hccl" in line.lower():
        for match in _HCCL_STATUS.finditer(line):
            if (explanation := catalog.explain_status(int(match[1]))).known and explanation.status:
                yield explanation, match.start()


def _is_status(explanation: Explanation, before: str, after: str) -> bool:
    # The runtime's and the operators' numbers are too odd to turn up often by chance.
    is_odd = len(explanation.code) == 6 and explanation.code[1:3] in ("07", "61")
    if not (explanation.known or is_odd) or len(explanation.code) != 6:
        return False
    if _SAYS_STATUS.search(before[-30:]) or after.startswith(f" {explanation.name}"):
        return True
    if not explanation.known or _SAYS_OTHER.search(before[-12:]) or after.startswith(" bytes"):
        return False
    return not (before + after).strip() or (is_odd and bool(_SAYS_FAILURE.search(before + after)))


def _excerpt(line: str, at: int) -> str:
    start = max(0, min(at - _EXCERPT_CHARACTERS // 3, len(line) - _EXCERPT_CHARACTERS))
    end = start + _EXCERPT_CHARACTERS
    return "..." * bool(start) + line[start:end].strip() + "..." * (end < len(line))
