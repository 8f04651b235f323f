"""Ties and NaN, in sorting and in selecting without a sort."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tensor_work import TENSORS, assert_agrees, dims_of

import aclnn_py as aclnn
from aclnn_py.operators.sorting.ranking import position_at, top_positions


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_the_950s_median_of_a_nan_is_nan_with_a_warning():
    with aclnn.Device(soc="950") as npu:
        outputs = npu.empty((), "float32"), npu.empty((), "int64")
        x = npu.tensor(np.array([1, np.nan, 2], np.float32))
        with pytest.warns(aclnn.ChipMayDifferWarning, match="NaN"):
            npu.call_and_wait("aclnnMedianDim", x, 0, False, *outputs)
        assert np.isnan(outputs[0].numpy())
        assert outputs[1].numpy() == 1


@given(TENSORS, st.booleans(), st.data())
def test_ties_and_nan_are_ranked_as_torch_ranks_them(npu, torch, x, flag, data):
    dim, t = data.draw(dims_of(x)), torch.tensor(x)
    ordered = t.sort(stable=True, dim=dim, descending=flag)
    assert_agrees(npu, "aclnnSort", x, True, dim, flag, want=tuple(ordered))
    assert_agrees(npu, "aclnnMinDim", x, dim, flag, want=tuple(t.min(dim, flag)))
    assert_agrees(npu, "aclnnCummax", x, dim, want=tuple(t.cummax(dim)))


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint64])
@pytest.mark.parametrize("distinct", [1, 3, 100])
def test_selecting_gives_what_a_stable_sort_would(dtype, distinct):
    lanes = np.random.default_rng(distinct).integers(0, distinct, (40, 2, 3)).astype(dtype).T
    rising = np.argsort(lanes, -1, kind="stable")
    falling = np.argsort(-lanes.astype(float), -1, kind="stable")
    for k in (1, 2, 7, 20, 40):
        np.testing.assert_array_equal(top_positions(lanes, k, largest=False), rising[..., :k])
        np.testing.assert_array_equal(top_positions(lanes, k, largest=True), falling[..., :k])
        np.testing.assert_array_equal(position_at(lanes, k - 1), rising[..., k - 1 : k])


def test_topk_takes_nan_and_then_the_earliest_of_equals(npu):
    x = np.ones(50, np.float32)
    x[[30, 40]] = 2, np.nan
    values, indices = npu.empty((4,), "float32"), npu.empty((4,), "int64")
    npu.call("aclnnTopk", npu.tensor(x), 4, 0, True, True, values, indices)
    np.testing.assert_array_equal(values.numpy(), [np.nan, 2, 1, 1])
    if npu.emulated:  # a chip may take any of the equal ones
        assert indices.numpy().tolist() == [40, 30, 0, 1]
