"""What samples cannot say about reductions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tensor_work import TENSORS, assert_agrees, dims_of, upload

import aclnn_py as aclnn


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@given(TENSORS, st.booleans(), st.data())
def test_reductions_agree_with_torch(npu, torch, x, keep, data):
    dims = data.draw(st.lists(dims_of(x), min_size=1, unique_by=lambda dim: dim % x.ndim))
    t = torch.tensor(x)
    for name, function in [
        ("aclnnAmax", torch.amax),
        ("aclnnAll", torch.all),
        ("aclnnLogSumExp", torch.logsumexp),
    ]:
        assert_agrees(npu, name, x, dims, keep, want=function(t, dims, keep))
    for name, function in [("aclnnReduceNansum", torch.nansum), ("aclnnMean", torch.mean)]:
        assert_agrees(npu, name, x, dims, keep, "float32", want=function(t, dims, keep))


def test_long_sums_down_columns_do_not_drift(npu, torch):
    x = np.full((200_000, 2), 0.1, np.float32)
    t = torch.tensor(x).double()
    assert_agrees(npu, "aclnnReduceSum", x, [0], False, "float32", want=t.sum(0).float())
    assert_agrees(npu, "aclnnMean", x, [0], False, "float32", want=t.mean(0).float())
    assert_agrees(npu, "aclnnNorm", x, 2, [0], False, want=t.norm(2, 0).float())
    assert_agrees(npu, "aclnnCumsum", x, 0, "float32", want=t.cumsum(0).float())


@pytest.mark.npu_emulator  # it expects the emulator's warning
@pytest.mark.parametrize(
    ("name", "inputs", "outputs"),
    [
        ("aclnnArgMax", [(3, 0), 1, False], [((3,), "int64")]),
        ("aclnnMaxDim", [(3, 0), 1, False], [((3,), "float32"), ((3,), "int64")]),
        ("aclnnMinDim", [(3, 0), 1, False], [((3,), "float32"), ((3,), "int64")]),
        ("aclnnMin", [(0,)], [((), "float32")]),
        ("aclnnMax", [(0,)], [((), "float32")]),
        ("aclnnAminmaxAll", [(0,)], [((), "float32")] * 2),
        ("aclnnCdistBackward", [(2, 0), (2, 3), (0, 3), (2, 0), 2.0], [((2, 3), "float32")]),
        ("aclnnMedianDim", [(3, 0), 1, False], [((3,), "float32"), ((3,), "int64")]),
        ("aclnnUnfoldGrad", [(0, 3), [2], 0, 3, 1], [((2,), "float32")]),
    ],
)
def test_an_empty_input_leaves_the_outputs_unwritten_and_warns(npu, name, inputs, outputs):
    inputs = [np.zeros(each, np.float32) if isinstance(each, tuple) else each for each in inputs]
    outs = [npu.tensor(np.full(shape, 7, dtype)) for shape, dtype in outputs]
    with pytest.warns(aclnn.ChipMayDifferWarning, match="unwritten"):
        npu.call_and_wait(name, *upload(npu, inputs), *outs)
    assert all((out.numpy() == 7).all() for out in outs)


def test_many_short_rows(npu, torch):
    t = torch.randn(3000, 3, generator=torch.Generator().manual_seed(0))
    t[5, 1] = np.nan
    x = t.numpy()
    assert_agrees(npu, "aclnnAmin", x, [1], False, want=t.amin(1))
    assert_agrees(npu, "aclnnMean", x, [1], True, "float32", want=t.mean(1, True))
    assert_agrees(npu, "aclnnProdDim", x, 1, False, "float32", want=t.prod(1))
    assert_agrees(npu, "aclnnAny", x > 1, [1], False, want=(t > 1).any(1))


@pytest.mark.parametrize("p", [1.0, 2.0])
def test_rows_that_are_close_and_far_from_the_origin_keep_their_distance(npu, torch, p):
    t = 1e4 + torch.randn(2, 300, 3, generator=torch.Generator().manual_seed(0)) / 100
    want = torch.cdist(t.double(), t[0].double(), p, "donot_use_mm_for_euclid_dist").float()
    assert_agrees(npu, "aclnnCdist", t.numpy(), t[0].numpy(), p, 2, want=want)
    assert_agrees(npu, "aclnnPdist", t[0].numpy(), p, want=torch.pdist(t[0], p))
