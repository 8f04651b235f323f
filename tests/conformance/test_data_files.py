"""Version 2 of case files: data in .npy files, expected faults, and `error.save_case`."""

import json
import pickle

import numpy as np
import pytest

import aclnn_py as aclnn
from aclnn_py import functional as F
from aclnn_py.conformance import runner
from aclnn_py.conformance.casefile import CaseFileError, case_line, read_cases
from aclnn_py.conformance.datafiles import with_data_in
from aclnn_py.tools import cli


@pytest.fixture
def device():
    return aclnn.Device(0, "emulator", "910B")


def case_file(folder, dtype="float32", fields=(), **contents):
    tensor = {"shape": [3], "dtype": dtype}
    args = {"self": tensor | contents, "out": tensor}
    record = {"op": "aclnnAbs", "status": 0, "values": True, "args": args, **dict(fields)}
    (folder / "case.jsonl").write_text(json.dumps(record))
    return folder / "case.jsonl"


def only_case(path):
    ((_, case),) = read_cases(path)
    return case


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "int64", "bool"])
def test_data_comes_back_exactly(tmp_path, dtype):
    case = only_case(case_file(tmp_path, dtype, data=[1, 0, 2**62 + 1 if dtype == "int64" else 1]))
    assert json.loads(case_line(case))["version"] == 1
    before = runner.arrays_of(case)["self"]
    case.args["self"] = type(case.args["self"])(case.args["self"].spec, before)
    (tmp_path / "new.jsonl").write_text(line := case_line(with_data_in(tmp_path, case)))
    assert (json.loads(line)["version"], "data" in json.loads(line)["args"]["self"]) == (2, False)
    assert runner.arrays_of(only_case(tmp_path / "new.jsonl"))["self"].tobytes() == before.tobytes()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../outside.npy", "outside the case file's folder"),
        ("link.npy", "outside the case file's folder"),
        ("{folder}/good.npy", "outside the case file's folder"),
        ("absent.npy", "there is no file"),
        (".", "there is no file"),
        ("objects.npy", "not a whole .npy file"),
        ("pickle.npy", "not a whole .npy file"),
        ("short.npy", "not a whole .npy file"),
        ("long.npy", r"has shape \[4\], not \[3\]"),
        ("floats.npy", "cannot be read as int8"),
        ("large.npy", "values that int8 cannot hold"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, words):
    (folder := tmp_path / "cases").mkdir()
    arrays = {"../outside": [1, 2, 3], "good": [1, 2, 3], "long": [1, 2, 3, 4], "objects": [{}] * 3}
    for stem, values in (arrays | {"floats": [0.5] * 3, "large": [128] * 3}).items():
        np.save(folder / f"{stem}.npy", np.array(values))
    (folder / "link.npy").symlink_to(tmp_path / "outside.npy")
    (folder / "pickle.npy").write_bytes(pickle.dumps(np.ones(3, np.int8)))
    (folder / "short.npy").write_bytes((folder / "good.npy").read_bytes()[:-1])
    assert only_case(case_file(folder, "int8", file="good.npy"))
    with pytest.raises(CaseFileError, match=f"args.self.file: .*{words}"):
        read_cases(case_file(folder, "int8", file=name.format(folder=folder)))


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"version": 2, "fault": "RT_VECTOR_CORE_EXCEPTION"}, 507035),
        ({"fault": 507035}, 507035),
        ({"version": 1, "fault": 507035}, 0),
        ({"fault": "the driver's", "faults": 2}, 0),
    ],
)
def test_in_version_1_a_fault_is_still_a_note(tmp_path, fields, fault):
    assert only_case(case_file(tmp_path, fields=fields)).fault == fault


def test_a_fault_that_does_not_come_fails(tmp_path, device):
    with pytest.raises(runner.WrongStatus, match="expected the fault 507035"):
        runner.run_case(device, only_case(case_file(tmp_path, fields={"fault": 507035})))


def spec(*shape):
    return aclnn.TensorSpec(shape, "float32")


@pytest.mark.parametrize(
    "fail",
    [
        lambda d, x: d.call("aclnnAdd", x, x, np.float32(2), x[:1]),
        lambda d, x: d.call("aclnnCat", [x, x.T], 0, x),
        lambda d, x: d.check("aclnnCat", [spec(2, 3), x.T], 0, spec(5)),
        lambda d, x: d.plan("aclnnReduceSum", x, np.array([7]), False, "float32", x),
        lambda d, x: F.mm(x.astype("int32"), x.T.astype("int32")),
    ],
)
def test_a_refusal_is_saved_without_data(tmp_path, device, fail):
    with pytest.raises(aclnn.AclError) as caught:
        fail(device, device.zeros((2, 3), "float32"))
    caught.value.save_case(tmp_path / "case.jsonl")
    case = only_case(tmp_path / "case.jsonl")
    assert [file.name for file in tmp_path.iterdir()] == ["case.jsonl"]
    with pytest.raises(aclnn.AclError) as again:
        device.check(case.op, **runner.specs_of(case))
    assert (again.value.status, again.value.detail) == (case.status, caught.value.detail)


def test_a_fault_is_saved_with_its_data_and_replays(tmp_path, device, capsys):
    x, index = device.zeros(3, "float32"), device.tensor(np.array([0, 1, 9]))
    device.call("aclnnIndexSelect", x, 0, index, x.copy())
    with pytest.raises(aclnn.AclError) as late:
        device.synchronize()
    with pytest.raises(ValueError, match="ACLNN_PY_BLOCKING=1"):
        late.value.save_case(tmp_path / "case.jsonl")
    out = x.copy()
    device.synchronize()
    with pytest.raises(aclnn.AclError) as caught:
        device.call_and_wait("aclnnIndexSelect", x, 0, index, out)
    caught.value.save_case(tmp_path / "case.jsonl")
    assert np.asarray(only_case(tmp_path / "case.jsonl").args["index"].data).tolist() == [0, 1, 9]
    files = [str(tmp_path)] * 2  # the second needs a new process on a chip
    assert cli.main(["selftest", "--backend", "emulator", "--cases", *files]) == 0
    assert "2  ran, and faulted as expected" in capsys.readouterr().out
