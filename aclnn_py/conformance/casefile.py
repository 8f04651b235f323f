"""Files of cases: one JSON object a line, or a JSON array, as people save and edit them."""

from __future__ import annotations

import collections
import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from aclnn_py.abi.chips import ASCEND_910B
from aclnn_py.abi.text import TextError, read_text
from aclnn_py.conformance import atk
from aclnn_py.conformance.casejson import (
    FieldError,
    FindSignature,
    NotEmulated,
    case_from_json,
    emulated_signature,
)
from aclnn_py.conformance.encoding import case_to_json
from aclnn_py.operators.kit.sampling.case import Case

MAX_BYTES = 32 << 20
MAX_PROBLEMS = 20

# What may stand between cases: white space, commas, comments, and the marks of joined files.
_FILLER = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:#|//)[^\n]*)*")
_NEXT_RECORD = re.compile(r'^[ \t]*\{.*"op"|^\{', re.MULTILINE)


class CaseFileError(ValueError):
    """A case file cannot be used. Each line of the message is one problem."""


class NumberedCase(NamedTuple):
    place: str
    case: Case

    @property
    def op(self) -> str:
        return self.case.op


class Unusable(NamedTuple):
    """A case that is skipped. `outcome` is "not_emulated" or "not_understood"."""

    place: str
    op: str
    outcome: str
    reason: str


def read_cases(
    path: str | os.PathLike[str], find_signature: FindSignature = emulated_signature
) -> list[NumberedCase]:
    """The cases of a file that can run."""
    return [each for each in read_file(path, find_signature) if isinstance(each, NumberedCase)]


def read_file(
    path: str | os.PathLike[str],
    find_signature: FindSignature = emulated_signature,
    soc: str = ASCEND_910B.soc,
    notify: Callable[[str], object] | None = None,
) -> list[NumberedCase | Unusable]:
    """Every case of a file, each with a place such as "line 3"; or else CaseFileError.

    `soc` is the chip whose rules give the outputs that an ATK case leaves out.
    """
    name = os.fspath(path)
    try:
        text = read_text(path, MAX_BYTES, notify=notify)
    except OSError as error:
        raise CaseFileError(f"{name}: {error.strerror}") from None
    except TextError as error:
        raise CaseFileError(str(error)) from None
    cases: list[NumberedCase | Unusable] = []
    problems = []
    for place, record in _records(text):
        try:
            if isinstance(record, ValueError):
                raise record
            if atk.is_atk(record):
                case = atk.case_from_atk(record, os.path.basename(name), find_signature, soc)
            else:
                case = case_from_json(record, find_signature, Path(name).parent)
            cases.append(NumberedCase(place, case))
        except atk.NotUnderstood as error:
            cases.append(Unusable(place, error.op, "not_understood", str(error)))
        except NotEmulated as error:
            reason = f"{error.name} is neither emulated nor installed"
            cases.append(Unusable(place, error.name, "not_emulated", reason))
        except ValueError as error:
            problems.append(f"{name}, {place}: {error}")
        except RecursionError:
            problems.append(f"{name}, {place}: it is nested too deeply")
        if len(problems) == MAX_PROBLEMS:
            problems.append(f"{name}: stopped reading after {MAX_PROBLEMS} problems")
            break
    if problems or not cases:
        raise CaseFileError("\n".join(problems) or f"{name}: it holds no case")
    return cases


def case_line(case: Case, **notes: str) -> str:
    """The case as a line of a file. Readers pass over the `notes`."""
    return json.dumps(case_to_json(case) | notes, allow_nan=False) + "\n"


def _records(text: str) -> Iterator[tuple[str, Any]]:
    """Each case's place, with its JSON value or the ValueError that reading it gave."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    at = counted_to = number = last_line = 0
    line, in_array = 1, False
    while (at := _skip_filler(text, at)) < len(text):
        line += text.count("\n", counted_to, at)
        counted_to = at
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        number += 1
        place = f"line {line}, case {number}" if line == last_line else f"line {line}"
        last_line = line
        try:
            record, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            yield place, _unreadable(error, line)
            following = _NEXT_RECORD.search(text, at + 1)
            if following is None:
                return
            at = following.start()
        else:
            yield place, record
    if in_array:
        yield f"line {line}", ValueError("the array is not closed; the file may be cut short")


def _skip_filler(text: str, at: int) -> int:
    filler = _FILLER.match(text, at)
    return filler.end() if filler else at


def _unreadable(error: Exception, line: int) -> ValueError:
    if isinstance(error, FieldError):
        return error
    if isinstance(error, RecursionError):
        return ValueError("it is nested too deeply")
    if not isinstance(error, json.JSONDecodeError):
        return ValueError("a number has too many digits")
    where = f"column {error.colno}"
    if error.lineno != line:
        where = f"line {error.lineno}, {where}"
    what = error.msg.removesuffix(" at")
    return ValueError(f"it is not valid JSON: {what[0].lower()}{what[1:]} at {where}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        key, _ = collections.Counter(key for key, _ in pairs).most_common(1)[0]
        raise FieldError(key, "it is given twice")
    return record
