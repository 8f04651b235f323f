"""`aclnn-py bench` on the emulator, and its rule for a slow card on made-up times."""

import json
import random
import sys

import pytest
from support.case_records import hardtanh_case, tensor, write_cases
from support.emulate import run

from aclnn_py.abi.dtypes import FLOAT32
from aclnn_py.abi.names import CORE_OPERATORS
from aclnn_py.binding.device import Device
from aclnn_py.binding.stream import Event
from aclnn_py.tools import timing
from aclnn_py.tools.bench import peers
from aclnn_py.tools.bench.worker import measure
from aclnn_py.tools.bench.workloads import Workloads

PROGRAM = (sys.executable, "-m", "aclnn_py")


@pytest.mark.parametrize(("soc", "dtype"), [("910B", "f16"), ("950", "bfloat16")])
def test_bench_times_the_core_operators_and_copies(cli, soc, dtype):
    done = cli("bench", "--soc", soc, "--dtype", dtype, "--repeat", 2, "--json")
    results = done.json["results"]
    assert (done.status, done.json["emulated"]) == (0, True)
    assert [each["name"] for each in results[:6]] == list(CORE_OPERATORS)
    assert len(results) == 9
    assert all(each["latency_us"] > 0 and each["throughput"] > 0 for each in results)


def test_bench_takes_its_figures_from_events(monkeypatch):
    monkeypatch.setattr(Event, "elapsed_time", lambda start, end: 2.0)
    device = Device(0, "emulator")
    result = measure(device, Workloads(device, FLOAT32, large=False).addbmm(), 4)
    assert (result["latency_us"], result["calls_per_second"]) == (2000, 2000)
    assert result["throughput"] == pytest.approx(2000 * 2 * 4 * 128**3 / 1e9)


def test_bench_goes_on_after_an_operator_that_fails(server):
    arguments = ["--op", "addbmm,hardtanh", "--size", "small", "--repeat", "1", "--json"]
    done = run(*PROGRAM, "bench", *arguments, env=server.environment(), check=False)
    missing, timed = json.loads(done.stdout)["results"]
    assert (done.returncode, timed["error"]) == (1, None)
    assert "exports aclnnAddbmm" in missing["error"]


def test_cases_are_timed_and_a_fault_costs_one_of_them(cli, tmp_path):
    index = tensor(1, dtype="int64", data=[7])
    args = {"self": tensor(2), "dim": 0, "index": index, "out": tensor(1)}
    faulting = {"op": "aclnnIndexSelect", "args": args, "status": 0}
    skipped = [
        hardtanh_case(status=161002),
        hardtanh_case(soc="950"),
        hardtanh_case(tensor(1 << 40)),
    ]
    cases = write_cases(tmp_path / "c.jsonl", faulting, hardtanh_case(values=False), *skipped)
    done = cli("bench", "--cases", cases, "--repeat", 2, "--json")
    failed, timed = done.json["results"]
    assert (done.status, "507035" in failed["error"], timed["error"]) == (1, True, None)
    assert (timed["name"], timed["shape"]) == ("aclnnHardtanhBackward", "float32[2,3]")
    assert timed["throughput"] == pytest.approx(timed["calls_per_second"] * 3 * 24 / 1e9)
    assert [each["place"][-1] for each in done.json["unusable_cases"]] == ["3", "4", "5"]


def test_links_on_the_emulator_say_that_they_are_not_a_chips(cli):
    done = cli("bench", "--links", "--repeat", 1)
    assert (done.status, done.out[:9]) == (0, "EMULATOR:")
    assert "say nothing about a chip" in done.out
    assert done.out.endswith("OK: every copy arrived unchanged.\n")


class Server:
    """Eight cards, of which the busy host keeps any call waiting for up to `load` times as long."""

    def __init__(self, seed, load, factor):
        self.random, self.load, self.factor = random.Random(seed), load, factor

    def time(self, cards, job, some):
        some = list(some)
        return {card: self._figures(card, len(some)) for card in some}

    def release(self, cards):
        pass

    def _figures(self, card, running):
        base = 1000 * self.factor(card, running) * self.random.uniform(1, 1.05)
        waits = (self.random.random() * self.load * running / 8 for _ in range(20))
        return {"error": None, **timing.summarise([base * (1 + wait) for wait in waits])}


@pytest.mark.parametrize(
    ("load", "factor", "slow"),
    [
        (0, lambda card, running: 1, set()),
        (1, lambda card, running: 1, set()),
        (20, lambda card, running: 1, set()),
        (0, lambda card, running: 1.3 if card == 5 else 1, {5}),
        (3, lambda card, running: 2 if card == 5 else 1, {5}),
        (0, lambda card, running: 1.5 if card == 5 and running > 1 else 1, {5}),
        (0, lambda card, running: 2 if card < 4 else 1, {0, 1, 2, 3}),
        (0, lambda card, running: 0.5 if card == 5 else 1, set()),
    ],
)
def test_which_cards_count_as_slow(monkeypatch, load, factor, slow):
    for seed in range(40):
        server = Server(seed, load, factor)
        monkeypatch.setattr(peers, "time_side_by_side", server.time)
        assert set(peers.find_slow(server, None, server.time(server, None, range(8)))) == slow
