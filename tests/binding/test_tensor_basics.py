"""Fills, casts and copies, none of which may pass through the host."""

import contextlib
from unittest import mock

import ml_dtypes
import numpy as np
import pytest
from support.emulate import plain_environment, python, run

import aclnn_py as aclnn
from aclnn_py.abi import dtypes as dt
from aclnn_py.binding import transfer

VALUES = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
DTYPES = [*(each.name for each in dt.ALL_STANDARD), "float8_e5m2"]
VIEWS = {
    "whole": lambda x: x,
    "reversed axes": lambda x: x.T,
    "gaps": lambda x: x[:, 1:, ::2],
    "a row": lambda x: x[1, 2],
    "an element": lambda x: x[1, 2, 3, ...],
    "empty": lambda x: x[:, :0],
}
each_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)


@contextlib.contextmanager
def without_the_host():
    with mock.patch.object(transfer, "_copy", side_effect=AssertionError("a trip to the host")):
        yield


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0, 2), (3, 5)])
def test_zeros_and_full(npu, shape, dtype):
    value = 1 if dtype == "bool" else 3
    with without_the_host():
        zeros, full = npu.zeros(shape, dtype), npu.full(shape, value, dtype)
    numpy = dt.as_dtype(dtype).numpy
    for tensor, expected in ((zeros, np.zeros(shape, numpy)), (full, np.full(shape, value, numpy))):
        assert (tensor.shape, tensor.dtype) == (shape, numpy)
        assert tensor.numpy().tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(-0.0, "float32"), (np.nan, "float16"), (2**63 - 1, "int64"), (2**64 - 1, "uint64"),
     (0.1, "float64"), (1 - 2j, "complex128"), (-np.inf, ml_dtypes.bfloat16)],
)  # fmt: skip
def test_full_keeps_every_bit(npu, value, dtype):
    assert npu.full(2, value, dtype).numpy().tobytes() == np.full(2, value, dtype).tobytes()


@each_view
@pytest.mark.parametrize("dtype", ["float32", "uint16", "complex128", "float8_e5m2"])
def test_copies(npu, view, dtype):
    values = VALUES.astype(dt.as_dtype(dtype).numpy)
    tensor = npu.tensor(values)
    source = view(tensor)
    with without_the_host():
        copies = source.copy(), npu.tensor(source), source.astype(dtype)
        assert (source.contiguous() is source) == source.is_contiguous
        assert source.contiguous().is_contiguous
        assert source.to(npu) is source
        tensor.copy_from(npu.zeros((), dtype))
    for copy in copies:
        assert (copy.is_contiguous, copy.shape) == (True, source.shape)
        assert copy.numpy().tobytes() == view(values).tobytes()
    assert not tensor.numpy().view(np.uint8).any()


@each_view
def test_conversions(npu, view):
    source = view(npu.tensor(VALUES + 0.5))
    with without_the_host():
        results = source.astype("i32"), npu.tensor(source, dtype=np.int32)
    for result in (*results, npu.tensor(view(VALUES + 0.5), dtype="int32")):
        np.testing.assert_array_equal(result.numpy(), view(VALUES).astype(np.int32), strict=True)


def test_a_copy_between_views_that_overlap(npu):
    tensor = npu.tensor(np.arange(5))
    tensor[1:].copy_from(tensor[:-1])
    assert tensor.numpy().tolist() == [0, 0, 1, 2, 3]


def test_copy_from_waits_for_other_streams_and_for_itself(npu):
    target = npu.empty(VALUES.shape, "float32")
    with npu.stream():
        source = aclnn.hardtanh(npu.tensor(VALUES), 0, 1)
    target.copy_from(source)
    with npu.stream():
        assert aclnn.hardtanh(target, 0, 2).numpy().sum() == 23


def test_a_private_format_is_copied_whole(npu):
    spec = aclnn.TensorSpec((20, 20), "float16", "FRACTAL_NZ", storage_shape=(2, 2, 16, 16))
    flat = npu.tensor(np.arange(1024, dtype=np.float16))
    copy = npu.wrap(flat.address, spec, owner=flat).copy()
    assert copy.spec == spec
    assert npu.wrap(copy.address, flat.spec, owner=copy).numpy().tolist() == list(range(1024))


def test_item(npu):
    tensor = npu.tensor(VALUES)
    assert [type(each.item()) for each in (tensor[1, 2, 3], npu.zeros(1, "i8"))] == [float, int]
    assert tensor[1, 2, 3].item() == 23
    with pytest.raises(ValueError, match=r"one element, not of shape \(2, 3, 4\)"):
        tensor.item()


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda d, t: d.full(2, 2.5, "int32"), ValueError, "whole number"),
        (lambda d, t: d.full(2, 300, "uint8"), ValueError, "does not fit"),
        (lambda d, t: d.full(2, "1", "float32"), TypeError, "number"),
        (lambda d, t: d.tensor(VALUES, dtype="int4"), TypeError, "int4"),
        (lambda d, t: t.to("cpu"), TypeError, "Device"),
        (lambda d, t: t.copy_from(t.astype("f16")), TypeError, "float16"),
        (lambda d, t: t[0].copy_from(t), ValueError, "broadcast"),
    ],
)
def test_misuse(npu, misuse, error, words):
    with pytest.raises(error, match=words):
        misuse(npu, npu.tensor(VALUES))


def test_short_dtype_names_are_taken():
    assert [dt.as_dtype(dt.short_name(each.name)) for each in dt.ALL_DTYPES] == [*dt.ALL_DTYPES]
    assert (dt.as_dtype("f16"), dt.as_dtype("i8")) == (dt.FLOAT16, dt.INT8)


def test_between_two_emulated_machines(emulator):
    other = aclnn.Device(backend="emulator", soc="950")
    assert emulator.tensor(VALUES).T.to(other).numpy().tolist() == VALUES.T.tolist()


def test_between_two_cards():
    program = """
        import numpy as np, aclnn_py as aclnn
        from aclnn_py.binding import transfer

        first, second = (aclnn.Device(index, "emulator") for index in (0, 1))
        values = np.arange(6, dtype=np.float32).reshape(2, 3)
        source = aclnn.hardtanh(first.tensor(values), 0, 4)
        kept, transfer._copy = transfer._copy, None
        gaps = second.zeros((2, 2, 6), "float32")
        gaps[..., ::2].copy_from(source)
        moved = source.to(second), source.T.to(second).T, second.tensor(source), gaps[1, :, ::2]
        transfer._copy = kept
        for tensor in moved:
            assert tensor.device == second and tensor.numpy().tolist() == [[0, 1, 2], [3, 4, 4]]
        """
    run(*python(program), env=plain_environment(ACLNN_PY_DEVICES=2))
