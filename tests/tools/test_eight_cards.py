"""A stand-in for a server with eight cards: each fault is named, and a healthy one passes."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.emulate import ROOT, run
from support.pages import examples_for

PROGRAM = (sys.executable, "-m", "aclnn_py")
MEMTEST = "memtest"
BENCH = "bench --op hardtanh --size small --repeat 5 --device all"
LINKS = "bench --links --size small --repeat 2"
# Each card costs a process, so the quick tests take three of the eight.
SOME = " --device 2,5,7"
MIB = 1 << 20


@pytest.fixture
def environment(server):
    def make(**faults):
        settings = {"devices": 8, "memory": 3 * MIB} | faults
        return server.environment(**{f"STANDIN_{key.upper()}": it for key, it in settings.items()})

    return make


@pytest.fixture
def on_server(environment):
    def command(line, text=False, **faults):
        words = [*PROGRAM, *line.split(), "--backend", "npu", *([] if text else ["--json"])]
        done = run(*words, env=environment(**faults), check=False)
        assert "Traceback" not in done.stderr
        if text:
            return done.stdout
        report = json.loads(done.stdout)
        assert (done.returncode, report["emulated"]) == (0 if report["ok"] else 1, False)
        return report

    return command


def failed_cards(report):
    return {each["device"]: each for each in report["devices"] if not each["ok"]}


def bad_links(report):
    return [(each["from"], each["to"], each["memory"]) for each in report["links"] if each["error"]]


def test_a_healthy_server_passes_on_a_busy_host(on_server):
    spinning = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    with subprocess.Popen([sys.executable, "-c", spinning]) as load:
        try:
            memory, times, links = (on_server(line) for line in (MEMTEST, BENCH, LINKS))
        finally:
            load.kill()
    assert (memory["ok"], times["ok"], links["ok"]) == (True, True, True)
    for card in memory["devices"]:
        assert (card["tested_bytes"], len(card["patterns"])) == (3 * MIB * 15 // 16, 5)
    assert [each["device"] for each in times["results"]] == [*range(8)]
    assert [each["verified"] for each in links["links"]] == [True] * (8 * 4 + 8 * 7)


def test_a_stuck_bit_and_aliased_addresses(on_server):
    faults = {"stuck": "2:1234567:6", "alias": "7:0x20000:0x120000"}
    failed = failed_cards(on_server(MEMTEST + SOME, **faults))
    assert set(failed) == {2, 7}
    (stuck,), (alias,) = failed[2]["faults"], failed[7]["faults"]
    assert (stuck["kind"], stuck["offset"], stuck["bits"]) == ("bits", 1234567, [6])
    assert stuck["read"] == stuck["written"] | 0x40
    assert (alias["kind"], alias["bytes"], alias["bits"]) == ("alias", 1 << 16, [20])
    assert {alias["offset"], alias["alias_of"]} == {0x20000, 0x120000}


def test_an_alias_across_chunks_as_text(on_server):
    line = f"{MEMTEST} --device 3"
    text = on_server(line, text=True, memory=12 * MIB, alias="3:0x10000:0x810000")
    assert "offset 0x10000 (65,536;" in text
    assert (
        "65,536 bytes hold what was written at offset 0x810000; the offsets differ in bit 23"
        in text
    )
    assert text.endswith("FAILED: device 3 failed.\n")


def test_fragmented_memory_is_tested_in_several_blocks(on_server):
    line = f"{MEMTEST} --device 0 --size 5MiB"
    report = on_server(line, memory=f"{64 * MIB}:{2 * MIB}", stuck="0:9:0")
    (card,) = report["devices"]
    assert card["tested_bytes"] == 5 * MIB
    assert sorted(each["offset"] for each in card["faults"]) == [9, 2 * MIB + 9, 4 * MIB + 9]


def test_however_short_the_time_each_tested_bit_has_had_both_values(on_server):
    line = f"{MEMTEST} --device 0 --duration 0.000001"
    (card,) = on_server(line, memory=64 * MIB, stuck="0:5:1")["devices"]
    assert (card["tested_bytes"], card["wrong_bytes"], card["rounds"]) == (8 * MIB, 1, 0)


def test_a_slow_card(on_server):
    report = on_server("bench --op *host --size small --repeat 3" + SOME, slow="5:150000")
    assert (report["ok"], report["slow_devices"]) == (False, [5])
    assert report["results"][1]["times_slower"] > 2


@pytest.mark.parametrize(
    ("link", "named", "unverified"),
    [
        ("5:2", [(5, 2, None)], 1),
        ("-1:5", [("host", 5, "pageable"), ("host", 5, "pinned")], 4),
        ("5:-1", [(5, "host", "pageable"), (5, "host", "pinned")], 6),
    ],
)
def test_a_link_that_corrupts(on_server, link, named, unverified):
    report = on_server(f"{LINKS} --device 2,5", link=link)
    assert (report["ok"], bad_links(report)) == (False, named)
    assert sum(not each["verified"] for each in report["links"]) == unverified
    assert all("349,525" in each["error"] for each in report["links"] if each["error"])


@pytest.mark.parametrize(
    ("fault", "word"), [("crash", "SIGSEGV"), ("hang", "hung"), (507013, "507013")]
)
def test_the_other_cards_outlive_a_lost_one(on_server, fault, word):
    faults = {"fault": f"aclrtMemcpy={fault}", "faulty": 0, "devices": 2}
    limit = " --timeout 3" if fault == "hang" else ""
    failed = failed_cards(on_server(MEMTEST + limit, **faults))
    assert (list(failed), word in failed[0]["error"]) == ([0], True)
    lost, timed = on_server(BENCH + limit, **faults)["results"]
    assert (word in lost["error"], timed["error"]) == (True, None)
    links = on_server(LINKS + limit, **faults)["links"]
    assert [each["verified"] for each in links] == [False] * 4 + [True] * 4 + [False] * 2
    findings = on_server("doctor" + limit, **faults)["findings"]
    assert [(each["check"], each["status"]) for each in findings[-4:]] == [
        ("copy", "failed"),
        *((check, "ok") for check in ("chip", "copy", "operator")),
    ]


@pytest.mark.parametrize(
    ("line", "fault", "has_partial_results"),
    [
        ("doctor", "aclrtMemcpy", lambda report: "device 1" in report["findings"][-1]["detail"]),
        (MEMTEST, "aclrtFree", lambda report: report["devices"][1]["verified_bytes"]),
        (LINKS, "aclrtMemcpy", lambda report: len(report["links"]) == 4),
        (BENCH + " --op copy", "aclrtResetDevice", lambda report: len(report["results"]) == 8),
    ],
)
def test_ctrl_c_leaves_a_partial_report(environment, tmp_path, line, fault, has_partial_results):
    log = tmp_path / "log"
    with subprocess.Popen(
        [*PROGRAM, *line.split(), "--json"],
        env=environment(devices=2, fault=f"{fault}=hang", faulty=1, log=log),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        while process.poll() is None and not (log.exists() and "hanging" in log.read_text()):
            time.sleep(0.05)
        time.sleep(0.3)  # for what the worker has sent to be read
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    report = json.loads(out)
    assert (process.returncode, report["interrupted"], report["ok"]) == (130, True, False)
    assert has_partial_results(report)
    assert b"Traceback" not in err


def test_the_acceptance_script_refuses_a_server_that_has_got_worse(environment, tmp_path):
    [example] = examples_for("acceptance")
    first, upgraded = example.text.splitlines()
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def accept(command, **faults):
        variables = environment(devices=1, **faults)
        variables |= {"OPERATORS": "aclnnHardtanhBackward", "BENCH_SIZE": "small"}
        variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{variables['PATH']}"
        return run("sh", "-c", command, env=variables, cwd=tmp_path, check=False)

    assert "doctor: ok\nmemtest: ok\nlinks: ok\n" in accept(first).stdout
    (tmp_path / "delivered").rename(tmp_path / "a folder")
    done = accept(upgraded.replace("delivered", "'a folder'"), stuck="0:2000000:2")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1].startswith("NOT ACCEPTED: memtest compare-memtest")
    assert accept(upgraded.replace("delivered", "./upgraded")).returncode == 2
