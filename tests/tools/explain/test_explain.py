"""`aclnn-py explain`: single statuses and codes, and logs."""

import io
import re
import sys

import pytest

from aclnn_py.abi.status import Status
from aclnn_py.tools.explain import catalog, logs


def test_explain_knows_every_status_by_number_and_name(cli):
    for status in Status:
        report = cli("explain", int(status), "--json").json
        assert report["name"] == status.name
        assert report["meaning"]
        assert report["causes"]
        for spelling in (hex(status), status.name.lower(), report["cann_name"]):
            assert cli("explain", spelling, "--json").json == report


@pytest.mark.parametrize(
    ("typed", "status", "phrase"),
    [
        ("ACLNN_ERR_INNER_NULLPTR", 0, "kernel package is missing"),
        ("ACL_ERROR_RT_CONTEXT_NULL", 0, "107002"),
        ("ACL_ERROR_REPEAT_INITIALIZE", 0, "100002"),
        ("507999", 1, "an internal error of the software or the device, reported by the runtime"),
        ("161999", 1, "a mistake in the call or in the environment, reported by an aclnn operator"),
        ("-1", 1, "six digits"),
    ],
)
def test_explain(cli, typed, status, phrase):
    done = cli("explain", typed)
    assert done.status == status
    assert phrase in done.out


def test_no_status_of_the_runtime_or_of_hccl_is_missing():
    ranges = (1, 24), (107000, 107045), (207000, 207021), (507000, 507057), (507899, 507916)
    rows = [catalog.explain_status(n) for first, last in ranges for n in range(first, last + 1)]
    assert [each.code for each in rows if not (each.known and each.causes)] == []
    assert (
        len({each.meaning for each in rows}) == len({each.cann_name for each in rows}) == len(rows)
    )


@pytest.mark.parametrize(
    ("typed", "code", "known", "phrase"),
    [
        ("ez1001", "EZ1001", True, "refused its arguments"),
        ("[EL0004]:", "EL0004", True, "the card is full"),
        ("EI0002", "EI0002", True, "waiting for another rank"),
        ("ERR01007", "ERR01007", True, "does not support"),
        ("HCCL_E_TIMEOUT", "9", True, "other ranks"),
        ("ACL_ERROR_STREAM_CAPTURE_CONFLICT", "107032", True, "separate captures"),
        ("EI0999", "EI0999", False, "HCCL"),
        ("EY0001", "EY0001", False, "No part of CANN"),
    ],
)
def test_codes(cli, typed, code, known, phrase):
    done = cli("explain", typed, "--json")
    assert (done.status, done.json["code"], done.json["known"]) == (int(not known), code, known)
    assert phrase in done.json["meaning"]


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("NPU function error: call aclnnAdd failed, error code is 561103", "561103"),
        ("aclnnAbs refused its arguments (161002 PARAM_INVALID, Ascend910B2)", "161002"),
        ("AclNN_Parameter_Error(EZ1001): self is float64", "EZ1001"),
        ("\x1b[31mEL0004: [PID: 107002] no memory\x1b[0m", "EL0004"),
        ("[ERROR] RUNTIME(507015,python): sync failed, retCode=0x7bc9b.", "507035"),
        ("sync failed, runtime result = 507899[FUNC:Report][LINE:107001]", "507899"),
        ("Exception: 507018 in step 107003", "507018"),
        ("got ACL_ERROR_RT_LOST_HEARTBEAT, then HCCL_E_TCP_CONNECT", "507010 11"),
        ("HCCL function error: HcclAllReduce(x, 4), error code is 9.", "9"),
        ("同步失败错误码507014", "507014"),
        ("error code is 507999", "507999"),
        ("EI0777: new to us", "EI0777"),
        ("  207001", "207001"),
        ("step 100000 of 500000, loss 0.161002, lr 107002.5, 207001 tokens", ""),
        ("failed to allocate 207001 bytes for commit E12345 with size=107002", ""),
        ("hccl is ready, return code 0; exit code 1", ""),
    ],
)
def test_what_counts_as_a_code(line, codes):
    assert [each.explanation.code for each in logs.find_codes(line)] == codes.split()


TWO_RANKS = """\
[rank0] 2026-03-01-10:00:01.000.100 aclInit: ret = 100002
[rank0] EE9999: 2026-03-01-10:00:02.000.100 内部错误
[rank0] EI0002: 2026-03-01-10:00:03.000.100 no answer from rank 1
[rank0] 2026-03-01-10:00:09.000.100 free failed, error code is 507899
[rank1] EL0004: 2026-03-01-10:00:05.000.100 申请内存失败
[rank1] NPU function error: aclrtMalloc, error code is 207001
[rank1] [ERROR] 2026-03-01-10:00:06 ERR00100 PTA call acl api failed
[rank1] EL0004: 2026-03-01-10:00:07.000.100 again
"""


@pytest.mark.parametrize(
    "data",
    [
        TWO_RANKS.encode(),
        TWO_RANKS.replace("\n", "\r\n").encode("utf-16"),
        TWO_RANKS.encode("gb18030"),
        TWO_RANKS.encode() + b"\xe5" + bytes(4096) + b"\xff\n",
    ],
    ids=["clean", "utf-16", "gb18030", "cut by a crash"],
)
@pytest.mark.parametrize("source", ["job.log", "-"])
def test_the_first_cause_comes_first(cli, tmp_path, monkeypatch, data, source):
    (tmp_path / "job.log").write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    report = cli("explain", source, "--json").json
    order = ["EL0004", "207001", "507899", "EI0002", "EE9999", "ERR00100", "100002"]
    assert [each["code"] for each in report["codes"]] == order
    first = report["first_cause"]
    assert (first["line"], first["count"], first["text"][-6:]) == (5, 2, "申请内存失败")


def test_a_message_in_quotes_and_a_log_without_codes(cli, tmp_path):
    done = cli("explain", "call failed, error code is 507054 \x1b[2J")
    assert re.match(r"First cause: 507054, in line 1\n.* \\x1b\[2J\n", done.out)
    assert "aclnn-py memtest" in done.out
    (tmp_path / "quiet.log").write_text("all is well\n")
    assert cli("explain", "quiet.log")[:2] == (
        1,
        "Found no status and no code of CANN, HCCL or torch_npu.\n",
    )
