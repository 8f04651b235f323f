"""Samples of the norms of rows that quantise."""

from __future__ import annotations

from collections.abc import Iterator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    absent,
    accepted,
    changed,
    lenient,
    nulls,
    parameter_names,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected
from aclnn_py.operators.quantization.samples.blocks import in_mx
from aclnn_py.operators.quantization.samples.judging import quantized, rounds, targets


def _norm(call: Arguments, x: Array) -> tuple[Array, Array]:
    rstd = ((x**2).mean(-1, keepdims=True) + call.epsilon) ** -0.5
    return x * rstd * call.gamma.ravel() + (0 if call.beta is None else call.beta.ravel()), rstd


def _static(call: Arguments) -> Expected:
    return {"y": rounds(call, "y", _norm(call, call.x)[0] / call.scale + call.offset)}


@samples("aclnnRmsNormQuant", _static)
def _static_cases(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT8, count: int = 1) -> Case:
        return valid(
            f"{count} scales, to {to}",
            x=tensor((2, 3, 16), dtype),
            gamma=tensor((1, 16), dtype),
            beta=tensor((1, 16), dtype),
            scale=tensor(count, dtype, between=(0.02, 0.3)),
            offset=tensor(count, dtype if dtype is dt.FLOAT32 else dt.INT8),
            epsilon=0.01,
            y=quantized((2, 3, 16), to),
        )

    yield from sweep(make, dt.FLOATS if chip.is_950 else dt.HALVES)
    yield from (make(to=to) for to in targets(chip)[1:] if to is not dt.INT32)
    yield lenient(make(to=dt.INT32))
    base = make()
    wide = {"scale": tensor(1, between=(0.02, 0.3)), "offset": tensor(1, "int32")}
    yield changed(base, 0 if chip.is_950 else INVALID, "float32 scales", **wide)
    if chip.is_950:
        yield make(count=16)
    else:
        equal = {"scale": tensor_of([0.25] * 16, "float16"), "offset": tensor_of([3] * 16, "int8")}
        yield lenient(accepted(base, "a scale for each column", **equal))
    yield from nulls(base, "beta")
    yield refused(make(count=3), "three scales")
    for name in ("gamma", "scale", "offset", "y"):
        yield retyped(base, **{name: "uint8"})
        yield reshaped(base, **{name: (2, 16)})
    yield reshaped(base, x=RANK_9)


def _mx(call: Arguments) -> Expected:
    x = call.x if hasattr(call, "x") else call.x1 + call.x2
    normed, rstd = _norm(call, x)
    dtype = call.dtype_of("x" if hasattr(call, "x") else "x1")
    expected = in_mx(call, normed.astype(dtype.numpy).astype(float), -1, 32)
    if call.outputRstd:
        expected["rstdOut"] = rstd
    return expected if hasattr(call, "x") else {**expected, "xOut": x}


def _mx_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.BFLOAT16, to: DType = dt.FLOAT8_E4M3FN) -> Case:
        given = {
            "gamma": tensor(80, dtype),
            "beta": tensor(80, dtype),
            "epsilon": 0.01,
            "scaleAlg": 0,
            "roundMode": "rint",
            "dstType": to.code,
            "outputRstd": True,
            "yOut": tensor((3, 80), to),
            "mxscaleOut": tensor((3, 2, 2), "float8_e8m0"),
            "rstdOut": tensor((3, 1)),
        }
        args = {name: given.get(name, tensor((3, 80), dtype)) for name in parameter_names(op)}
        return valid(f"to {to}", **args)

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    yield from map(make, dt.HALVES)
    yield changed(make(dt.FLOAT32), LATE, "float32")
    yield reshaped(base, LATE, **{next(iter(base.args)): ()})
    yield from (make(to=to) for to in (dt.FLOAT8_E5M2, *dt.FLOAT4S))
    yield accepted(base, "scales rounded up", scaleAlg=1)
    yield accepted(base, "the least", gamma=tensor(80), beta=None, outputRstd=False, rstdOut=None)
    yield from nulls(base, "gamma", "rstdOut")
    yield changed(make(to=dt.INT8), LATE, "to int8")
    yield retyped(base, LATE, gamma="float16")
    for name, value in {"scaleAlg": 2, "dstType": 35, "roundMode": "floor"}.items():
        yield changed(base, LATE, f"{name} {value}", **{name: value})
    for name in ("beta", "yOut", "xOut", "mxscaleOut", "rstdOut"):
        if name in base.args:
            yield reshaped(base, LATE, **{name: (2, 2)})


def _declare(op: str) -> None:
    samples(op, _mx)(lambda chip: _mx_cases(op, chip))


_declare("aclnnRmsNormDynamicMxQuant")
_declare("aclnnAddRmsNormDynamicMxQuant")
