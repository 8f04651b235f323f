"""The storage that aclnnNpuFormatCastCalculateSizeAndFormat asks for."""

import pytest

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import contiguous_strides
from aclnn_py.emulator.dropin.format_cast import size_and_format
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal

ND, NZ, OWN = Format.ND, Format.FRACTAL_NZ, dt.UNDEFINED
HALVES = ((3, 2, 16, 16), NZ)


@pytest.mark.parametrize(
    ("shape", "dtype", "source", "target", "partner", "on_910b", "on_950"),
    [
        ((20, 40), dt.FLOAT16, ND, NZ, OWN, HALVES, HALVES),
        ((5, 20, 40), dt.INT8, Format.NCL, NZ, OWN, *[((5, 2, 2, 16, 32), NZ)] * 2),
        ((20, 40), dt.FLOAT32, ND, NZ, dt.FLOAT16, HALVES, (HALVES[0], Format.FRACTAL_NZ_C0_16)),
        (
            (20, 40),
            dt.INT32,
            ND,
            NZ,
            dt.INT8,
            ((2, 2, 16, 32), NZ),
            ((2, 2, 16, 32), Format.FRACTAL_NZ_C0_32),
        ),
        ((20, 40), dt.INT32, ND, NZ, OWN, ((5, 2, 16, 8), NZ), 161002),
        ((20, 40), dt.INT32, ND, NZ, dt.FLOAT32, ((5, 2, 16, 8), NZ), 161002),
        ((1, 40), dt.FLOAT16, ND, NZ, OWN, ((3, 1, 16, 16), NZ), 161002),
        ((20, 40), dt.FLOAT16, NZ, ND, OWN, ((20, 40), ND), ((20, 40), ND)),
        ((0, 40), dt.FLOAT16, ND, NZ, OWN, 361001, 161002),
        ((40,), dt.FLOAT16, ND, NZ, OWN, 161002, 161002),
        ((20, 40), dt.FLOAT64, ND, NZ, OWN, 161002, 161002),
        ((1, 1, 20, 40), dt.FLOAT16, Format.NHWC, NZ, OWN, 361001, 361001),
        ((1, 1, 20, 40), dt.FLOAT16, Format.NCHW, Format.NC1HWC0, OWN, 561003, 561003),
    ],
)
def test_the_answer(shape, dtype, source, target, partner, on_910b, on_950):
    tensor = TensorArg("srcTensor", 1, shape, dtype, contiguous_strides(shape), 0, source, shape, 0)
    for chip, want in zip(CHIPS, (on_910b, on_950), strict=True):
        try:
            got = size_and_format(chip, tensor, target, partner)
        except Refusal as refusal:
            got = refusal.status
        assert got == want, chip
