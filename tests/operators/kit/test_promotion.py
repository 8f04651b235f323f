import itertools

import pytest

from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.kit.promotion import can_cast, promote
from aclnn_py.operators.kit.refusal import Refusal

DTYPES = (dt.BOOL, *dt.INTEGERS, *dt.FLOATS, dt.FLOAT64, dt.COMPLEX32, *dt.COMPLEXES)


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [
        (dt.BOOL, dt.INT8, dt.INT8),
        (dt.UINT8, dt.INT8, dt.INT16),
        (dt.INT64, dt.FLOAT16, dt.FLOAT16),
        (dt.FLOAT16, dt.BFLOAT16, dt.FLOAT32),
        (dt.FLOAT64, dt.COMPLEX64, dt.COMPLEX128),
    ],
)
def test_promotion(first, second, result):
    assert promote(first, second) is promote(second, first) is result


def test_wide_unsigned_integers_promote_to_complex_only_from_the_left():
    assert promote(dt.UINT16, dt.COMPLEX64) is dt.COMPLEX64
    assert promote(dt.UINT64, dt.COMPLEX64) is dt.COMPLEX128
    for pair in [(dt.COMPLEX64, dt.UINT16), (dt.UINT32, dt.INT64), (dt.UINT16, dt.FLOAT32)]:
        with pytest.raises(Refusal, match="no common dtype"):
            promote(*pair)


def test_every_pair_agrees_with_pytorch():
    torch = pytest.importorskip("torch")
    for first, second in itertools.product(DTYPES, repeat=2):
        theirs = getattr(torch, first.name), getattr(torch, second.name)
        assert promote(first, second) is dt.as_dtype(torch.promote_types(*theirs)), theirs
        assert can_cast(first, second) == torch.can_cast(*theirs), theirs
