"""Products of two quantised matrices. All four forms share one kernel."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.elementwise.activations import gelu
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import as_int4, decoding, require_tiles, transposed
from aclnn_py.operators.matmul.shapes import product_shape
from aclnn_py.operators.quantization import codes, product_checks
from aclnn_py.operators.quantization.parameters import WORDS
from aclnn_py.operators.quantization.product_checks import Product
from aclnn_py.operators.quantization.product_kernels import scaled_product

_DTYPES = PerChip(codes.WHOLE_CODES, (*codes.WHOLE_CODES, *dt.FLOAT8S, dt.FLOAT4_E2M1))
_TRANSPOSES = {"transposeX1": False, "transposeX2": False}
_NOTE = "no int4 times int4 in groups; no 8-bit times 4-bit floats"


def _operand(tensor: TensorArg, is_swapped: bool) -> TensorArg:
    checks.require_rank(range(2, 7), tensor)
    tensor = as_int4(tensor)
    return transposed(tensor) if is_swapped else tensor


def _scale(scale: TensorArg, is_swapped: bool) -> TensorArg:
    """The scales of blocks are given transposed along with their operand."""
    axis = -3 if scale.dtype is dt.FLOAT8_E8M0 else -2
    has_blocks = scale.rank >= -axis and scale.dtype not in WORDS
    return transposed(scale, axis) if is_swapped and has_blocks else scale


def _result(
    x1: TensorArg,
    x2: TensorArg,
    swaps: Sequence[bool],
    scale: TensorArg,
    offset: TensorArg | None,
    bias: TensorArg | None,
) -> Output:
    """No input decides the dtype; this one goes with the scale, the offset and the bias."""
    shape = product_shape(_operand(x1, swaps[0]), _operand(x2, swaps[1]))
    is_half = scale.dtype in WORDS or (bias is not None and bias.dtype is dt.FLOAT16)
    dtype = dt.INT8 if offset else dt.FLOAT16 if is_half else dt.BFLOAT16
    return Output(shape, dtype, dtype_from="caller")


def _older_rule(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    *others: Any,
) -> Output:
    return _result(x1, x2, others[-2:], scale, offset, others[-3])


def _newer_rule(chip: Chip, x1: TensorArg, x2: TensorArg, *others: Any) -> Output:
    _, scale, _, _, offset, _, bias, *swaps, _ = others
    return _result(x1, x2, swaps, scale, offset, bias)


@operator(
    "aclnnQuantMatmulV3", _older_rule, dtypes=codes.WHOLE_CODES, checks="main", defaults=_TRANSPOSES
)
def quant_matmul_v3(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    bias: TensorArg | None,
    swaps_x1: bool,
    swaps_x2: bool,
    out: TensorArg,
) -> Launch:
    return quant_matmul_v4(chip, x1, x2, scale, offset, None, bias, swaps_x1, swaps_x2, out)


@operator(
    "aclnnQuantMatmulV4", _older_rule, dtypes=codes.WHOLE_CODES, checks="main", defaults=_TRANSPOSES
)
def quant_matmul_v4(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    token_scale: TensorArg | None,
    bias: TensorArg | None,
    swaps_x1: bool,
    swaps_x2: bool,
    out: TensorArg,
) -> Launch:
    checks.require_rank([1], token_scale)
    x1, x2 = _operand(x1, swaps_x1), _operand(x2, swaps_x2)
    return plan(Product(chip, x1, x2, token_scale, scale, offset, None, bias, (0, 0, 0)), out)


def _declare(name: str, *, is_nz: bool) -> None:
    @operator(
        name,
        _newer_rule,
        dtypes=_DTYPES,
        checks="main",
        note=_NOTE,
        defaults={**_TRANSPOSES, "groupSize": 0},
    )
    def quant_matmul(
        chip: Chip,
        x1: TensorArg,
        x2: TensorArg,
        x1_scale: TensorArg | None,
        x2_scale: TensorArg,
        y_scale: TensorArg | None,
        x1_offset: TensorArg | None,
        x2_offset: TensorArg | None,
        y_offset: TensorArg | None,
        bias: TensorArg | None,
        swaps_x1: bool,
        swaps_x2: bool,
        group_size: int,
        out: TensorArg,
    ) -> Launch:
        if chip.is_950 and x2.format.is_nz != is_nz:
            other = "aclnnQuantMatmulV5" if is_nz else "aclnnQuantMatmulWeightNz"
            raise Refusal(f"x2 has format {x2.format}; on the 950 that takes {other}")
        if is_nz and not x2.format.is_nz:  # the 910B goes by the operator, not by the label
            x2 = copy.copy(x2)
            x2.format = Format.FRACTAL_NZ
        x1, x2 = _operand(x1, swaps_x1), _operand(x2, swaps_x2)
        if x1_scale is not None:
            x1_scale = _scale(x1_scale, swaps_x1)
        sizes = tuple(group_size >> shift & 0xFFFF for shift in (32, 16, 0))
        offsets = x2_offset, None if y_offset is None or y_offset.is_empty else y_offset
        call = Product(chip, x1, x2, x1_scale, _scale(x2_scale, swaps_x2), *offsets, bias, sizes)
        launch = plan(call, out)
        for unused in (y_scale, x1_offset):
            if unused is not None and not unused.is_empty:
                raise Refusal(f"{unused.name} is {unused}; here it must be NULL")
        return launch


_declare("aclnnQuantMatmulV5", is_nz=False)
_declare("aclnnQuantMatmulWeightNz", is_nz=True)


def _gelu_rule(
    chip: Chip, x1: TensorArg, x2: TensorArg, x1_scale: TensorArg, x2_scale: TensorArg, *others: Any
) -> Output:
    dtype = dt.BFLOAT16 if x2_scale.dtype is dt.BFLOAT16 else dt.FLOAT16
    return _result(x1, x2, (False, False), x2_scale, None, None)._replace(dtype=dtype)


def _declare_with_gelu(name: str) -> None:
    @operator(
        name,
        _gelu_rule,
        dtypes=codes.WHOLE_CODES,
        checks="main",
        defaults={"fusedOpType": "gelu_erf", "groupSizeOptional": 0},
        unlisted_on="950",
    )
    def fused_quant_matmul(
        chip: Chip,
        x1: TensorArg,
        x2: TensorArg,
        x1_scale: TensorArg,
        x2_scale: TensorArg,
        y_scale: TensorArg | None,
        x1_offset: TensorArg | None,
        x2_offset: TensorArg | None,
        y_offset: TensorArg | None,
        bias: TensorArg | None,
        x3: TensorArg | None,
        step: str,
        group_size: int,
        out: TensorArg,
    ) -> Launch:
        message = "yScale, the offsets and x3 must be NULL, and groupSize 0"
        checks.require(
            not any((y_scale, x1_offset, x2_offset, y_offset, x3, group_size)),
            message,
            checks.NULL,
        )
        message = f"fusedOpType is {step!r}; it must be 'gelu_erf' or 'gelu_tanh'"
        checks.require(step in ("gelu_erf", "gelu_tanh"), message)
        checks.require_rank([1], x1_scale)
        call = Product(
            chip,
            _operand(x1, False),
            _operand(x2, False),
            x1_scale,
            x2_scale,
            None,
            None,
            bias,
            (0, 0, 0),
        )
        return plan(call, out, lambda values: gelu(values, int(step == "gelu_tanh")))


_declare_with_gelu("aclnnFusedQuantMatmul")
_declare_with_gelu("aclnnFusedQuantMatmulWeightNz")


def plan(call: Product, out: TensorArg, then: Callable[[Array], Array] | None = None) -> Launch:
    """`then` is applied to the float32 result."""
    product_checks.check_dtypes(call, out)
    product_checks.check_shapes(call, out)
    if call.x2.format.is_nz:
        require_tiles(call.x2)
        if call.chip.is_950 and 1 in call.x2.shape[-2:]:
            raise Refusal(f"x2 is {call.x2.shape}; in FRACTAL_NZ neither k nor n may be 1")
    if out.is_empty:
        return NOTHING

    def kernel(*arrays: Any) -> Array:
        result = scaled_product(call, out.dtype, *arrays).reshape(out.shape)
        return then(result) if then else result

    reads = [
        call.x1,
        call.x2,
        call.x1_scale,
        call.x2_scale,
        call.x2_offset or call.y_offset,
        call.bias,
    ]
    return decoding(Launch(kernel, reads, [out], needs_workspace=True))
