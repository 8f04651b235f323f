import copy
import ctypes
import gc
import weakref

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import aclnn_py as aclnn

DTYPES = ["bool", "int8", "uint16", "int64", "float16", "float32", "float64", "complex64"]


def counting(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


@pytest.mark.parametrize("dtype", [*DTYPES, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ">f4"])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3)])
def test_round_trip(npu, dtype, shape):
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(dtype)
    tensor = npu.tensor(array)
    assert tensor.shape == shape
    assert tensor.dtype == (array.dtype if array.dtype.isnative else array.dtype.newbyteorder())
    assert np.asarray(tensor).tolist() == tensor.numpy().tolist() == array.tolist()


@given(st.data())
def test_views_match_numpy(emulator, data):
    array = counting(*data.draw(arrays.array_shapes(min_dims=1, max_dims=4, max_side=4)))
    tensor = emulator.tensor(array)
    for _ in range(2):
        key = data.draw(arrays.basic_indices(array.shape, allow_newaxis=True))
        keys = key if isinstance(key, tuple) else (key,)
        if any(isinstance(each, slice) and (each.step or 1) < 0 for each in keys):
            with pytest.raises(ValueError, match="negative strides"):
                tensor[key]
            return
        order = data.draw(st.permutations(range(np.ndim(array[key]))))
        tensor, array = tensor[key].transpose(order), np.transpose(array[key], order)
        assert tensor.shape == array.shape
        assert tensor.numpy().tolist() == array.tolist()


def test_views_share_memory_and_outlive_their_base(npu):
    base = npu.tensor(counting(2, 4))
    view = base[..., ::2]
    view.copy_from(np.float32(-1))
    assert base.numpy().tolist() == [[-1, 1, -1, 3], [-1, 5, -1, 7]]
    del base
    npu.tensor(counting(2, 4))
    assert view.numpy().tolist() == [[-1, -1], [-1, -1]]


def test_other_views(npu):
    array = counting(2, 6)
    tensor = npu.tensor(array)
    assert tensor[1].reshape(-1, 2).numpy().tolist() == array[1].reshape(-1, 2).tolist()
    assert tensor[:, :1].broadcast_to((1, 2, 2)).numpy().tolist() == [[[0, 0], [6, 6]]]
    assert tensor[1].view("uint8").numpy().tobytes() == array[1].tobytes()
    assert [row.numpy().tolist() for row in tensor] == array.tolist()


@pytest.mark.parametrize(
    ("rank", "format"), [(0, "ND"), (2, "ND"), (3, "NCL"), (4, "NCHW"), (5, "NCDHW"), (6, "ND")]
)
def test_the_format_follows_the_rank(npu, rank, format):
    assert npu.empty([1] * rank, "float32").format.name == format
    assert npu.empty([1] * (rank + 1), "float32")[0].format.name == format
    assert npu.empty([1] * rank, "Float32", "nhwc").format is aclnn.Format.NHWC


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda d, t: t[2], IndexError, "out of range"),
        (lambda d, t: t[0, 0, 0], IndexError, "too many"),
        (lambda d, t: t[[0, 1]], TypeError, "list"),
        (lambda d, t: t[True], TypeError, "bool"),
        (lambda d, t: t.transpose(0, 0), ValueError, "once"),
        (lambda d, t: t.reshape(4), ValueError, "cannot be reshaped"),
        (lambda d, t: t.transpose().reshape(6), ValueError, "contiguous"),
        (lambda d, t: t.broadcast_to((3, 3)), ValueError, "broadcast"),
        (lambda d, t: t.view("float64"), ValueError, "cannot be viewed"),
        (lambda d, t: t.copy_from(np.zeros(3)), TypeError, "float64"),
        (lambda d, t: bool(t), TypeError, "truth"),
        (lambda d, t: copy.deepcopy(t), TypeError, "copied"),
        (lambda d, t: d.empty((-1,), "float32"), ValueError, r"shape\[0\]"),
        (lambda d, t: d.empty((1.5,), "float32"), TypeError, r"shape\[0\]"),
        (lambda d, t: d.empty((2**40, 2**40), "float32"), ValueError, "int64"),
        (lambda d, t: d.empty([1] * 26, "float32"), ValueError, "25"),
        (lambda d, t: d.empty(1, "float33"), ValueError, "float33"),
        (lambda d, t: d.empty(1, "float32", "NCWH"), ValueError, "NCWH"),
        (lambda d, t: d.empty(2, "int4").numpy(), TypeError, "packed"),
        (lambda d, t: d.tensor(np.array(["a"])), TypeError, "array"),
        (lambda d, t: d.tensor(np.ma.array([1.0])), TypeError, "masked"),
        (
            lambda d, t: d.allocate(aclnn.TensorSpec(4, "int8", storage_shape=3)),
            ValueError,
            "past its storage",
        ),
        (lambda d, t: d.wrap(t.address + 2, t.spec), ValueError, "aligned"),
        (lambda d, t: d.wrap(0, t.spec), ValueError, "address"),
    ],
)
def test_misuse(npu, misuse, error, words):
    with pytest.raises(error, match=words):
        misuse(npu, npu.tensor(counting(2, 3)))


@pytest.mark.parametrize(
    "pointer",
    [int, ctypes.c_void_p, lambda address: ctypes.cast(address, ctypes.POINTER(ctypes.c_float))],
)
def test_wrapped_memory_keeps_its_owner_until_its_work_has_run(npu, pointer):
    class Foreign:
        pass

    owner = Foreign()
    owner.memory = npu.tensor(counting(4))
    alive = weakref.ref(owner)
    wrapped = npu.wrap(pointer(owner.memory.address), owner.memory.spec, owner=owner)
    result = aclnn.hardtanh(wrapped, 1, 2)
    del owner, wrapped
    gc.collect(0)
    assert alive() is not None
    assert result.numpy().tolist() == [1, 1, 2, 2]
    assert alive() is None


def test_dlpack_from_the_cpu(npu):
    assert npu.from_dlpack(counting(2, 3).T).numpy().tolist() == counting(2, 3).T.tolist()


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="needs NumPy's device=")
def test_dlpack_to_the_cpu(npu):
    tensor = npu.tensor(counting(2, 3))[:, 1:]
    assert np.from_dlpack(tensor, device="cpu").tolist() == [[1, 2], [4, 5]]
    with pytest.raises(BufferError, match="copy"):
        np.from_dlpack(tensor, device="cpu", copy=False)


def test_dlpack_does_not_hand_out_emulated_addresses(emulator):
    with pytest.raises(BufferError, match="in-process"):
        emulator.tensor(counting(2)).__dlpack__()


def test_wrapping_a_tensors_own_memory_shares_its_waits(npu):
    base = npu.tensor(np.array([-2, -0.5, 0.5, 2], np.float32))
    alias = npu.wrap(base.address, aclnn.TensorSpec(2, "float32", strides=[3]), owner=base)
    aclnn.hardtanh(alias, out=alias)
    assert base.numpy().tolist() == [-1, -0.5, 0.5, 1]
    aclnn.hardtanh(base, 0, 1, out=base)
    with pytest.raises(ValueError, match="past the memory of its owner"):
        npu.wrap(base.address, aclnn.TensorSpec(5, "float32"), owner=base)
    del base
    npu.tensor(np.full(4, 7, np.float32))
    assert alias.numpy().tolist() == [0, 1]


@pytest.mark.parametrize(
    "use", [lambda t: t.numpy(), lambda t: t.copy_from(np.float16(0)), lambda t: t.view("int16")]
)
def test_a_private_layout_is_not_misread_as_row_major(npu, use):
    spec = aclnn.TensorSpec((20, 20), "float16", "FRACTAL_NZ", storage_shape=(2, 2, 16, 16))
    with pytest.raises(ValueError, match=r"FRACTAL_NZ.*wrap"):
        use(npu.allocate(spec))
