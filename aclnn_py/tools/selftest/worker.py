"""The process that touches the device. It answers the pickled requests of `supervisor.Worker`."""

from __future__ import annotations

import contextlib
import faulthandler
import math
import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import (
    AclError,
    BackendError,
    MissingHeaderError,
    MissingLibraryError,
    MissingSymbolError,
)
from aclnn_py.binding.loading.backend import choose_backend
from aclnn_py.binding.tensor import Tensor
from aclnn_py.conformance import runner
from aclnn_py.conformance.casejson import emulated_signature
from aclnn_py.emulator import plugins
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.sampling import catalog
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools.output import CommandError, UsageError
from aclnn_py.tools.selftest.model import Outcome, Survey, Target, Verdict

GREETING = b"aclnn-py selftest worker\n"
# A worker that hangs ends itself this long after its supervisor should have, in case that is gone.
_ORPHAN_SECONDS = 30


class _OurNames(Device):
    """Takes arguments by our headers' names, which other releases of CANN spell differently."""

    def check(self, name: str, /, *args: Any, **kwargs: Any) -> int:
        return super().check(name, *args, **self._renamed(name, kwargs))

    def call_and_wait(self, name: str, /, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        results = super().call_and_wait(name, *args, **self._renamed(name, kwargs))
        ours = {theirs: our for our, theirs in self._names(name).items()}
        return {ours[theirs]: tensor for theirs, tensor in results.items()}

    def signature(self, name: str) -> Signature:
        return self._card.installation.operator(name).signature

    def _renamed(self, name: str, kwargs: dict[str, Any]) -> dict[str, Any]:
        names = self._names(name)
        return {names[key]: value for key, value in kwargs.items()}

    def _names(self, name: str) -> dict[str, str]:
        installed = self.signature(name)
        ours = emulated_signature(name) or installed
        pairs = zip(ours.parameters, installed.parameters, strict=True)
        return {our.name: theirs.name for our, theirs in pairs}


class Service:
    """Each method is a request, and each value that it yields is a reply."""

    def survey(self, backend: str | None, soc: str | None) -> Iterator[Survey]:
        try:
            plugins.load_plugins()
        except Exception as error:
            raise UsageError(f"a plugin did not load: {_one_line(error)}") from None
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
        )

    def signature(self, name: str) -> Iterator[Signature | None]:
        signature = emulated_signature(name) if name.isidentifier() else None
        if signature is None and name.isidentifier() and not self._backend.in_process:
            with contextlib.suppress(BackendError):
                signature = self._backend.installation.operator(name).signature
        yield signature

    def open(self, target: Target, timeout: float) -> Iterator[None]:
        """Does all that is slow, so that the time limit is for the cases alone."""
        self._target, self._timeout = target, timeout
        self._devices: dict[str | None, _OurNames] = {}
        plugins.load_plugins()
        catalog.sampled_operators()
        self._device(target.chip.soc).tensor([0])
        yield None

    def run(self, cases: list[Case]) -> Iterator[Verdict]:
        for case in cases:
            _set_alarm(math.ceil(self._timeout) + _ORPHAN_SECONDS)
            verdict = self._judge(case)
            _set_alarm(0)
            yield verdict
            if verdict.outcome.spoils_worker:
                return

    def may_differ(self, case: Case) -> Iterator[str]:
        """The emulator's own warning that a chip may not give what the case expects, if any."""
        device = Device(0, "emulator", self._target.chip.soc)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            with contextlib.suppress(Exception):
                device.check(case.op, **runner.specs_of(case))
                if case.values and not runner.is_too_large(case):
                    runner.run_on(device, case, runner.arrays_of(case))
        doubts = (each for each in caught if issubclass(each.category, ChipMayDifferWarning))
        yield next((str(each.message) for each in doubts), "")

    def _device(self, soc: str | None) -> _OurNames:
        target = self._target
        soc = (soc or target.soc) if target.backend == "emulator" else None
        if soc not in self._devices:
            self._devices[soc] = _OurNames(target.index, target.backend, soc)
        return self._devices[soc]

    def _judge(self, case: Case) -> Verdict:
        try:
            device = self._device(case.soc)
            installed, ours = device.signature(case.op), emulated_signature(case.op)
            if ours and _types(ours) != _types(installed):
                return Verdict(Outcome.OTHER_SIGNATURE, f"it is declared as {installed}")
            return Verdict(_passed(case, runner.run_case(device, case)))
        except (MissingSymbolError, MissingHeaderError) as error:
            return Verdict(Outcome.NOT_INSTALLED, str(error).split("\n")[0])
        except MissingLibraryError as error:
            return Verdict(Outcome.NO_LIBRARY, str(error))
        except runner.WrongStatus as error:
            return Verdict(Outcome.WRONG_STATUS, str(error))
        except (runner.LaunchFailed, AclError) as error:
            return Verdict(Outcome.FAULT, str(error))
        except AssertionError as error:
            return Verdict(Outcome.WRONG_VALUE, str(error))
        except Exception as error:
            return Verdict(Outcome.ERROR, _one_line(error))


def main() -> None:
    # Libraries and plugins may print or read, so the two pipes move out of their way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(sys.stderr, all_threads=False)
    replies.write(b"\n" + GREETING)
    service = Service()
    while requests.peek(1):
        method, arguments = pickle.load(requests)
        for reply in _replies(service, method, arguments):
            pickle.dump(reply, replies)
            replies.flush()


def _replies(service: Service, method: str, arguments: tuple[Any, ...]) -> Iterator[Any]:
    try:
        yield from getattr(service, method)(*arguments)
    except CommandError as error:
        yield error
    except (AclError, BackendError) as error:
        yield CommandError(str(error))


def _passed(case: Case, judged: runner.Judged) -> Outcome:
    if case.status:
        return Outcome.REFUSED
    if judged == "values":
        return Outcome.VALUES
    if judged == "no reference":
        return Outcome.NO_REFERENCE
    return Outcome.TOO_LARGE if runner.is_too_large(case) else Outcome.STATUS_ONLY


def _types(signature: Signature) -> list[str]:
    return [parameter.ctype.removeprefix("const ") for parameter in signature.parameters]


def _one_line(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip()


def _set_alarm(seconds: int) -> None:
    if hasattr(signal, "alarm"):
        signal.alarm(seconds)
