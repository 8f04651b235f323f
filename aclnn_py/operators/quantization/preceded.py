"""Quantisation after a GELU or a rotation."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.activations import gelu
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.dynamic import symmetric

_LARGEST_FACTOR, _MOST_TOKENS = 256, 262144


def _gelu_rule(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg | None,
    offset: TensorArg | None,
    approximate: str,
    mode: str,
    rounding: str,
    code: int,
) -> tuple[Output, Output | None]:
    by_row = Output(self.shape[:-1], dt.FLOAT32) if mode == "dynamic" else None
    return like(self, dt.dtype_from_code(code)), by_row


@operator(
    "aclnnGeluQuant",
    _gelu_rule,
    out=2,
    dtypes=PerChip((), dt.FLOATS),
    checks="page",
    note="no hybrid rounding",
    defaults={
        "approximate": "none",
        "quantMode": "dynamic",
        "roundMode": "rint",
        "dstType": dt.INT8.code,
    },
)
def gelu_quant(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg | None,
    offset: TensorArg | None,
    approximate: str,
    mode: str,
    rounding: str,
    code: int,
    y: TensorArg,
    by_row: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.FLOATS if chip.is_950 else (), self)
    checks.require_dtype((self.dtype, dt.FLOAT32), scale, offset)
    checks.require_dtype((dt.INT8, *dt.FLOAT8S), y)
    if approximate not in ("none", "tanh") or mode not in ("static", "dynamic"):
        raise Refusal(
            f"approximate is {approximate!r} and quantMode {mode!r}; they must be 'none' or "
            "'tanh', and 'static' or 'dynamic'"
        )
    codes.rounding_for(y.dtype, rounding, status=checks.INVALID)
    is_dynamic = mode == "dynamic"
    if not (by_row if is_dynamic else scale) or (offset and not scale):
        raise Refusal(
            "dynamic quantisation needs outScale; static quantisation and inputOffset need "
            "inputScale"
        )
    checks.require_rank(range(1 + is_dynamic, checks.MAX_RANK + 1), self)
    checks.require_shape_among([self.shape[-1:], (1,)], scale, offset)
    wanted, per_row = _gelu_rule(chip, self, scale, offset, approximate, mode, rounding, code)
    checks.require_output(wanted, y)
    if per_row is not None:
        checks.require_output(per_row, by_row)

    def kernel(values: Array, factors: Array | None, shifts: Array | None) -> tuple[Array, Any]:
        values = gelu(widen(values), int(approximate == "tanh"))
        if factors is not None:
            values *= widen(factors)
        if is_dynamic:
            values, found = symmetric(values, codes.LARGEST[y.dtype], divides=True)
            return codes.encode(values, y.dtype), found[..., 0]
        return codes.encode(values if shifts is None else values + widen(shifts), y.dtype), None

    writes = [y, by_row if is_dynamic else None]
    return NOTHING if self.is_empty else Launch(kernel, [self, scale, offset], writes)


def _flat_rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output, Output]:
    is_whole = x.rank and x.shape[-1] % 8 == 0
    return codes.quantized(x, dt.INT32 if is_whole else dt.INT4), Output(x.shape[:1], dt.FLOAT32)


def _declare_flat(name: str, unlisted_on: str = "", **defaults: float) -> None:
    @operator(
        name,
        _flat_rule,
        out=2,
        dtypes=dt.HALVES,
        checks="page",
        note="no 4-bit floats",
        defaults={"clipRatio": 1.0, **defaults},
        unlisted_on=unlisted_on,
    )
    def plan(
        chip: Chip, x: TensorArg, left: TensorArg, right: TensorArg, ratio: float, *rest: Any
    ) -> Launch:
        *_, out, scale = rest
        if chip.is_950 and out.dtype is dt.FLOAT4_E2M1:
            raise not_emulated(f"a result of {out.dtype}")
        checks.require_dtype(dt.HALVES, x)
        checks.require_dtype((dt.INT4, dt.INT32), out)
        if x.rank != 3 or x.shape[0] > _MOST_TOKENS or max(x.shape[1:]) > _LARGEST_FACTOR:
            raise Refusal(
                f"x is {x.shape}; it must be up to {_MOST_TOKENS} matrices of at most "
                f"{_LARGEST_FACTOR} rows and columns"
            )
        for size, factor in zip(x.shape[1:], (left, right), strict=True):
            checks.require_output(Output((size, size), x.dtype), factor)
        checks.require(0 < ratio <= 1, f"clipRatio is {ratio}; it must be above 0 and at most 1")
        codes.check_output(x, out)
        checks.require_output(_flat_rule(chip, x)[1], scale)

        def kernel(values: Array, first: Array, second: Array) -> tuple[Array, Array]:
            # Each product leaves the matrix unit in 16 bits.
            rotated = round_to(
                widen(first) @ round_to(widen(values) @ widen(second), x.dtype), x.dtype
            )
            scaled, found = symmetric(rotated, codes.LARGEST[dt.INT4] / ratio, (1, 2))
            return codes.encode_for(out, scaled), found.ravel()

        return NOTHING if x.is_empty else decoding(Launch(kernel, [x, left, right], [out, scale]))


_declare_flat("aclnnFlatQuant")
_declare_flat("aclnnFlatQuantV2", unlisted_on="910B", dstTypeMax=0.0)
