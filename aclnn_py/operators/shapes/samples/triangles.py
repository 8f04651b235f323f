"""The triangles and the diagonal of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    NAN,
    accepted,
    nulls,
    refused,
    relabelled,
    sweep,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Reference
from aclnn_py.operators.kit.sampling.loops import built
from aclnn_py.operators.shapes.samples.reordering import Place, alike_cases, maker


def _declare_triangle(op: str, in_place: str, keeps: Callable[[int, int], bool]) -> None:
    def masking(source: str, out: str) -> Reference:
        def reference(call: Arguments) -> Expected:
            result = call[source].copy()
            for place in np.ndindex(*result.shape):
                if not keeps(place[-1] - place[-2], call.diagonal):
                    result[place] = np.zeros((), result.dtype)
            return {out: Exact(result)}

        return reference

    make = maker("self", (3, 4), diagonal=0)

    def dtypes(chip: Chip) -> tuple[DType, ...]:
        return (*dt.ALL_ORDERED, *((dt.COMPLEX32, dt.COMPLEX64) if chip.is_950 else ()))

    @samples(op, masking("self", "out"))
    def cases(chip: Chip) -> Iterator[Case]:
        yield from alike_cases(make, "self", dtypes(chip))
        for diagonal in (-1, 2, 2**63 - 1, -(2**63)):
            yield accepted(make(shape=(2, 4, 3)), f"diagonal {diagonal}", diagonal=diagonal)
        yield accepted(make(shape=(2, 2)), "not finite", self=tensor_of([[INF, NAN], [NAN, -INF]]))
        yield refused(make(shape=(3,)), "a vector")
        yield refused(make(), "formats differ", out=tensor((3, 4), format="NCHW"))
        if op == "aclnnTriu":
            yield relabelled(make(), self="FRACTAL_NZ", out="FRACTAL_NZ")

    @samples(in_place, masking("selfRef", "selfRef"))
    def in_place_cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(lambda dtype: without_output(make(dtype)), dtypes(chip))
        yield from nulls(without_output(make()), "selfRef")


_declare_triangle("aclnnTril", "aclnnInplaceTril", lambda offset, diagonal: offset <= diagonal)
_declare_triangle("aclnnTriu", "aclnnInplaceTriu", lambda offset, diagonal: offset >= diagonal)


def _filled_diagonal(call: Arguments) -> Expected:
    def element(place: Place) -> Any:
        row = place[0] % (call.selfRef.shape[1] + 1) if call.wrap else place[0]
        return call.fillValue if set(place[1:]) == {row} else call.selfRef[place]

    return {"selfRef": Exact(built(call.selfRef.shape, element))}


@samples("aclnnInplaceFillDiagonal", _filled_diagonal)
def fill_diagonal(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (7, 2)) -> Case:
        return valid(f"{shape}", selfRef=tensor(shape, dtype), fillValue=1, wrap=False)

    yield from sweep(make, dt.ORDERED)
    yield accepted(make(), "wrapping", wrap=True)
    yield from (make(shape=shape) for shape in ((2, 4), (2, 2, 2), (0, 2)))
    yield from nulls(make(), "selfRef", "fillValue")
    yield refused(make(shape=(3,)), "a vector")
    yield refused(make(shape=(2, 2, 3)), "not a cube")
    yield refused(make("int8"), "too large", fillValue=300)
    yield refused(make("float16"), "too large", fillValue=1e6)
    yield refused(make(), "complex", fillValue=1j)
