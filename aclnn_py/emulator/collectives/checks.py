"""What HCCL accepts on each chip."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.status import HcclStatus
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.refusal import Refusal

MAX_COUNT = (1 << 35) - 1
# By HcclDataType, whose numbers are not aclDataType's.
DTYPES = {
    **dict(enumerate((dt.INT8, dt.INT16, dt.INT32, dt.FLOAT16, dt.FLOAT32, dt.INT64), 0)),
    **dict(enumerate((dt.UINT64, dt.UINT8, dt.UINT16, dt.UINT32, dt.FLOAT64, dt.BFLOAT16), 6)),
    **dict(enumerate((dt.HIFLOAT8, dt.FLOAT8_E4M3FN, dt.FLOAT8_E5M2, dt.FLOAT8_E8M0), 14)),
}
_OPS = (("sum", np.add), ("prod", np.multiply), ("max", np.maximum), ("min", np.minimum))
_MOVED = (*dt.NUMBERS, *dt.WIDE_UNSIGNED)
_REDUCED = (*dt.FLOATS, *dt.SIGNED_INTEGERS)


class Reduction(NamedTuple):
    name: str
    ufunc: np.ufunc
    dtype: DType

    def combine(self, first: Array, second: Array, out: Array) -> None:
        """All three are runs of bytes. 16-bit floats are rounded at each step, as between cards."""
        first, second, out = (each.view(self.dtype.numpy) for each in (first, second, out))
        if self.dtype in dt.HALVES:
            store(out, self.ufunc(widen(first), widen(second)))
        else:
            self.ufunc(first, second, out=out)


def require(condition: object, message: str, status: int = HcclStatus.PARA) -> None:
    if not condition:
        raise Refusal(message, status)


def not_null(**pointers: int) -> None:
    for name, pointer in pointers.items():
        require(pointer, f"{name} is NULL", HcclStatus.PTR)


def require_count(**counts: int) -> None:
    for name, count in counts.items():
        require(count <= MAX_COUNT, f"{name} is {count}; the most is {MAX_COUNT}")


def require_rank(size: int, **ranks: int) -> None:
    for name, rank in ranks.items():
        require(rank < size, f"{name} is {rank}, but the communicator has ranks 0 to {size - 1}")


def moved_dtype(chip: Chip, code: int) -> DType:
    return _one_of(tuple(DTYPES.values()) if chip.is_950 else _MOVED, code, chip, "moves")


def reduction(chip: Chip, code: int, op: int, *, uneven: bool = False) -> Reduction:
    """`uneven` is for HcclReduceScatterV, which takes less."""
    allowed: tuple[DType, ...]
    if chip.is_950:
        allowed = _REDUCED if uneven else (*_REDUCED, dt.UINT64, dt.FLOAT64)
    else:
        allowed = tuple(each for each in _REDUCED if not (uneven and each is dt.INT64))
    dtype = _one_of(allowed, code, chip, "reduces")
    require(op < len(_OPS), f"op is {op}; it must be sum (0), prod (1), max (2) or min (3)")
    name, ufunc = _OPS[op]
    if name == "prod":
        cause = f"prod does not take {dtype}; cast to float32 or int32 first"
        require(dtype not in (dt.INT16, dt.BFLOAT16), cause, HcclStatus.NOT_SUPPORT)
        cause = f"the {chip.family} has no prod in this call"
        require(chip.is_950 or not uneven, cause, HcclStatus.NOT_SUPPORT)
    return Reduction(name, ufunc, dtype)


def _one_of(allowed: tuple[DType, ...], code: int, chip: Chip, verb: str) -> DType:
    if DTYPES.get(code) not in allowed:
        names = ", ".join(map(str, allowed))
        message = f"dataType is {DTYPES.get(code, code)}; on the {chip.family} this {verb} {names}"
        raise Refusal(message, HcclStatus.NOT_SUPPORT)
    return DTYPES[code]
