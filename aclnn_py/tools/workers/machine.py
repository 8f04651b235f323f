"""What a worker finds of the backend, and the base of the services that use one card."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from aclnn_py.abi.signature import Signature
from aclnn_py.binding.errors import BackendError
from aclnn_py.binding.loading import host
from aclnn_py.binding.loading.backend import choose_backend
from aclnn_py.conformance.casefile import CaseFileError, NumberedCase, Unusable, read_file
from aclnn_py.conformance.casejson import emulated_signature
from aclnn_py.conformance.renaming import OurNames
from aclnn_py.emulator import plugins
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.catalog import user_samples
from aclnn_py.tools.output import UsageError
from aclnn_py.tools.workers.serving import HOST_SECONDS, announce, describe_exception


class Survey(NamedTuple):
    """The backend as a worker found it. `operators` are the emulated ones, plugins' included."""

    backend: str
    emulated: bool
    in_process: bool
    reason: str
    device_count: int
    soc: str
    cann_version: str | None
    operators: list[str]
    driver_version: str | None = None
    # What plugins registered, by operator.
    samples: Mapping[str, list[Case]] = {}

    def json_fields(self) -> dict[str, Any]:
        names = ("backend", "emulated", "reason", "soc", "cann_version", "driver_version")
        return {name: getattr(self, name) for name in names}


class Surveyor:
    """Opens no card, so a broken one cannot keep the others from being tried."""

    def survey(self, backend: str | None, soc: str | None) -> Iterator[Survey]:
        try:
            plugins.load_plugins()
        except Exception as error:
            raise UsageError(f"a plugin did not load: {describe_exception(error)}") from None
        announce("opening the backend")
        try:
            chosen = self._backend = choose_backend(backend, soc)
        except ValueError as error:
            raise UsageError(str(error)) from None
        yield Survey(
            chosen.name,
            chosen.emulated,
            chosen.in_process,
            chosen.reason,
            chosen.device_count,
            chosen.soc,
            chosen.installation.version,
            registry.operator_names(),
            None if chosen.emulated else host.driver_version(),
            {name: cases for name, (cases, _) in user_samples.items()},
        )

    def read(self, path: str) -> Iterator[NumberedCase | Unusable | CaseFileError | str]:
        """A file's cases or its error, then notes. Only a worker knows all the operators."""
        announce(f"reading {path}", HOST_SECONDS)
        notes: list[str] = []
        find_signature = functools.cache(self._signature)
        try:
            yield from read_file(path, find_signature, self._backend.soc, notes.append)
        except CaseFileError as error:
            yield error
        yield from notes

    def _signature(self, name: str) -> Signature | None:
        signature = emulated_signature(name) if name.isidentifier() else None
        if signature is None and name.isidentifier() and not self._backend.in_process:
            with contextlib.suppress(BackendError):
                signature = self._backend.installation.operator(name).signature
        return signature


class CardService:
    def open(self, survey: Survey, index: int) -> Iterator[None]:
        self._survey = survey
        self.device = self.open_device(index)
        yield None

    def open_device(self, index: int) -> OurNames:
        announce(f"opening device {index}")
        survey = self._survey
        return OurNames(index, survey.backend, survey.soc if survey.in_process else None)
