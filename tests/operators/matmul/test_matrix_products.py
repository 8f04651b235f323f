"""What the samples of the other products and of the linear algebra cannot show."""

import numpy as np
import pytest
from support.raw_calls import run

import aclnn_py as aclnn


def addmm(soc, self, mode=0, alpha=1.0):
    operands = {"mat1": np.float16([[2048, 1]]), "mat2": np.float16([[1], [1]])}
    args = {"beta": 1, "alpha": alpha, "out": np.float16([[0]]), "cubeMathType": mode}
    return run(soc, "aclnnAddmm", "out", self=np.array(self, np.float16), **operands, **args).item()


@pytest.mark.parametrize(
    ("soc", "mode", "result"), [("910B", 0, 1), ("910B", 1, 0), ("950", 0, 0), ("950", 4, 1)]
)
def test_whether_addmm_rounds_the_product_before_it_adds(soc, mode, result):
    device = aclnn.Device(backend="emulator", soc=soc)
    out = device.tensor(np.float16([[-2048], [-2048]]))
    operands = {"mat1": np.float16([[2048, 1]] * 2), "mat2": np.float16([[1], [1]])}
    tensors = {name: device.tensor(array) for name, array in operands.items()}
    device.call("aclnnInplaceAddmm", selfRef=out, **tensors, beta=1, alpha=1, cubeMathType=mode)
    assert out.numpy().tolist() == [[result]] * 2


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_a_bias_is_added_before_the_rounding(soc):
    assert addmm(soc, [-2048], mode=1) == 1


def test_a_tiny_factor_is_warned_of_and_not_dropped():
    with pytest.warns(aclnn.ChipMayDifferWarning, match="within 2\\^-23 of 0"):
        assert addmm("950", [0], alpha=2.0**-24) == 2.0**-13


@pytest.mark.parametrize(
    ("op", "others", "words"),
    [
        ("aclnnInverse", {}, "singular"),
        ("aclnnLinalgCholesky", {"upper": False}, "not positive definite"),
    ],
)
def test_bad_matrices_are_device_faults(op, others, words):
    zeros = np.zeros((2, 2), np.float32)
    with pytest.raises(aclnn.AclError, match=words):
        run("910B", op, "out", self=zeros, **others, out=zeros)
