"""What samples cannot say about indexing: faults, warnings, properties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support.tensor_work import SHAPES, assert_agrees, upload

import aclnn_py as aclnn
from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import arrays_of
from aclnn_py.operators.indexing.in_place import add_at
from aclnn_py.operators.kit.sampling.catalog import cases_of

DEVICE_FAULT = 507035


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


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
@pytest.mark.filterwarnings("ignore:the vendor's page does not list")
def test_a_fraction_is_not_truncated_to_search_integers(npu):
    out = npu.empty((), "int64")
    with pytest.warns(aclnn.ChipMayDifferWarning, match="would look for 2"):
        npu.call_and_wait("aclnnSearchSorteds", npu.tensor(np.arange(5)), 2.5, 0, 0, None, out)
    assert out.numpy() == 3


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


@pytest.mark.parametrize("shape", [(7,), (9000,), (7, 1), (7, 5), (300, 2, 3)])
@pytest.mark.parametrize("count", [0, 1, 400])
def test_adding_at_repeated_places_agrees_with_numpy(shape, count):
    random = np.random.default_rng(count)
    target = random.integers(-9, 9, shape[::-1]).astype(np.float16).T
    places = (random.random(count) ** 4 * shape[0]).astype(np.intp)  # long runs and short ones
    values, want = random.integers(-3, 4, (count, *shape[1:])).astype(np.float16), target.copy()
    np.add.at(want, places, values)
    add_at(target, [places], values)
    np.testing.assert_array_equal(target, want)


def test_values_that_lie_in_the_target_are_read_first(npu):
    x = npu.tensor(np.arange(4, dtype=np.float32))
    npu.call("aclnnIndexPutImpl", x, [npu.tensor(np.array([1, 2, 3, 0]))], x, False, False)
    assert x.numpy().tolist() == [3, 0, 1, 2]


def test_sixteen_bit_sums_round_once(npu):
    x, index = npu.tensor(np.full((100, 2), 2048, np.float16)), npu.tensor(np.zeros(8, np.int64))
    npu.call("aclnnIndexAdd", x, 0, index, npu.tensor(np.ones((8, 2), np.float16)), 1, x)
    assert x.numpy()[0].tolist() == [2056, 2056]


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("length", [1, 2, 5, 8])
def test_searching_many_short_rows(npu, length, right):
    random, choices = np.random.default_rng(length), np.float32([0, 1, 2, np.nan])
    sequences, values = (
        np.sort(random.choice(choices, (99, length))),
        random.choice(choices, (99, 3)),
    )
    out = npu.empty(values.shape, "int64")
    npu.call("aclnnSearchSorted", *upload(npu, [sequences, values]), False, right, None, out)
    side = "right" if right else "left"
    want = [np.searchsorted(*pair, side) for pair in zip(sequences, values, strict=True)]
    np.testing.assert_array_equal(out.numpy(), want)
