import importlib.util
import sys
from pathlib import Path

import pytest
from support.emulate import ROOT, emulate, plain_environment, python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the drop-in libraries need Linux")


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_the_c_functions(cc, soc):
    if not importlib.util.find_spec("torch"):
        pytest.skip("Gloo comes with torch, which is not installed")
    suite = Path(__file__).with_name("suite.py")
    command = sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", suite
    emulate("--soc", soc, "--devices", 4, "--", *command, cwd=ROOT)


def test_a_missing_torch_gets_a_clear_message(cc):
    code = """
        import ctypes, sys
        sys.modules["torch"] = None
        hccl = ctypes.CDLL("libhccl.so")
        hccl.aclGetRecentErrMsg.restype = ctypes.c_char_p
        hccl.aclrtSetDevice(0)
        print(hccl.HcclGetRootInfo(ctypes.create_string_buffer(4108)), hccl.aclGetRecentErrMsg())
    """
    said = emulate("--", *python(code), env=plain_environment()).stdout
    assert said.startswith("5 ")
    assert "pip install torch" in said


@pytest.mark.parametrize(
    ("variables", "outcome"),
    [
        ({}, "127.0.0.1"),
        ({"HCCL_IF_IP": "127.0.0.2", "HCCL_SOCKET_IFNAME": "eth"}, "127.0.0.2"),
        ({"HCCL_SOCKET_IFNAME": "eth"}, "10.0.0.1"),
        ({"HCCL_SOCKET_IFNAME": "ib,=eth,eth1"}, "10.0.1.1"),
        ({"HCCL_SOCKET_IFNAME": "=eth1"}, "10.0.1.1"),
        ({"HCCL_SOCKET_IFNAME": "^eth"}, "127.0.0.1"),
        ({"HCCL_SOCKET_IFNAME": "^=eth0"}, "10.0.1.1"),
        ({"HCCL_SOCKET_IFNAME": "=eth"}, "matches none of .*: lo, eth0, eth1"),
        ({"HCCL_IF_IP": "0.0.0.0"}, "every interface"),
        ({"HCCL_IF_IP": "eth0"}, "not an address of this host"),
    ],
)
def test_where_a_rank_listens(monkeypatch, variables, outcome):
    from aclnn_py.emulator.collectives import environment
    from aclnn_py.operators.kit.refusal import Refusal

    interfaces = {"lo": "127.0.0.1", "eth0": "10.0.0.1", "eth1": "10.0.1.1"}
    monkeypatch.setattr(environment, "_interfaces", lambda: interfaces)
    for name in ("HCCL_IF_IP", "HCCL_SOCKET_IFNAME"):
        monkeypatch.setenv(name, variables.get(name, ""))
    if outcome[0].isdigit():
        assert environment.own_address() == outcome
    else:
        with pytest.raises(Refusal, match=outcome):
            environment.own_address()
