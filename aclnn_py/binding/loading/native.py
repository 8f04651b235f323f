"""The process's one set of native CANN libraries: loading it, and starting its runtime."""

from __future__ import annotations

import os
from collections.abc import Callable

from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.status import Status
from aclnn_py.binding.errors import AclError, BackendError, MissingLibraryError
from aclnn_py.binding.loading import host, layout, lifecycle, linker
from aclnn_py.binding.loading.installation import Installation
from aclnn_py.binding.loading.layout import Home
from aclnn_py.binding.loading.opening import open_built_in
from aclnn_py.binding.loading.providers import CannProviders, Headers, Library, Provider


class NativeRuntime:
    """Loaded libraries: CANN's own, or the emulator's drop-in ones.

    `emulator_headers` gives the declarations of what the emulator offers for a SoC name.
    """

    def __init__(self, emulator_headers: Callable[[str], Headers]) -> None:
        loaded = loaded_runtime()
        self.home = layout.find_home(loaded)
        libraries = _open_runtime(self.home, loaded)
        self.emulated = libraries[0].find("aclnnPyEmulatorVersion") is not None
        what = f"CANN {self.home.version() or 'of unknown version'}"
        if self.emulated:
            what = "the emulator's drop-in libraries"
        self.description = f"{what} in {self.home.path}, found through {self.home.origin}"
        self.soc = ""
        self.shared = False
        self._started_in: int | None = None
        self._no_device: BackendError | None = None

        def our_headers() -> Headers:
            if self.emulated:
                return emulator_headers(lifecycle.soc_name(self.installation))
            return bundled_index()

        providers = CannProviders(self.home, our_headers, self.emulated)
        late = _LateOperators(libraries[0])
        last = Provider("emulator", late.path, lambda: late, lambda: [our_headers()])
        self.installation: Installation = Installation(
            libraries,
            (lambda: [*providers(), last]) if self.emulated else providers,
            self.home,
            self._is_stub if self.emulated else None,
        )

    @property
    def unusable_after_fork(self) -> bool:
        if self.emulated or self._no_device:
            return False
        return self._started_in not in (None, os.getpid()) or lifecycle.forked_after_torch_npu()

    def start(self) -> int:
        """Initialise the runtime if that is still to do, and count its devices (at least one)."""
        if self._no_device:
            raise self._no_device.with_traceback(None)
        if self._started_in is None:
            self._initialise()
        try:
            count = lifecycle.count_devices(self.installation)
            cause = "aclrtGetDeviceCount reports 0"
        except AclError as error:
            count, cause = 0, str(error)
        if count == 0:
            # The runtime looks for devices once, so asking again cannot help.
            self._no_device = BackendError(f"CANN sees no device: {cause}", remedy=_device_advice())
            raise self._no_device
        self.soc = lifecycle.soc_name(self.installation)
        return count

    def _initialise(self) -> None:
        try:
            self.shared = not lifecycle.initialise(self.installation)
        except AclError as error:
            advice = _device_advice()
            if error.status == Status.ACL_COMPILING_STUB_MODE:
                advice = "A link-time dummy answered: take devlib and stub off LD_LIBRARY_PATH"
            raise BackendError(f"CANN did not start: {error}", remedy=advice) from error
        self._started_in = os.getpid()
        if not self.shared:
            lifecycle.finalise_at_exit(self.installation)

    def _is_stub(self, name: str) -> bool:
        address = self.installation.symbol("aclnnPyIsEmulated")
        return address is not None and not ffi.cast("int(*)(const char*)", address)(name.encode())


class _LateOperators:
    """Emulations that were registered after the drop-in libraries were built, so have no symbol."""

    path = "the operators registered in this process"

    def __init__(self, runtime: Library) -> None:
        self._runtime = runtime

    def find(self, symbol: str) -> int | None:
        address = self._runtime.find("aclnnPyFindOperator")
        if address is None:
            return None
        return ffi.cast("uintptr_t(*)(const char*)", address)(symbol.encode()) or None


def loaded_runtime() -> str | None:
    """The path of a runtime library that someone else, such as torch_npu, has loaded."""
    library = next(filter(None, map(linker.loaded_library, layout.RUNTIME_LIBRARIES)), None)
    return library.path if library else None


def missing_variables(home: Home) -> dict[str, str]:
    """What set_env.sh would have set, of the variables that the libraries read themselves."""
    wanted = dict.fromkeys((*layout.HOME_VARIABLES, "ASCEND_AICPU_PATH"), home.path)
    wanted["ASCEND_OPP_PATH"] = home.opp
    return {
        name: folder
        for name, folder in wanted.items()
        if not os.environ.get(name) and os.path.isdir(folder)
    }


def _open_runtime(home: Home, loaded: str | None) -> list[linker.NativeLibrary]:
    runtime = loaded or home.runtime_library()
    assert runtime is not None
    descriptors = os.path.join(home.lib64, layout.DESCRIPTOR_LIBRARY)
    if not os.path.isfile(descriptors) and not linker.loaded_library(layout.DESCRIPTOR_LIBRARY):
        raise MissingLibraryError(
            f"{descriptors} is missing, so the installation is incomplete or too old for aclnn",
            remedy="Install the CANN toolkit, 8.0 or later",
        )
    variables = missing_variables(home)
    os.environ.update(variables)
    try:
        libraries = [
            open_built_in(path, home, share_symbols=True) for path in (runtime, descriptors)
        ]
        split_runtime = os.path.join(home.lib64, layout.RUNTIME_LIBRARIES[1])
        if not libraries[0].find("aclInit") and os.path.isfile(split_runtime):
            libraries.insert(0, open_built_in(split_runtime, home, share_symbols=True))
    except MissingLibraryError:
        for name in variables:
            del os.environ[name]
        raise
    return libraries


def _device_advice() -> str:
    driver = linker.loaded_library(host.DRIVER_LIBRARY)
    if driver and layout.is_dummy(driver.path):
        return (
            f"The driver library is the dummy {driver.path}: install the Ascend driver, then "
            "source set_env.sh in a new shell"
        )
    if problem := host.visible_devices_problem():
        return f"{problem}: correct it or unset it"
    if visible := os.environ.get(host.VISIBLE_DEVICES):
        return f"Check that the devices in {host.VISIBLE_DEVICES}={visible} exist"
    return "Check the driver with `npu-smi info`, and the rest with `aclnn-py doctor`"
