"""How the functions of `aclnn_py.functional` take arguments and give results."""

import inspect
import pickle
import pydoc
import sys

import ml_dtypes
import numpy as np
import pytest
from support.emulate import run

import aclnn_py as aclnn
from aclnn_py import functional as F
from aclnn_py.abi.headers import bundled_index
from aclnn_py.binding import launch, transfer
from aclnn_py.functional.interface import interface_of
from aclnn_py.functional.naming import function_name, parameter_names
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.registry import find_operator

X = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(autouse=True)
def _current(npu):
    with npu:
        yield


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: F.matmul(X, X.T), X @ X.T),
        (lambda: F.add(X, X[0], alpha=2), X + 2 * X[0]),
        (lambda: F.add(other=X, input=X), 2 * X),
        (lambda: F.add(OnlyDLPack(X), X.astype(">f4")), 2 * X),
        (lambda: F.sub(10, X), 10 - X),
        (lambda: F.mul(X.astype(np.int32), 0.5), X / 2),
        (lambda: F.mul(X.astype(np.float16), 2), 2 * X.astype(np.float16)),
        (lambda: F.s_where(X > 2, 1.0, 0.0), (X > 2).astype(np.float32)),
        (lambda: F.muls(X, np.array(2.0)), 2 * X),
        (lambda: F.cast(X, "float16"), X.astype(np.float16)),
        (lambda: F.cast(X, ml_dtypes.bfloat16), X.astype(ml_dtypes.bfloat16)),
        (lambda: F.cast(X, np.dtype("int8")), X.astype(np.int8)),
        (lambda: F.reduce_sum(X), np.array(15, np.float32)),
        (lambda: F.reduce_sum(X, 1, keep_dim=True), X.sum(1, keepdims=True)),
        (lambda: F.reduce_sum(X > 0, None, dtype=None), np.array(5)),
        (lambda: F.cat([X, X[:1]]), np.concatenate([X, X[:1]])),
        (lambda: F.clamp(X, clip_value_max=2), X.clip(max=2)),
        (lambda: F.index(X, [np.array([1, 0])]), X[::-1]),
        (lambda: F.foreach_neg([X, X[0]])[1], -X[0]),
        (lambda: F.max_dim(X, 1)[1], X.argmax(1)),
        (lambda: F.arange(0, 5, 2), np.arange(0, 5, 2)),
        (lambda: F.arange(0, 3, out=aclnn.TensorSpec(3, "f32")), X[0]),
        (
            lambda: F.convolution(X[None, None], X[None, None, 1:, :1], stride=2)[0, 0],
            3 * X[::2, ::2],
        ),
        (lambda: F.nonzero(X > 3), np.argwhere(X > 3)),
        (lambda: F.nonzero(X > 9), np.argwhere(X > 9)),
        (lambda: F.masked_select(X, X > 3), X[X > 3]),
        (lambda: F.unique(np.array([3, 1, 3]))[0], np.array([1, 3])),
    ],
)
def test_results(call, expected):
    result = call()
    assert type(result) is np.ndarray
    np.testing.assert_array_equal(result, expected, strict=True)


def test_results_are_of_the_operands_kind(npu):
    assert F.add(X, npu.tensor(X)).device == npu
    assert [type(each) for each in F.foreach_neg([X, npu.tensor(X)])] == [aclnn.Tensor] * 2
    torch = pytest.importorskip("torch")
    x = torch.arange(4, dtype=torch.bfloat16)
    assert torch.equal(F.add(x, x), 2 * x)
    version = x._version
    assert F.inplace_muls(x, 2) is x
    assert (x.tolist(), x._version > version) == ([0, 2, 4, 6], True)


def test_an_output_that_is_turned_off_is_none_and_not_junk():
    values, inverse, counts = F.unique2(np.array([3, 1, 3]), return_counts=True)
    assert (values.tolist(), inverse, counts.tolist()) == ([1, 3], None, [1, 2])


def test_several_outputs_are_a_named_tuple():
    result = F.layer_norm(X, [3])
    assert result._fields == ("out", "mean_out", "rstd_out")
    assert result.mean_out.tolist() == [[1], [4]]
    assert pickle.loads(pickle.dumps(result)).mean_out.tolist() == [[1], [4]]
    assert pickle.loads(pickle.dumps(F.layer_norm)) is F.layer_norm


@pytest.mark.parametrize("place", [np.copy, lambda array: aclnn.current_device().tensor(array)])
def test_given_outputs_and_operands_in_place_are_returned(place):
    a, mean, gaps = place(X), place(np.zeros((2, 1), np.float32)), place(np.zeros((2, 6), "f2"))
    assert F.layer_norm(a, [3], mean_out=mean).mean_out is mean
    assert F.add(a, a, out=a) is a
    assert F.inplace_add(a, X) is a
    F.add(a, 1, out=gaps[:, ::2])
    assert np.asarray(mean).tolist() == [[1], [4]]
    assert np.asarray(gaps)[0].tolist() == [1, 0, 4, 0, 7, 0]
    found = F.masked_select(X, X > 3, out=place(np.zeros(6, np.float32)))
    assert (type(found), np.asarray(found).tolist()) == (type(a), [4, 5])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: F.add(X, X, out=X.T.copy()), ValueError, r"add: out is \(3, 2\).*\(2, 3\)"),
        (lambda: F.foreach_neg([X, X], out=[X.copy()]), ValueError, "must have 2"),
        (lambda: F.add(X, X, out=np.broadcast_to(X[0], X.shape)), ValueError, "read-only"),
        (lambda: F.add(X, X.T), ValueError, "do not broadcast"),
        (lambda: F.add(X, X, 1, X), TypeError, "give outputs as out="),
        (lambda: F.add(X), TypeError, "missing other"),
        (lambda: F.matmul(X, None), TypeError, "mat2 cannot be"),
        (lambda: F.linspace(0, steps=3), TypeError, "missing end"),
        (lambda: F.add(X, [1, 2, 3]), TypeError, "other must be a NumPy array"),
        (lambda: F.add(X, X, input=X), TypeError, "two values"),
        (lambda: F.add(X, X, alpha="2"), TypeError, "alpha must be a number"),
        (lambda: F.add(X.astype("f2"), 1e9), ValueError, "does not fit float16"),
        (lambda: F.add(X.astype("u1"), -1), ValueError, "other: .*does not fit"),
        (lambda: F.inplace_add(1.0, X), TypeError, "cannot be a number"),
        (lambda: F.cat(X), TypeError, "list of tensors"),
        (lambda: F.cast(X, "float33"), ValueError, "float33"),
        (lambda: F.softmax(X, 1.5), TypeError, "dim must be an integer"),
        (lambda: F.softmax(X, None), TypeError, "dim must be an integer"),
        (lambda: F.mean(X, keepdim=True), TypeError, "did you mean keep_dim"),
        (lambda: F.normal_float_float(0, 1, 0, 0), TypeError, "give out="),
        (lambda: F.blend_images_custom(X, X, X), TypeError, "missing out; .*by name"),
        (lambda: F.blend_images_custom(X, X, X, out=X.copy(), z=1), TypeError, "no parameter 'z'"),
        (lambda: F.blend_images_custom(X, X, X, out=X.copy()), aclnn.BackendError, "not emulated"),
    ],
)
def test_a_wrong_call_reaches_no_c(monkeypatch, call, error, words):
    monkeypatch.setattr(transfer, "_copy", None)
    monkeypatch.setattr(launch.Invocation, "plan", None)
    with pytest.raises(error, match=words):
        call()


def test_the_chip_refuses_and_the_output_stays():
    out = np.full((2, 2), 7.0)
    with pytest.raises(aclnn.AclError, match=r"161002.*float64"):
        F.matmul(X.astype(float), X.T.astype(float), out=out)
    with pytest.raises(aclnn.AclError, match="do not broadcast"):
        F.add(X, X.T, out=out)
    assert out.tolist() == [[7, 7], [7, 7]]


@pytest.mark.parametrize(
    ("operator", "name"),
    [
        ("aclnnNLLLoss2d", "nll_loss2d"),
        ("aclnnGridSampler2DBackward", "grid_sampler_2d_backward"),
        ("aclnnXLogYTensor", "xlogy_tensor"),
        ("aclStft", "stft"),
        ("aclnnFFNV2", "ffn_v2"),
        ("aclnnApplyAdamWV2", "apply_adamw_v2"),
        ("aclnnBatchMatMul", "batch_matmul"),
        ("aclnnUpsampleBicubic2dAAGrad", "upsample_bicubic2d_aa_grad"),
    ],
)
def test_names(operator, name):
    assert f" {operator}\n" in getattr(F, name).__doc__


@pytest.mark.parametrize(
    ("declared", "names"),
    [
        ("selfRef keepdim biasOptional from", "input keep_dim bias from_"),
        ("self input keepDims", "self input keep_dim"),
        ("scale scaleOptional maxGradNormOptionalRef", "scale scale_optional max_grad_norm"),
    ],
)
def test_parameter_names(declared, names):
    assert parameter_names(declared.split()) == names.split()


def test_every_declared_operator_has_a_function_of_its_own():
    names = list(map(function_name, bundled_index().names()))
    assert len(set(names)) == len(names)
    assert set(names) <= set(dir(F))
    assert not [name for name in names if F._is_a_module(name)]


@pytest.mark.parametrize(
    ("typed", "meant"), [("layernorm", "layer_norm"), ("matmull", "matmul"), ("aclnnAdd", "add")]
)
def test_a_misspelt_name_gets_the_nearest(typed, meant):
    with pytest.raises(AttributeError, match=rf"did you mean {meant}\b"):
        getattr(F, typed)


def test_help():
    text = " ".join(pydoc.render_doc(F.layer_norm, renderer=pydoc.plaintext).split())
    for phrase in [
        "layer_norm(input, normalized_shape, weight=None, bias=None, eps=1e-05, *, out=None,",
        "(input - mean) / sqrt(var + eps)",
        "the named tuple (out, mean_out, rstd_out)",
        "Dtypes, 910B float32",
        "Dtypes, 950 float32",
    ]:
        assert phrase in text
    assert inspect.signature(F.matmul).parameters["cube_math_type"].default == aclnn.KEEP_DTYPE


def test_every_record_says_what_it_computes():
    interfaces = (interface_of(find_operator(name).signature) for name in MODULES)
    assert [i.name for i in interfaces if getattr(F, i.name).__doc__.startswith("Runs aclnn")] == []


def test_importing_loads_nothing():
    program = "import sys; from aclnn_py import functional; print(*sys.modules)"
    loaded = run(sys.executable, "-c", program).stdout.split()
    assert "aclnn_py.functional" in loaded
    assert not {"numpy", "aclnn_py.binding", "aclnn_py.operators"} & {*loaded}
