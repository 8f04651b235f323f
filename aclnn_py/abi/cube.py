"""cubeMathType: how much precision the matrix unit may give up."""

import enum


class CubeMathType(enum.IntEnum):
    KEEP_DTYPE = 0
    ALLOW_FP32_DOWN_PRECISION = 1
    USE_FP16 = 2
    USE_HF32 = 3
    USE_FP32_ADD = 4


KEEP_DTYPE = CubeMathType.KEEP_DTYPE
ALLOW_FP32_DOWN_PRECISION = CubeMathType.ALLOW_FP32_DOWN_PRECISION
USE_FP16 = CubeMathType.USE_FP16
USE_HF32 = CubeMathType.USE_HF32
USE_FP32_ADD = CubeMathType.USE_FP32_ADD
HF32_MODES = (CubeMathType.ALLOW_FP32_DOWN_PRECISION, CubeMathType.USE_HF32)
