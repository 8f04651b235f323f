"""aclnnReflectionPad3dBackward in depth, and every padding against PyTorch."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import plain_loops
from support.raw_calls import pad_backward, random_array, run

from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.conformance.tolerance import assert_close

BOTH = pytest.mark.parametrize("soc", ["910B", "950"])
QUIET = pytest.mark.filterwarnings("ignore::aclnn_py.abi.relay.ChipMayDifferWarning")
DTYPES = ["float32", "float16", "bfloat16", "float64", "complex64", "complex128"]


@st.composite
def geometries(draw, axes=3, crops=True):
    """The shape of self, the padding, and the padded shape."""
    lead = draw(st.lists(st.integers(1, 2), min_size=1, max_size=2))
    sizes, padding, padded = [], [], []
    for _ in range(axes):
        size = draw(st.integers(1, 5))
        before = draw(st.integers(1 - size if crops else 0, size - 1))
        after = draw(st.integers(max(-size, 1 - size - before) if crops else 0, size - 1))
        sizes.append(size)
        padding = [before, after, *padding]
        padded.append(size + before + after)
    return (*lead, *sizes), padding, (*lead, *padded)


@BOTH
@QUIET
@given(geometries(), st.sampled_from(DTYPES), st.integers(0, 99))
def test_agrees_with_the_plain_loop(soc, geometry, dtype, seed):
    shape, padding, padded = geometry
    # Eighths add exactly in float32, so the one rounding at the end is all that may happen.
    eighths = np.round(random_array(np.random.default_rng(seed), padded, "complex128") * 800) / 8
    grad = (eighths if "complex" in dtype else eighths.real).astype(as_dtype(dtype).numpy)
    want = plain_loops.reflection_pad3d_backward(grad, shape, padding).astype(grad.dtype)
    np.testing.assert_array_equal(pad_backward(soc, grad, shape, padding), want)


@QUIET
@pytest.mark.parametrize(
    ("kind", "mode", "axes"),
    [
        *(("Reflection", "reflect", axes) for axes in (1, 2, 3)),
        *(("Replication", "replicate", axes) for axes in (1, 2, 3)),
        *(("Circular", "circular", axes) for axes in (2, 3)),
    ],
)
@given(data=st.data())
def test_both_directions_agree_with_pytorch(kind, mode, axes, data):
    torch = pytest.importorskip("torch")
    shape, padding, padded = data.draw(geometries(axes, crops=mode != "circular"))
    rng = np.random.default_rng(0)
    self, grad = random_array(rng, shape), random_array(rng, padded)
    leaf = torch.tensor(self, dtype=torch.float64, requires_grad=True)
    want = torch.nn.functional.pad(leaf, padding, mode)
    want.backward(torch.from_numpy(grad).double())
    op = f"aclnn{kind}Pad{axes}d"
    got = run("950", op, "out", self=self, padding=padding, out=np.zeros_like(grad))
    np.testing.assert_array_equal(got, want.detach().numpy())
    got = pad_backward("950", grad, shape, padding, op + "Backward")
    assert_close(got, leaf.grad, reduction_length=27, scale=1.0)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_call_of_many_blocks(dtype):
    padding, shape = [8, 1, 0, 2, 3, 3], (7, 50, 4, 6, 9)
    grad = random_array(np.random.default_rng(0), (7, 50, 10, 8, 18), dtype)
    want = plain_loops.reflection_pad3d_backward(grad, shape, padding)
    assert_close(pad_backward("910B", grad, shape, padding), want, reduction_length=27)


@BOTH
def test_infinities_and_nan_reach_only_their_own_elements(soc):
    grad = np.array([np.inf, np.nan, 1, 2, -np.inf, 3, 4], "f4").reshape(1, 1, 1, 7)
    got = pad_backward(soc, grad, (1, 1, 1, 5), [2, 0, 0, 0, 0, 0])
    np.testing.assert_array_equal(got.ravel(), [1, np.nan, np.nan, 3, 4])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("soc", "dtype", "after", "words"),
    [
        ("950", "float32", 7, None),
        ("950", "float32", 8, "AI CPU"),
        ("950", "float64", 1, "AI CPU"),
        ("910B", "float16", 7, "910B's kernel"),
        ("910B", "float32", 8, "AI CPU"),
    ],
)
def test_negative_pads_are_warned_of_unless_the_kernel_takes_them(soc, dtype, after, words):
    grad, padding = np.ones((1, 1, 1, 8 + after), dtype), [-1, after, 0, 0, 0, 0]
    with pytest.warns(ChipMayDifferWarning, match=words) if words else contextlib.nullcontext():
        got = pad_backward(soc, grad, (1, 1, 1, 9), padding)
    assert got.sum() == grad.size


@BOTH
@pytest.mark.parametrize(("padded", "before"), [((1, 1, 2, 2, 0), -2), ((0, 1, 2, 2, 2), 0)])
def test_an_empty_gradient_gives_zeros_and_a_warning(soc, padded, before):
    with pytest.warns(ChipMayDifferWarning, match="writes nothing"):
        got = pad_backward(soc, np.ones(padded, "f4"), (1, 1, 2, 2, 2), [before, 0, 0, 0, 0, 0])
    assert not got.any()
