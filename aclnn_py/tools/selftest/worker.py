"""What the process that touches the device does."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator

from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import (
    AclError,
    MissingHeaderError,
    MissingLibraryError,
    MissingSymbolError,
)
from aclnn_py.conformance import runner
from aclnn_py.conformance.renaming import OurNames
from aclnn_py.emulator import plugins
from aclnn_py.operators.kit.sampling import catalog
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools.selftest.model import Outcome, Target, Verdict
from aclnn_py.tools.workers.serving import HOST_SECONDS, announce, describe_exception


class Service:
    def open(self, target: Target, from_files: bool) -> Iterator[None]:
        """Does all that is slow, so that the time limit is for the cases alone."""
        self._target, self._from_files = target, from_files
        self._devices: dict[str | None, OurNames] = {}
        plugins.load_plugins()
        self._device(target.chip.soc).tensor([0])
        yield None

    def run(self, cases: list[Case]) -> Iterator[Verdict]:
        for case in cases:
            verdict = self._judge(case)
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

    def _device(self, soc: str | None) -> OurNames:
        target = self._target
        soc = (soc or target.soc) if target.backend == "emulator" else None
        if soc not in self._devices:
            self._devices[soc] = OurNames(target.index, target.backend, soc)
        return self._devices[soc]

    def _judge(self, case: Case) -> Verdict:
        try:
            device = self._device(case.soc)
            if device.has_other_types(case.op):
                declared = device.signature(case.op)
                return Verdict(Outcome.OTHER_SIGNATURE, f"it is declared as {declared}")
            return Verdict(_passed(case, runner.run_case(device, case, _on_stage)))
        except (MissingSymbolError, MissingHeaderError) as error:
            return Verdict(Outcome.NOT_INSTALLED, str(error).split("\n")[0])
        except MissingLibraryError as error:
            return Verdict(Outcome.NO_LIBRARY, str(error))
        except runner.WrongStatus as error:
            return Verdict(Outcome.WRONG_STATUS, str(error))
        except (runner.LaunchFailed, AclError) as error:
            return Verdict(Outcome.FAULT, str(error))
        except runner.WrongValue as error:
            return Verdict(Outcome.WRONG_VALUE, str(error))
        except runner.ReferenceFailed as error:
            is_excused = self._from_files and case.op not in catalog.user_samples
            detail = f"in the reference: {describe_exception(error.__cause__ or error)}"
            return Verdict(Outcome.NO_REFERENCE if is_excused else Outcome.ERROR, detail)
        except (Exception, SystemExit) as error:
            return Verdict(Outcome.ERROR, describe_exception(error))


def _on_stage(stage: runner.Stage) -> None:
    """--timeout is for the device. What the host computes has a limit of its own."""
    announce(stage, 0 if stage == "running" else HOST_SECONDS)


def _passed(case: Case, judged: runner.Judged) -> Outcome:
    if case.status:
        return Outcome.REFUSED
    if case.fault:
        return Outcome.EXPECTED_FAULT
    if judged == "values":
        return Outcome.VALUES
    if judged == "no reference":
        return Outcome.NO_REFERENCE
    return Outcome.TOO_LARGE if runner.is_too_large(case) else Outcome.STATUS_ONLY
