"""What the samples of reductions, indexing, shapes and sorting share: dtype sweeps, plain loops."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed

BAD = 161002

FLOATS = ("float32", "float16", "bfloat16")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8")
UNSIGNED = ("uint16", "uint32", "uint64")
COMPLEXES = ("complex64", "complex128")
BASIC = (*FLOATS, *INTEGERS)
NUMBERS = (*BASIC, "float64")
REALS = (*NUMBERS, "bool")
EVERY_DTYPE = (*REALS, *UNSIGNED, *COMPLEXES)


def sweep(make: Callable[[str], Case], accepted: Sequence[str]) -> Iterator[Case]:
    """A valid case for each accepted dtype, and a refused one for every other common dtype."""
    for dtype in accepted:
        yield replace(make(dtype), why=dtype)
    for dtype in EVERY_DTYPE:
        if dtype not in accepted:
            yield changed(make(dtype), BAD, f"not {dtype}")
