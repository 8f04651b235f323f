"""What the samples of quantisation share: each narrow dtype as a list of its values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import TensorCase
from aclnn_py.operators.kit.sampling.cases import INF, NAN, dense, tensor, tensor_of
from aclnn_py.operators.kit.sampling.encoded import nibbles, values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Holds

_RANGES = {
    dt.INT4: (-8, 7),
    dt.INT8: (-128, 127),
    dt.UINT8: (0, 255),
    dt.INT32: (-(2**31), 2**31 - 1),
}
_E2M1 = (0, 0.5, 1, 1.5, 2, 3, 4, 6)


def _hifloat8_values() -> Array:
    """By code. Each exponent is written out, with its prefix and as many mantissas as fit."""
    values = np.zeros(256)
    values[1:8] = 2.0 ** np.arange(-22, -15)
    for exponent in range(-15, 16):
        digits = f"{abs(exponent):b}" if exponent else ""
        prefix = ("0001", "001", "01", "10", "11")[len(digits)]
        head = prefix + (str(int(exponent < 0)) + digits[1:] if exponent else "")
        count = 2 ** (7 - len(head))
        for mantissa in range(count):
            values[int(head, 2) * count + mantissa] = 2.0**exponent * (1 + mantissa / count)
    values[0b1101111] = INF
    values[128:] = -values[:128]
    values[128] = NAN
    return values


def _values_by_code(dtype: DType) -> Array:
    if dtype is dt.HIFLOAT8:
        return _hifloat8_values()
    if dtype is dt.FLOAT8_E8M0:
        return np.append(2.0 ** np.arange(-127.0, 128), NAN)
    if dtype.bits == 4:
        half = np.array(_E2M1 if dtype is dt.FLOAT4_E2M1 else np.arange(8) / 4, float)
        return np.concatenate([half, -half])
    return np.arange(256, dtype=np.uint8).view(dtype.numpy).astype(float)


def largest(dtype: DType) -> float:
    if dtype.is_integer:
        return 127 if dtype is dt.INT8 else 7
    values = _values_by_code(dtype)
    return float(values[np.isfinite(values)].max())


def numbers(array: Array, dtype: DType) -> Array:
    """As float64, from what a reference gets, with any 4-bit codes unpacked already."""
    if array.dtype.names:
        return np.asarray(_values_by_code(dtype)[array[array.dtype.names[0]]])
    if dtype.is_floating and dtype.bits == 4:
        return np.asarray(_values_by_code(dtype)[array % 16])
    return array.astype(float)


def numbers_of(call: Arguments, name: str) -> Array:
    """A quantised tensor's values, where int32 holds eight int4."""
    return numbers(values_of(call, name, int32_as_int4=True), call.dtype_of(name))


def rounds(
    call: Arguments,
    name: str,
    exact: Array,
    *,
    packs: bool = True,
    slack: float = 1e-4,
) -> Holds:
    """An output that is `exact`, saturated and rounded to nearest, within a relative slack."""
    dtype = call.dtype_of(name)
    is_packed = dtype.bits == 4 or (packs and dtype is dt.INT32)
    wanted = np.where(np.isnan(exact), 0, exact)
    if dtype.is_integer:
        wanted = np.clip(wanted, *_RANGES[dt.INT4 if is_packed else dtype])
        least = np.abs(wanted - np.rint(wanted))
    else:
        wanted = np.clip(wanted, -largest(dtype), largest(dtype))
        steps = np.unique(_values_by_code(dtype))
        above = np.searchsorted(steps, wanted).clip(1)
        least = np.minimum(np.abs(steps[above] - wanted), np.abs(steps[above - 1] - wanted))
    allowed = least + 2 * slack * (np.abs(wanted) + dtype.is_integer)

    def test(out: Array) -> bool:
        got = numbers(nibbles(out) if is_packed else out, dtype).reshape(wanted.shape)
        return bool((np.abs(got - wanted) <= allowed).all())

    return Holds(f"each element is the nearest {dtype} to the formula's value", test)


def targets(chip: Chip) -> tuple[DType, ...]:
    return (dt.INT8, dt.INT4, dt.INT32, *(dt.FLOAT8S if chip.is_950 else ()))


def quantized(shape: Shape, dtype: DType) -> TensorCase:
    """A tensor of codes over the dtype's range, for values of that shape."""
    if dtype is dt.INT32:
        return dense(tensor((*shape[:-1], shape[-1] // 8), dtype, "ND", between=(-(2**31), 2**31)))
    if dtype in (dt.HIFLOAT8, dt.FLOAT8_E8M0):
        random = np.random.default_rng(sum(shape))
        low, high = (124, 130) if dtype is dt.FLOAT8_E8M0 else (1, 64)
        signs = 128 * random.integers(0, 2, shape) * (dtype is dt.HIFLOAT8)
        return tensor_of((random.integers(low, high, shape) + signs).tolist(), dtype, "ND")
    return tensor(shape, dtype, "ND", between=(-128, 128) if dtype is dt.INT8 else None)


def words(scales: Sequence[float], offset: int = 0) -> TensorCase:
    """Scales of at most 11 significant bits, with an offset, as the products read them."""
    bits = np.array(scales, np.float32).view(np.uint32).astype(np.int64)
    return tensor_of((bits + offset % 512 * 2**37 + 2**46).tolist(), "int64", "ND")


def unpack_words(array: Array) -> tuple[Array, Array]:
    """The scales and the offsets."""
    whole = array.astype(np.int64)
    scales = (whole % 2**32 // 2**13 * 2**13).astype(np.uint32).view(np.float32)
    return scales.astype(float), (whole // 2**37 + 256) % 512 - 256
