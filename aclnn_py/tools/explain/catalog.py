"""Looks statuses and the codes of messages up, in meanings.py and the two tables beside it."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from importlib import resources
from typing import NamedTuple

from aclnn_py.abi.status import Status
from aclnn_py.tools.explain.meanings import BLAME, MEANINGS, PARTS

# CANN's, such as EZ1001 (W marks a warning), and torch_npu's, such as ERR00100.
MESSAGE_CODE = r"(?:ERR[0-9]{5}|[EW][0-9A-Z][0-9]{4})"


class Explanation(NamedTuple):
    """Its fields are those of the JSON report. A message's code has no `status`."""

    code: str
    status: int | None
    known: bool
    name: str | None
    cann_name: str | None
    meaning: str
    causes: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()


def explain_status(number: int) -> Explanation:
    if known := statuses().get(number):
        return known
    blame, part = BLAME.get(number // 100_000), PARTS.get(number // 1000 % 100)
    meaning = f"Its range suggests {blame}" + (f", reported by {part}." if part else ".")
    if blame is None:
        meaning = (
            "CANN's statuses have six digits and start with 1, 2, 3 or 5, and HCCL's run from 1 "
            "to 24, so this is not one."
        )
    return Explanation(str(number), number, False, None, None, meaning)


def explain_message(code: str) -> Explanation:
    """Of a code that we do not know, its first two characters tell the part of CANN."""
    exact = f"ERR??{code[5:]}" if code.startswith("ERR") else code
    unknown = "No part of CANN that we know has such codes.", ()
    meaning, advice = _messages().get(exact) or _messages().get(f"{code[:2]}????", unknown)
    return Explanation(code, None, exact in _messages(), None, None, meaning, advice, advice)


@functools.cache
def statuses() -> dict[int, Explanation]:
    ours = {int(status): status.name for status in Status}
    found = {}
    for code, text, advice in _rows("statuses.txt"):
        number, (cann_name, meaning) = int(code), text.split(" ", 1)
        name = ours.get(number) or cann_name.removeprefix("ACL_ERROR_")
        found[number] = Explanation(code, number, True, name, cann_name, meaning, advice, advice)
    for status, (meaning, causes) in MEANINGS.items():
        number = int(status)
        names = status.name, _cann_name(status)
        found[number] = Explanation(str(number), number, True, *names, meaning, causes)
    return found


@functools.cache
def numbers_by_name() -> dict[str, int]:
    rows = statuses().items()
    names = {str(name): number for number, each in rows for name in (each.name, each.cann_name)}
    return names | dict.fromkeys(
        ("ACLNN_SUCCESS", "ACL_ERROR_NONE", "ACL_RT_SUCCESS", "HCCL_SUCCESS"), 0
    )


def is_message_code(text: str) -> bool:
    return bool(re.fullmatch(MESSAGE_CODE, text))


@functools.cache
def _messages() -> dict[str, tuple[str, tuple[str, ...]]]:
    rows = _rows("messages.txt")
    return {code: (text, advice) for codes, text, advice in rows for code in codes.split(",")}


def _rows(file_name: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each row's first word, the rest of it, and its paragraph's advice."""
    text = (resources.files(__package__) / file_name).read_text(encoding="utf-8")
    for paragraph in text.split("\n\n")[1:]:
        rows = [line.split(" ", 1) for line in paragraph.splitlines()]
        advice = tuple(rest for first, rest in rows if first == ">")
        yield from ((first, rest, advice) for first, rest in rows if first != ">")


def _cann_name(status: Status) -> str:
    if status is Status.SUCCESS:
        return "ACL_SUCCESS"
    if status.name.startswith(("ACL_", "RT_")):
        return f"ACL_ERROR_{status.name.removeprefix('ACL_')}"
    return f"ACLNN_ERR_{status.name}"
