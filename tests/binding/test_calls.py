import inspect
import pickle
import pydoc
import warnings

import numpy as np
import pytest
from support.custom_operators import declaration, registered

import aclnn_py as aclnn
from aclnn_py import TensorSpec

EVERY_TYPE = """const aclTensor* x, const aclTensor* maskOptional, const aclTensorList* tensors,
    const aclScalar* from, const aclScalarList* scalars, const aclIntArray* sizes,
    const aclFloatArray* weights, const aclBoolArray* flags, const char* mode, aclDataType dtype,
    bool lambda, int8_t small, uint64_t seed, float single, double precise, aclTensor* out"""


def addbmm_arguments(**changes):
    shapes = {"self": (2, 2), "batch1": (1, 2, 3), "batch2": (1, 3, 2), "out": (2, 2)}
    specs = {name: TensorSpec(shape, "float32") for name, shape in shapes.items()}
    return {**specs, "beta": 1.0, "alpha": 1.0, "cubeMathType": 0, **changes}


def every_type(device, **changes):
    x = device.tensor(np.arange(4, dtype=np.int32))
    arguments = {
        "x": x[1::2],
        "tensors": [x, x[:1], x],
        "from": aclnn.Scalar(0.1, "float16"),
        "scalars": [True, -(2**63), 0.1, 1j, np.float32(0.5)],
        "sizes": [],
        "weights": np.array([0.5, -1]),
        "flags": (True, False),
        "mode": "层%s",
        "dtype": "BFloat16",
        "lambda_": True,
        "small": -128,
        "seed": 2**64 - 1,
        "single": 0.25,
        "precise": 0.1,
        "out": device.empty(1, "int32"),
    }
    return {**arguments, **changes}


@pytest.fixture
def echo(emulator):
    received = []

    def record(*arguments):
        received.append([np.array(arguments[0]), arguments[1], [*map(np.array, arguments[2])]])
        received[-1] += arguments[3:-1]

    with registered("aclnnEveryType", EVERY_TYPE, record):
        yield received


@pytest.mark.parametrize("way", ["call", "ops", "plan"])
def test_every_parameter_type_arrives(emulator, echo, way):
    arguments = every_type(emulator)
    if way == "call":
        emulator.call("aclnnEveryType", **arguments)
    elif way == "ops":
        emulator.ops.aclnnEveryType(arguments.pop("x"), None, **arguments)
    else:
        emulator.plan("aclnnEveryType", **arguments).run()
    emulator.synchronize()
    [(x, mask, tensors, *rest)] = echo
    assert (x.tolist(), mask) == ([1, 3], None)
    assert [each.tolist() for each in tensors] == [[0, 1, 2, 3], [0], [0, 1, 2, 3]]
    scalars = (True, -(2**63), 0.1, 1j, 0.5)
    assert rest[:6] == [float(np.float16(0.1)), scalars, (), (0.5, -1), (True, False), "层%s"]
    assert rest[6].name == "bfloat16"
    assert rest[7:] == [True, -128, 2**64 - 1, 0.25, 0.1]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("x", np.zeros(2), TypeError),
        ("x", TensorSpec(2, "int32"), TypeError),
        ("tensors", [3], TypeError),
        ("from", "1", TypeError),
        ("from", 2**63, ValueError),
        ("scalars", 1.0, TypeError),
        ("sizes", [1.5], TypeError),
        ("sizes", "12", TypeError),
        ("sizes", [2**63], ValueError),
        ("weights", [1e39], ValueError),
        ("flags", [2], TypeError),
        ("mode", 3, TypeError),
        ("mode", "a\0b", ValueError),
        ("dtype", "float33", ValueError),
        ("small", 128, ValueError),
        ("small", None, TypeError),
        ("small", 1.0, TypeError),
        ("seed", -1, ValueError),
        ("single", 1j, TypeError),
        ("precise", 10**400, ValueError),
        ("unknown", 1, TypeError),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_runs(emulator, echo, name, value, error):
    with pytest.raises(error, match=f"aclnnEveryType.*{name}"):
        emulator.call("aclnnEveryType", **every_type(emulator, **{name: value}))
    emulator.synchronize()
    assert echo == []


def test_missing_repeated_and_surplus_arguments(npu):
    arguments = addbmm_arguments()
    with pytest.raises(TypeError, match="two values for self"):
        npu.check("aclnnAddbmm", arguments["self"], **arguments)
    with pytest.raises(TypeError, match="takes 7 arguments"):
        npu.check("aclnnAddbmm", *[None] * 8)
    del arguments["alpha"]
    with pytest.raises(TypeError, match="missing alpha"):
        npu.check("aclnnAddbmm", **arguments)


@pytest.mark.parametrize(("index", "soc"), [(1, "910B"), (0, "950")])
def test_tensors_of_two_devices(emulator, index, soc):
    here = emulator.empty(2, "float32")
    other = aclnn.Device(index, "emulator", soc)
    there = other.empty(2, "float32")
    with pytest.raises(ValueError, match=r"self is on .*device"):
        emulator.call("aclnnHardtanhBackward", here, there, 0, 1, here)
    with pytest.raises(ValueError, match=r"gradOutput|grad_output"):
        aclnn.hardtanh_backward(there, here)
    del there
    other.close()


def test_a_refusal_names_everything(emulator):
    with pytest.raises(aclnn.AclError) as caught:
        emulator.check("aclnnAddbmm", **addbmm_arguments(batch2=TensorSpec((1, 4, 2), "float32")))
    detail = "batch1 is (1, 2, 3) and batch2 is (1, 4, 2); their inner sizes 3 and 4 must match"
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert str(error) == (
            "aclnnAddbmm refused its arguments (161002 PARAM_INVALID, emulated Ascend910B2): "
            + detail
        )
        assert (error.status, error.detail) == (161002, detail)
        assert error.function == "aclnnAddbmmGetWorkspaceSize"


def test_check_allocates_nothing(npu):
    huge = TensorSpec((2**20, 2**20), "float16")
    before = npu.memory_info().allocated
    assert npu.check("aclnnHardtanhBackward", huge, huge, -1, 1, huge) >= 0
    assert npu.memory_info().allocated == before


def test_an_output_whose_shape_depends_on_the_data(npu):
    values = np.array([[1, -2, 3], [-4, 5, -6]], np.float32)
    results = npu.call_and_wait(
        "aclnnMaskedSelect", npu.tensor(values), npu.tensor(values > 0), npu.empty(6, "float32")
    )
    assert results["out"].numpy().tolist() == [1, 3, 5]


def test_ops_can_be_explored(emulator, echo):
    assert {"aclnnAddbmm", "aclnnEveryType"} <= set(dir(emulator.ops))
    assert "aclnnAddbmm" in emulator.ops
    assert not hasattr(emulator.ops, "aclnnAddbm")
    with pytest.raises(aclnn.MissingSymbolError, match="aclnnAddbmm"):
        emulator.ops.aclnnAddbm  # noqa: B018
    parameters = inspect.signature(emulator.ops.aclnnEveryType).parameters
    assert list(parameters)[:4] == ["x", "maskOptional", "tensors", "from_"]
    assert "const aclTensor* batch1" in pydoc.render_doc(emulator.ops.aclnnAddbmm)


def test_a_warning_is_issued_at_the_callers_line_before_the_launch(emulator):
    def ones(*shape):
        return emulator.tensor(np.ones(shape, np.float32))

    arguments = ones(2), ones(1, 2, 3), ones(2, 3, 2), 1, 1, ones(2, 2), 0
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(aclnn.ChipMayDifferWarning):
            emulator.call("aclnnAddbmm", *arguments)
    assert (arguments[5].numpy() == 1).all()
    with pytest.warns(aclnn.ChipMayDifferWarning) as caught:
        emulator.call("aclnnAddbmm", *arguments)
    assert [each.filename for each in caught] == [__file__]


SCALE = "const aclTensor* x, const aclScalar* factor, aclTensor* out"


def scale(x, factor, out):
    out[...] = x * factor


def test_a_users_operator_with_a_header_and_a_check(emulator, tmp_path):
    def check(x, factor, out):
        if x.shape != out.shape or x.dtype != np.float32:
            raise ValueError(f"x is {x.shape}, out is {out.shape}")

    header = tmp_path / "aclnn_scale.h"
    header.write_text(declaration("aclnnScale", SCALE))
    aclnn.emulator.register("aclnnScale", header=header, check=check)(scale)
    x = emulator.tensor(np.ones(3, np.float32))
    emulator.call("aclnnScale", x, 2, x)
    assert x.numpy().tolist() == [2, 2, 2]
    for arguments, status in [((x, 2, x[:1]), 161002), ((x, None, x), 161001)]:
        with pytest.raises(aclnn.AclError) as caught:
            emulator.call("aclnnScale", *arguments)
        assert caught.value.status == status
    aclnn.emulator.unregister("aclnnScale")
    with pytest.raises(aclnn.AclError, match="aclnnScale is not emulated"):
        emulator.call("aclnnScale", x, 2, x)


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda x, factor, out: 1 // 0, ZeroDivisionError, "zero"),
        (lambda x, factor, out: x * factor, TypeError, "must write its outputs"),
        (lambda x, factor, out: x.fill(0), ValueError, "read-only"),
    ],
)
def test_an_exception_in_a_users_operator_is_raised_again(emulator, function, error, words):
    x, out = emulator.tensor(np.ones(3, np.float32)), emulator.empty(3, "float32")
    with registered("aclnnScale", SCALE, function):
        emulator.call("aclnnScale", x, 2, out)
        with pytest.raises(error, match=words) as caught:
            emulator.synchronize()
    assert "aclnnScale" in caught.value.__notes__[0]
    assert x.numpy().tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("name", "options", "function", "words"),
    [
        ("aclnnNew", {}, scale, "no declaration"),
        ("aclnnNew", {"declaration": declaration("aclnnOther", SCALE)}, scale, "aclnnOther"),
        ("aclnnAddbmm", {"declaration": declaration("aclnnAddbmm", SCALE)}, scale, "already"),
        ("aclnnAddbmm", {"outputs": "beta"}, scale, "'beta' is not"),
        ("aclnnAddbmm", {}, scale, "must take the parameters"),
    ],
)
def test_bad_registrations(name, options, function, words):
    with pytest.raises((TypeError, ValueError), match=words):
        aclnn.emulator.register(name, **options)(function)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("matmul", "aclnnMatmul"), ("aclnnmatmul", "aclnnMatmul"), ("aclnnMatmull", "aclnnMatmul"),
     ("blend_images_custom", "aclnnBlendImagesCustom")],
)  # fmt: skip
def test_a_name_in_another_spelling_gets_a_hint(emulator, typed, meant):
    with pytest.raises(AttributeError, match=f"Did you mean {meant}") as caught:
        getattr(emulator.ops, typed)
    assert typed == "aclnnMatmull" or "not emulated" not in str(caught.value)
