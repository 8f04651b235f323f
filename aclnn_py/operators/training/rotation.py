"""How rotary embeddings pair the elements of a head, and which shapes the chips take."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.refusal import Refusal

HALF, INTERLEAVE, QUARTER, INTERLEAVE_HALF = range(4)
MODE_NAMES = ("half", "interleave", "quarter", "interleave-half")
_VECTOR_CORES_ON_910B = 48


def _pairs(x: Array, mode: int) -> tuple[Array, Array]:
    """Views of each pair's first and second elements."""
    if mode == INTERLEAVE:
        return x[..., ::2], x[..., 1::2]
    runs = 2 if mode == QUARTER else 1
    parts = x.reshape(*x.shape[:-1], runs, 2, x.shape[-1] // runs // 2)
    return parts[..., 0, :], parts[..., 1, :]


def turned(x: Array, mode: int) -> Array:
    """Each pair (a, b) becomes (-b, a)."""
    result = np.empty(x.shape, x.dtype)
    (first, second), (new_first, new_second) = _pairs(x, mode), _pairs(result, mode)
    np.negative(second, out=new_first)
    new_second[...] = first
    return result


def arranged(x: Array, mode: int) -> Array:
    """In the order in which a mode reads them."""
    return np.concatenate(_pairs(x, INTERLEAVE), -1) if mode == INTERLEAVE_HALF else x


def rotated(x: Array, cos: Array, sin: Array, mode: int) -> Array:
    x = arranged(x, mode)
    result = turned(x, mode)
    result *= sin
    result += x * cos
    return result


def rotated_back(grad: Array, cos: Array, sin: Array, mode: int) -> Array:
    result: Array = grad * cos - turned(grad * sin, mode)
    if mode == INTERLEAVE_HALF:
        return np.stack(np.split(result, 2, -1), -1).reshape(result.shape)
    return result


def require_head(chip: Chip, x: TensorArg, mode: int) -> None:
    modes = MODE_NAMES if chip.is_950 else MODE_NAMES[:2]
    choices = checks.one_of(f"{number} ({name})" for number, name in enumerate(modes))
    checks.require(0 <= mode < len(modes), f"mode is {mode}; it must be {choices}", TILING)
    step, limit = 4 if mode == QUARTER else 2, 1024 if chip.is_950 else 896
    message = f"{x.name} is {x.shape}; its head size must be a multiple of {step}, up to {limit}"
    checks.require(x.shape[-1] % step == 0 and x.shape[-1] <= limit, message, TILING)


def require_tables(x: TensorArg, cos: TensorArg, sin: TensorArg) -> None:
    checks.require_rank((3, 4), x, status=TILING)
    checks.require_same_shape(cos, sin, status=TILING)
    fits = cos.rank == x.rank and cos.shape[-1] == x.shape[-1]
    checks.require(
        fits and all(size in (1, full) for size, full in zip(cos.shape, x.shape, strict=True)),
        f"cos is {cos.shape} and {x.name} is {x.shape}; they need one rank and one head size, and "
        "cos's other sizes must be equal or 1",
        TILING,
    )


def require_layout_on_910b(x: TensorArg, cos: TensorArg, mode: int, *, forward: bool) -> None:
    """Of the ways to broadcast cos and sin, the 910B has kernels for some."""
    (a, b, c, head), table = (1, *x.shape)[-4:], (1, *cos.shape)[-4:-1]
    shapes = f"{x.name} is {x.shape} and cos is {cos.shape}"
    if mode == INTERLEAVE:
        message = f"{shapes}; to interleave, the 910B needs cos to vary along the sequence alone"
        checks.require(table in ((a, 1, 1), (1, b, 1), (1, 1, c)), message, TILING)
        return
    if not forward:
        known = table in ((a, b, c), (a, b, 1), (1, b, 1), (1, 1, c), (a, 1, 1))
        message = f"{shapes}; the 910B needs cos as 1S1D, BS1D, 11SD, B1SD (B < S), S11D or SB1D"
        checks.require(known or (table == (a, 1, c) and a < c), message, TILING)
    elif table == (1, b, c) and min(a, b, c) > 1:
        raise Refusal(f"{shapes}; the 910B cannot broadcast cos along the first axis alone", TILING)
    elif table == (1, 1, c) and min(a, b, c) > 1:
        aligned = x.dtype.nbytes(head // 2) % 32 == 0
        short = head < 80 and 2 * a * b > -(-c // _VECTOR_CORES_ON_910B)
        checks.require(
            not (a * b > 8 * c if aligned else short),
            f"{shapes}; in BNSD the 910B needs B * N <= 8 * S, and far fewer unless half a head is "
            "a multiple of 32 bytes. Use BSND",
            TILING,
        )
