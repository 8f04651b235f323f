"""The words in which tools/samples describes operators, and the list of all that it describes."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import aclnn_py.tools.samples
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.formats import FormatLike
from aclnn_py.binding.specs import ShapeLike, TensorSpec
from aclnn_py.tools.conformance.case import Case, TensorCase
from aclnn_py.tools.conformance.expected import Reference

Sampler: TypeAlias = Callable[[Chip], Iterable[Case]]


class Entry(NamedTuple):
    sampler: Sampler
    reference: Reference | None


_entries: dict[str, Entry] = {}


def samples(op: str, reference: Reference | None) -> Callable[[Sampler], Sampler]:
    """Declare a generator of an operator's samples on a chip.

    The valid ones cover each dtype that the operator declares for that chip. `reference` computes
    the outputs in float64 from the formula, and shares no code with the emulator.
    """

    def declare(sampler: Sampler) -> Sampler:
        _entries[op] = Entry(sampler, reference)
        return sampler

    return declare


def tensor(
    shape: ShapeLike,
    dtype: DTypeLike = "float32",
    format: FormatLike | None = None,
    *,
    between: tuple[float, float] | None = None,
    same_as: str | None = None,
    strides: ShapeLike | None = None,
    offset: int = 0,
) -> TensorCase:
    """A tensor of seeded random values."""
    spec = TensorSpec(shape, dtype, format, strides, offset)
    return TensorCase(spec, between=between, same_as=same_as)


def tensor_of(
    data: Any, dtype: DTypeLike = "float32", format: FormatLike | None = None
) -> TensorCase:
    """A tensor of given values."""
    return TensorCase(TensorSpec(np.shape(data), dtype, format), data=data)


def valid(why: str = "", /, **args: Any) -> Case:
    return Case("", args, why=why)


def invalid(status: int, why: str, /, **args: Any) -> Case:
    return Case("", args, status, why, values=False)


def changed(case: Case, status: int, why: str, /, **args: Any) -> Case:
    """Another case that differs from `case` in a few arguments."""
    return Case("", {**case.args, **args}, status, why, values=status == 0)


@functools.cache
def _catalog() -> dict[str, Entry]:
    package = aclnn_py.tools.samples
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    return _entries


def sampled_operators() -> list[str]:
    return sorted(_catalog())


def cases_of(op: str, chip: Chip) -> list[Case]:
    entry = _catalog().get(op)
    cases = entry.sampler(chip) if entry else ()
    return [replace(case, op=op, soc=chip.soc, seed=seed) for seed, case in enumerate(cases)]


def reference_of(op: str) -> Reference | None:
    entry = _catalog().get(op)
    return entry.reference if entry else None
