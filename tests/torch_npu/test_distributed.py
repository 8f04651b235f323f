"""torch.distributed's hccl backend, unmodified."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support.emulate import LAUNCHER, ROOT, run

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLE = ROOT / "examples/torchrun_train.py"
TRAINING = re.findall(
    r"^@(?:job|on_both)\(.*\ndef (\w+)", (PROGRAMS / "parallel_jobs.py").read_text(), re.M
)
FAILED = "any failure"
# For each rank: its exit status, and what it must have printed.
ENDINGS = {
    "counts_differ": [(FAILED, r"count=4.*rank 1 calls .*count=5"), (FAILED, r"count=5.*count=4")],
    "a_rank_dies": [(FAILED, r"ranks? (\d and )?2 died")] * 2 + [(-signal.SIGKILL, "")],
    "a_rank_never_joins": [(1, "rank 1 did not join within 1 s"), (0, "")],
    "a_rank_misses_hccls_timeout": [(FAILED, "rank 1 did not come to HcclAllReduce"), (0, "")],
    "a_rank_misses_the_groups_timeout": [(FAILED, "rank 1 did not come to HcclAllReduce"), (0, "")],
    "ctrl_c_in_a_collective": [(FAILED, "KeyboardInterrupt|died")] * 2,
    "ctrl_c_while_joining": [(-signal.SIGINT, "KeyboardInterrupt"), (0, "")],
    "sends_cross": [
        (0, ""),
        (0, r"failing_jobs.py:\d+: ChipMayDifferWarning: ranks 1 and 2 \(ranks 0 and 1 of this"),
        (0, r"(?s)\[aclnn-py\] \[rank 2\] aclnnAdds.*\[rank 2\] HcclSend\(count=2"),
    ],
    "the_last_call_is_never_waited_for": [(0, ""), (0, "")],
}
# Failures and launchers are the same on both chips, so each chip's run takes one of the two.
IS_950 = "950" in torch.npu.get_device_name()


def outcomes_of(module, folder):
    """By job: each rank's exit status and output."""
    environment = {**os.environ, "ACLNN_PY_DEVICES": "4"}
    run(sys.executable, PROGRAMS / "ranks.py", folder, module, env=environment)
    return {
        job.name: [
            (int(path.read_text()), path.with_suffix(".log").read_text())
            for path in sorted(job.glob("*.status"))
        ]
        for job in folder.iterdir()
    }


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return outcomes_of("parallel_jobs", tmp_path_factory.mktemp("training"))


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    return outcomes_of("failing_jobs", tmp_path_factory.mktemp("failures"))


@pytest.mark.parametrize("job", TRAINING)
def test_a_job_matches_the_cpu(trained, job):
    assert len(trained[job]) > 1
    for status, output in trained[job]:
        assert status == 0, output
        assert "ChipMayDifferWarning" not in output


@pytest.mark.skipif(not IS_950, reason="the run on the 950 has these")
@pytest.mark.parametrize("job", ENDINGS)
def test_a_hang_becomes_an_error(ended, job):
    for (status, output), (expected, words) in zip(ended[job], ENDINGS[job], strict=True):
        assert status not in (0, -signal.SIGALRM) if expected == FAILED else status == expected, (
            output
        )
        assert re.search(words, output), output


def agent(number, address, port):
    """One host of two, with one card."""
    options = f"--nnodes 2 --node-rank {number} --master-addr {address} --master-port {port}"
    return [
        *LAUNCHER,
        "--",
        sys.executable,
        "-m",
        "torch.distributed.run",
        *options.split(),
        EXAMPLE,
    ]


TWO_HOSTS = """
    set -e
    unshare --net sleep 300 & other=$!
    trap 'kill $other' EXIT
    while [ /proc/$other/ns/net -ef /proc/self/ns/net ]; do sleep 0.05; done
    ip link add card0 type veth peer name card1 netns $other
    up='ip link set lo up && ip address add 10.9.0.$1/24 dev $0 && ip link set $0 up'
    sh -c "$up" card0 1
    nsenter --net --target $other sh -c "$up" card1 2
    [ $# = 0 ] && exit
    HCCL_IF_IP=10.9.0.2 nsenter --net --target $other "${@:1:$#/2}" & second=$!
    HCCL_SOCKET_IFNAME=card "${@:$#/2+1}"
    wait $second
"""


@pytest.mark.skipif(IS_950, reason="the run on the 910B has this")
def test_two_hosts():
    inside = "unshare", "--map-root-user", "--net", "bash", "-c", TWO_HOSTS, "hosts"
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("it needs unshare, nsenter and ip")
    if (trial := run(*inside, check=False)).returncode:
        pytest.skip(f"this machine allows no network namespaces: {trial.stderr}")
    agents = [word for number in (1, 0) for word in agent(number, "10.9.0.1", 29500)]
    assert "loss on 2 cards" in run(*inside, *agents, env=dict(os.environ)).stdout


@pytest.mark.skipif(IS_950, reason="the run on the 910B has this")
def test_two_agents_on_loopback():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(agent(1, "127.0.0.1", port)) as second:
        try:
            assert (
                "loss on 2 cards" in run(*agent(0, "127.0.0.1", port), env=dict(os.environ)).stdout
            )
            assert second.wait(60) == 0
        finally:
            second.terminate()
