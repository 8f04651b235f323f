"""What samples cannot say about reductions, indexing and sorting: faults, warnings, properties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import aclnn_py as aclnn
from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import arrays_of
from aclnn_py.operators.kit.sampling.catalog import cases_of

DEVICE_FAULT = 507035
SHAPES = arrays.array_shapes(min_dims=1, max_dims=4, max_side=4)
# Few distinct values, so that ties are common.
VALUES = st.sampled_from([-2.0, -0.5, 0.0, 1.0, 3.0, np.inf, np.nan])
TENSORS = arrays.arrays(np.float32, SHAPES, elements=VALUES)


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def upload(npu, value):
    if isinstance(value, list):
        return [upload(npu, member) for member in value]
    return npu.tensor(value) if isinstance(value, np.ndarray) else value


def run(npu, name, *inputs, like=()):
    """Call an operator whose last parameters are outputs, shaped like these torch tensors."""
    outputs = [npu.empty(tuple(each.shape), each.dtype) for each in like]
    npu.call(name, *(upload(npu, value) for value in inputs), *outputs)
    return [out.numpy() for out in outputs]


def assert_agrees(npu, name, *inputs, want):
    want = want if isinstance(want, tuple) else (want,)
    for got, wanted in zip(run(npu, name, *inputs, like=want), want, strict=True):
        np.testing.assert_allclose(got, wanted.numpy(), rtol=1e-5, atol=1e-6, err_msg=name)


def dims_of(x):
    return st.integers(-x.ndim, x.ndim - 1)


@pytest.mark.parametrize(
    ("name", "parameter", "bad"),
    [
        ("aclnnGather", "index", 3),
        ("aclnnGather", "index", -1),
        ("aclnnIndexSelect", "index", 3),
        ("aclnnTake", "index", -7),
        ("aclnnEmbedding", "indices", 4),
        ("aclnnEmbedding", "indices", -1),
        ("aclnnEmbeddingDenseBackward", "indices", 5),
        ("aclnnEmbeddingRenorm", "indices", 4),
        ("aclnnEmbeddingBag", "indices", 4),
        ("aclnnEmbeddingBag", "offsets", 6),
        ("aclnnIndex", "indices", 3),
        ("aclnnIndex", "indices", -4),
        ("aclnnIndexPutImpl", "indices", 2),
        ("aclnnScatter", "index", 4),
        ("aclnnInplaceScatterValue", "index", 2**62),
        ("aclnnScatterAdd", "index", -1),
        ("aclnnIndexAdd", "index", 4),
        ("aclnnInplaceIndexCopy", "index", 4),
        ("aclnnInplaceIndexFill", "index", -5),
        ("aclnnInplacePut", "index", 6),
        ("aclnnBincount", "self", -1),
        ("aclnnRepeatInterleave", "repeats", -1),
        ("aclnnRepeatInterleaveTensor", "repeats", 9),
    ],
)
@pytest.mark.npu_emulator  # a fault would leave a chip in error
def test_a_bad_index_is_a_device_fault_and_nothing_is_written(npu, name, parameter, bad):
    case = cases_of(name, chip_from_soc(npu.soc))[0]
    before = {key: np.copy(value) for key, value in arrays_of(replace(case, seed=1)).items()}
    before[parameter].flat[-1] = bad
    lists = [key for key in before if isinstance(case.args[key], list)]
    tensors = {key: upload(npu, list(x) if key in lists else x) for key, x in before.items()}
    with pytest.raises(aclnn.AclError, match=r"repeats|offsets|out of range") as caught:
        npu.call_and_wait(name, **{**case.args, **tensors})
    assert caught.value.status == DEVICE_FAULT
    for key in before.keys() - lists:
        np.testing.assert_array_equal(tensors[key].numpy(), before[key])


ROW, ALL_SET = np.arange(3, dtype=np.float32), np.ones(3, np.bool_)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("aclnnInplaceMaskedScatter", [ROW, ALL_SET, ROW[:2]], "selects 3 elements"),
        ("aclnnNonzero", [ROW, np.zeros((1, 1), np.int64)], "too large for out"),
        ("aclnnIndex", [ROW, [ALL_SET], ROW[:2]], r"select \(3,\), but out is \(2,\)"),
        ("aclnnIndexPutImpl", [ROW, [ALL_SET], ROW[:2], True, False], "do not suit"),
        ("aclnnHistc", [ROW / np.float32(1e-38) + np.inf, 3, 0, 0, ROW], "not finite"),
    ],
)
@pytest.mark.npu_emulator  # a fault would leave a chip in error
def test_data_that_does_not_fit_is_a_device_fault(npu, name, arguments, message):
    with pytest.raises(aclnn.AclError, match=message) as caught:
        npu.call_and_wait(name, *upload(npu, arguments))
    assert caught.value.status == DEVICE_FAULT


@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_an_empty_index_copies_and_warns(npu):
    out, nothing = npu.empty((3,), "float32"), [np.zeros(0, np.int64), ROW[:0]]
    with pytest.warns(aclnn.ChipMayDifferWarning, match="unwritten"):
        npu.call_and_wait("aclnnIndexCopy", *upload(npu, [ROW, 0, *nothing]), out)
    np.testing.assert_array_equal(out.numpy(), ROW)


@pytest.mark.npu_emulator  # it expects the emulator's warning
def test_a_fraction_is_not_truncated_to_search_integers(npu):
    out = npu.empty((), "int64")
    with pytest.warns(aclnn.ChipMayDifferWarning, match="would look for 2"):
        npu.call_and_wait("aclnnSearchSorteds", npu.tensor(np.arange(5)), 2.5, 0, 0, None, out)
    assert out.numpy() == 3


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


@given(TENSORS, st.booleans(), st.data())
def test_ties_and_nan_are_ranked_as_torch_ranks_them(npu, torch, x, flag, data):
    dim, t = data.draw(dims_of(x)), torch.tensor(x)
    ordered = t.sort(stable=True, dim=dim, descending=flag)
    assert_agrees(npu, "aclnnSort", x, True, dim, flag, want=tuple(ordered))
    assert_agrees(npu, "aclnnMinDim", x, dim, flag, want=tuple(t.min(dim, flag)))
    assert_agrees(npu, "aclnnCummax", x, dim, want=tuple(t.cummax(dim)))


@given(SHAPES, st.data())
def test_advanced_indexing_agrees_with_torch(npu, torch, shape, data):
    x = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    indices = []
    for length in shape[: data.draw(st.integers(1, len(shape)))]:
        index_shapes = st.sampled_from([(), (2,), (3, 1), (1, 2)])
        index = arrays.arrays(np.int64, index_shapes, elements=st.integers(-length, length - 1))
        indices.append(data.draw(index if not indices else st.none() | index))
    data.draw(st.randoms()).shuffle(order := list(range(len(indices))))
    x = x.transpose(*order, *range(len(order), x.ndim)).copy()
    indices = [indices[axis] for axis in order]
    on_device = [np.zeros(0, np.float32) if each is None else each for each in indices]
    t, subscript = (
        torch.tensor(x),
        [each if each is None else torch.tensor(each) for each in indices],
    )
    picked = torch.ops.aten.index(t, subscript)
    assert_agrees(npu, "aclnnIndex", x, on_device, want=picked)

    target = npu.tensor(x)
    npu.call("aclnnIndexPutImpl", target, *upload(npu, [on_device, picked.numpy()]), True, False)
    np.testing.assert_array_equal(
        target.numpy(), torch.ops.aten.index_put(t, subscript, picked, True)
    )


def test_long_sums_down_columns_do_not_drift(npu, torch):
    x = np.full((200_000, 2), 0.1, np.float32)
    t = torch.tensor(x).double()
    assert_agrees(npu, "aclnnReduceSum", x, [0], False, "float32", want=t.sum(0).float())
    assert_agrees(npu, "aclnnMean", x, [0], False, "float32", want=t.mean(0).float())
    assert_agrees(npu, "aclnnNorm", x, 2, [0], False, want=t.norm(2, 0).float())
    assert_agrees(npu, "aclnnCumsum", x, 0, "float32", want=t.cumsum(0).float())
