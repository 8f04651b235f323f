import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.abi import dtypes, layout
from aclnn_py.abi.chips import chip_from_soc, parse_chip
from aclnn_py.abi.formats import Format, as_format, default_format, format_from_code
from aclnn_py.abi.status import describe_status

SHAPES = st.lists(st.integers(0, 3), max_size=4).map(tuple)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("float", dtypes.FLOAT32),
        ("ACL_BF16", dtypes.BFLOAT16),
        (" Float16 ", dtypes.FLOAT16),
        (np.int8, dtypes.INT8),
        (np.dtype(">f8"), dtypes.FLOAT64),
        (bool, dtypes.BOOL),
    ],
)
def test_dtype_spellings(value, expected):
    assert dtypes.as_dtype(value) is expected


@pytest.mark.parametrize("dtype", [each for each in dtypes.ALL_DTYPES if each.bits], ids=repr)
def test_a_dtype_survives_each_of_its_forms(dtype):
    assert dtypes.as_dtype(dtype.name) is dtypes.as_dtype(dtype.numpy) is dtype
    assert dtypes.dtype_from_code(dtype.code) is pickle.loads(pickle.dumps(dtype)) is dtype
    assert dtype.numpy.itemsize == dtype.nbytes(1)


def test_packed_sizes_round_up():
    assert [dtypes.INT4.nbytes(count) for count in range(4)] == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("convert", "value", "error"),
    [
        (dtypes.as_dtype, "float33", ValueError),
        (dtypes.as_dtype, np.dtype("U3"), TypeError),
        (dtypes.as_dtype, None, TypeError),
        (as_format, "NWHC", ValueError),
        (as_format, 5, ValueError),
        (as_format, True, TypeError),
        (parse_chip, "Ascend310P3", ValueError),
        (parse_chip, 950, TypeError),
    ],
)
def test_unknown_names_are_refused(convert, value, error):
    with pytest.raises(error):
        convert(value)


def test_formats():
    names = [str(default_format(rank)) for rank in range(7)]
    assert names == ["ND", "ND", "ND", "NCL", "NCHW", "NCDHW", "ND"]
    assert as_format("acl_format_nchw") is as_format(0) is Format.NCHW
    assert format_from_code(5) is Format.UNDEFINED
    plain = {each.name for each in Format if not each.is_private}
    assert plain == {"UNDEFINED", "ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC"}


@pytest.mark.parametrize(
    ("arch", "models"),
    [
        ("DAV_2201", "910B1 910B2 910B2C 910B3 910B4 910B4-1 910_9362 910_9372 910_9392"),
        ("DAV_3510", "950PR_9599 950PR_957b 950PR_957bx 950DT_95A1 950DT_9581x 350_354f"),
        (None, "910B 910A 910ProB 910B5 310P3 310B1 950"),
    ],
)
def test_soc_names(arch, models):
    for soc in (f"Ascend{model}" for model in models.split()):
        assert chip_from_soc(soc) == chip_from_soc(soc.lower()) == (arch and (soc, arch))


@pytest.mark.parametrize(
    ("family", "names"),
    [("910B", "910B ascend910b DAV_2201 Ascend910_9391"), ("950", "950 Ascend950 dav_3510")],
)
def test_family_names(family, names):
    assert {parse_chip(name).family for name in names.split()} == {family}


def test_statuses_are_described():
    assert [describe_status(each) for each in (161002, 7)] == ["161002 PARAM_INVALID", "7"]


@given(SHAPES, st.data())
def test_layout_arithmetic_agrees_with_listing_every_element(shape, data):
    strides = data.draw(st.tuples(*(st.integers(-4, 9) for _ in shape)))
    places = [int(np.dot(index, strides)) for index in np.ndindex(shape)]
    expected = (50 + min(places), 51 + max(places)) if places else (50, 50)
    assert layout.element_range(shape, strides, 50) == expected
    assert layout.is_contiguous(shape, strides) == (places == list(range(len(places))))
    assert layout.is_contiguous(shape, layout.contiguous_strides(shape))


@given(SHAPES, SHAPES)
def test_broadcasting_agrees_with_numpy(first, second):
    try:
        expected = np.broadcast_shapes(first, second)
    except ValueError:
        expected = None
    assert layout.broadcast_shapes(first, second) == expected
