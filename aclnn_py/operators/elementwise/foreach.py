"""The foreach family.

torch_npu prefers the V2 forms, which take a scalar where the first forms take a tensor.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise import special
from aclnn_py.operators.elementwise.arithmetic import add, subtract
from aclnn_py.operators.elementwise.copying import copy_into
from aclnn_py.operators.elementwise.lists import (
    Each,
    Tensors,
    foreach,
    launch_over,
    like_members,
    require_alike,
    require_few,
    require_same_length,
)
from aclnn_py.operators.elementwise.powers import power
from aclnn_py.operators.elementwise.rule import Formula
from aclnn_py.operators.elementwise.ternary import (
    add_in_steps,
    add_product,
    add_product_in_steps,
    add_quotient,
    add_quotient_in_steps,
    lerp,
)
from aclnn_py.operators.elementwise.unary import fraction, of_floats, sign
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

_TO_INT32 = (*dt.FLOATS, dt.INT32)
_NARROW = (dt.INT16, dt.INT8, dt.UINT8)
_ALL = (*_TO_INT32, *_NARROW)
_NARROW_ON_910B = PerChip(_ALL, _TO_INT32)

_REAL, _NUMERIC = Each(dt.FLOATS), Each(_TO_INT32)
_EXPONENTIAL = Each(dt.FLOATS, lacking=PerChip(_NARROW, ()))

foreach("aclnnForeachAbs", np.abs, _REAL)
foreach("aclnnForeachAcos", np.arccos, _REAL)
foreach("aclnnForeachAsin", np.arcsin, _REAL)
foreach("aclnnForeachAtan", np.arctan, _REAL)
foreach("aclnnForeachCos", np.cos, _REAL)
foreach("aclnnForeachCosh", np.cosh, _REAL)
foreach("aclnnForeachErf", special.erf, _REAL)
foreach("aclnnForeachErfc", special.erfc, _REAL)
foreach("aclnnForeachExp", np.exp, _EXPONENTIAL)
foreach("aclnnForeachExpm1", np.expm1, _EXPONENTIAL)
foreach("aclnnForeachLog", np.log, _REAL)
foreach("aclnnForeachLog10", np.log10, _REAL)
foreach("aclnnForeachLog1p", special.log1p, Each(dt.FLOATS, limit_on_950=128))
foreach("aclnnForeachLog2", np.log2, _REAL)
foreach("aclnnForeachReciprocal", np.reciprocal, _REAL)
foreach("aclnnForeachSigmoid", special.sigmoid, _REAL)
foreach("aclnnForeachSin", np.sin, _REAL)
foreach("aclnnForeachSinh", np.sinh, _REAL)
foreach("aclnnForeachSqrt", np.sqrt, _REAL)
foreach("aclnnForeachTan", np.tan, _REAL)
foreach("aclnnForeachTanh", np.tanh, _REAL)
foreach("aclnnForeachNeg", np.negative, Each(_NARROW_ON_910B))
foreach("aclnnForeachSign", sign, Each((*_TO_INT32, dt.INT8, dt.INT64)))


_ADD_LIST = Each(_NARROW_ON_910B, "neither", in_float16=add_in_steps)
_SUB_LIST = _ADD_LIST._replace(in_float16=lambda x, y, alpha: add_in_steps(x, y, -alpha))
_ADD, _MUL = Each(_NARROW_ON_910B, "950"), Each(_TO_INT32, "950")
_DIV, _BY_SCALAR = Each(dt.FLOATS, "neither"), Each(_TO_INT32, "neither")
# The other forms of these two widen float16, as most kernels do.
_ADDCMUL_EACH = Each(
    _TO_INT32,
    per_member=True,
    in_float16=add_product_in_steps,
)
_ADDCDIV_EACH = Each(
    dt.FLOATS,
    per_member=True,
    in_float16=add_quotient_in_steps,
)

foreach("aclnnForeachAddList", add, _ADD_LIST)
foreach("aclnnForeachAddListV2", add, _ADD_LIST._replace(factor="alpha"))
foreach("aclnnForeachAddScalar", np.add, _ADD)
foreach("aclnnForeachAddScalarV2", np.add, _ADD)
foreach("aclnnForeachAddScalarList", np.add, _NUMERIC)
foreach("aclnnForeachSubList", subtract, _SUB_LIST)
foreach("aclnnForeachSubListV2", subtract, _SUB_LIST._replace(factor="alpha"))
foreach("aclnnForeachSubScalar", np.subtract, _BY_SCALAR)
foreach("aclnnForeachSubScalarV2", np.subtract, _BY_SCALAR)
foreach("aclnnForeachSubScalarList", np.subtract, _NUMERIC)
foreach("aclnnForeachMulList", np.multiply, Each(_ALL))
foreach("aclnnForeachMulScalar", np.multiply, _MUL)
foreach("aclnnForeachMulScalarV2", np.multiply, _MUL)
foreach("aclnnForeachMulScalarList", np.multiply, _NUMERIC)
foreach("aclnnForeachDivList", np.divide, _REAL)
foreach("aclnnForeachDivScalar", np.divide, _DIV)
foreach("aclnnForeachDivScalarV2", np.divide, _DIV)
foreach("aclnnForeachDivScalarList", np.divide, _REAL)
foreach("aclnnForeachMaximumList", np.maximum, _NUMERIC)
foreach("aclnnForeachMaximumScalar", np.maximum, _BY_SCALAR)
foreach("aclnnForeachMaximumScalarV2", np.maximum, _BY_SCALAR)
foreach("aclnnForeachMaximumScalarList", np.maximum, _NUMERIC)
foreach("aclnnForeachMinimumList", np.minimum, _NUMERIC)
foreach("aclnnForeachMinimumScalar", np.minimum, _BY_SCALAR)
foreach("aclnnForeachMinimumScalarV2", np.minimum, _BY_SCALAR)
foreach("aclnnForeachMinimumScalarList", np.minimum, _NUMERIC)
foreach("aclnnForeachPowList", power, _NUMERIC)
foreach("aclnnForeachPowScalar", power, _BY_SCALAR)
foreach("aclnnForeachPowScalarV2", power, _BY_SCALAR)
foreach("aclnnForeachPowScalarList", power, _NUMERIC)
foreach("aclnnForeachPowScalarAndTensor", power, _NUMERIC)
foreach("aclnnForeachLerpList", lerp, _REAL)
foreach("aclnnForeachLerpScalar", lerp, _REAL)
foreach("aclnnForeachAddcmulScalar", add_product, _MUL)
foreach("aclnnForeachAddcmulScalarV2", add_product, _MUL._replace(factor="scalar"))
foreach("aclnnForeachAddcmulList", add_product, _ADDCMUL_EACH)
foreach(
    "aclnnForeachAddcmulScalarList",
    add_product,
    _ADDCMUL_EACH._replace(in_float16=None, limit_on_950=128),
)
foreach("aclnnForeachAddcdivScalar", add_quotient, _DIV)
foreach("aclnnForeachAddcdivScalarV2", add_quotient, _DIV._replace(factor="scalar"))
foreach("aclnnForeachAddcdivList", add_quotient, _ADDCDIV_EACH)
foreach("aclnnForeachAddcdivScalarList", add_quotient, _ADDCDIV_EACH)


def _half_away(x: Array) -> Any:
    return np.trunc(x) + np.trunc(2 * (x - np.trunc(x)))


_ROUNDINGS: dict[complex, Formula] = {
    1: of_floats(np.rint),
    2: of_floats(np.floor),
    3: of_floats(np.ceil),
    4: of_floats(lambda x: np.where(np.isinf(x), x, _half_away(x))),
    5: of_floats(np.trunc),
    7: fraction,
}


@operator(
    "aclnnForeachRoundOffNumberV2",
    like_members,
    dtypes=dt.FLOATS,
    checks="main",
    note="no int32, and not the modes 0 and 6",
)
def round_off(chip: Chip, x: Tensors, mode: ScalarArg, out: Tensors) -> Launch:
    require_alike(_TO_INT32 if chip.is_950 else (*_TO_INT32, dt.INT16), x, out)
    message = f"roundMode is {mode.dtype}; it must be int8 or int64"
    checks.require(mode.dtype in (dt.INT8, dt.INT64), message)
    if not out:
        return NOTHING
    if mode.value not in _ROUNDINGS or x[0].dtype is dt.INT32:
        raise not_emulated(f"roundMode {mode} on {x[0].dtype}")
    try:
        require_few(chip, x)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)
    return launch_over(_ROUNDINGS[mode.value], [x], out)


def _round_by_mode(x: Array, mode: Array) -> Any:
    if int(mode) not in _ROUNDINGS:
        raise not_emulated(f"roundMode {mode}")
    return _ROUNDINGS[int(mode)](x)


_ROUNDED = PerChip((*dt.FLOATS, dt.INT16), dt.FLOATS)


@operator(
    "aclnnForeachRoundOffNumber",
    like_members,
    dtypes=_ROUNDED,
    checks="main",
    note="not the modes 0 and 6",
)
def round_off_by_tensor(chip: Chip, x: Tensors, mode: TensorArg, out: Tensors) -> Launch:
    require_alike(dtypes_on(chip, _ROUNDED), x, out)
    checks.require_dtype([dt.INT8], mode)
    checks.require_one_element(mode)
    require_few(chip, x)
    return launch_over(_round_by_mode, [x], out, mode) if out else NOTHING


_COPIED = (*dt.ORDERED, dt.UINT16, dt.UINT32)
_ZEROED = (*_TO_INT32, dt.INT16)


@operator("aclnnForeachCopy", like_members, dtypes=_COPIED, checks="main")
def copy(chip: Chip, x: Tensors, out: Tensors) -> Launch:
    require_same_length(x, out)
    require_alike(_COPIED, x)
    require_alike(_COPIED, out)
    require_few(chip, x)
    for source, target in zip(x, out, strict=True):
        pair = {source.dtype, target.dtype}
        if len(pair) > 1 and not (dt.FLOAT32 in pair and pair <= set(dt.FLOATS)):
            raise Refusal(
                f"x is {source.dtype} and out is {target.dtype}; "
                "only float32 and a 16-bit float convert"
            )
        if source.size != target.size:
            raise not_emulated(f"a copy of {source} into {target}")

    def kernel(sources: list[Array], targets: list[Array]) -> None:
        for source, target in zip(sources, targets, strict=True):
            copy_into(source.reshape(target.shape), target)

    return Launch(kernel, [x], [out], fills_outputs=True)


@operator("aclnnForeachZeroInplace", inout=1, dtypes=_ZEROED, checks="main")
def zero(chip: Chip, x: Tensors) -> Launch:
    require_alike(_ZEROED, x)
    require_few(chip, x)
    return Launch(lambda: [np.zeros((), member.dtype.numpy) for member in x], [], [x])
