"""Samples of the products of two quantised matrices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    accepted,
    changed,
    lenient,
    nulls,
    parameter_names,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz
from aclnn_py.operators.quantization.samples.judging import quantized, words
from aclnn_py.operators.quantization.samples.product_reference import (
    OLDER_NAMES,
    OPTIONAL,
    reference_for,
)

_SCALES = [(9 + n) / 2**12 for n in range(24)]


class _Maker(NamedTuple):
    """Makes calls by V5's names. `adapt` turns them into the operator's own."""

    op: str

    def weight(self, shape: Shape, dtype: DType, transposed: bool = False) -> TensorCase:
        if "Nz" in self.op:
            stored = (*shape[:-1], shape[-1] // 8) if dtype is dt.INT32 else shape
            return replace(
                in_nz(stored, dtype, transposed=transposed), between=quantized(shape, dtype).between
            )
        if transposed:
            return tensor(
                shape, dtype, strides=(1, shape[0]), between=quantized(shape, dtype).between
            )
        return quantized(shape, dtype)

    def __call__(
        self,
        why: str,
        result: str = "bfloat16",
        dtype: DType = dt.INT8,
        sizes: Shape = (5, 64, 24),
        **changes: Any,
    ) -> Case:
        m, k, n = sizes
        args = {
            "x1": quantized((m, k), dtype),
            "x2": self.weight((k, n), dtype),
            "x2Scale": tensor(n, between=(0.001, 0.01)),
            **dict.fromkeys(OPTIONAL),
            "transposeX1": False,
            "transposeX2": False,
            "groupSize": 0,
            "out": tensor((m, n), result),
        }
        return valid(why, **{**args, **changes})

    def adapt(self, cases: Iterator[Case]) -> Iterator[Case]:
        """Leaves out those that need a parameter which the operator lacks."""
        names = {OLDER_NAMES.get(name, name): name for name in parameter_names(self.op)}
        for case in cases:
            if all(name in names or not value for name, value in case.args.items()):
                yield replace(case, args={old: case.args.get(new) for new, old in names.items()})


def _integer_cases(make: _Maker, chip: Chip) -> Iterator[Case]:
    base, by_token, whole = (
        make("a float scale"),
        tensor(5),
        tensor(24, "int32", between=(-999, 999)),
    )
    yield base
    yield make(
        "sums past 2**24",
        "int32",
        sizes=(2, 2080, 8),
        x1=tensor((2, 2080), "int8", between=(-128, -120)),
        x2=replace(make.weight((2080, 8), dt.INT8), between=(120, 128)),
    )
    yield make("int32 with a bias", "int32", bias=whole)
    yield make("one bfloat16 scale", x2Scale=tensor(1, "bfloat16"), bias=tensor(24, "bfloat16"))
    yield make("a packed scale", "float16", x2Scale=words(_SCALES), bias=whole)
    yield make("int8", "int8", x2Scale=words(_SCALES, -7), x2Offset=tensor_of([-7.0]))
    yield changed(
        make("", x2Scale=words(_SCALES)), 0 if chip.is_950 else INVALID, "packed, to bfloat16"
    )
    for out, bias in (("bfloat16", whole), ("float16", tensor(24, "float16"))):
        yield make(f"by token to {out}", out, x1Scale=by_token, bias=bias)
    for dtype in (dt.INT4, dt.INT32):
        yield make(f"{dtype}", "float16", dtype, x2Scale=words(_SCALES))
        yield make(f"{dtype} by token", "float16", dtype, x1Scale=by_token)
    yield make("a transposed view", x2=make.weight((64, 24), dt.INT8, True))
    yield make(
        "both transposed",
        x1=quantized((64, 5), dt.INT8),
        x2=make.weight((24, 64), dt.INT8),
        transposeX1=True,
        transposeX2=True,
    )
    yield make(
        "a batch",
        x1=quantized((3, 5, 64), dt.INT8),
        bias=tensor((3, 1, 24)),
        out=tensor((3, 5, 24), "bfloat16"),
    )
    yield lenient(reshaped(base, 0, "out has an axis between", out=(5, 1, 24)))
    yield changed(make("", sizes=(0, 64, 24)), 0 if chip.is_950 else INVALID, "no rows")


def _refused_cases(make: _Maker, chip: Chip) -> Iterator[Case]:
    base = make("")
    yield from nulls(base, "x2", "x2Scale")
    yield retyped(base, x1="float16")
    yield retyped(base, x1="int4")
    yield reshaped(base, x1=(64,))
    yield reshaped(base, x1=(5, 32))
    yield relabelled(base, x1="FRACTAL_NZ")
    yield reshaped(base, x2Scale=(5,))
    yield reshaped(base, out=(24, 5))
    yield refused(make("", "float16"), "a float scale needs bfloat16, or a scale by token")
    yield refused(base, "a bias by row", bias=tensor(5))
    yield refused(base, "a scale for too many tokens", x1Scale=tensor(6))
    yield refused(base, "an offset for bfloat16", x2Offset=tensor(24))
    yield refused(base, "a float16 offset", x2Offset=tensor(24, "float16"))
    yield refused(base, "a yOffset", yOffset=tensor(24))
    yield refused(base, "a yScale", yScale=words(_SCALES))
    yield refused(base, "a group size", groupSize=32)
    narrow = make("", "float16", dt.INT4, x2Scale=words(_SCALES))
    yield refused(make("", "float16", dt.INT4, (5, 63, 24), x2Scale=words(_SCALES)), "an odd k")
    yield refused(
        narrow,
        "transposed int4",
        x1=quantized((64, 6), dt.INT4),
        transposeX1=True,
        out=tensor((6, 24), "float16"),
    )
    yield refused(
        narrow,
        "a batch of int4",
        x2=make.weight((1, 64, 24), dt.INT4),
        out=tensor((1, 5, 24), "float16"),
    )
    yield unemulated(narrow, "int4 in groups", x2Scale=tensor((1, 24)))
    long = make("", sizes=(1, 65536, 2))
    yield replace(changed(long, 0 if chip.is_950 else INVALID, "long rows"), values=False)
    if "Nz" in make.op:
        yield refused(base, "too few tiles", x2=tensor((64, 24), "int8", "FRACTAL_NZ"))
        yield changed(make("", sizes=(5, 64, 1)), INVALID if chip.is_950 else 0, "one column")
    if chip.is_950 and "Nz" in make.op:
        yield relabelled(base, x2="ND")
    if make.op == "aclnnQuantMatmulV4":
        yield refused(base, "a column of scales", x1Scale=tensor((5, 1)))


def _a8w4_cases(make: _Maker, chip: Chip) -> Iterator[Case]:
    scales = tensor_of([words(_SCALES).data, words(_SCALES[::-1]).data], "int64")
    operands: dict[str, Any] = {
        "x2": make.weight((512, 24), dt.INT32),
        "x1Scale": tensor((5, 1)),
        "yOffset": tensor(24),
    }
    base = make("int8 times int4", sizes=(5, 512, 24), **operands, x2Scale=scales, groupSize=256)
    if chip.is_950:
        yield refused(base, base.why)
        return
    yield base
    yield accepted(base, "by channel", x2Scale=words(_SCALES), groupSize=0)
    yield refused(base, "other groups", groupSize=128)
    yield reshaped(base, INVALID, "a batch", x1=(1, 5, 512), out=(1, 5, 24))
    for name, shape in (("x1Scale", (1, 5)), ("x2Scale", (3, 24)), ("yOffset", (5,))):
        yield reshaped(base, **{name: shape})


def _block_cases(make: _Maker, chip: Chip) -> Iterator[Case]:
    blocks: dict[str, Any] = {
        "x1Scale": tensor((3, 4)),
        "x2Scale": tensor((4, 2), between=(0.001, 0.01)),
    }
    base = make(
        "blocks",
        sizes=(3, 512, 256),
        x2=make.weight((512, 256), dt.INT8, True),
        bias=tensor(256),
        **blocks,
    )
    yield base
    yield accepted(base, "given sizes", groupSize=1 << 32 | 128 << 16 | 128)
    yield refused(base, "other blocks", groupSize=64)
    yield reshaped(base, x1Scale=(3, 5))
    yield reshaped(base, x2Scale=(2, 4))
    yield changed(
        base,
        0 if chip.is_950 else INVALID,
        "x2 is not transposed",
        x2=make.weight((512, 256), dt.INT8),
    )


def _float_cases(make: _Maker) -> Iterator[Case]:
    for dtype, out in zip(dt.FLOAT8S, ("float32", "float16", "bfloat16"), strict=True):
        yield make(f"{dtype}", out, dtype, x1Scale=tensor(1), bias=tensor(24))
        yield make(f"{dtype}, packed", out, dtype, x2Scale=words(_SCALES), bias=tensor(24))
    e4m3 = dt.FLOAT8_E4M3FN
    yield make(
        "both 8-bit floats",
        "float32",
        e4m3,
        x1=quantized((5, 64), dt.FLOAT8_E5M2),
        x1Scale=tensor(5),
    )
    yield make(
        "square blocks",
        "float32",
        e4m3,
        (130, 140, 150),
        x1Scale=tensor((2, 2)),
        x2Scale=tensor((2, 2)),
    )
    powers = {
        "x1Scale": quantized((5, 2, 2), dt.FLOAT8_E8M0),
        "x2Scale": quantized((2, 24, 2), dt.FLOAT8_E8M0),
    }
    for dtype in (dt.FLOAT4_E2M1, e4m3):
        mx = make(
            f"MX {dtype}", "float32", dtype, (5, 80, 24), **powers, groupSize=1 << 32 | 1 << 16 | 32
        )
        yield mx
    yield reshaped(mx, INVALID, "MX by token", x1Scale=(5,), x2Scale=(24,))
    yield unemulated(mx, "8 bits times 4", x2=make.weight((80, 24), dt.FLOAT4_E2M1))


def _declare(op: str) -> None:
    make = _Maker(op)

    @samples(op, reference_for(op))
    def cases(chip: Chip) -> Iterator[Case]:
        yield from make.adapt(_integer_cases(make, chip))
        yield from make.adapt(_refused_cases(make, chip))
        if "groupSize" in parameter_names(op):
            yield from _a8w4_cases(make, chip)
            yield from _block_cases(make, chip)
            yield from _float_cases(make) if chip.is_950 else ()


_declare("aclnnQuantMatmulV3")
_declare("aclnnQuantMatmulV4")
_declare("aclnnQuantMatmulV5")
_declare("aclnnQuantMatmulWeightNz")


def _gelu_cases(make: _Maker) -> Iterator[Case]:
    fused: dict[str, Any] = {"x1Scale": tensor(5, between=(0.001, 0.01)), "fusedOpType": "gelu_erf"}
    for dtype in (dt.INT4, dt.INT32, dt.INT8):
        base = make(f"{dtype}", "float16", dtype, **fused)
        yield base
    yield make("with a bias", **{**fused, "fusedOpType": "gelu_tanh"}, bias=tensor(24))
    yield changed(base, NULL, "a group size", groupSize=32)
    yield refused(base, "another activation", fusedOpType="relu")
    yield reshaped(base, x1Scale=(5, 1))


def _declare_with_gelu(op: str) -> None:
    samples(op, reference_for(op))(lambda chip: _Maker(op).adapt(_gelu_cases(_Maker(op))))


_declare_with_gelu("aclnnFusedQuantMatmul")
_declare_with_gelu("aclnnFusedQuantMatmulWeightNz")
