"""What the samples of the quantising SwiGLU cannot show."""

import numpy as np
import pytest

import aclnn_py as aclnn
from aclnn_py import functional as F


@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_interleaved_halves_ignore_activate_left_with_a_warning():
    values = np.random.default_rng(0).standard_normal((3, 64)).astype(np.float16)
    options = {"quant_mode": "dynamic", "swiglu_mode": 1}
    with aclnn.Device(soc="950") as npu:
        x = npu.tensor(values)
        left, _ = F.dequant_swiglu_quant_v2(x, activate_left=True, **options)
        with pytest.warns(aclnn.ChipMayDifferWarning, match="activateLeft"):
            right, _ = F.dequant_swiglu_quant_v2(x, activate_left=False, **options)
        assert left.numpy().any()
        np.testing.assert_array_equal(right.numpy(), left.numpy())
