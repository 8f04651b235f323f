"""The libraries that operators come from, each with the headers that describe it."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from aclnn_py.abi.headers import HeaderError, HeaderIndex
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.loading import layout, linker
from aclnn_py.binding.loading.layout import Home
from aclnn_py.binding.loading.opening import open_built_in, open_package


class Library(Protocol):
    @property
    def path(self) -> str: ...

    def find(self, symbol: str) -> int | None:
        """The symbol's address."""


class Headers(Protocol):
    @property
    def paths(self) -> Sequence[object]: ...

    def names(self) -> Iterable[str]: ...

    def find(self, name: str) -> Signature | None: ...


class Provider:
    """A library and its headers. Each is read only once a search gets as far as it.

    `kind` is "added", "custom", "vendor", "built-in" or "emulator".
    """

    def __init__(
        self,
        kind: str,
        path: str,
        open_library: Callable[[], Library],
        read_headers: Callable[[], Sequence[Headers]],
    ) -> None:
        self.kind = kind
        self.path = path
        self.real_path = os.path.realpath(path)
        # A library that fails to load raises MissingLibraryError, and is tried again next time.
        self.library = functools.cache(open_library)
        self.headers = functools.cache(read_headers)

    @property
    def is_package(self) -> bool:
        """Whether it is not part of CANN itself."""
        return self.kind in ("added", "custom", "vendor")

    def declares(self, name: str) -> bool:
        """Whether a header has the operator, readable or not. Only its header is parsed."""
        try:
            return any(headers.find(name) for headers in self.headers())
        except HeaderError:
            return True

    def declared_names(self) -> set[str]:
        return {name for headers in self.headers() for name in headers.names()}

    def defining_file(self, address: int) -> str:
        """A symbol that was found through this library may lie in one that it depends on."""
        if self.kind == "emulator":
            return self.path
        return linker.defining_file(address) or self.real_path


class CannProviders:
    """Lists an installation's providers in CANN's order. The environment is read on each call."""

    def __init__(self, home: Home, our_headers: Callable[[], Headers], emulated: bool) -> None:
        @functools.cache
        def read_headers() -> list[Headers]:
            # The emulator reads a call by its own declaration, which a user may have replaced.
            installed = HeaderIndex(*home.header_folders())
            return [our_headers(), installed] if emulated else [installed, our_headers()]

        self._home = home
        self._packages: dict[str, Provider] = {}
        self._built_in = [
            Provider("built-in", path, functools.partial(open_built_in, path, home), read_headers)
            for path in home.operator_libraries()
        ]

    def __call__(self) -> list[Provider]:
        packages = [self._package("custom", folder) for folder in layout.custom_packages()]
        packages += [self._package("vendor", each) for each in layout.vendor_packages(self._home)]
        # A package may hold kernels alone, and one may be named twice.
        present = [each for each in dict.fromkeys(packages) if os.path.lexists(each.path)]
        return present + self._built_in

    def _package(self, kind: str, folder: str) -> Provider:
        library = os.path.join(folder, layout.CUSTOM_LIBRARY)
        headers = HeaderIndex(os.path.join(folder, layout.CUSTOM_HEADERS))
        opener = functools.partial(open_package, library, self._home)
        provider = Provider(kind, library, opener, lambda: [headers])
        return self._packages.setdefault(provider.real_path, provider)
