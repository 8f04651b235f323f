import json
import sys

import pytest
from support.emulate import run

import aclnn_py as aclnn
from aclnn_py import TensorSpec
from aclnn_py.abi.chips import parse_chip
from aclnn_py.conformance.casejson import case_from_json
from aclnn_py.conformance.runner import specs_of
from aclnn_py.operators.kit.inference import described, outputs_of
from aclnn_py.operators.kit.registry import find_operator

A, B = TensorSpec((2, 3), "float16"), TensorSpec((3, 4), "float16")


@pytest.mark.parametrize("soc", ["910B", "950", None])
@pytest.mark.parametrize(
    ("name", "args", "kwargs", "outputs"),
    [
        ("aclnnMatmul", (), {"self": A, "mat2": B, "cubeMathType": 0}, TensorSpec((2, 4), "f16")),
        ("aclnnCast", (A, "int8"), {}, TensorSpec((2, 3), "int8")),
        ("aclnnNonzero", (A,), {}, TensorSpec((6, 2), "int64")),
        ("aclnnForeachNeg", ([A, B],), {}, [A, B]),
        ("aclnnNormalFloatFloat", (0, 1, 0, 0), {"out": B}, B),
    ],
)
def test_outputs(name, args, kwargs, outputs, soc):
    assert aclnn.infer(name, *args, soc=soc, **kwargs) == {"out": outputs}


@pytest.mark.parametrize(
    ("name", "kwargs", "error", "words"),
    [
        ("aclnnMatmull", {}, ValueError, "did you mean aclnnMatmul"),
        ("aclnnBlendImagesCustom", {}, ValueError, "no output rule"),
        ("aclnnAdd", {"self": A, "other": B}, ValueError, "do not broadcast"),
        ("aclnnAdd", {"self": A, "other": (2, 3)}, TypeError, "other must be a TensorSpec"),
        ("aclnnAdd", {"self": A}, TypeError, "missing other"),
        ("aclnnAdd", {"self": A, "other": A, "soc": "310P"}, ValueError, "unknown soc"),
    ],
)
def test_errors(name, kwargs, error, words):
    with pytest.raises(error, match=words):
        aclnn.infer(name, **kwargs)


def test_it_opens_no_device():
    program = (
        "import sys, aclnn_py as a; a.infer('aclnnNeg', a.TensorSpec(2, 'f32'))\n"
        "assert 'aclnn_py.emulator' not in sys.modules"
    )
    run(sys.executable, "-c", program)


def shapes(value):
    return list(map(shapes, value)) if isinstance(value, list | tuple) else value.shape


def is_decided_by_the_inputs(record, soc, arguments, output):
    inputs = [p for p in record.signature.parameters if p.name in record.names_of("in", "inout")]
    seen = [described(each, arguments.get(each.name)) for each in inputs]
    outcome = outputs_of(record, parse_chip(soc), seen)[output]
    return isinstance(outcome, list) or outcome.shape_from == "inputs"


def test_the_shapes_of_the_vendors_system_tests(shared):
    wrong, compared = {}, 0
    for line in (shared / "vendor_cases/system.jsonl").read_text().splitlines():
        raw = json.loads(line)
        record = find_operator(raw["op"])
        # Its one case gives dxOut an axis that neither the vendor's source nor torch_npu does.
        if record is None or raw["status"] or raw["op"] == "aclnnGroupNormSwishGrad":
            continue
        given = specs_of(case_from_json(raw))
        for name, ours in aclnn.infer(raw["op"], soc=raw["soc"], **given).items():
            if ours is None or given.get(name) is None:
                continue
            compared += 1
            differs = shapes(ours) != shapes(given[name])
            if differs and is_decided_by_the_inputs(record, raw["soc"], given, name):
                wrong[raw["op"], name] = shapes(ours), shapes(given[name]), raw["why"]
    assert wrong == {}
    assert compared > 1000
