"""What the samples of the other products and of the linear algebra cannot show."""

import tracemalloc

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


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_addmm_with_no_product_multiplies_self_even_by_zero(soc):
    operands = {"mat1": np.zeros((1, 0), np.float32), "mat2": np.zeros((0, 2), np.float32)}
    args = {"self": np.float32([np.nan, 1]), "beta": 0, "alpha": 1, "cubeMathType": 0}
    out = run(soc, "aclnnAddmm", "out", **operands, **args, out=np.ones((1, 2), np.float32))
    np.testing.assert_array_equal(out, [[np.nan, 0]])


@pytest.mark.parametrize(("dtype", "mode"), [("float16", 0), ("float32", 0), ("float32", 1)])
@pytest.mark.parametrize("name", ["aclnnBatchMatMul", "aclnnMatmul"])
def test_an_expanded_operand_is_not_copied(name, dtype, mode):
    device = aclnn.Device(backend="emulator")
    matrix = np.random.default_rng(0).integers(-2, 3, (256, 512)).astype(dtype)
    rows = np.random.default_rng(1).integers(-2, 3, (200, 1, 256)).astype(dtype)
    right = device.tensor(matrix)[:, ::2].broadcast_to((200, 256, 256))
    left, out = device.tensor(rows), device.empty((200, 1, 256), dtype)
    tracemalloc.start()
    device.call_and_wait(name, left, right, out, mode)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 << 20  # a copy takes 50 MiB
    np.testing.assert_array_equal(out.numpy(), np.float32(rows) @ np.float32(matrix[:, ::2]))


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_svd_of_nothing_says_that_its_vectors_stay_unwritten(soc):
    device = aclnn.Device(backend="emulator", soc=soc)
    x, sigma, u, v = (device.empty(shape, "float32") for shape in ((0, 3), 0, (0, 0), (3, 3)))
    with pytest.warns(aclnn.ChipMayDifferWarning, match="leaves v unwritten"):
        device.call_and_wait("aclnnSvd", x, True, True, sigma, u, v)


def test_cholesky_warns_on_the_chip_that_its_page_leaves_out():
    one = np.ones((1, 1), np.float32)
    with pytest.warns(aclnn.ChipMayDifferWarning, match="page does not list"):
        run("950", "aclnnLinalgCholesky", "out", self=one, upper=False, out=one)
