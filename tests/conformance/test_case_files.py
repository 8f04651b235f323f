"""Case files: what round-trips, what is forgiven, and how mistakes are reported."""

import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.case_records import hardtanh_case, tensor, write_cases

from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.abi.specs import Scalar
from aclnn_py.conformance import casefile
from aclnn_py.conformance.casefile import CaseFileError, case_from_json, case_line, read_cases
from aclnn_py.conformance.runner import arrays_of, specs_of
from aclnn_py.operators.kit.sampling.catalog import cases_of, sampled_operators

RECORDS = [hardtanh_case(why="梯度"), hardtanh_case(args={"out": None}, status=161001)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
CLEAN = "\n".join(LINES) + "\n"


def exactly(value):
    """A form in which NaN equals NaN, and in which -0.0, 0.0, 0 and False all differ."""
    if isinstance(value, dict):
        return {name: exactly(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [exactly(member) for member in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, np.generic):
        value = Scalar(value, value.dtype)
    if isinstance(value, np.dtype) or type(value).__name__ == "DType":
        value = as_dtype(value).name
    return (value.acl_dtype, value.bits) if isinstance(value, Scalar) else repr(value)


def assert_round_trips(case):
    again = case_from_json(json.loads(case_line(case)))
    plain = ("op", "status", "why", "soc", "values", "seed")
    assert [getattr(again, name) for name in plain] == [getattr(case, name) for name in plain]
    assert exactly(specs_of(again)) == exactly(dict.fromkeys(again.args) | specs_of(case)), case
    if case.values:
        assert exactly(arrays_of(again)) == exactly(arrays_of(case)), case


def has_millions_of_given_values(case):
    return any(getattr(each.data, "size", 0) > 1 << 20 for each in case.tensors())


@pytest.mark.parametrize("chip", CHIPS, ids=lambda chip: chip.family)
def test_the_samples_of_every_operator_round_trip(chip):
    for name in sampled_operators():
        # The chips have nearly the same samples, so each takes half.
        half = cases_of(name, chip)[CHIPS.index(chip) :: 2]
        small = [case for case in half if not has_millions_of_given_values(case)]
        assert small or not half, name
        for case in small:
            assert_round_trips(case)


def test_a_large_mask_round_trips_and_is_well_within_the_size_limit():
    case = next(
        filter(has_millions_of_given_values, cases_of("aclnnFlashAttentionScore", CHIPS[0]))
    )
    assert len(case_line(case)) < casefile.MAX_BYTES / 2
    assert_round_trips(case)


VARIANTS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gb18030": CLEAN.encode("gb18030"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no last newline": CLEAN.strip().encode(),
    "blank lines": ("\n \t\n" + CLEAN.replace("\n", "  \n\n")).encode(),
    "comments": ("# mine\n" + CLEAN.replace("\n", " // seen twice\n")).encode(),
    "joined files": b"".join((line + "\n").encode("utf-8-sig") for line in LINES),
    "array": json.dumps(RECORDS).encode(),
    "indented array": json.dumps(RECORDS, indent=2).encode(),
    "array with a last comma": f"[\n{LINES[0]},\n{LINES[1]},\n]".encode(),
    "indented objects": "\n".join(json.dumps(each, indent=2) for each in RECORDS).encode(),
    "letter case": CLEAN.replace("float32", "Float32").replace("ND", "nd").encode(),
    "operator and chip": CLEAN.replace("aclnnHard", "ACLNNhard")
    .replace("Ascend910B2", "910b")
    .encode(),
    "whole floats": CLEAN.replace("[2, 3]", "[2.0, 3.0]").encode(),
    "status by name": CLEAN.replace("161001", '"ACLNN_ERR_PARAM_NULLPTR"').encode(),
    "a note": CLEAN.replace('"op"', '"ticket": 7, "op"').encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_edited_files_read_like_clean_ones(variant, tmp_path):
    (tmp_path / "cases").write_bytes(VARIANTS[variant])
    cases = [each.case for each in read_cases(tmp_path / "cases")]
    assert cases == [case_from_json(record) for record in RECORDS]
    assert (cases[0].why, cases[0].args["self"].spec.shape) == ("梯度", (2, 3))


def with_self(**fields):
    return hardtanh_case(args={"self": tensor(2, 3) | fields})


def without(key, record, inside=None):
    del (record[inside] if inside else record)[key]
    return record


def padding_case(padding):
    args = {"gradOutput": None, "self": None, "padding": padding, "gradInput": None}
    return {"op": "aclnnReflectionPad3dBackward", "status": 161001, "args": args}


def addbmm_case(mode):
    args = dict.fromkeys(["self", "batch1", "batch2", "beta", "alpha", "out"])
    return {"op": "aclnnAddbmm", "status": 161001, "args": args | {"cubeMathType": mode}}


MISTAKES = [
    (hardtanh_case(version=3), "field version: this aclnn_py reads version 1 or 2"),
    (hardtanh_case(op="aclnnHardtanhBackwrd"), "field op: .*did you mean aclnnHardtanhBackward"),
    (hardtanh_case(op=3), "field op: it must be text"),
    (hardtanh_case(soc="310P"), "field soc: unknown soc"),
    (hardtanh_case(status=True), "field status: it must be a whole number, not true"),
    (hardtanh_case(values="false"), "field values: it must be true or false"),
    (hardtanh_case(seed=-1), "field seed: "),
    (hardtanh_case(valuse=True), "field valuse: .*did you mean values"),
    (without("status", hardtanh_case()), "field status: it is missing"),
    (without("min", hardtanh_case(), "args"), r"field args\.min: it is missing"),
    (hardtanh_case(args={"gradOut": None}), r"field args\.gradOut: .*did you mean gradOutput"),
    (hardtanh_case(args={"self": 3}), r"field args\.self: it must be a tensor"),
    (hardtanh_case(args={"min": tensor(1)}), r"field args\.min\.shape: .*fields of a scalar"),
    (hardtanh_case(args={"min": "low"}), r"field args\.min: it must be a number"),
    (hardtanh_case(args={"min": {"value": 300, "dtype": "int8"}}), r"field args\.min\.value: "),
    (with_self(dtype="float33"), r"field args\.self\.dtype: unknown dtype"),
    (with_self(format="NDD"), r"field args\.self\.format: unknown format"),
    (with_self(shape=[2, -3]), r"field args\.self\.shape: item 1 is -3"),
    (with_self(shape=[2, 1.5]), r"field args\.self\.shape: it must be a whole number"),
    (with_self(strides=[1]), r"field args\.self: strides is"),
    (with_self(storage_shape=[5]), r"field args\.self\.storage_shape: .*needs 6 elements"),
    (with_self(stride=[3, 1]), r"field args\.self\.stride: .*did you mean strides"),
    (with_self(data=[1, 2]), r"field args\.self\.data: it has shape \[2\], not \[2, 3\]"),
    (with_self(data=[[1, 2], [3, 4], [5, 6]]), r"field args\.self\.data: it has shape \[3, 2\]"),
    (with_self(data=[[1, 2, 3], [4]]), r"field args\.self\.data: its rows differ"),
    (with_self(dtype="int8", data=[1.5] * 6), r"field args\.self\.data: .*not a whole number"),
    (with_self(between=[2, 1]), r"field args\.self\.between: "),
    (with_self(dtype="int8", between=[0, 500]), r"field args\.self\.between: "),
    (with_self(same_as="out"), r"field args\.self\.same_as: 'out' is not an earlier"),
    (with_self(same_as="gradOutput", dtype="int8"), r"field args\.self\.same_as: .*another"),
    (padding_case([1, "2"]), r"field args\.padding\[1\]: it must be a whole number"),
    (padding_case(1), r"field args\.padding: it must be a list"),
    (addbmm_case(200), r"field args\.cubeMathType: it is 200, which does not fit"),
    (addbmm_case(None), r"field args\.cubeMathType: it must be a whole number, not null"),
    ("text", "a case must be a JSON object"),
]


@pytest.mark.parametrize(("record", "message"), MISTAKES, ids=[each[1] for each in MISTAKES])
def test_a_mistake_is_reported_by_line_and_field(record, message, tmp_path):
    path = write_cases(tmp_path / "my.jsonl", hardtanh_case(), record, hardtanh_case())
    with pytest.raises(CaseFileError, match=rf"my\.jsonl, line 2: {message}") as error:
        read_cases(path)
    assert "\n" not in str(error.value)


UNREADABLE = [
    ("", "holds no case"),
    ("[]", "holds no case"),
    (f"{LINES[0][:-9]}\n{LINES[1]}", "line 1: it is not valid JSON"),
    (f"{LINES[0]}\n\n{{'op': 1}}", "line 3: it is not valid JSON: .* at column 2"),
    (f"[{LINES[0]},", "the array is not closed"),
    (f"[{LINES[0]}, {{}}]", "line 1, case 2: field op"),
    ('{"status": 0, "status": 1}', "line 1: field status: it is given twice"),
    ('{"op": ' + "[" * 100_000, "line 1: it is nested too deeply"),
    ("{}\n" * 1000, "line 20: .*\n.*stopped reading after 20 problems"),
    ("\0\0\0\0", "not text"),
]


@pytest.mark.parametrize(("text", "message"), UNREADABLE, ids=[each[1] for each in UNREADABLE])
def test_unreadable_files(text, message, tmp_path):
    (tmp_path / "cases").write_text(text, encoding="utf-8")
    with pytest.raises(CaseFileError, match=message):
        read_cases(tmp_path / "cases")


def test_every_bad_line_is_reported_at_once(tmp_path):
    (tmp_path / "cases").write_text(f"{{oops\n{LINES[0]}\n{{}}\n", encoding="utf-8")
    with pytest.raises(CaseFileError, match=r"line 1: .*\n.*line 3: field op: it is missing$"):
        read_cases(tmp_path / "cases")


def test_the_size_limit(tmp_path):
    with open(tmp_path / "cases", "wb") as file:
        file.truncate(casefile.MAX_BYTES + 1)
    with pytest.raises(CaseFileError, match="larger than the limit"):
        read_cases(tmp_path / "cases")


def paths_in(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield (*path, key)
        if isinstance(member, dict | list):
            yield from paths_in(member, (*path, key))


FULL = hardtanh_case(
    args={
        "self": tensor(2, strides=[1], offset=0, storage_shape=[2], data=[1, 2]),
        "gradOutput": tensor(2, dtype="int8", between=[0, 1]),
        "out": tensor(2, same_as="self"),
    },
    seed=1,
    version=1,
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
JSON = st.recursive(
    LEAVES | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.sampled_from(list(paths_in(FULL))), JSON)
def test_any_value_anywhere_is_read_or_blamed_on_a_field(path, value):
    holder = record = copy.deepcopy(FULL)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    try:
        message = case_line(case_from_json(record))
    except ValueError as error:
        message = str(error)
    assert message.startswith(("field ", '{"version": 1'))
