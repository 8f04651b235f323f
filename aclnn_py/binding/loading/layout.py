"""Where CANN keeps its files. Nothing here loads a library."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from aclnn_py.abi.text import read_text
from aclnn_py.binding.errors import MissingLibraryError

# From 9.x the second holds the functions, but other programs still reach them through the first.
RUNTIME_LIBRARIES = ("libascendcl.so", "libacl_rt.so")
DESCRIPTOR_LIBRARY = "libnnopbase.so"
CUSTOM_LIBRARY = os.path.join("op_api", "lib", "libcust_opapi.so")
CUSTOM_HEADERS = os.path.join("op_api", "include")

HOME_VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME")
PREFIXES = ("/usr/local/Ascend", "~/Ascend")
_HOMES_IN_PREFIX = ("cann", "ascend-toolkit/latest", "nnae/latest", "nnrt/latest")
_OP_API_FOLDER = "built-in/op_impl/ai_core/tbe/op_api"
_MAX_SETTINGS_BYTES = 1 << 20
_FEATURES = ("ops_infer", "ops_train", "math", "sparse", "fft", "rand")


class Home(NamedTuple):
    """The folder that holds lib64/ and include/, and what led us to it."""

    path: str
    origin: str
    library_folder: str = "lib64"

    @property
    def lib64(self) -> str:
        return os.path.join(self.path, self.library_folder)

    @property
    def opp(self) -> str:
        """The folder of kernels and vendor packages."""
        return os.environ.get("ASCEND_OPP_PATH") or os.path.join(self.path, "opp")

    @property
    def set_env(self) -> str:
        """The script that prepares a shell: in the home from 9.x, and above it in 8.x."""
        for folder in (self.path, os.path.dirname(self.path)):
            if os.path.isfile(script := os.path.join(folder, "set_env.sh")):
                return script
        return "CANN's set_env.sh"

    def runtime_library(self) -> str | None:
        paths = (os.path.join(self.lib64, name) for name in RUNTIME_LIBRARIES)
        return next(filter(os.path.isfile, paths), None)

    def header_folders(self) -> list[str]:
        # 8.1 keeps the files in the last of these, and usually links to them from the others.
        roots = (self.path, self.opp, os.path.join(self.opp, _OP_API_FOLDER))
        folders: dict[str, str] = {}
        for root in roots:
            if os.path.isdir(folder := os.path.join(root, "include", "aclnnop")):
                folders.setdefault(os.path.realpath(folder), folder)
        return list(folders.values())

    def operator_libraries(self) -> list[str]:
        """The built-in operator libraries that exist, in the order of search."""
        files = list_folder(self.lib64)
        split = [name for name in files if name.startswith("libopapi_") and name.endswith(".so")]
        split.sort(key=lambda name: name == "libopapi_legacy.so")
        older = ["libopapi.so", *(f"libaclnn_{feature}.so" for feature in _FEATURES)]
        return [os.path.join(self.lib64, name) for name in split + older if name in files]

    def version(self) -> str | None:
        """The release, such as "8.1.RC1". A component's `Version=` is an internal number in 8.x."""
        return (
            self._package_version("toolkit", "nnae", "nnrt")
            or self._setting("runtime/version.info", "version_dir")
            or self._setting("share/info/runtime/version.info", "version")
        )

    def kernel_version(self) -> str | None:
        """The release of the operator package, which is installed apart from the toolkit."""
        return self._package_version("ops") or self._setting(
            "opp_kernel/version.info", "version_dir"
        )

    def _package_version(self, *packages: str) -> str | None:
        architectures = [name for name in list_folder(self.path) if name.endswith("-linux")]
        for folder in (*architectures, "."):
            for package in packages:
                if version := self._setting(f"{folder}/ascend_{package}_install.info", "version"):
                    return version
        return None

    def _setting(self, file: str, key: str) -> str | None:
        return read_settings(os.path.join(self.path, file)).get(key)


def find_home(loaded_runtime: str | None = None) -> Home:
    """The installation to use. A runtime that is already loaded decides: two cannot be mixed."""
    if loaded_runtime is not None:
        return _home_of(loaded_runtime)
    named = next(_named_homes(), None)
    if named is not None:
        return _checked(named)
    for home in _unnamed_homes():
        if home.runtime_library():
            return _checked(home)
    searched = ", ".join(_default_homes())
    raise MissingLibraryError(
        f"CANN was not found: ASCEND_HOME_PATH is not set, and {RUNTIME_LIBRARIES[0]} is neither "
        f"on LD_LIBRARY_PATH nor in lib64 under {searched}",
        remedy="Install the CANN toolkit, then source its set_env.sh",
    )


def sign_of_cann() -> bool:
    """Whether anything names an installation or looks like one, working or not."""
    if next(_named_homes(), None) or any(map(os.path.isdir, _default_homes())):
        return True
    return any(_holds_runtime(folder) for folder in path_list("LD_LIBRARY_PATH"))


def custom_packages() -> list[str]:
    return [os.path.abspath(folder) for folder in path_list("ASCEND_CUSTOM_OPP_PATH")]


def vendor_packages(home: Home) -> list[str]:
    """The packages that vendors/config.ini lists. CANN ignores the others."""
    vendors = os.path.join(home.opp, "vendors")
    priority = read_settings(os.path.join(vendors, "config.ini")).get("load_priority", "")
    return [os.path.join(vendors, name.strip()) for name in priority.split(",") if name.strip()]


def is_dummy(library: str) -> bool:
    """Whether a library is one of CANN's link-time dummies, as in devlib/linux/aarch64/."""
    folders = os.path.realpath(library).split(os.sep)[-4:-1]
    return "devlib" in folders or "stub" in folders


def refuse_dummy(library: str) -> None:
    if is_dummy(library):
        raise MissingLibraryError(
            f"{os.path.realpath(library)} is a link-time dummy, like all in a devlib or stub "
            "folder",
            remedy="Name the real installation in ASCEND_HOME_PATH, and put its lib64 first on "
            "LD_LIBRARY_PATH",
        )


def path_list(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


def list_folder(folder: str) -> list[str]:
    """The sorted names in a folder; none if it cannot be read."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def read_settings(path: str) -> dict[str, str]:
    """A file of key=value lines, by lower-case key, where the first counts. Empty if unreadable."""
    try:
        lines = read_text(path, _MAX_SETTINGS_BYTES, lenient=True).splitlines()
    except (OSError, ValueError):
        return {}
    settings: dict[str, str] = {}
    for line in lines:
        key, equals, value = line.partition("=")
        if equals:
            settings.setdefault(key.strip().lower(), value.strip())
    return settings


def _named_homes() -> Iterator[Home]:
    for variable in HOME_VARIABLES:
        if path := os.environ.get(variable):
            yield Home(os.path.abspath(path), variable)


def _unnamed_homes() -> Iterator[Home]:
    for folder in path_list("LD_LIBRARY_PATH"):
        if _holds_runtime(folder) and not is_dummy(os.path.join(folder, RUNTIME_LIBRARIES[0])):
            yield _home_above(folder, "LD_LIBRARY_PATH")
    for path in _default_homes():
        yield Home(path, "a default location")


def _default_homes() -> list[str]:
    prefixes = map(os.path.expanduser, PREFIXES)
    return [os.path.join(prefix, home) for prefix in prefixes for home in _HOMES_IN_PREFIX]


def _holds_runtime(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in RUNTIME_LIBRARIES)


def _home_above(libraries: str, origin: str) -> Home:
    """Libraries are reached as HOME/lib64, HOME/ARCH-linux/lib64 or HOME/runtime/lib64."""
    parent, library_folder = os.path.split(os.path.abspath(libraries))
    above, name = os.path.split(parent)
    is_component = name.endswith("-linux") or name == "runtime"
    if is_component and _holds_runtime(os.path.join(above, "lib64")):
        return Home(above, origin)
    return Home(parent, origin, library_folder)


def _home_of(runtime: str) -> Home:
    refuse_dummy(runtime)
    for home in _named_homes():
        own = home.runtime_library()
        if own and os.path.realpath(own) == os.path.realpath(runtime):
            return home
    return _home_above(os.path.dirname(runtime), "a library that was already loaded")


def _checked(home: Home) -> Home:
    if not os.path.isdir(home.path):
        raise MissingLibraryError(
            f"{home.origin} names {home.path}, which is not a folder",
            remedy="Source the set_env.sh of the CANN that is installed, or unset the variable",
        )
    if not os.access(home.path, os.X_OK):
        raise MissingLibraryError(
            f"{home.origin} names {home.path}, which you have no permission to enter",
            remedy="Run as the user who installed CANN, or install it with --install-for-all",
        )
    runtime = home.runtime_library()
    if runtime is None:
        refuse_dummy(os.path.join(home.path, RUNTIME_LIBRARIES[0]))
        inside = (Home(os.path.join(home.path, name), "") for name in ("latest", *_HOMES_IN_PREFIX))
        meant = next((each.path for each in inside if each.runtime_library()), None)
        remedy = f"Set it to {meant}" if meant else "Install the CANN toolkit there"
        raise MissingLibraryError(
            f"{home.origin} names {home.path}, which has no lib64/{RUNTIME_LIBRARIES[0]}",
            remedy=remedy,
        )
    refuse_dummy(runtime)
    return home
