"""`beta * self + alpha * product`, rounded wherever CANN passes it from one kernel to the next."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.numerics import round_to, store, widen
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.refusal import chip_may_differ

_EPSILON = 2.0**-23


def _is_one(factor: np.float32) -> bool:
    return abs(float(factor) - 1) <= _EPSILON


def warn_if_tiny(factor: ScalarArg) -> None:
    if 0 < abs(factor.real) <= _EPSILON:
        chip_may_differ(
            f"{factor.name} is {factor}; CANN takes a factor within 2^-23 of 0 for 0 and drops "
            "its term. The emulator computes the formula"
        )


class Blend(NamedTuple):
    """The two factors, and the dtypes in which the two terms are held."""

    chip: Chip
    beta: np.float32
    alpha: np.float32
    addend_dtype: DType
    product_dtype: DType

    def has_bias(self, addend: TensorArg, left: TensorArg, right: TensorArg) -> bool:
        """Whether CANN hands the addend to the matrix unit, which adds it to its own sums."""
        return (
            _is_one(self.alpha)
            and _is_one(self.beta)
            and left.shape[:-2] in ((), (1,))
            and addend.shape in (right.shape[-1:], (1, right.shape[-1]))
            and not (addend.dtype is dt.FLOAT16 and left.dtype is dt.BFLOAT16)
        )

    def write(self, addend: Array, product: Array, out: Array) -> None:
        """With a beta of 0 the addend is not read, so its NaNs have no effect."""
        if self.beta == 0:
            self._write_product(product, out)
        else:
            self._write_sum(addend, product, out)

    def write_addend(self, addend: Array, out: Array) -> None:
        fill_in_blocks(lambda out, addend: store(out, self._addend(addend)), out, addend)

    def _write_product(self, product: Array, out: Array) -> None:
        def fill(out: Array, product: Array) -> None:
            held = round_to(product, self.product_dtype)
            store(out, self._times(held, self.alpha, self.product_dtype))

        fill_in_blocks(fill, out, product)

    def _write_sum(self, addend: Array, product: Array, out: Array) -> None:
        dtype = promote(self.addend_dtype, self.product_dtype)
        alpha = np.float32(1) if _is_one(self.alpha) else self.alpha
        # Only the 910B's float16 kernel rounds between its multiplication and its addition.
        between = dtype if self._works_in_float16(dtype) else dt.FLOAT32

        def fill(out: Array, addend: Array, product: Array) -> None:
            scaled = self._times(round_to(product, self.product_dtype), alpha, between)
            if dtype is dt.FLOAT32 and out.dtype == np.float32:
                np.add(self._addend(addend), scaled, out=out)
            else:
                store_through(dtype, out, self._addend(addend) + scaled)

        fill_in_blocks(fill, out, addend, product)

    def _addend(self, addend: Array) -> Array:
        return self._times(widen(addend), self.beta, self.addend_dtype)

    def _times(self, values: Array, factor: np.float32, dtype: DType) -> Array:
        if factor == 1:
            return values
        if self._works_in_float16(dtype):
            factor = np.float32(np.float16(factor))
        return round_to(values * factor, dtype)

    def _works_in_float16(self, dtype: DType) -> bool:
        return dtype is dt.FLOAT16 and not self.chip.is_950


def store_through(dtype: DType, out: Array, values: Array) -> None:
    """Write float32 values that a kernel holds in `dtype` before they are cast to the output."""
    store(out, values if out.dtype == dtype.numpy else round_to(values, dtype))
