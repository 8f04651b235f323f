"""`aclnn-py compare`, on reports of the first release and edits of them."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

SAVED = Path(__file__).parents[2] / "first_release/reports"
REPORTS = {path.stem: json.loads(path.read_text()) for path in SAVED.iterdir()}
REPORTS["bench"]["results"][1]["latency_us"] = 1000.0
CARD = {"device": 0, "ok": True, "error": None, "tested_bytes": 1 << 30, "faults": []}
LINK = {"from": 0, "to": 1, "memory": None, "verified": True, "error": None, "latency_us": 900.0}
HEAD = {"version": 1, "ok": True, "emulated": False, "driver_version": "25.0"}
REPORTS["memtest"] = HEAD | {"command": "memtest", "devices": [CARD, CARD | {"device": 1}]}
REPORTS["links"] = HEAD | {"command": "bench", "links": [LINK, LINK | {"from": 1, "to": 0}]}
KINDS = ["doctor", "selftest", "bench", "memtest", "links"]
CHIP = next(at for at, each in enumerate(REPORTS["doctor"]["findings"]) if each["check"] == "chip")
FAILURE = REPORTS["selftest"]["failures"][0]
STUCK = {"ok": False, "faults": [{"offset": 16, "detail": "bit 3 wrong"}]}
GONE = object()


def edited(kind, path, value):
    report = {"report": copy.deepcopy(REPORTS[kind])}
    *parents, last = [
        "report",
        *(int(key) if key.lstrip("-").isdigit() else key for key in path.split()),
    ]
    holder = report
    for key in parents:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    elif isinstance(value, dict) and isinstance(holder[last], dict):
        holder[last] |= value
    else:
        holder[last] = value
    return report["report"]


@pytest.fixture
def compare(cli, tmp_path):
    def run(old, new, *options):
        (tmp_path / "old.json").write_text(json.dumps(old), encoding="utf-8-sig")
        (tmp_path / "new.json").write_text(json.dumps(new))
        return cli("compare", "old.json", "new.json", *options)

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_does_not_differ_from_itself(compare, kind):
    done = compare(REPORTS[kind], REPORTS[kind])
    assert (done.status, done.err) == (0, "")
    assert "OK: nothing has changed" in done.out


@pytest.mark.parametrize(
    ("kind", "path", "value", "verdict", "phrase"),
    [
        ("doctor", "findings 0 detail", "26.0 in /x", "changed", "26.0"),
        (
            "doctor",
            f"findings {CHIP} detail",
            "device 0: Ascend910B3, 1.5 of 64.0 GiB free",
            "",
            "",
        ),
        (
            "doctor",
            f"findings {CHIP} detail",
            "device 0: Ascend910B3, 1.5 of 32.0 GiB free",
            "changed",
            "32",
        ),
        ("doctor", "findings -1 status", "failed", "worse", "operator, device 1"),
        ("doctor", "findings -3", GONE, "worse", "chip, device 1"),
        ("selftest", "cann_version", "9.2.0", "changed", "9.1.0 -> 9.2.0"),
        ("selftest", "failures", [FAILURE, FAILURE | {"why": "plain"}], "worse", "(plain) on"),
        ("selftest", "failures 0 place", "elsewhere/cases.jsonl, line 9", "", ""),
        ("selftest", "failures", [], "better", "float16"),
        ("selftest", "unjudged_operators not_installed", ["aclnnAbs"], "worse", "aclnnAbs"),
        ("selftest", "problems", ["device 1 did not open"], "worse", "did not open"),
        ("selftest", "interrupted", True, "worse", "interrupted"),
        ("selftest", "emulated", True, "worse", "an NPU -> the emulator"),
        ("bench", "results 1 latency_us", 1200, "", ""),
        ("bench", "results 1 latency_us", 1500, "worse", "1,000 us -> 1,500 us (1.50 times)"),
        ("bench", "results 1", {"latency_us": 3000, "spread": [0.35, 1.4]}, "", ""),
        ("bench", "results 1 latency_us", 500, "better", "0.50 times"),
        ("bench", "results 1 error", "it hung", "worse", "it hung"),
        ("bench", "slow_devices", [0], "worse", "slower than its peers"),
        ("bench", "", {"ok": False, "error": "no device"}, "worse", "no device"),
        ("memtest", "devices 1", STUCK, "worse", "device 1, offset 0x10"),
        ("memtest", "devices 1", GONE, "worse", "device 1"),
        ("memtest", "devices 1 tested_bytes", 1 << 29, "changed", "1 GiB -> 512 MiB"),
        ("memtest", "driver_version", "26.0", "changed", "driver version"),
        ("links", "links 1 error", "it corrupts", "worse", "device 1 to device 0"),
        ("links", "links 0 latency_us", 1800, "worse", "device 0 to device 1"),
    ],
)
def test_changes(compare, kind, path, value, verdict, phrase):
    reports = REPORTS[kind], edited(kind, path, value)
    done = compare(*reports, "--json")
    found = [name for name in ("worse", "better", "changed") if done.json[name]]
    assert (done.status, found) == (int(verdict == "worse"), verdict.split())
    assert phrase in compare(*reports).out


def test_the_tolerance(compare):
    reports = REPORTS["bench"], edited("bench", "results 1 latency_us", 1200)
    assert compare(*reports, "--tolerance", "5%").status == 1


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (REPORTS["doctor"], "old.json is a report of bench, but new.json is one of doctor"),
        (REPORTS["links"], "is one of bench --links"),
        (REPORTS["ops"], "a report of ops"),
        ([1], "not a report"),
        (edited("bench", "version", 2), "has version 2"),
        (edited("bench", "dtype", "float16"), "the dtype is float32 in old.json"),
        (edited("bench", "results 1 latency_us", float("nan")), "results[1].latency_us is nan"),
        (edited("bench", "results", GONE), "results is missing"),
    ],
)
def test_reports_that_cannot_be_compared(compare, new, message):
    done = compare(REPORTS["bench"], new)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def paths_in(value, path=""):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield f"{path} {key}"
        if isinstance(member, dict | list):
            yield from paths_in(member, f"{path} {key}")


@given(st.data())
def test_no_damage_is_a_traceback(compare, data):
    kind = data.draw(st.sampled_from(KINDS))
    path = data.draw(st.sampled_from(list(paths_in(REPORTS[kind]))))
    value = data.draw(st.sampled_from([GONE, None, 0, "x", [], [None], {}, 1e999, True]))
    reports = data.draw(st.permutations([REPORTS[kind], edited(kind, path, value)]))
    assert compare(*reports).status in (0, 1, 2)
