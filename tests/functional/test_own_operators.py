"""A user's operator with a rule and samples."""

import sys

import numpy as np
import pytest
from support.custom_operators import declaration, registered
from support.emulate import emulate, python, run

import aclnn_py as aclnn
from aclnn_py import functional as F

X = np.arange(6, dtype=np.float32).reshape(2, 3)
ROWS = "const aclTensor* x, const aclTensor* biasOptional, double by, aclTensor* sums, aclTensor* y"
PLUGIN = f"""
import numpy as np, aclnn_py as aclnn

@aclnn.emulator.register(
    "aclnnTimes",
    declaration={declaration("aclnnTimes", "const aclTensor* x, double by, aclTensor* out")!r},
    rule=lambda x, by: x,
    samples=[dict(x=np.ones(3, np.float16), by=2), dict(x=aclnn.TensorSpec(9, "f32"), by=-1)],
    reference=REFERENCE,
)
def times(x, by, out):
    out[...] = x * by
"""


@pytest.fixture
def emulator():
    with aclnn.Device(backend="emulator") as device:
        yield device


def rows(x, bias, by, sums, y):
    y[...] = x * by + (0 if bias is None else bias)
    sums[...] = y.sum(1)


def rule(x, bias, by):
    if len(x.shape) != 2:
        raise ValueError("x must be a matrix")
    return aclnn.TensorSpec(x.shape[0], x.dtype), x


def test_with_a_rule(emulator):
    with registered("aclnnScaleRows", ROWS, rows, rule=rule):
        result = F.scale_rows(X, by=2)
        assert (result.sums.tolist(), result.y.tolist()) == ([6, 24], (2 * X).tolist())
        assert "scale_rows" in dir(F)
        assert aclnn.infer("aclnnScaleRows", x=X, by=1)["sums"] == aclnn.TensorSpec(2, "float32")
        with pytest.raises(ValueError, match="scale_rows: x must be a matrix"):
            F.scale_rows(X[0], by=2)
        x = emulator.tensor(X)
        with pytest.raises(aclnn.AclError, match=r"sums is \(2, 3\); it must be \(2,\)"):
            emulator.call("aclnnScaleRows", x, None, 1, x, x)
    assert not hasattr(F, "scale_rows")


def test_without_a_rule_it_asks_for_its_outputs(emulator):
    with registered("aclnnScaleRows", ROWS, rows):
        with pytest.raises(TypeError, match="missing sums, y"):
            F.scale_rows(X, by=2)
        sums = np.zeros(2, np.float32)
        F.scale_rows(X, by=2, sums=sums, y=aclnn.TensorSpec(X.shape, X.dtype))
        assert sums.tolist() == [6, 24]


def test_a_replaced_operator_keeps_its_function(emulator):
    x = emulator.tensor(X)
    assert F.adds(x, 1).numpy()[0, 0] == 1
    aclnn.emulator.register("aclnnAdds")(lambda x, other, alpha, out: out.fill(7))
    try:
        assert F.adds(x, 1).numpy()[0, 0] == 7
    finally:
        aclnn.emulator.unregister("aclnnAdds")
    assert F.adds(x, 1).numpy()[0, 0] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rule": lambda x: x}, "must take the inputs"),
        ({"rule": lambda x, bias, by: x, "samples": [{"x": X, "by": 1}]}, "its rule gave 1"),
        ({"rule": rule, "samples": [{"x": X}]}, r"samples\[0\]: it lacks by"),
        ({"rule": rule, "samples": [{"x": X, "by": 1, "z": 1}]}, "z is not among"),
        ({"rule": rule, "samples": [{"x": [1.0], "by": 1}]}, "an array or a TensorSpec"),
        ({"samples": [{"x": X, "by": 1}]}, "it lacks sums, y"),
    ],
)
def test_bad_rules_and_samples(options, words):
    text = declaration("aclnnScaleRows", ROWS)
    with pytest.raises((TypeError, ValueError), match=words):
        aclnn.emulator.register("aclnnScaleRows", declaration=text, **options)(rows)


@pytest.mark.parametrize(("reference", "status"), [("None", 0), ("lambda x, by: x + by", 1)])
def test_selftest_runs_the_samples(tmp_path, reference, status):
    (tmp_path / "mine.py").write_text(PLUGIN.replace("REFERENCE", reference))
    command = "-m", "aclnn_py", "selftest", "--plugin", "mine.py", "--op", "times", "--soc", "950"
    done = run(sys.executable, *command, cwd=tmp_path, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert ("0 passed and 2" if status else "2 passed and 0") in done.stdout


@pytest.mark.parametrize("backend", ["emulator", "library"])
def test_a_users_declaration_wins_over_ours(backend, request):
    program = f"""
        import numpy as np, aclnn_py as aclnn
        from aclnn_py import functional as F

        device = aclnn.Device(backend={backend!r})
        assert "aclnnSwiGlu" in dir(device.ops) and F.swiglu
        x = device.tensor(np.ones(2, np.float32))
        for name, function in ("aclnnSwiGlu", "swiglu"), ("aclnnIou", "iou"):
            text = {declaration("NAME", "double by, const aclTensor* v, aclTensor* y")!r}
            @aclnn.emulator.register(name, declaration=text.replace("NAME", name))
            def mine(by, v, y):
                y[...] = by * v
            device.call(name, by=2, v=x, y=x)
            getattr(F, function)(3, x, y=x)
            assert x.numpy()[0] in (6, 36)
            aclnn.emulator.unregister(name)
            try:
                device.call(name, 2, x, x)
            except aclnn.AclError as error:
                print("not emulated" in str(error))
        """
    if backend == "library":
        request.getfixturevalue("cc")
    done = emulate("--", *python(program)) if backend == "library" else run(*python(program))
    assert done.stdout.split() == ["True", "True"]
