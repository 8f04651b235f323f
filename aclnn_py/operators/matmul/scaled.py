"""out = beta * self + alpha * (a product of two matrices, or of two batches)."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape, broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import as_float32
from aclnn_py.operators.kit.refusal import Refusal, late_refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.matmul import cube, shapes
from aclnn_py.operators.matmul.blend import Blend, warn_if_tiny

# In these modes the 910B's Addmm adds the product before it rounds it to 16 bits.
_KEEPS_PRODUCT = (CubeMathType.KEEP_DTYPE, CubeMathType.USE_HF32)


@operator(
    "aclnnAddmm",
    shapes.added_product,
    dtypes=dt.FLOATS,
    checks="all",
    defaults=shapes.FACTORS,
)
def addmm(
    chip: Chip,
    self: TensorArg,
    mat1: TensorArg,
    mat2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    out: TensorArg,
    mode: int,
) -> Launch:
    cube.check_dtypes_and_mode(chip, mode, mat1, mat2, self, out)
    cube.check_matrices(2, mat1, mat2)
    cube.check_not_fractal(self)
    shape = shapes.added_product(chip, self, mat1, mat2).shape
    checks.require_max_rank(self, limit=2)
    checks.require(self.storage_shape, f"{self.name} has a 0-d storage shape; make that (1,)")
    if broadcast_shapes(self.shape, shape) is None:
        raise Refusal(_must_broadcast(self, shape))
    if not (out.is_empty if 0 in shape else out.shape[:2] == shape):
        checks.require_shape(shape, out)
    if self.is_empty or 0 in shape:
        return NOTHING
    checks.require_shape(shape, out, status=checks.LATE)

    precision = cube.precision_of(chip, mode, mat1, mat2, out.dtype)
    blend = _blend(chip, precision, mode, self, beta, alpha)
    if broadcast_shapes(self.shape, shape) != shape and not (blend.alpha and not blend.beta):
        raise late_refusal(_must_broadcast(self, shape))
    if mat1.is_empty or blend.alpha == 0:
        return Launch(blend.write_addend, [self], [out], fills_outputs=True)
    warn_if_tiny(alpha)
    if blend.has_bias(self, mat1, mat2):
        precision = cube.precision_of(chip, mode, mat1, mat2, out.dtype, has_bias=True)
        kernel = functools.partial(cube.write_with_bias, precision)
        return decoding(Launch(kernel, [self, mat1, mat2], [out], fills_outputs=True))
    if blend.beta and not chip.is_950 and mat1.dtype is mat2.dtype and mode in _KEEPS_PRODUCT:
        blend = blend._replace(product_dtype=dt.FLOAT32)
    return _launch(precision, blend, self, mat1, mat2, out)


@operator(
    "aclnnInplaceAddmm",
    inout=1,
    dtypes=dt.FLOATS,
    checks="all",
    defaults=shapes.FACTORS,
)
def inplace_addmm(
    chip: Chip,
    self: TensorArg,
    mat1: TensorArg,
    mat2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    mode: int,
) -> Launch:
    return addmm(chip, self, mat1, mat2, beta, alpha, self, mode)


@operator(
    "aclnnBaddbmm",
    shapes.added_product,
    dtypes=dt.FLOATS,
    checks="all",
    defaults=shapes.FACTORS,
)
def baddbmm(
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
    shape = shapes.added_product(chip, self, batch1, batch2).shape
    if self.is_empty != (0 in shape):
        raise Refusal(
            f"{self.name} is {self.shape} and the product is {shape}; "
            "one is empty only if the other is"
        )
    if broadcast_shapes(self.shape, shape) != shape:
        raise Refusal(_must_broadcast(self, shape))
    checks.require_shape(shape, out)
    checks.require_same_format(batch1, batch2, out)
    if out.is_empty:
        return NOTHING
    if batch2.shape[0] > shape[0]:
        raise late_refusal(
            f"{shapes.both_shapes(batch1, batch2)}; only batch2 may have a batch of 1, "
            f"so expand batch1 to {batch2.shape[0]} batches"
        )

    precision = cube.precision_of(chip, mode, batch1, batch2, out.dtype)
    blend = _blend(
        chip, precision, CubeMathType.KEEP_DTYPE if chip.is_950 else mode, self, beta, alpha
    )
    if batch2.is_empty:
        kernel = blend.write_addend if blend.beta else lambda _, out: out.fill(0)
        return Launch(kernel, [self], [out], fills_outputs=True)
    if not chip.is_950:
        blend = blend._replace(product_dtype=dt.FLOAT32)
    return _launch(precision, blend, self, batch1, batch2, out)


@operator(
    "aclnnInplaceBaddbmm",
    inout=1,
    dtypes=dt.FLOATS,
    checks="all",
    defaults=shapes.FACTORS,
)
def inplace_baddbmm(
    chip: Chip,
    self: TensorArg,
    batch1: TensorArg,
    batch2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    mode: int,
) -> Launch:
    return baddbmm(chip, self, batch1, batch2, beta, alpha, self, mode)


def _must_broadcast(self: TensorArg, shape: Shape) -> str:
    return f"{self.name} is {self.shape}; it must broadcast to the product's {shape}"


def _blend(
    chip: Chip,
    precision: cube.Precision,
    mode: int,
    self: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
) -> Blend:
    warn_if_tiny(beta)
    factors = as_float32(beta.real), as_float32(alpha.real)
    if precision.operands is not precision.product or mode == CubeMathType.USE_FP32_ADD:
        return Blend(chip, *factors, dt.FLOAT32, dt.FLOAT32)
    return Blend(chip, *factors, self.dtype, precision.product)


def _launch(
    precision: cube.Precision,
    blend: Blend,
    self: TensorArg,
    left: TensorArg,
    right: TensorArg,
    out: TensorArg,
) -> Launch:
    def kernel(addend: Array, left: Array, right: Array, out: Array) -> None:
        blend.write(addend, precision.sums(left, right), out)

    return decoding(Launch(kernel, [self, left, right], [out], fills_outputs=True))
