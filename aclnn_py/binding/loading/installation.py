"""One set of CANN libraries, real or emulated: its runtime functions and its operators."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from aclnn_py.abi import names
from aclnn_py.abi.ffi import ffi, function_type, phase_one_type, phase_two_type
from aclnn_py.abi.headers import HeaderError, HeaderIndex, bundled_function, bundled_index
from aclnn_py.abi.headers.operators import PHASE_ONE_SUFFIX
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.errors import (
    BackendError,
    MissingHeaderError,
    MissingLibraryError,
    MissingSymbolError,
)
from aclnn_py.binding.loading.layout import Home
from aclnn_py.binding.loading.opening import open_file
from aclnn_py.binding.loading.providers import Library, Provider

__all__ = ["Export", "Installation", "Library", "Operator", "Provider"]


class Operator(NamedTuple):
    signature: Signature
    phase_one: Any
    phase_two: Any
    library: str
    is_package: bool


class Export(NamedTuple):
    """The addresses of an operator's two phases, and the file that defines both."""

    provider: Provider
    file: str
    phase_one: int
    phase_two: int

    def signature(self, name: str) -> Signature:
        """As the provider's own headers declare it."""
        all_headers = self.provider.headers()
        for headers in all_headers:
            try:
                signature = headers.find(name)
            except HeaderError as error:
                raise MissingHeaderError(
                    f"{self.file} exports {name}, but its declaration cannot be read: {error}"
                ) from error
            if signature is not None:
                return signature
        searched = ", ".join(str(path) for headers in all_headers for path in headers.paths)
        remedy = "Install the CANN toolkit, which has the headers"
        if self.provider.is_package:
            remedy = "A package's own header is needed, as its parameters may differ from CANN's"
        raise MissingHeaderError(
            f"{self.file} exports {name}, but no header declares it (searched: {searched})",
            remedy=remedy,
        )


class Installation:
    """`runtime` holds the runtime and descriptor libraries. The in-process emulator has no `home`.

    `is_stub` tells which built-in operators are exported only so that they can refuse.
    """

    def __init__(
        self,
        runtime: Sequence[Library],
        list_providers: Callable[[], list[Provider]],
        home: Home | None = None,
        is_stub: Callable[[str], bool] | None = None,
    ) -> None:
        self.runtime = tuple(runtime)
        self.home = home
        self._list_providers = list_providers
        self._is_stub = is_stub
        self._added: list[Provider] = []
        self._functions: dict[str, Any] = {}
        self._operators: dict[str, Operator] = {}

    @property
    def version(self) -> str | None:
        """The CANN release, where the installation records one."""
        return self.home.version() if self.home else None

    def symbol(self, name: str) -> int | None:
        """An address in the runtime libraries or in what they depend on."""
        return next(filter(None, (library.find(name) for library in self.runtime)), None)

    def has_function(self, name: str) -> bool:
        return name in self._functions or self.symbol(name) is not None

    def function(self, name: str) -> Any:
        """A runtime or descriptor function, typed as our headers declare it."""
        function = self._functions.get(name)
        if function is None:
            address = self.symbol(name)
            if address is None:
                searched = " or ".join(library.path for library in self.runtime)
                release = f" (CANN {version})" if (version := self.version) else ""
                raise MissingSymbolError(f"{name} is not exported by {searched}{release}")
            function = ffi.cast(function_type(bundled_function(name)), address)
            self._functions[name] = function
        return function

    def operator(self, name: str) -> Operator:
        """The operator from the first provider that exports it, typed by that provider's header."""
        operator = self._operators.get(name)
        if operator is None:
            operator = self._operators[name] = self._bind(name)
        return operator

    def operator_names(self) -> list[str]:
        """Every operator that is both declared and exported. This loads the operator libraries."""
        providers = self.providers()
        loadable = [each for each in providers if self.load_failure(each) is None]
        declared = {each: each.declared_names() for each in loadable}
        found = []
        for name in sorted(set().union(*declared.values())):
            export = next(self._exports(name, loadable), None)
            if export and name in declared[export.provider]:
                found.append(name)
        return found

    def add(self, header: str | os.PathLike[str], library: str | os.PathLike[str]) -> None:
        """Put a header (file or folder) and its library ahead of every other provider.

        Native code cannot use the in-process emulator's descriptors, so there the library is not
        loaded, and its operators need a registered emulation.
        """
        header, library = os.path.abspath(header), os.path.abspath(library)
        if not os.path.exists(header):
            raise MissingHeaderError(f"the header {header} does not exist")
        index = HeaderIndex(header)
        declared = index.names()
        if not declared:
            raise MissingHeaderError(
                f"{header} declares no operator (no *{PHASE_ONE_SUFFIX} function)"
            )
        if self.home is None:
            return
        opened = open_file(library, self.home)
        provider = Provider("added", library, lambda: opened, lambda: [index])
        providers = [provider, *self.providers()]
        if not any(self._export(name, provider, providers) for name in declared):
            raise MissingSymbolError(
                f"{library} exports no operator that {header} declares, such as {declared[0]} "
                f'with {declared[0]}{PHASE_ONE_SUFFIX}. In C++, define both as extern "C"'
            )
        self._added.insert(0, provider)
        self._operators.clear()

    def providers(self) -> list[Provider]:
        """In the order of search."""
        return self._added + self._list_providers()

    def load_failure(self, provider: Provider) -> MissingLibraryError | None:
        """Load a provider's library, and say why if it does not load."""
        try:
            provider.library()
        except MissingLibraryError as error:
            return error
        return None

    def exports(self, name: str) -> list[Export]:
        """Every definition of an operator. The first is used and shadows the others."""
        by_file: dict[str, Export] = {}
        for export in self._exports(name, self.providers()):
            by_file.setdefault(export.file, export)
        return list(by_file.values())

    def _exports(self, name: str, providers: list[Provider]) -> Iterator[Export]:
        for provider in providers:
            if self.load_failure(provider):
                continue
            if export := self._export(name, provider, providers):
                yield export

    def _export(self, name: str, provider: Provider, providers: list[Provider]) -> Export | None:
        library = provider.library()
        phase_one, phase_two = library.find(name + PHASE_ONE_SUFFIX), library.find(name)
        if phase_one is None or phase_two is None:
            return None
        file = provider.defining_file(phase_one)
        if file != provider.defining_file(phase_two):
            return None
        if not provider.is_package and self._is_stub and self._is_stub(name):
            return None
        # What a library only links against is left to the provider that defines it, whose place
        # in the order and whose headers are the right ones.
        others = [each.real_path for each in providers]
        if provider.is_package:
            others += [os.path.realpath(each.path) for each in self.runtime]
        if file != provider.real_path and file in others:
            return None
        return Export(provider, file, phase_one, phase_two)

    def _bind(self, name: str) -> Operator:
        if not isinstance(name, str):
            raise TypeError(f"an operator is named by a string such as 'aclnnAdd', not {name!r}")
        providers = self.providers()
        failures: dict[Provider, MissingLibraryError] = {}
        for provider in providers:
            if failure := self.load_failure(provider):
                # The package was meant to replace the operator, so another must not step in.
                if provider.is_package and provider.declares(name):
                    raise MissingLibraryError(f"{name} cannot be called: {failure}")
                failures[provider] = failure
            elif export := self._export(name, provider, providers):
                signature = export.signature(name)
                return Operator(
                    signature,
                    ffi.cast(phase_one_type(signature), export.phase_one),
                    ffi.cast(phase_two_type(), export.phase_two),
                    export.file,
                    provider.is_package,
                )
        raise self._miss(name, providers, failures)

    def _miss(
        self, name: str, providers: list[Provider], failures: dict[Provider, MissingLibraryError]
    ) -> BackendError:
        if self.home and not providers:
            return MissingLibraryError(
                f"{name} cannot be called: {self.home.lib64} has no operator library (libopapi.so "
                "or libopapi_*.so)",
                remedy="Install CANN's operator package for your chip",
            )
        loaded = [each for each in providers if each not in failures]
        lines = [f"  {failures.get(each, each.path)}" for each in providers]
        searched = "\n".join(["Searched, in order:", *lines])
        if not loaded or any(each.declares(name) for each in failures):
            return MissingLibraryError(
                f"{name} cannot be called: a library that may hold it did not load. {searched}"
            )
        advice = _advice(name, providers)
        if self.home is None or self._is_stub:
            known = {*bundled_index().names(), *_declared(providers)}
            if meant := names.exact_match(name, known):
                if meant != name:
                    return MissingSymbolError(f"{name} is no operator. Did you mean {meant}?")
                advice = ""
            return MissingSymbolError(
                f"{name} is not emulated.{advice} `aclnn-py ops` lists the operators that are, "
                "and you can register an emulation of your own"
            )
        for provider in loaded:
            found = [
                each for each in (name + PHASE_ONE_SUFFIX, name) if provider.library().find(each)
            ]
            if found and not name.endswith(PHASE_ONE_SUFFIX):
                advice = f" Both phases must come from one library; {provider.path} has {found[0]}."
                break
        release = f" of CANN {version}" if (version := self.version) else ""
        return MissingSymbolError(f"no library{release} exports {name}.{advice} {searched}")


def _advice(name: str, providers: list[Provider]) -> str:
    if any(each.declares(name) for each in providers):
        return " A header declares it, so this release or chip's operator package lacks it."
    near = names.nearest(name, _declared(providers))
    return f" Did you mean {', '.join(near)}?" if near else ""


def _declared(providers: list[Provider]) -> list[str]:
    return sorted({name for provider in providers for name in provider.declared_names()})
