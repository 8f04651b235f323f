"""The inverse of maximum pooling."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    by_position,
    faulty,
    parameter_names,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected


def _declare_unpool(op: str, axes: int) -> None:
    out = parameter_names(op)[-1]
    shape, sizes = (2, *[1] * (axes - 1), 2), [2] * axes

    def reference(a: Arguments) -> Expected:
        result = np.zeros_like(a[out])
        for point, index in np.ndenumerate(a.indices):
            result[point[0]].flat[index] = a.self[point]
        return {out: Exact(result)}

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        indices = tensor_of(np.reshape([3, 0, 1, 2], shape), "int64")
        options = [[2, 2, 2], [0, 0, 0]] if axes == 3 else []
        for dtype in (dt.FLOAT16, dt.FLOAT64, *dt.INTEGERS, dt.FLOAT32):
            result = tensor((2, *sizes), dtype, offset=1 if axes == 3 else 0)  # stays contiguous
            case = by_position(op, "", tensor(shape, dtype), indices, sizes, *options, result)
            yield case
        if axes == 3:
            gaps = tensor((2, *sizes), strides=(16, 8, 4, 2))
            yield refused(case, "an output with gaps", outRef=gaps)
            yield refused(case, "a stride of zero", stride=[0, 1, 1])
        yield refused(case, "too little room", outputSize=[1] * axes)
        yield retyped(case, **{out: "float16"})
        yield retyped(case, indices="int16")
        yield reshaped(case, indices=(4,))
        yield reshaped(case, self=(4,), indices=(4,))
        yield faulty(
            case, "an index beyond the output", indices=tensor(shape, "int64", between=(8, 9))
        )
        yield from usual_faults(case, "self", out, shape=LATE if axes == 2 else INVALID)


_declare_unpool("aclnnMaxUnpool2d", 2)
_declare_unpool("aclnnMaxUnpool3d", 3)
