import json
import os
from typing import NamedTuple

import pytest
from support.emulate import plain_environment
from support.standin import build_standin

from aclnn_py.tools.cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder, by default on the emulator."""
    for name in os.environ.keys() - plain_environment().keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("ACLNN_PY_BACKEND", "emulator")
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Done(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def server(cc, tmp_path_factory):
    """A stand-in for a machine with two cards. Its Hardtanh is right for plain float32 only."""
    return build_standin(tmp_path_factory.mktemp("server"))


@pytest.fixture
def no_chip():
    from aclnn_py.binding.loading import host

    if host.sign_of_device():
        pytest.skip("this machine has an Ascend device")
