"""aclnnHardtanhBackward, down to the sign of zero."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import plain_loops
from support.raw_calls import emulated, hardtanh_backward, random_array

import aclnn_py as aclnn
from aclnn_py.abi.relay import ChipMayDifferWarning

BOTH = pytest.mark.parametrize("soc", ["910B", "950"])
DTYPES = pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
SPECIAL = [-np.inf, -7e4, -1.0, -0.1, -1e-40, -0.0, 0.0, 1e-40, 0.1, 1.0, 7e4, np.inf, np.nan]


def assert_identical(got, want):
    got = got.astype(np.float64)
    np.testing.assert_array_equal(got, want)
    np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(want[got == 0]))


@BOTH
@DTYPES
@given(data=st.data(), shape=arrays.array_shapes(min_dims=0, max_dims=3, max_side=3))
def test_agrees_with_the_plain_loop(soc, dtype, data, shape):
    numbers = st.sampled_from(SPECIAL) | st.floats(-2, 2, width=32)
    with np.errstate(over="ignore"):
        grad, self = (
            data.draw(arrays.arrays("f8", shape, elements=numbers)).astype(dtype) for _ in "ab"
        )
    bounds = data.draw(numbers), data.draw(numbers)
    want = plain_loops.hardtanh_backward(soc, grad, self, *bounds)
    assert_identical(hardtanh_backward(soc, grad, self, *bounds), want)


@BOTH
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_every_16_bit_number_against_every_kind_of_bound(soc, dtype):
    everything = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    self = everything[~np.isnan(everything.astype(np.float32))]
    wide, grad = self.astype(np.float32), np.ones_like(self)
    for bound in map(np.float32, SPECIAL):
        for low, high in [(bound, np.inf), (-np.inf, bound), (-bound, bound)]:
            got = hardtanh_backward(soc, grad, self, float(low), float(high))
            np.testing.assert_array_equal(got.view(np.uint16) != 0, (low < wide) & (wide < high))


@BOTH
@DTYPES
def test_large_strided_calls_agree_with_pytorch(soc, dtype):
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    grad, self = (random_array(rng, (3, 500, 400), dtype) for _ in "ab")
    device = emulated(soc)
    out = device.empty((400, 500, 3), dtype).transpose(2, 1, 0)
    tensors = {"gradOutput": device.tensor(grad), "self": device.tensor(self), "out": out}
    device.call("aclnnHardtanhBackward", **tensors, min=-0.5, max=1.25)
    wide = [torch.from_numpy(each.astype(np.float64)) for each in (grad, self)]
    want = torch.ops.aten.hardtanh_backward(*wide, -0.5, 1.25)
    np.testing.assert_array_equal(out.numpy().astype(np.float64), want.numpy())


@pytest.mark.parametrize(
    ("soc", "want"), [("910B", [-0.0, np.nan, np.nan, 2]), ("950", [0.0, 0.0, 0.0, 2])]
)
@DTYPES
def test_the_910b_multiplies_and_the_950_selects(soc, want, dtype):
    grad, self = np.array([[-1, np.inf, np.nan, 2], [1, -1, 5, np.nan]], dtype)
    assert_identical(hardtanh_backward(soc, grad, self), np.array(want))


@DTYPES
def test_out_may_overlap_the_inputs(dtype):
    values = random_array(np.random.default_rng(0), 50, dtype)
    device = emulated("950")
    shared = device.tensor(values)
    views = {"gradOutput": shared[:-2], "self": shared[2:], "out": shared[1:-1]}
    with pytest.warns(ChipMayDifferWarning, match="out overlaps gradOutput"):
        device.call("aclnnHardtanhBackward", **views, min=-1, max=1)
    want = plain_loops.hardtanh_backward("950", values[:-2], values[2:], -1, 1)
    assert_identical(shared.numpy()[1:-1], want)


@pytest.mark.parametrize(
    ("shape", "want"), [((2, 2), [1, 2, 3, 4]), ((3,), [1, 2, 3]), ((5,), [1, 2, 3, 4, 7])]
)
def test_an_out_of_another_shape(shape, want):
    call = np.arange(1, 5, dtype="f4"), np.zeros(4, "f4"), -1, 1, np.full(shape, 7, "f4")
    with pytest.warns(ChipMayDifferWarning, match="may write past the end of out"):
        assert hardtanh_backward("910B", *call).ravel().tolist() == want
    with pytest.raises(aclnn.AclError, match=r"561103.*their shapes must match"):
        hardtanh_backward("950", *call)


@BOTH
@pytest.mark.filterwarnings("error")
def test_out_may_have_one_element_for_a_0d_self(soc):
    half = np.array(0.5, "f4")
    assert hardtanh_backward(soc, half, half, out=np.zeros(1, "f4")).tolist() == [0.5]
