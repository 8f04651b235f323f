"""Cases in the format of the vendor's test kit."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.conformance import runner
from aclnn_py.conformance.casefile import CaseFileError, Unusable, case_line, read_file


def entry(name, kind, dtype, values, shape=None):
    return {"name": name, "type": kind, "dtype": dtype, "shape": shape, "range_values": values}


def tensor(name, *shape, dtype="fp32", values=(-1, 1)):
    return entry(name, "tensor", dtype, values, list(shape))


def attr(name, value, dtype="int"):
    return entry(name, "attr", dtype, value)


def ints(name, *values):
    return [entry(name, "attrs", "int", value) for value in values]


def atk(name, *inputs, **fields):
    return {"id": 3, "name": "torch.any", "aclnn_name": name, "inputs": list(inputs), **fields}


ADDBMM = atk(
    "Addbmm",
    tensor("self", 2, 4, dtype="fp16"),
    tensor("batch1", 3, 2, 5, dtype="fp16"),
    tensor("batch2", 3, 5, 4, dtype="fp16", values={"name": "nd", "mean": [-1, 1], "std": [1, 2]}),
    entry("alpha", "scalar", "int8", -2),
    entry("beta", "scalar", "fp32", [0.5]),
)
# A case, then some of the arguments that it must give; a tensor's is its shape.
UNDERSTOOD = [
    (ADDBMM, {"alpha": -2, "beta": 0.5, "cubeMathType": 0, "out": (2, 4)}),
    (atk("aclnnMaximum", tensor(None, 2, 1), tensor("", 3)), {"other": (3,), "out": (2, 3)}),
    (
        atk(
            "Cat",
            [tensor("x", 2, 1), tensor("x", 2, 3)],
            attr("dim", 1),
            attr("extra", "a", "string"),
        ),
        {"dim": 1, "out": (2, 4)},
    ),
    (
        atk("ReduceSum", tensor("x", 2, 3, 4), ints("dims", 0, 2), attr("keepdim", "true", "bool")),
        {"dims": [0, 2], "keepDims": True, "out": (1, 3, 1)},
    ),
    (
        atk(
            "ConvTbcBackward",
            tensor("self", 4, 1, 3),
            tensor("input", 5, 1, 2),
            tensor("weight", 2, 2, 3),
            tensor("bias", 3),
            attr("pad", 0),
            attr("format", "ND", "string"),
        ),
        {"self": (4, 1, 3), "gradInput": (5, 1, 2), "gradBias": (3,)},
    ),
    (
        atk("ClampTensor", tensor("x", 2), tensor("low", 2, values=["null"]), tensor("high", 1)),
        {"clipValueMin": None, "clipValueMax": (1,)},
    ),
    (atk("Neg", tensor("x", 2, values=["nan"]), tensor("y", 2)), {"out": (2,)}),
    (atk("Abs", tensor("x", 99, dtype="int8", values=["-inf", 900])), {"out": (99,)}),
    (atk(None, tensor("x", 2, values="( 0, 1 ]")), {"out": (2,)}),
]


@pytest.fixture
def read(tmp_path):
    def read_one(record):
        path = tmp_path / "atk_aclnnSqrt.json"
        path.write_text(json.dumps([record], indent=4))
        (found,) = read_file(path)
        return found

    return read_one


def plain(value):
    if hasattr(value, "spec"):
        return value.spec.shape
    return list(value) if isinstance(value, tuple) else getattr(value, "value", value)


@pytest.mark.parametrize(("record", "arguments"), UNDERSTOOD, ids=lambda it: it.get("aclnn_name"))
def test_a_case_is_understood_judged_and_can_be_saved(npu, read, tmp_path, record, arguments):
    case = read(record).case
    assert {name: plain(case.args[name]) for name in arguments} == arguments
    assert runner.run_case(npu, case) == "values"
    (tmp_path / "saved.jsonl").write_text(case_line(case))
    assert case_line(read_file(tmp_path / "saved.jsonl")[0].case) == case_line(case)


@pytest.mark.parametrize(
    ("dtype", "values", "low", "high"),
    [
        ("fp32", [5, 6], 5, 6),
        ("fp16", 7, 7, 7),
        ("int32", [0, 3], 0, 2),
        ("bool", [True, False], 0, 1),
    ],
)
def test_values_lie_in_their_range(read, dtype, values, low, high):
    case = read(atk("Abs", tensor("x", 200, dtype=dtype, values=values))).case
    drawn = runner.arrays_of(case)["self"]
    assert (math.floor(drawn.min()), math.ceil(drawn.max())) == (low, high)


@pytest.mark.parametrize(
    ("record", "outcome", "reason"),
    [
        (atk("OfOurOwn"), "not_emulated", "aclnnOfOurOwn"),
        (atk("Maximum", tensor("x", 2)), "not_understood", "missing other"),
        (atk("Abs", *[tensor("", 2)] * 3), "not_understood", "no parameter is left"),
        (atk("Abs", tensor("x", 2, dtype="fp7")), "not_understood", "unknown dtype"),
        (atk("Abs", tensor("x", 2), expected_error_msg="no"), "not_understood", "no status"),
        (
            atk("Abs", tensor("x", 2), tensor("y", 3), api_type="mine"),
            "not_understood",
            "own script",
        ),
    ],
)
def test_what_cannot_run_is_skipped_with_its_reason(read, record, outcome, reason):
    found = read(record)
    assert (type(found), found.outcome) == (Unusable, outcome)
    assert reason in found.reason


@pytest.mark.parametrize(
    ("record", "message"),
    [(atk("Addbnm"), "did you mean aclnnAddbmm"), (atk("Abs", 3), r"line 2: field inputs\[0\]")],
)
def test_a_malformed_case_is_an_error(read, record, message):
    with pytest.raises(CaseFileError, match=message):
        read(record)


ODD = [
    None,
    0,
    -1,
    1e308,
    True,
    "x",
    "inf",
    [],
    [[]],
    [None, 1],
    ["a", "b"],
    {},
    {"mean": []},
    1 << 70,
]


@given(st.integers(0, 4), st.sampled_from([*attr("", 0), "format"]), st.sampled_from(ODD))
def test_no_value_is_a_traceback(read, at, key, value):
    record = json.loads(json.dumps(ADDBMM))
    record["inputs"][at][key] = value
    try:
        assert read(record).op == "aclnnAddbmm"
    except CaseFileError as error:
        assert key == "type", error  # noqa: PT017 (either end is fine)
