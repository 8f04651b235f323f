"""The files that `--cases` names, for the commands that have it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from aclnn_py.conformance.casefile import CaseFileError, NumberedCase, Unusable
from aclnn_py.tools import options, output
from aclnn_py.tools.output import UsageError

_SHOWN = 5


class CaseFiles(NamedTuple):
    """Each place starts with its file. `notes` have been printed on standard error."""

    cases: list[NumberedCase]
    unusable: list[Unusable]
    notes: list[str]


def read_case_files(
    paths: Sequence[str], filters: Sequence[str], read: Callable[[str], Iterable[object]]
) -> CaseFiles:
    """The cases of the operators that `filters` choose. One bad case is a UsageError."""
    entries: list[NumberedCase | Unusable] = []
    notes: list[str] = []
    problems: list[str] = []
    for file in (file for path in paths for file in _files_at(path)):
        for each in read(file):
            if isinstance(each, NumberedCase | Unusable):
                entries.append(each._replace(place=f"{file}, {each.place}"))
            elif isinstance(each, CaseFileError):
                problems += str(each).split("\n")
            else:
                notes.append(str(each))
    for note in notes:
        output.warn(note)
    if problems:
        raise UsageError("\n  ".join(["nothing ran, because of the case files:", *problems]))
    if entries:
        chosen = set(options.chosen_operators(filters, sorted({each.op for each in entries})))
        entries = [each for each in entries if each.op in chosen]
    cases = [each for each in entries if isinstance(each, NumberedCase)]
    return CaseFiles(cases, [each for each in entries if isinstance(each, Unusable)], notes)


def print_unusable(unusable: Sequence[Unusable]) -> None:
    if not unusable:
        return
    rest = "; --json lists them all" if len(unusable) > _SHOWN else ""
    output.say(f"Skipped {output.counted(len(unusable), 'case')} that cannot run{rest}:")
    for each in unusable[:_SHOWN]:
        output.say(f"{each.place}: {each.reason}", indent=2)


def _files_at(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    try:
        names = sorted(name for name in os.listdir(path) if not name.startswith("."))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    names = [name for name in names if name.lower().endswith((".jsonl", ".json"))]
    if not names:
        raise UsageError(f"the folder {path} has no .jsonl or .json file")
    return [os.path.join(path, name) for name in names]
