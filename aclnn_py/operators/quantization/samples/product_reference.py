"""The float64 reference of the products of two quantised matrices."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.cases import parameter_names
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected, Reference
from aclnn_py.operators.kit.sampling.formulas import gelu
from aclnn_py.operators.quantization.samples.judging import (
    numbers,
    numbers_of,
    rounds,
    unpack_words,
)

OLDER_NAMES = {"scale": "x2Scale", "offset": "x2Offset", "pertokenScaleOptional": "x1Scale"}
OLDER_NAMES |= {
    f"{name}Optional": name
    for name in ("yScale", "x1Offset", "x2Offset", "yOffset", "bias", "groupSize", "x3")
}
OPTIONAL = ("x1Scale", "yScale", "x1Offset", "x2Offset", "yOffset", "bias")


def _repeated(scales: Array, sizes: Shape, like: Array) -> Array:
    return np.kron(scales, np.ones(sizes))[..., : like.shape[-2], : like.shape[-1]]


def _scaled_product(call: Arguments, names: dict[str, str]) -> tuple[Array, Array]:
    """The unrounded result and the size of its terms. `names` has the call's names for V5's."""
    given: dict[str, Any] = {new: getattr(call, old, None) for new, old in names.items()}
    x1, x2 = (numbers_of(call, name) for name in ("x1", "x2"))
    x1 = x1.swapaxes(-1, -2) if getattr(call, "transposeX1", False) else x1
    x2 = x2.swapaxes(-1, -2) if getattr(call, "transposeX2", False) else x2
    first, second, bias = given["x1Scale"], given["x2Scale"], given["bias"]
    dtype = call.dtype_of(names["x2Scale"])
    inside: Any = 0
    outside: Any = 0
    is_packed = dtype.is_integer
    if is_packed:
        second, outside = unpack_words(second)
    if bias is not None:
        is_inside = is_packed or bias.dtype.kind == "i"
        inside, outside = (bias, outside) if is_inside else (0, bias)
    if call.dtype_of("out") is dt.INT32:
        return x1 @ x2 + inside, np.zeros(())
    if given.get("yOffset") is not None:
        first = first.reshape(-1, 1)
        x2 = x2 * (_repeated(second, (256, 1), x2) if second.ndim == 2 else second)
        return ((x1 - 8) @ x2 + given["yOffset"]) * first, np.abs(x1) @ np.abs(x2) * np.abs(first)
    if dtype is dt.FLOAT8_E8M0:
        first, second = numbers(first, dtype), numbers(second, dtype)
        x1 = x1 * _repeated(first.reshape(len(first), -1), (1, 32), x1)
        x2 = x2 * _repeated(np.concatenate([pair.T for pair in second]), (32, 1), x2)
        factor = 1
    elif second.ndim > 1:
        x1 = x1 * _repeated(first, (1 if len(first) == len(x1) else 128, 128), x1)
        x2, factor = x2 * _repeated(second, (128, 128), x2), 1
    else:
        factor = second * (1 if first is None else first[:, None])
    size = np.sqrt(x1**2 @ x2**2) * np.abs(factor) + np.abs(outside)
    return (x1 @ x2 + inside) * factor + outside, size


def reference_for(op: str) -> Reference:
    names = {
        **{name: name for name in OPTIONAL},
        **{OLDER_NAMES.get(name, name): name for name in parameter_names(op)},
    }

    def reference(call: Arguments) -> Expected:
        if not call.out.size:
            return {}
        values, size = _scaled_product(call, names)
        if "fusedOpType" in names:
            values = gelu(values, "tanh" in call.fusedOpType)
        dtype = call.dtype_of("out")
        if dtype.is_integer:
            return {"out": Exact(values) if dtype is dt.INT32 else rounds(call, "out", values)}
        # Only the float32 sums lose more than the last rounding does.
        share = 4 if dtype is dt.FLOAT32 else 2.0**-7
        scale = np.broadcast_to(share * size, values.shape).reshape(call.out.shape)
        return {"out": Close(values.reshape(call.out.shape), scale=scale)}

    return reference
