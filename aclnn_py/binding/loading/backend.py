"""Choosing between an NPU, other native libraries and the in-process emulator."""

from __future__ import annotations

import os
from typing import NamedTuple

from aclnn_py.abi import forks, relay
from aclnn_py.abi.chips import ASCEND_910B, Chip, chip_from_soc, is_family_name, parse_chip
from aclnn_py.binding.errors import BackendError, FallbackWarning, MissingLibraryError
from aclnn_py.binding.loading import host, layout, lifecycle, linker
from aclnn_py.binding.loading.installation import Installation
from aclnn_py.binding.loading.lifecycle import forked_child_error, on_exit
from aclnn_py.binding.loading.native import NativeRuntime, loaded_runtime
from aclnn_py.binding.loading.providers import Headers, Provider

__all__ = [
    "BACKENDS",
    "Backend",
    "choose_backend",
    "forked_child_error",
    "native_runtime",
    "on_exit",
    "requested_backend",
    "requested_soc",
    "sign_of_ascend",
]

BACKENDS = ("auto", "npu", "emulator", "library")


class Backend(NamedTuple):
    name: str
    installation: Installation
    emulated: bool
    in_process: bool
    auto: bool
    reason: str
    device_count: int
    soc: str


_lock = forks.ProcessLock()
_native: NativeRuntime | None = None
_emulators: dict[Chip, Installation] = {}


def choose_backend(backend: str | None = None, soc: str | None = None) -> Backend:
    """An initialised backend. What is None comes from ACLNN_PY_BACKEND and ACLNN_PY_SOC."""
    name = requested_backend(backend)
    soc = requested_soc(soc)
    chip = ASCEND_910B if soc is None else parse_chip(soc)
    with _lock:
        if name == "emulator":
            origin = "ACLNN_PY_BACKEND" if backend is None else "the caller"
            return _emulator(chip, f"{origin} asked for the emulator", auto=False)
        if name == "auto":
            return _choose_automatically(soc, chip)
        chosen = _native_backend(name)
    if soc is not None and not _has_chip(chosen, soc):
        raise BackendError(
            f"soc {soc!r} was asked for, but the device is {chosen.soc}",
            remedy="Leave soc and ACLNN_PY_SOC unset, or use backend 'emulator'",
        )
    return chosen


def requested_backend(backend: str | None) -> str:
    """One of BACKENDS."""
    origin = "backend"
    if backend is None:
        origin = "ACLNN_PY_BACKEND"
        backend = os.environ.get(origin, "").strip() or "auto"
    if not isinstance(backend, str):
        raise TypeError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")
    name = backend.strip().lower()
    if name not in BACKENDS:
        raise ValueError(f"unknown {origin} {backend!r}; use one of {', '.join(BACKENDS)}")
    return name


def requested_soc(soc: str | None) -> str | None:
    """A name that `parse_chip` accepts, or None if no chip was asked for."""
    if soc is not None:
        parse_chip(soc)
    elif soc := os.environ.get("ACLNN_PY_SOC", "").strip() or None:
        try:
            parse_chip(soc)
        except ValueError as error:
            raise ValueError(f"ACLNN_PY_SOC: {error}") from None
    return soc


def sign_of_ascend() -> bool:
    """Whether this machine has CANN or a device node, working or not."""
    if not linker.AVAILABLE:
        return False
    return layout.sign_of_cann() or host.sign_of_device() or loaded_runtime() is not None


def native_runtime() -> NativeRuntime:
    """The process's native libraries, loaded but perhaps not started."""
    global _native
    if not linker.AVAILABLE:
        raise MissingLibraryError("CANN's libraries need Linux; use backend 'emulator'")
    with _lock:
        if _native is None:
            _native = NativeRuntime(_emulator_headers)
        return _native


def _choose_automatically(soc: str | None, chip: Chip) -> Backend:
    if not sign_of_ascend():
        return _emulator(chip, "this machine has neither CANN nor an Ascend device", auto=True)
    try:
        chosen = _native_backend("auto")
    except BackendError as error:
        if _native is not None and _native.unusable_after_fork:
            raise
        relay.warn(FallbackWarning(f"using the CPU emulator, because no NPU answers: {error}"))
        return _emulator(chip, f"no NPU answers: {error}", auto=True)
    if soc is not None and not _has_chip(chosen, soc):
        return _emulator(chip, f"{soc} was asked for, but the device is {chosen.soc}", auto=True)
    return chosen


def _native_backend(requested: str) -> Backend:
    native = native_runtime()
    if native.unusable_after_fork:
        raise forked_child_error()
    home = native.home
    if native.emulated and requested == "npu":
        raise BackendError(
            f"backend 'npu' needs real hardware, but {home.path} holds the emulator's drop-in "
            "libraries",
            remedy="Use backend 'library' for those",
        )
    count = native.start()
    return Backend(
        name="library" if native.emulated or requested == "library" else "npu",
        installation=native.installation,
        emulated=native.emulated,
        in_process=False,
        auto=requested == "auto",
        reason=native.description,
        device_count=count,
        soc=native.soc,
    )


def _has_chip(backend: Backend, soc: str) -> bool:
    wanted, present = parse_chip(soc), chip_from_soc(backend.soc)
    if present is None:
        return False
    return wanted.family == present.family if is_family_name(soc) else wanted == present


def _emulator(chip: Chip, reason: str, *, auto: bool) -> Backend:
    installation = _emulators.get(chip)
    if installation is None:
        from aclnn_py.emulator.library import emulated_library

        library = emulated_library(chip)
        provider = Provider("emulator", library.path, lambda: library, lambda: [library.headers])
        installation = Installation([library], lambda: [provider])
        lifecycle.initialise(installation)
        _emulators[chip] = installation
    return Backend(
        name="emulator",
        installation=installation,
        emulated=True,
        in_process=True,
        auto=auto,
        reason=reason,
        device_count=lifecycle.count_devices(installation),
        soc=chip.soc,
    )


def _emulator_headers(soc: str) -> Headers:
    from aclnn_py.emulator.library import emulated_library

    headers: Headers = emulated_library(chip_from_soc(soc) or ASCEND_910B).headers
    return headers
