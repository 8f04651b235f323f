"""Reading or writing a little of a large tensor takes little memory, however it is laid out."""

import numpy as np
import pytest
from support.kernel_memory import traced
from support.raw_calls import emulated
from support.tensor_work import upload

SIDE = 1500
ROWS, PLACES, ROW = np.array([3, 7]), np.array([[3], [7]]), np.ones(SIDE, np.float16)
TWO_ROWS, TWO = np.stack([ROW, ROW]), np.ones((2, 1), np.float16)
BAG = [np.array([0]), False, 0, False, None, False, -1, TWO_ROWS[:1], ROWS, ROWS[:1], ROWS[:1]]
SAME = object()

# The arguments after the large tensor, which SAME stands for again.
CALLS = [
    ("aclnnIndexPutImpl", [[ROWS], ROW, False, False]),
    ("aclnnIndexPutImpl", [[ROWS], ROW, True, False]),
    ("aclnnIndexPutImpl", [[ROWS, ROWS], ROW[:2], True, False]),
    ("aclnnIndex", [[ROWS], TWO_ROWS]),
    ("aclnnIndexSelect", [0, ROWS, TWO_ROWS]),
    ("aclnnGatherV3", [0, ROWS, 0, 1, TWO_ROWS]),
    ("aclnnGather", [1, PLACES, TWO]),
    ("aclnnTake", [PLACES, TWO]),
    ("aclnnEmbedding", [ROWS, TWO_ROWS]),
    ("aclnnEmbeddingBag", [ROWS, *BAG]),
    ("aclnnEmbeddingRenorm", [ROWS, 1.0, 2.0]),
    ("aclnnIndexAdd", [0, ROWS, TWO_ROWS, 2, SAME]),
    ("aclnnInplaceIndexCopy", [0, ROWS, TWO_ROWS]),
    ("aclnnInplaceIndexFill", [1, ROWS, 2]),
    ("aclnnInplaceScatter", [1, PLACES, TWO, 0]),
    ("aclnnInplaceScatterValue", [1, PLACES, 2, 2]),
    ("aclnnScatterAdd", [1, PLACES, TWO, SAME]),
    ("aclnnInplacePut", [PLACES, TWO, True]),
    ("aclnnInplaceFillDiagonal", [2, False]),
    ("aclnnScatterNdUpdate", [PLACES, TWO_ROWS]),
    ("aclnnInplaceScatterUpdate", [ROWS, TWO, 1]),
]


@pytest.fixture(scope="module")
def large():
    return emulated("910B").tensor(np.ones((SIDE, SIDE), np.float16))


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("name", "others"), CALLS, ids=[name for name, _ in CALLS])
def test_the_tensor_is_not_copied(large, name, others, transposed):
    device, x = large.device, large.T if transposed else large
    arguments = [x if each is SAME else upload(device, each) for each in others]
    device.call(name, x, *arguments)  # the first call imports its module
    _, peak = traced(device, lambda: device.call(name, x, *arguments))
    assert 0 < peak < x.size // 10
