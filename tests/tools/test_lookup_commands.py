"""`ops` and the support table."""

import json
import sys

import pytest
from support.emulate import ROOT, run

from aclnn_py.operators.kit.registry import operator_names
from aclnn_py.tools.support import dtypes_in_brief

PROGRAM = (sys.executable, "-m", "aclnn_py")


def names_in(report):
    return [operator["name"] for operator in report["operators"]]


def test_ops_lists_every_operator(cli):
    lines = cli("ops").out.splitlines()
    assert set(operator_names()) <= {line.split(" ")[0] for line in lines}
    assert lines[0].startswith("EMULATOR: ")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("aclnnAddbmm", ["aclnnAddbmm"]),
        ("conv_tbc_backward", ["aclnnConvTbcBackward"]),
        ("aclnnAddbmmGetWorkspaceSize", ["aclnnAddbmm"]),
        ("TBC", ["aclnnConvTbc", "aclnnConvTbcBackward"]),
        ("hardt*ward", ["aclnnHardtanhBackward"]),
    ],
)
def test_ops_searches(cli, typed, found):
    assert names_in(cli("ops", typed, "--json").json) == found


def test_ops_describes_an_operator(cli):
    text = " ".join(cli("ops", "ReflectionPad3dBackward").out.split())
    for phrase in [
        "const aclIntArray* padding",
        "Header /",
        "Library the Ascend910B2 emulator",
        "all of the vendor's checks",
        "Dtypes, 910B float16",
        "Dtypes, 950 float16",
    ]:
        assert phrase in text
    (operator,) = cli("ops", "addbmm", "--soc", "950", "--json").json["operators"]
    assert operator["dtypes"] == {"950": ["float16", "bfloat16", "float32"]}
    assert operator["parameters"][-1] == {"name": "cubeMathType", "ctype": "int8_t", "role": "in"}
    assert "functional.reflection_pad3d_backward(grad_output, input, padding, *," in text


@pytest.mark.parametrize(
    ("name", "roles", "guessed"),
    [
        ("aclnnInplaceAdd", ["inout", "in", "in"], False),
        ("aclnnAdd", ["in", "in", "in", "out"], False),
        ("aclnnBlendImagesCustom", ["in", "in", "in", "out"], True),
    ],
)
def test_ops_gives_roles(cli, name, roles, guessed):
    (operator,) = cli("ops", name, "--json").json["operators"]
    assert [parameter["role"] for parameter in operator["parameters"]] == roles
    assert (operator["roles_guessed"], operator["emulated"]) == (guessed, not guessed)


def test_ops_on_hardware(server, tmp_path):
    installed = server.copy(tmp_path / "Ascend")
    installed.add_operators("libopapi_cv.so", {"aclnnHardy": "int64_t n"})
    done = run(*PROGRAM, "ops", "hard", "--json", env=installed.environment())
    found = {operator["name"]: operator for operator in json.loads(done.stdout)["operators"]}
    assert found["aclnnHardy"]["signature"] == "aclnnHardy(int64_t n)"
    assert found["aclnnHardy"]["library"].endswith("libopapi_cv.so")
    assert not found["aclnnHardy"]["emulated"]
    assert found["aclnnHardtanhBackward"]["header"].endswith("computing.h")
    assert (found["aclnnHardtanh"]["library"], found["aclnnHardtanh"]["emulated"]) == (None, True)


@pytest.mark.parametrize(
    ("on_910b", "on_950", "text"),
    [
        (["float16", "uint8"], ["float16", "uint8"], "f16 u8"),
        (["float32"], ["bfloat16", "float32"], "f32; 950 also bf16"),
        ([], ["bool"], "910B: none; 950: bool"),
    ],
)
def test_dtypes_in_brief(on_910b, on_950, text):
    assert dtypes_in_brief({"910B": on_910b, "950": on_950}) == text


def test_the_support_table_is_current():
    assert not run(sys.executable, ROOT / "scripts/generate", "--check").stderr


def test_ops_core_lists_the_six_core_operators(cli):
    found = [each["name"] for each in cli("ops", "core", "--json").json["operators"]]
    assert (len(found), found[0]) == (6, "aclnnAddbmm")
