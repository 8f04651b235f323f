"""Only distributions are judged, since the bits differ between devices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    NULL,
    absent,
    accepted,
    by_position,
    changed,
    parameter_names,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Holds

COUNT = 2000
# A right generator exceeds this distance from the true distribution less than once in 10^6 times.
TOLERANCE = math.sqrt(math.log(2e6) / (2 * COUNT))


def state_of(op: str) -> tuple[Any, ...]:
    """A seed and an offset, as the operator takes them."""
    if "seedTensor" in parameter_names(op):
        return tensor_of([7], "int64"), tensor_of([3], "int64"), 1
    return 7, 4


def follows(
    description: str, below: Mapping[float, float], within: Callable[[Array], Any] = np.isfinite
) -> Holds:
    """`below` gives the share of the values that lie below each of some points."""

    def test(values: Array) -> bool:
        gaps = [abs(np.mean(values.real < point) - share) for point, share in below.items()]
        return bool(np.all(within(values)) and max(gaps) < TOLERANCE)

    return Holds(description, test)


def declare_fill(
    op: str,
    expected: Callable[[Arguments], Holds],
    options: Sequence[Any],
    dtypes: Sequence[DType],
    fault: Mapping[str, Any],
    on_950: Sequence[DType] | None = None,
) -> None:
    """An operator that fills its first argument."""

    @samples(op, lambda a: {"selfRef": expected(a)})
    def sampler(chip: Chip) -> Iterator[Case]:
        case = by_position(op, "", tensor((COUNT,)), *options, *state_of(op))
        supported = on_950 if chip.is_950 and on_950 else dtypes
        if not supported:
            yield absent(case)
            return
        yield from (
            accepted(case, dtype.name, selfRef=tensor((COUNT,), dtype)) for dtype in supported
        )
        yield changed(case, NULL, "no tensor", selfRef=None)
        yield refused(case, "an unsupported dtype", selfRef=tensor((COUNT,), "float8_e5m2"))
        yield refused(case, "nine dimensions", selfRef=tensor((1,) * 8 + (COUNT,)))
        if "seedTensor" in case.args:
            yield retyped(case, seedTensor="int32")
            yield reshaped(case, offsetTensor=(0,))
        if "count" in case.args:
            yield unemulated(case, "a count that is not the size", count=1)
        if fault:
            yield refused(case, f"{fault} is out of range", **fault)
