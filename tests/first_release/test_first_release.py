"""All that release 0.1.0 offered keeps working.

Beside this file lie its examples, its --json reports on a stand-in for CANN, and surface.json, from
`support.surface`. They are a record: never change them to make a test pass.
"""

import importlib
import json
import shutil
import sys
from pathlib import Path

import pytest
from support.case_records import hardtanh_case, tensor, write_cases
from support.emulate import ROOT, emulate, plain_environment, python, run
from support.standin import build_standin
from support.surface import flags_of, python_surface

import aclnn_py as aclnn
from aclnn_py.tools import cli

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "surface.json").read_text(encoding="utf-8"))
# The one for torch_npu is run in tests/torch_npu.
EXAMPLES = [path for path in sorted(HERE.glob("examples/*.py")) if "torch" not in path.name]
COMMAND_LINES = {
    "doctor": "",
    "selftest": "--cases cases.jsonl --device 0",
    "bench": "--op hardtanh,addbmm --size small",
    "ops": "addbmm --backend emulator",
    "explain": "161002",
}


def still_serves(old, new):
    """Whether every call that fitted the old parameters fits the new, with the same meaning."""
    if not (isinstance(old, list) and isinstance(new, list)):
        return old == new
    by_position = [[each for each in some if "POSITIONAL" in each] for some in (old, new)]
    keeps_places = by_position[1][: len(by_position[0])] == by_position[0]
    needed = [each for each in new if " " in each and "=" not in each and "VAR_" not in each]
    return keeps_places and set(needed) <= set(old) <= set(new)


@pytest.mark.parametrize(
    ("new", "serves"),
    [
        (["POSITIONAL a", "POSITIONAL b=1", "POSITIONAL c=2", "KEYWORD d=3"], True),
        (["POSITIONAL a", "POSITIONAL c=2", "POSITIONAL b=1"], False),
        (["POSITIONAL a", "POSITIONAL b=2"], False),
        (["POSITIONAL a", "POSITIONAL b=1", "KEYWORD d"], False),
        (["POSITIONAL a"], False),
        (None, False),
    ],
)
def test_the_judge_of_parameters(new, serves):
    assert still_serves(["POSITIONAL a", "POSITIONAL b=1"], new) is serves


def test_names_parameters_and_numbers():
    today = python_surface()
    pairs = {name: (old, today.get(name, "gone")) for name, old in RECORDED["python"].items()}
    assert {name: pair for name, pair in pairs.items() if not still_serves(*pair)} == {}
    importlib.import_module("aclnn_py.abi.ffi")


def test_attributes_that_instances_have():
    device = aclnn.Device(0, "emulator")
    error, x = aclnn.AclError(161002, "aclnnAbs"), device.tensor([1.0])
    with device.plan("aclnnAbs", x, x) as plan:
        offered = [
            (device, "index backend soc emulated reason"),
            (device.memory_info(), "allocated cached free total"),
            (error, "status function detail pending"),
            (plan, "repeatable workspace_size"),
            (x.spec, "shape dtype format strides offset storage_shape"),
        ]
        for owner, names in offered:
            assert [name for name in names.split() if not hasattr(owner, name)] == []


@pytest.mark.parametrize("command", RECORDED["commands"])
def test_flags(command):
    assert RECORDED["commands"][command].items() <= flags_of(cli._command_parser(command)).items()


def test_the_pytest_plugins_options_markers_and_fixture(pytestconfig, npu):
    for option in ("--npu-backend", "--npu-soc", "--npu-device"):
        pytestconfig.getoption(option)  # raises for an unknown one
    markers = {line.split(":")[0].split("(")[0] for line in pytestconfig.getini("markers")}
    assert {"npu_hardware", "npu_emulator", "npu_soc", "npu_may_leak"} <= markers
    assert isinstance(npu, aclnn.Device)


def test_variables(tmp_path):
    (tmp_path / "mine.py").write_text("print('plugin')")
    code = """
        import aclnn_py as aclnn
        device = aclnn.Device()
        aclnn.hardtanh(device.empty(1, "float32"))
        print(device.reason, device.soc, aclnn.device_count(), device.blocking)
        print(device.memory_info().total)
    """
    settings = {"BACKEND": "emulator", "SOC": "950", "DEVICES": 3, "MEMORY": "1MiB"}
    settings |= {"BLOCKING": 1, "TRACE": 1, "PLUGINS": tmp_path / "mine"}
    variables = {f"ACLNN_PY_{name}": value for name, value in settings.items()}
    done = run(*python(code), env=plain_environment(**variables))
    facts = "ACLNN_PY_BACKEND asked for the emulator Ascend950PR_9599 3 True"
    assert done.stdout.splitlines() == ["plugin", facts, str(1 << 20)]
    assert "aclnnHardtanh" in done.stderr
    assert "ACLNN_PY_CACHE" in (ROOT / "aclnn_py/emulator/dropin/cache.py").read_text("utf-8")


def keys_of(value, path=""):
    """Each path of keys, with the type of what it leads to."""
    if isinstance(value, dict):
        return set().union(*(keys_of(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        return {(path, list)}.union(*(keys_of(each, f"{path}[]") for each in value))
    return {(path, type(value))}


@pytest.fixture(scope="module")
def standin(cc, tmp_path_factory):
    return build_standin(tmp_path_factory.mktemp("Ascend"))


@pytest.mark.parametrize("command", COMMAND_LINES)
def test_json_keys(standin, tmp_path, command):
    cases = [hardtanh_case(why="plain"), hardtanh_case(tensor(2, dtype="float16"), why="float16")]
    write_cases(tmp_path / "cases.jsonl", *cases)
    program = [sys.executable, "-m", "aclnn_py"]
    line = [*program, command, *COMMAND_LINES[command].split(), "--json"]
    done = run(*line, env=standin.environment(), cwd=tmp_path, check=False)
    old, new = json.loads((HERE / f"reports/{command}.json").read_text()), json.loads(done.stdout)
    assert keys_of(old) - keys_of(new) == set()
    assert (new["version"], new["ok"]) == (old["version"], old["ok"])
    if command in ("doctor", "selftest", "bench"):
        (tmp_path / "new.json").write_text(done.stdout)
        reports = [HERE / f"reports/{command}.json", tmp_path / "new.json"]
        run(*program, "compare", *reports, "--tolerance", "99999")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples(example, tmp_path):
    assert run(sys.executable, example, cwd=tmp_path).stdout


@pytest.mark.slow
def test_the_example_in_c(cc, tmp_path):
    if not (shutil.which("make") and shutil.which("g++")):
        pytest.skip("no make, or no C++ compiler")
    folder = shutil.copytree(HERE / "examples/c", tmp_path / "c")
    assert emulate("--", "sh", "-c", "make -s && ./hardtanh_backward", cwd=folder).stdout
