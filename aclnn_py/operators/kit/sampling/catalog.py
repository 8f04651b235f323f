"""Each operator's samples, by name. They lie in samples/, under the name of its module."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.registry import PACKAGE
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.expected import Reference

Sampler: TypeAlias = Callable[[Chip], Iterable[Case]]


class Entry(NamedTuple):
    sampler: Sampler
    reference: Reference | None


_entries: dict[str, Entry] = {}
# They win over ours.
user_samples: dict[str, tuple[list[Case], Reference | None]] = {}


def samples(op: str, reference: Reference | None) -> Callable[[Sampler], Sampler]:
    """Declare a generator of an operator's samples on a chip.

    The valid ones cover each dtype that the operator declares for that chip. `reference` computes
    the outputs in float64 from the formula, and shares no code with the kernel.
    """

    def declare(sampler: Sampler) -> Sampler:
        if op in _entries:
            raise ValueError(f"{op} has two sets of samples")
        _entries[op] = Entry(sampler, reference)
        return sampler

    return declare


def set_user_samples(op: str, cases: list[Case] | None, reference: Reference | None = None) -> None:
    """With None for `cases`, ours apply again."""
    if cases is None:
        user_samples.pop(op, None)
    else:
        user_samples[op] = cases, reference


def samples_module(op: str) -> str:
    family, module = MODULES[op].split(".")
    return f"{PACKAGE}.{family}.samples.{module}"


def _entry(op: str) -> Entry | None:
    if op in user_samples:
        cases, reference = user_samples[op]
        return Entry(lambda chip: cases, reference)
    if op not in _entries and op in MODULES:
        importlib.import_module(samples_module(op))
    return _entries.get(op)


def sampled_operators() -> list[str]:
    without = {op for op, (cases, _) in user_samples.items() if not cases}
    return sorted({*MODULES, *_entries, *user_samples} - without)


def cases_of(op: str, chip: Chip, *, emulator_only: bool = False) -> list[Case]:
    """The samples that hold on a chip too; with `emulator_only`, the others."""
    entry = _entry(op)
    make = _numbered.__wrapped__ if op in user_samples else _numbered
    cases = make(op, chip, entry.sampler) if entry else ()
    return [case for case in cases if case.is_emulator_only == emulator_only]


@functools.cache
def _numbered(op: str, chip: Chip, sampler: Sampler) -> tuple[Case, ...]:
    cases = enumerate(sampler(chip))
    return tuple(replace(case, op=op, soc=chip.soc, seed=seed) for seed, case in cases)


def reference_of(op: str) -> Reference | None:
    entry = _entry(op)
    return entry.reference if entry else None
