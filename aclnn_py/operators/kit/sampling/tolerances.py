"""How far a correct result may lie from a more precise reference."""

from __future__ import annotations

import math

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DType

# Half a unit in the last place. The wide types get 16 times that, since their functions
# (exp, division) are not correctly rounded and nothing narrower hides it.
_ROUNDOFF = {
    dt.FLOAT8_E5M2: 2.0**-3,
    dt.FLOAT8_E4M3FN: 2.0**-4,
    dt.BFLOAT16: 2.0**-8,
    dt.FLOAT16: 2.0**-11,
    dt.FLOAT32: 2.0**-20,
    dt.COMPLEX64: 2.0**-20,
    dt.FLOAT64: 2.0**-49,
    dt.COMPLEX128: 2.0**-49,
}
# The 950's HF32 and float16 both keep ten bits of mantissa.
_REDUCED_ROUNDOFF = 2.0**-11
_REDUCING_MODES = (
    CubeMathType.ALLOW_FP32_DOWN_PRECISION,
    CubeMathType.USE_FP16,
    CubeMathType.USE_HF32,
)
_SMALLEST_FLOAT16 = 2.0**-24
_SMALLEST_NORMAL_FLOAT32 = 2.0**-126


def tolerances(
    dtype: DType, cube_math_type: int, reduction_length: int, scale: float | Array
) -> tuple[float, float | Array]:
    """The relative and the absolute tolerance, for results whose typical size is `scale`.

    The last roundings are relative to each element. Those of the terms are not, because terms
    cancel: they add up like a random walk, to a share of the typical result.
    """
    if dtype not in _ROUNDOFF:
        return 0.0, 0.0
    roundoff = _ROUNDOFF[dtype]
    if cube_math_type in _REDUCING_MODES:
        roundoff = max(roundoff, _REDUCED_ROUNDOFF)
    accumulator = 2.0**-53 if dtype in (dt.FLOAT64, dt.COMPLEX128) else 2.0**-24
    share = roundoff
    if reduction_length > 1:
        share = 8 * (roundoff + accumulator * math.sqrt(reduction_length))
    through_float16 = dtype is dt.FLOAT16 or cube_math_type == CubeMathType.USE_FP16
    underflow = _SMALLEST_FLOAT16 if through_float16 else _SMALLEST_NORMAL_FLOAT32
    return 4 * roundoff, share * scale + underflow
