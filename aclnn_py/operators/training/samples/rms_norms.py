"""The fused forms of RMS normalisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    TILING,
    accepted,
    at_launch,
    changed,
    lenient,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import (
    Arguments,
    Close,
    Expected,
    Reference,
    cancelling,
)


def _normalized(x: Array, gamma: Array, epsilon: float, dtype: DType) -> tuple[Close, Close]:
    """The result and rstd. Both may pass through the input's dtype."""
    axes = tuple(range(-gamma.ndim, 0))
    rstd = ((x**2).mean(axes, keepdims=True) + epsilon) ** -0.5
    return cancelling(x * rstd * gamma, dtype=dtype), Close(rstd, dtype=dtype)


def _summed(first: str, second: str, *outputs: str) -> Reference:
    """`outputs` name the sum and the results."""

    def reference(call: Arguments) -> Expected:
        total = call[first] + call[second]
        gamma = call.gamma[0] if call.rstdOut is None else call.gamma
        result, rstd = _normalized(total, gamma, call.epsilon, call.dtype_of(first))
        values = {outputs[0]: total, "rstdOut": rstd, **dict.fromkeys(outputs[1:], result)}
        return {name: each for name, each in values.items() if call[name] is not None}

    return reference


def _maker(*alike: str, wide: Sequence[str] = ()) -> Callable[..., Case]:
    def make(dtype: DType = dt.FLOAT16, shape: Shape = (2, 3, 8), axes: int = 1) -> Case:
        tensors = dict.fromkeys(alike, tensor(shape, dtype)) | dict.fromkeys(wide, tensor(shape))
        gamma, rstd = tensor(shape[-axes:], dtype), tensor((*shape[:-axes], *[1] * axes))
        return valid(f"{shape} over {axes}", **tensors, gamma=gamma, epsilon=1e-3, rstdOut=rstd)

    return make


def _cases(
    make: Callable[..., Case], dtypes: Sequence[DType], shapes: int, tiling: int
) -> Iterator[Case]:
    first, *others = (name for name in make().args if name[0] in "xy")
    yield from sweep(make, dtypes)
    yield make(axes=2)
    yield make(shape=(8,))
    yield make(shape=(0, 8))
    yield from nulls(make(), first, "gamma")
    yield refused(make(shape=RANK_9), "nine axes")
    yield retyped(make(), INVALID, "another gamma", gamma="bfloat16")
    yield retyped(make(), INVALID, "a narrow rstd", rstdOut="float16")
    yield reshaped(make(), tiling, "rstd of another size", rstdOut=(2, 1, 1))
    for case in [
        reshaped(make(), tiling, "a short gamma", gamma=(4,)),
        changed(make(), tiling, "a negative epsilon", epsilon=-1.0),
    ]:
        yield at_launch(case)
    for name in others:
        yield retyped(make(), INVALID, f"{name} of another dtype", **{name: "bfloat16"})
        yield reshaped(make(), shapes, f"{name} of another shape", **{name: (3, 8)})


@samples("aclnnAddRmsNorm", _summed("x1", "x2", "xOut", "yOut"))
def add_rms_norm(chip: Chip) -> Iterator[Case]:
    make = _maker("x1", "x2", "yOut", "xOut")
    yield from _cases(make, dt.FLOATS, INVALID, LATE)
    row = tensor((1, 8), "float16")
    yield lenient(accepted(make(), "no rstd", gamma=row, rstdOut=None))
    yield lenient(accepted(make(), "only the result", gamma=row, rstdOut=None, xOut=None))
    yield at_launch(changed(make(), LATE, "no rstd, and gamma is no row", rstdOut=None))
    yield refused(make(dt.FLOAT32), "no rstd in float32", rstdOut=None)
    yield from nulls(make(), "xOut")


@samples("aclnnInplaceAddRmsNorm", _summed("x1Ref", "x2Ref", "x2Ref", "x1Ref"))
def inplace_add_rms_norm(chip: Chip) -> Iterator[Case]:
    return _cases(_maker("x1Ref", "x2Ref"), dt.FLOATS, TILING, TILING)


@samples("aclnnAddRmsNormCast", _summed("x1", "x2", "xOut", "y1Out", "y2Out"))
def add_rms_norm_cast(chip: Chip) -> Iterator[Case]:
    return _cases(_maker("x1", "x2", "y2Out", "xOut", wide=["y1Out"]), dt.HALVES, TILING, TILING)


def _gemma(call: Arguments) -> Expected:
    result, rstd = _normalized(call.x, 1 + call.gamma, call.epsilon, call.dtype_of("x"))
    return {"yOut": result, "rstdOut": rstd}


@samples("aclnnGemmaRmsNorm", _gemma)
def gemma_rms_norm(chip: Chip) -> Iterator[Case]:
    make = _maker("x", "yOut")
    yield from _cases(make, dt.FLOATS, TILING, TILING)
    yield retyped(make(), 0 if chip.is_950 else INVALID, "a float32 gamma", gamma="float32")
