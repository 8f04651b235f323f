"""The part of the pytest plugin that only suites which use it load."""

from __future__ import annotations

import contextlib
import functools
import gc
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest

from aclnn_py.abi.chips import CHIPS, chip_from_soc, is_family_name, parse_chip
from aclnn_py.binding import current
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.binding.loading.backend import Backend, choose_backend, requested_soc

_LEAK_ADVICE = (
    "Something that outlives the test still holds them, such as a global, a cache, an attribute "
    "of the test's class instance or a wider-scoped fixture. If that is meant, mark the test "
    "with npu_may_leak"
)


class Target(NamedTuple):
    """One of the devices that a test runs on."""

    id: str
    backend: Backend

    def __repr__(self) -> str:
        return self.id


@dataclass
class _Watch:
    """What is known of the running test. `before` is None until it has asked for its device."""

    item: pytest.Item
    device: Device | None = None
    before: dict[str, int] | None = None
    can_judge: bool = True


class NpuSession:
    def __init__(self, config: pytest.Config) -> None:
        self._announced = False
        self._watch: _Watch | None = None
        self._baselines: dict[str, dict[str, int]] = {}
        socs = [soc for text in config.getoption("npu_soc") or () for soc in text.split(",")]
        try:
            self.targets = _targets(config.getoption("npu_backend"), socs)
        except (BackendError, ValueError) as error:
            raise pytest.UsageError(f"aclnn_py: {error}") from None
        count = min(target.backend.device_count for target in self.targets)
        self._index = _device_index(config, count)
        if not 0 <= self._index < count:
            raise pytest.UsageError(f"--npu-device is {self._index}; it must be 0 to {count - 1}")
        if hasattr(config, "workeroutput"):
            config.workeroutput["aclnn_py"] = self.announce()

    def announce(self) -> str:
        """The line for the report's header."""
        self._announced = True
        by_backend: dict[str, list[Backend]] = {}
        for target in self.targets:
            by_backend.setdefault(target.backend.name, []).append(target.backend)
        parts = [
            f"backend {name}{' (EMULATED, not an NPU)' if backends[0].emulated else ''}, "
            f"{' and '.join(each.soc for each in backends)}"
            for name, backends in by_backend.items()
        ]
        return f"aclnn_py: {'; '.join(parts)}, device {self._index}"

    def reason_to_skip(self, item: pytest.Item, target: Target | None) -> str | None:
        backend = (target or self.targets[0]).backend
        if item.get_closest_marker("npu_hardware") and backend.emulated:
            return "needs a real NPU"
        if item.get_closest_marker("npu_emulator") and not backend.emulated:
            return "needs the emulator"
        if marker := item.get_closest_marker("npu_soc"):
            socs = [str(soc) for soc in marker.args]
            try:
                if not any([_is_chip(backend, soc) for soc in socs]):  # noqa: C419 (checks each)
                    return f"only for {' or '.join(socs)}"
            except ValueError as error:
                raise pytest.UsageError(f"{item.nodeid}: npu_soc: {error}") from None
        return None

    @contextlib.contextmanager
    def device_for(self, item: pytest.Item, target: Target) -> Iterator[Device]:
        watch = self._watching(item)
        open_device = functools.partial(Device, self._index, target.backend.name, _soc_of(target))
        # A second object for the card, since the test's own gets closed.
        watch.device = open_device()
        try:
            watch.device.synchronize()
        except AclError as fault:
            warnings.warn(f"an earlier test left a fault pending: {fault}", stacklevel=1)
        watch.before = self._baseline(watch.device)
        device, default = open_device(), current._default
        device.reason = target.backend.reason
        current.set_default_device(device)  # for the test's threads
        try:
            with device:
                yield device
        finally:
            current.set_default_device(default)
        try:
            device.close()
        except AclError as fault:
            watch.can_judge = False
            message = f"a fault was still pending when the test ended: {fault}"
            raise pytest.fail.Exception(message, pytrace=False) from None

    def pytest_report_collectionfinish(self) -> str | None:
        return None if self._announced else self.announce()

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> None:
        if request.scope == "function":
            self._watching(request.node)
        elif self._watch and self._watch.before is not None:
            # Asked for from inside the test: what it holds cannot be told from a leak.
            self._watch.can_judge = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and self._watch:
            self._watch.can_judge = False  # its traceback holds its tensors

    def _watching(self, item: pytest.Item) -> _Watch:
        if self._watch is None or self._watch.item is not item:
            self._watch = _Watch(item)
            # Added before any fixture's finaliser, so that it runs after them all.
            item.addfinalizer(self._look_for_leaks)
        return self._watch

    def _baseline(self, device: Device) -> dict[str, int]:
        """Earlier tests' garbage must not count: once freed, it would hide this test's leak."""
        holdings = _holdings(device)
        if _growth(self._baselines.get(device.soc, {}), holdings):
            # Here pytest keeps the latest failure until the next test is called.
            for name in ("last_type", "last_value", "last_traceback", "last_exc"):
                vars(sys).pop(name, None)
            gc.collect()
            holdings = _holdings(device)
        self._baselines[device.soc] = holdings
        return holdings

    def _look_for_leaks(self) -> None:
        watch, self._watch = self._watch, None
        if watch is None or watch.device is None or watch.before is None or not watch.can_judge:
            return
        if watch.item.get_closest_marker("npu_may_leak"):
            return
        leaked = _growth(watch.before, _holdings(watch.device))
        # Collecting is slow, so only a count that is off pays for it, youngest objects first.
        for generation in (0, 2):
            if leaked:
                _forget_fixture_values(watch.item)
                gc.collect(generation)
                watch.device.synchronize()
                leaked = _growth(watch.before, _holdings(watch.device))
        if leaked:
            amounts = ", ".join(f"{kind}: {amount:,}" for kind, amount in leaked.items())
            pytest.fail(f"the test leaked ({amounts}). {_LEAK_ADVICE}", pytrace=False)


def _device_index(config: pytest.Config, count: int) -> int:
    if (chosen := config.getoption("npu_device")) is not None:
        return int(chosen)
    # xdist calls its workers gw0, gw1 and so on.
    number = getattr(config, "workerinput", {}).get("workerid", "").removeprefix("gw")
    return int(number) % count if number.isdecimal() and config.getini("npu_spread") else 0


def _targets(backend: str | None, socs: list[str]) -> list[Target]:
    chosen = [choose_backend(backend, soc) for soc in socs or [None]]  # type: ignore[list-item]
    if not socs and chosen[0].in_process and requested_soc(None) is None:
        reason = chosen[0].reason
        chosen = [choose_backend("emulator", chip.soc)._replace(reason=reason) for chip in CHIPS]
    by_soc = {each.soc: each for each in chosen}
    families = {soc: chip.family if (chip := chip_from_soc(soc)) else soc for soc in by_soc}
    ids = families if len(set(families.values())) == len(by_soc) else {soc: soc for soc in by_soc}
    return [Target(ids[soc], each) for soc, each in by_soc.items()]


def _soc_of(target: Target) -> str | None:
    return target.backend.soc if chip_from_soc(target.backend.soc) else None


def _is_chip(backend: Backend, soc: str) -> bool:
    wanted, present = parse_chip(soc), chip_from_soc(backend.soc)
    if present is not None and is_family_name(soc):
        return wanted.family == present.family
    return wanted == present


def _holdings(device: Device) -> dict[str, int]:
    device.empty_cache()
    holdings = {"bytes of device memory": device.memory_info().allocated}
    if device.backend == "emulator":
        from aclnn_py.emulator.library import live_objects

        holdings |= live_objects(device.soc)
    return holdings


def _growth(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    changes = {kind: amount - before.get(kind, 0) for kind, amount in after.items()}
    return {kind: change for kind, change in changes.items() if change > 0}


def _forget_fixture_values(item: pytest.Item) -> None:
    """pytest keeps them until the test has been reported, though they have been torn down."""
    arguments = getattr(item, "funcargs", None) or {}
    for name, value in arguments.items():
        # Other plugins' hooks look for their own fixtures here, such as tmp_path.
        if not type(value).__module__.startswith(("_pytest", "pathlib")):
            arguments[name] = None
