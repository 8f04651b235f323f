"""What the host does wrong, or slowly, is never put down to the device."""

import json
from pathlib import Path

import pytest
from support.case_records import hardtanh_case, tensor, write_cases

from aclnn_py.tools.selftest.lane import _verdict_of
from aclnn_py.tools.workers.supervisor import WorkerLost

SLOW_REFERENCE = """
import time
from aclnn_py.conformance import runner

def slowly(name, reference_of=runner.reference_of):
    return lambda call: time.sleep(4) or reference_of(name)(call)

runner.reference_of = slowly
"""
RAISING = """
from aclnn_py.emulator import register

def check(grad, x, low, high, out):
    return {}["in the check"] if x.shape == (1,) else None

@register("aclnnHardtanhBackward", check=check)
def fail(grad, x, low, high, out):
    assert x.shape != (2,)
    raise ZeroDivisionError("first line\\nsecond line")
"""


def test_a_reference_may_take_longer_than_the_timeout(cli, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_REFERENCE)
    cases = write_cases(tmp_path / "c.jsonl", hardtanh_case())
    done = cli("selftest", "--plugin", "slow.py", "--cases", cases, "--timeout", 3, "--json")
    assert (done.status, done.json["totals"]["outcomes"]) == (0, {"values": 1})


def test_a_reference_that_does_not_cover_a_files_call_leaves_it_unjudged(cli, tmp_path):
    (tmp_path / "narrow.py").write_text(SLOW_REFERENCE.replace("time.sleep(4)", "1 / 0"))
    options = "--plugin", "narrow.py", "--soc", "910B", "--json"
    cases = write_cases(tmp_path / "c.jsonl", hardtanh_case())
    assert cli("selftest", *options, "--cases", cases).json["totals"]["outcomes"] == {
        "no_reference": 1
    }
    failure = cli("selftest", *options, "--op", "abs").json["failures"][0]
    assert failure["detail"].startswith("in the reference: ZeroDivisionError")


@pytest.mark.parametrize(
    ("doing", "hung", "outcome"),
    [
        ("judging", True, "slow_reference"),
        ("judging", False, "error"),
        ("preparing", True, "error"),
        ("running", True, "hang"),
        ("", False, "crash"),
    ],
)
def test_whose_loss_it_is(doing, hung, outcome):
    assert _verdict_of(WorkerLost(hung, doing, "cause")).outcome == outcome


def test_a_plugins_exception_is_shown_everywhere(cli, tmp_path):
    (tmp_path / "raising.py").write_text(RAISING)
    cases = write_cases(tmp_path / "c.jsonl", *(hardtanh_case(tensor(n)) for n in (1, 2, 3)))
    done = cli("selftest", "--plugin", "raising.py", "--cases", cases, "--json", "--junit", "r.xml")
    raised = ["KeyError: 'in the check'", "AssertionError", "ZeroDivisionError: first line\nsecond"]
    for failure, text, line in zip(done.json["failures"], raised, (5, 9, 10), strict=True):
        assert failure["outcome"] == "error"
        assert failure["detail"].startswith(text)
        assert f"raising.py, line {line}" in failure["detail"]
        assert json.loads(Path(failure["saved_as"]).read_text())["observed"] == failure["detail"]
        assert text in Path("r.xml").read_text()


def test_an_operator_that_is_not_emulated_is_skipped_and_counted(cli, tmp_path):
    absent = [{"op": name, "args": {}, "status": 0} for name in ("aclnnOfOurOwn", "aclnnAddV9")]
    cases = write_cases(tmp_path / "c.jsonl", hardtanh_case(), *absent)
    done = cli("selftest", "--cases", cases, "--json", "--junit", "r.xml")
    totals = done.json["totals"]
    assert (done.status, totals["skipped"]) == (0, 2)
    assert totals["outcomes"] == {"values": 1, "not_emulated": 2}
    assert done.json["unjudged_operators"]["not_emulated"] == ["aclnnAddV9", "aclnnOfOurOwn"]
    assert Path("r.xml").read_text().count("<skipped") == 2


@pytest.mark.parametrize("name", ["aclnnAddbnm", "aclnnAsb", "aclnnSofmax", "aclnnMatmull"])
def test_a_near_miss_stays_an_error(cli, tmp_path, name):
    done = cli("selftest", "--cases", write_cases(tmp_path / "c.jsonl", hardtanh_case(op=name)))
    assert done.status == 2
    assert f"'{name}' is neither emulated nor installed" in done.err


def test_a_file_that_is_not_utf_8_is_reported_with_its_encoding(cli, tmp_path):
    line = json.dumps(hardtanh_case(why="résumés"), ensure_ascii=False)
    (tmp_path / "c.jsonl").write_text(line, encoding="cp1252")
    done = cli("selftest", "--cases", "c.jsonl", "--json")
    assert done.json["notes"] == ["c.jsonl is not UTF-8, and was read as GB18030"]
    assert done.json["notes"][0] in done.err
