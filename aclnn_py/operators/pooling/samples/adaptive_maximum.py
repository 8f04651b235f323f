"""Maximum pooling to a given size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    by_position,
    faulty,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.pooling.samples.shared import (
    adaptive_ranges,
    adaptive_shapes,
    maxima_of,
    routed,
)


def _declare_adaptive_max_pool(
    op: str, backward_op: str, axes: int, dtypes: Sequence[DType], index_dtype: DTypeLike
) -> None:
    shape, numbers, pooled = adaptive_shapes(axes)
    windows = adaptive_ranges(shape, numbers)

    def reference(a: Arguments) -> Expected:
        values, indices = maxima_of(a.self, windows)
        return {"outputOut": Exact(values), "indicesOut": Exact(indices)}

    @samples(op, reference)
    def forward(chip: Chip) -> Iterator[Case]:
        for dtype in dtypes:
            case = by_position(
                op,
                "",
                tensor(shape, dtype),
                numbers,
                tensor(pooled, dtype),
                tensor(pooled, index_dtype),
            )
            yield case
        yield refused(case, "narrow indices", indicesOut=tensor(pooled, "int16"))
        yield refused(case, "no windows", outputSize=[0] * axes)
        yield from usual_faults(case, "self", "outputOut")
        yield reshaped(case, self=(3, 3))
        if not chip.is_950:
            yield reshaped(case, self=(2, 2, *[2**16] * axes))

    @samples(backward_op, lambda a: {"gradInput": routed(a.gradOutput, a.self, windows)})
    def backward(chip: Chip) -> Iterator[Case]:
        x = known_values(shape)
        indices = tensor_of(maxima_of(x, windows)[1], index_dtype)
        for dtype in dt.FLOATS:
            case = by_position(
                backward_op,
                "",
                tensor(pooled, dtype),
                tensor_of(x, dtype),
                indices,
                tensor(shape, dtype),
            )
            yield case
        yield from usual_faults(case, "self", "gradInput")
        yield reshaped(case, self=(3, 3))
        yield reshaped(case, gradOutput=(3, 3))
        yield retyped(case, indices="int16")
        yield relabelled(case, indices="ND")
        other_channels = reshaped(case, gradOutput=(2, 1, *numbers), indices=(2, 1, *numbers))
        yield faulty(other_channels, "too few channels") if axes == 2 else other_channels
        if not chip.is_950:
            yield reshaped(case, self=(2, 2, *[2**16] * axes), gradInput=(2, 2, *[2**16] * axes))


_declare_adaptive_max_pool(
    "aclnnAdaptiveMaxPool2d", "aclnnAdaptiveMaxPool2dBackward", 2, dt.ALL_FLOATS, "int64"
)
_declare_adaptive_max_pool(
    "aclnnAdaptiveMaxPool3d", "aclnnAdaptiveMaxPool3dBackward", 3, dt.FLOATS, "int32"
)
