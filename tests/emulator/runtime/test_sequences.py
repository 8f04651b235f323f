"""One table of call sequences holds both runtimes to the same statuses."""

import functools
import json
import os
import sys

import pytest
from support.emulate import LAUNCHER, ROOT, plain_environment, run
from support.sequence_table import BOTH, DIFFERENT, DROP_IN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the drop-in libraries need Linux")

TABLES = {
    "in-process": BOTH + [f"{calls} = {status}" for calls, status, _ in DIFFERENT],
    "drop-in": BOTH + [f"{calls} = {status}" for calls, _, status in DIFFERENT] + DROP_IN,
}
WRONG = ["SetDevice 0 = 107001", "GetDeviceCount ?3", "holds host 1", "says nothing"]


@functools.cache
def failures(runtime):
    command = (*LAUNCHER, "--") * (runtime == "drop-in") + (sys.executable, "-m")
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    environment = plain_environment(PYTHONPATH=paths, ACLNN_PY_DEVICES=2)
    sequences = json.dumps(TABLES[runtime] + WRONG)
    done = run(*command, "support.sequences", runtime, env=environment, input=sequences)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("runtime", "sequence"),
    [
        pytest.param(runtime, sequence, id=f"{runtime}-{number}")
        for runtime, table in TABLES.items()
        for number, sequence in enumerate(table)
    ],
)
def test_a_sequence_gives_its_statuses(runtime, sequence, request):
    if runtime == "drop-in":
        request.getfixturevalue("cc")
    assert failures(runtime)[sequence] is None, sequence


@pytest.mark.parametrize("sequence", WRONG)
def test_a_wrong_expectation_is_noticed(sequence):
    assert " gave " in failures("in-process")[sequence]
