"""out = beta * self + alpha * (the sum over b of batch1[b] @ batch2[b])."""

from __future__ import annotations

import functools
from collections.abc import Iterable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import as_float32, round_to
from aclnn_py.operators.kit.overlap import warn_of_partial_overlap
from aclnn_py.operators.kit.parallel import map_blocks, slices
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, late_refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.matmul import cube, shapes
from aclnn_py.operators.matmul.blend import Blend

# Elements of the result that are worked on at once.
_BAND_SIZE = 1 << 21
# Elements of operands and products that one step holds.
_STEP_SIZE = 1 << 17
# BLAS uses one thread up to this many multiplications, so such products are shared out here.
_SMALL_PRODUCT = 1 << 18
# How many partial sums that makes. It is fixed, so that the result is the same on any machine.
_PARTIAL_SUMS = 8


@operator(
    "aclnnAddbmm", shapes.summed_product, dtypes=dt.FLOATS, checks="all", defaults=shapes.FACTORS
)
def addbmm(
    chip: Chip,
    self: TensorArg,
    batch1: TensorArg,
    batch2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    out: TensorArg,
    mode: int,
) -> Launch:
    cube.check_dtypes_and_mode(chip, mode, batch1, batch2, self, out)
    cube.check_matrices(3, batch1, batch2)
    _check_result_shape(self, batch1, batch2, out)
    checks.require_same_format(batch1, batch2)
    if out.is_empty:
        if self.dtype is not out.dtype:
            raise late_refusal(
                f"{self.name} is {self.dtype} and out is {out.dtype}; "
                "their dtypes must match when the result is empty"
            )
        return NOTHING

    precision = cube.precision_of(chip, mode, batch1, batch2, out.dtype)
    has_terms = not (batch1.is_empty or batch2.is_empty)
    blend = Blend(
        chip,
        as_float32(beta.real),
        as_float32(alpha.real),
        addend_dtype=dt.FLOAT16 if self.dtype is dt.FLOAT16 else dt.FLOAT32,
        product_dtype=precision.product if has_terms else batch1.dtype,
    )
    if blend.alpha == 0 and blend.beta == 0:
        return Launch(lambda out: out.fill(0), [], [out], fills_outputs=True)
    if blend.alpha == 0:
        warn_of_partial_overlap(out, self)
        return Launch(blend.write_addend, [self], [out], fills_outputs=True, needs_workspace=True)
    if blend.has_bias(self, batch1, batch2):
        _warn_of_bias_route(chip, precision, self, batch1, batch2)
        if has_terms and batch2.shape[0] == 1:
            precision = cube.precision_of(chip, mode, batch1, batch2, out.dtype, has_bias=True)
            kernel = functools.partial(cube.write_with_bias, precision)
            return Launch(
                kernel, [self, batch1, batch2], [out], fills_outputs=True, needs_workspace=True
            )
    kernel = functools.partial(_blended, precision, blend)
    return Launch(kernel, [self, batch1, batch2], [out], fills_outputs=True, needs_workspace=True)


@operator("aclnnInplaceAddbmm", inout=1, dtypes=dt.FLOATS, checks="all", defaults=shapes.FACTORS)
def inplace_addbmm(
    chip: Chip,
    self: TensorArg,
    batch1: TensorArg,
    batch2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    mode: int,
) -> Launch:
    return addbmm(chip, self, batch1, batch2, beta, alpha, self, mode)


def _check_result_shape(
    self: TensorArg, batch1: TensorArg, batch2: TensorArg, out: TensorArg
) -> None:
    shape = shapes.summed_product_shape(batch1.shape, batch2.shape)
    if self.is_empty != (0 in shape):
        rule = f"one is empty only if the other is, so make {self.name} {shape}"
    elif broadcast_shapes(self.shape, shape) != shape:
        rule = f"{self.name} must broadcast to it, with at most 2 dimensions"
    elif out.shape == shape:
        return
    elif out is self:
        rule = f"{self.name} receives the result, so it must be {shape} too"
    else:
        raise Refusal(
            f"out is {out.shape}, but {shapes.both_shapes(batch1, batch2)}; it must be {shape}"
        )
    raise Refusal(f"{self.name} is {self.shape} and the product is {shape}; {rule}")


def _warn_of_bias_route(
    chip: Chip, precision: cube.Precision, self: TensorArg, batch1: TensorArg, batch2: TensorArg
) -> None:
    if batch1.is_empty or batch2.is_empty:
        outcome = f"drops {self.name} and writes zeros, since the product has no terms"
    elif batch2.shape[0] > 1:
        outcome = f"adds {self.name} {batch2.shape[0]} times, once for each batch of batch2"
    elif not chip.is_950 and precision.operands is not precision.product:
        outcome = f"may have no 910B kernel for {precision.operands} with a float32 product"
    else:
        return
    chip_may_differ(
        f"{self.name} is {self.shape}, {shapes.both_shapes(batch1, batch2)}, and alpha and beta "
        f"are 1: CANN then treats {self.name} as a bias and {outcome}. The emulator computes the "
        "formula, and aclnn_py.addbmm avoids this route"
    )


def _blended(
    precision: cube.Precision, blend: Blend, self: Array, batch1: Array, batch2: Array, out: Array
) -> None:
    addend = np.broadcast_to(self, out.shape)
    for rows in slices(len(out), out.shape[1], _BAND_SIZE):
        blend.write(addend[rows], _sum_of_products(precision, batch1[:, rows], batch2), out[rows])


def _sum_of_products(precision: cube.Precision, batch1: Array, batch2: Array) -> Array:
    (_, rows, inner), columns = batch1.shape, batch2.shape[2]
    if not (batch1.size and batch2.size):
        return np.zeros((rows, columns), np.float32)
    batches = max(len(batch1), len(batch2))
    # Products that are not rounded need not be formed one by one, which pays if they are large.
    merges = precision.product is dt.FLOAT32 and batches > 1 and 2 * inner <= columns
    add_up = _as_one_product if merges else functools.partial(_one_by_one, precision.product)
    batch_size = (rows + columns) * inner + (0 if merges else rows * columns)
    steps = slices(batches, batch_size, max(_STEP_SIZE, (4 if merges else 1) * rows * columns))
    # An operand that all batches share is converted once.
    shared = [precision.operand(each) if len(each) == 1 else None for each in (batch1, batch2)]

    def product_of(step: slice) -> Array:
        left = precision.operand(batch1[step]) if shared[0] is None else shared[0]
        right = precision.operand(batch2[step]) if shared[1] is None else shared[1]
        return add_up(left, right)

    is_small = not merges and rows * inner * columns <= _SMALL_PRODUCT
    count = min(_PARTIAL_SUMS, len(steps)) if is_small else 1
    shares = (steps[first::count] for first in range(count))
    return _total(map_blocks(lambda share: _total(map(product_of, share)), shares))


def _one_by_one(dtype: DType, left: Array, right: Array) -> Array:
    products = round_to(cube.multiply(left, right), dtype)
    total: Array = products[0] if len(products) == 1 else products.sum(axis=0)
    return total


def _as_one_product(left: Array, right: Array) -> Array:
    """The left matrices side by side, times the right ones stacked."""
    batches = max(len(left), len(right))
    left, right = (np.broadcast_to(each, (batches, *each.shape[1:])) for each in (left, right))
    side_by_side = left.swapaxes(0, 1).reshape(left.shape[1], -1)
    return cube.multiply(side_by_side, right.reshape(-1, right.shape[2]))


def _total(parts: Iterable[Array]) -> Array:
    remaining = iter(parts)
    total = next(remaining)
    for part in remaining:
        total += part
    return total
