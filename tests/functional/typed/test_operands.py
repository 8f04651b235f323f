"""The kinds of array that the typed functions take, and what they give back."""

import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import aclnn_py as aclnn


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    raw = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    raw[...] = array
    return raw


# Each gives an array with the same values.
WRITABLE_FORMS = {
    "strided": lambda array: np.repeat(array, 2, -1)[..., ::2],
    "reversed": lambda array: np.flip(np.flip(array).copy()),
    "fortran": lambda array: np.array(array, order="F"),
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
}
FORMS = {**WRITABLE_FORMS, "read-only": read_only}

CALLS = {
    "addbmm": (aclnn.addbmm, [(3, 5), (2, 3, 4), (2, 4, 5)]),
    "convolution_backward": (
        aclnn.convolution_backward,
        [(2, 4, 3, 3), (2, 3, 4, 4), (4, 3, 2, 2)],
    ),
    "conv_tbc_backward": (aclnn.conv_tbc_backward, [(4, 2, 5), (5, 2, 3), (2, 3, 5), (5,)]),
    "hardtanh_backward": (aclnn.hardtanh_backward, [(3, 4), (3, 4)]),
    "reflection_pad3d_backward": (
        lambda gradient, input: aclnn.reflection_pad3d_backward(gradient, input, 1),
        [(2, 4, 5, 6), (2, 2, 3, 4)],
    ),
}


def operands(name):
    random = np.random.default_rng(0)
    return [random.integers(-4, 5, shape).astype(np.float32) / 2 for shape in CALLS[name][1]]


def as_lists(results):
    results = results if isinstance(results, tuple) else [results]
    return [np.asarray(result).astype(np.float64).tolist() for result in results]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", CALLS)
def test_any_array_layout(npu, name, form):
    function, plain = CALLS[name][0], operands(name)
    assert as_lists(function(*map(FORMS[form], plain))) == as_lists(function(*plain))


@pytest.mark.parametrize("name", CALLS)
def test_broadcast_arrays_and_device_views(npu, name):
    function = CALLS[name][0]
    repeated = [np.broadcast_to(each[:1], each.shape) for each in operands(name)]
    expected = as_lists(function(*(each.copy() for each in repeated)))
    assert as_lists(function(*repeated)) == expected
    views = [npu.tensor(np.repeat(each.T, 2, 0))[::2].transpose() for each in repeated]
    results = function(*views)
    assert as_lists(results) == expected
    for result in results if isinstance(results, tuple) else [results]:
        assert isinstance(result, aclnn.Tensor)
        assert result.is_contiguous


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_0d_and_empty_arrays(npu, shape, dtype):
    result = aclnn.hardtanh_backward(np.full(shape, 3, dtype), np.zeros(shape, dtype))
    assert (type(result), result.shape, result.dtype) == (np.ndarray, shape, dtype)
    assert (result == 3).all()


@pytest.mark.parametrize("form", WRITABLE_FORMS)
def test_results_are_written_into_the_callers_array(npu, form):
    input, batch1, batch2 = operands("addbmm")
    expected = (input + (batch1 @ batch2).sum(0)).tolist()
    out, in_place = (WRITABLE_FORMS[form](each) for each in (np.zeros_like(input), input))
    assert aclnn.addbmm(input, batch1, batch2, out=out) is out
    assert aclnn.addbmm_(in_place, batch1, batch2) is in_place
    assert out.tolist() == in_place.tolist() == expected


def test_out_may_be_an_input(npu):
    x = np.array([-2, 0.5], np.float32)
    assert aclnn.hardtanh_backward(x, x, out=x).tolist() == [0, 0.5]


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"input": [1.0, 2.0]}, TypeError, "input must be"),
        ({"input": None}, TypeError, "input must be"),
        ({"input": np.array(["a", "b"])}, TypeError, "input"),
        pytest.param(
            {"input": np.zeros(2), "grad_output": np.zeros(2)},
            aclnn.AclError,
            r"astype\(np.float32",
            marks=pytest.mark.npu_emulator,
        ),
        ({"min_val": "low"}, TypeError, "min_val"),
        ({"min_val": [0]}, TypeError, "min_val"),
        ({"max_val": 1j}, TypeError, "max_val"),
        ({"out": np.zeros(3, np.float32)}, ValueError, r"out is \(3,\)"),
        ({"out": read_only(np.zeros(2, np.float32))}, ValueError, "out is read-only"),
        ({"out": np.ndarray(2, np.float32, bytearray(4), 0, 0)}, ValueError, "broadcast"),
        ({"out": np.float32(0)}, TypeError, "out receives"),
    ],
)
def test_bad_operands_leave_out_untouched(npu, change, error, words):
    out = np.full(2, 7, np.float32)
    arguments = {"grad_output": np.ones(2, np.float32), "input": np.zeros(2, np.float32)}
    with pytest.raises(error, match=words):
        aclnn.hardtanh_backward(**{**arguments, "out": out, **change})
    assert out.tolist() == [7, 7]


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_cpu_torch_tensors(npu, dtype):
    torch = pytest.importorskip("torch")
    input, batch1, batch2 = (torch.tensor(a).to(getattr(torch, dtype)) for a in operands("addbmm"))
    expected = torch.addbmm(input, batch1, batch2)
    result = aclnn.addbmm(input, batch1.requires_grad_(), batch2.mT.contiguous().mT)
    torch.testing.assert_close(result, expected)
    assert aclnn.addbmm_(input, batch1, batch2) is input
    torch.testing.assert_close(input, expected)


def test_a_first_result_loads_nothing_that_it_does_not_need():
    program = """
import re, sys, numpy as np, aclnn_py
x = np.zeros(2, np.float32)
with aclnn_py.Device(backend="emulator"):
    aclnn_py.hardtanh_backward(x, x)
slow = "torch", "ml_dtypes", "rich", "pycparser"
is_a_record = re.compile(r"aclnn_py\\.operators\\.(?!kit)\\w+\\.").match
print(*(name for name in sys.modules if name in slow or is_a_record(name)))
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert output.stdout.split() == [b"aclnn_py.operators.elementwise.hardtanh"]
