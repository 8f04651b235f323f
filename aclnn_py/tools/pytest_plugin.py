"""The pytest plugin: the `npu` fixture, with its options and markers. See docs/testing/ci.md.

pytest imports this in every suite, so the binding and NumPy wait until a test or an option
needs them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device
    from aclnn_py.tools.pytest_session import NpuSession, Target

_SESSION = "aclnn_py-session"
_TARGET = "_aclnn_py_target"
_MARKERS = (
    "npu_hardware: run this test on a real NPU only",
    "npu_emulator: skip this test on a real NPU",
    "npu_soc(*chips): run this `npu` test on these chips only, such as '950'",
    "npu_may_leak: do not fail this test for device memory or handles that outlive it",
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("aclnn_py", "Ascend NPU tests (aclnn_py)")
    group.addoption(
        "--npu-backend",
        metavar="NAME",
        help="auto (the default), npu (real hardware or failure), emulator or library",
    )
    group.addoption(
        "--npu-soc",
        action="append",
        metavar="CHIP",
        help="910B, 950 or a full SoC name; may be repeated. The emulator's default is both",
    )
    group.addoption(
        "--npu-device",
        type=int,
        metavar="N",
        help="the device's index (default: 0, or with xdist each worker's own, in turn)",
    )
    parser.addini("npu_spread", "spread xdist's workers over the devices", "bool", default=True)


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", marker)


def pytest_sessionstart(session: pytest.Session) -> None:
    if _has_options(session.config):
        _session(session.config)


def pytest_report_header(config: pytest.Config) -> str | None:
    return _session(config).announce() if _has_options(config) else None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    # Not "npu", which a suite may well use for a fixture of its own.
    if _TARGET in metafunc.fixturenames:
        try:
            targets = _session(metafunc.config).targets
        except pytest.UsageError as error:
            raise pytest.Collector.CollectError(str(error)) from None
        metafunc.parametrize(_TARGET, targets, indirect=True, ids=[each.id for each in targets])


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    for item in items:
        if any(name in item.keywords for name in ("npu_hardware", "npu_emulator", "npu_soc")):
            target = getattr(getattr(item, "callspec", None), "params", {}).get(_TARGET)
            if reason := _session(config).reason_to_skip(item, target):
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """xdist's controller collects nothing, so it hears of the backend from its workers."""
    line = getattr(node, "workeroutput", {}).get("aclnn_py")
    if line:
        backend, _, index = line.rpartition(", device ")
        used = vars(node.config).setdefault("aclnn_py_devices", set())
        used.add(int(index))
        indices = ", ".join(map(str, sorted(used)))
        if len(used) > 1 or not node.config.pluginmanager.has_plugin(_SESSION):
            node.config.aclnn_py_summary = f"{backend}, device{'s' * (len(used) > 1)} {indices}"


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if line := getattr(config, "aclnn_py_summary", None):
        terminalreporter.write_line(line)


@pytest.fixture
def _aclnn_py_target(request: pytest.FixtureRequest) -> Target:
    target: Target = getattr(request, "param", _session(request.config).targets[0])
    return target


@pytest.fixture
def npu(request: pytest.FixtureRequest, _aclnn_py_target: Target) -> Iterator[Device]:
    """The current Device: each emulated chip in turn, or the real NPU.

    A test fails if it leaks device memory or handles, or leaves a fault pending.
    """
    with _session(request.config).device_for(request.node, _aclnn_py_target) as device:
        yield device


def _has_options(config: pytest.Config) -> bool:
    names = ("npu_backend", "npu_soc", "npu_device")
    return any(config.getoption(name) is not None for name in names)


def _session(config: pytest.Config) -> NpuSession:
    from aclnn_py.tools.pytest_session import NpuSession

    session = config.pluginmanager.get_plugin(_SESSION)
    if not isinstance(session, NpuSession):
        session = NpuSession(config)
        config.pluginmanager.register(session, _SESSION)
    return session
