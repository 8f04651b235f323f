"""The products whose right operand is in FRACTAL_NZ."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import require_tiles
from aclnn_py.operators.matmul import cube, products, scaled, shapes

_MM_DTYPES = PerChip(dt.FLOATS, dt.HALVES)


@operator("aclnnMatmulWeightNz", shapes.product, dtypes=_MM_DTYPES, checks="all")
def matmul_weight_nz(
    chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _MM_DTYPES), self, mat2)
    if mode == CubeMathType.KEEP_DTYPE and (self.dtype, out.dtype) == (dt.FLOAT32, dt.FLOAT16):
        raise Refusal("self is float32 and out is float16; that needs another cubeMathType than 0")
    check_weight(2, self, mat2)
    cube.check_dtypes_and_mode(chip, mode, out)
    return products.product(chip, self, mat2, out, mode, checks.INVALID)


@operator(
    "aclnnAddmmWeightNz",
    shapes.added_product,
    dtypes=dt.HALVES,
    checks="all",
    defaults=shapes.FACTORS,
)
def addmm_weight_nz(
    chip: Chip,
    self: TensorArg,
    mat1: TensorArg,
    mat2: TensorArg,
    beta: ScalarArg,
    alpha: ScalarArg,
    out: TensorArg,
    mode: int,
) -> Launch:
    checks.require_format([Format.ND], self, mat1)
    checks.require_dtype(dt.HALVES, mat1, mat2)
    check_weight(2, mat1, mat2)
    return scaled.addmm(chip, self, mat1, mat2, beta, alpha, out, mode)


@operator("aclnnBatchMatMulWeightNz", shapes.batch_product, dtypes=dt.HALVES, checks="all")
def batch_matmul_weight_nz(
    chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int
) -> Launch:
    checks.require_dtype(dt.HALVES, self, mat2)
    checks.require_dtype((self.dtype, dt.FLOAT32), out)
    check_weight(3, self, mat2)
    keeps = mode == cube.FLOAT32_PRODUCT and chip.is_950  # this one has no check against it
    return products.bmm(chip, self, mat2, out, CubeMathType.KEEP_DTYPE if keeps else mode)


def check_weight(rank: int, left: TensorArg, weight: TensorArg) -> None:
    checks.require_format([Format.FRACTAL_NZ], weight)
    cube.check_matrices(rank, left, weight)
    if len(weight.storage_shape) != rank + 2:
        raise Refusal(
            f"{weight.name} is stored as {weight.storage_shape}; FRACTAL_NZ has {rank + 2} "
            "dimensions here (make it with aclnnNpuFormatCast)"
        )
    require_tiles(weight)
    if rank == 2 and 1 in weight.shape:
        raise Refusal(f"{weight.name} is {weight.shape}; in FRACTAL_NZ neither size may be 1")
