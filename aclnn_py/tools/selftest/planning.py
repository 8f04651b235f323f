"""Decides which cases run on which devices."""

from __future__ import annotations

import argparse
import functools
from collections.abc import Iterator, Mapping, Sequence

from aclnn_py.abi.chips import CHIPS, Chip, parse_chip
from aclnn_py.abi.names import CORE_OPERATORS
from aclnn_py.binding.loading.backend import requested_soc
from aclnn_py.conformance.casefile import NumberedCase
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.catalog import cases_of, sampled_operators, set_user_samples
from aclnn_py.tools import options
from aclnn_py.tools.case_files import CaseFiles
from aclnn_py.tools.output import counted
from aclnn_py.tools.selftest.model import Results, Target, Trial
from aclnn_py.tools.workers.cards import survey_backend
from aclnn_py.tools.workers.machine import Survey


def plan(args: argparse.Namespace, environment: Mapping[str, str]) -> Results:
    """Results in which nothing has run yet. Only a worker loads libraries and plugins."""
    survey, files = survey_backend(args, environment)
    targets = _targets(survey, requested_soc(args.soc), args.device)
    if args.cases:
        return _plan_cases(survey, targets, files)
    return _plan_samples(survey, targets, args)


def _targets(survey: Survey, soc: str | None, devices: Sequence[str]) -> list[Target]:
    socs = [chip.soc for chip in CHIPS] if survey.in_process and soc is None else [survey.soc]
    # Emulated devices are all alike.
    indices = options.chosen_devices(devices, survey.device_count, not survey.emulated)
    return [Target(survey.backend, name, at, survey.emulated) for name in socs for at in indices]


def _plan_samples(survey: Survey, targets: list[Target], args: argparse.Namespace) -> Results:
    operators = options.chosen_operators(args.op, survey.operators)
    for name, registered in survey.samples.items():
        set_user_samples(name, registered)
    # Edge cases are worth their time on a chip, or for a plugin; our kernels have passed them.
    is_brief = survey.emulated and not (args.all or args.op or args.plugin)

    @functools.cache
    def samples_on(chip: Chip) -> list[NumberedCase]:
        cases: list[Case] = []
        for name in operators:
            samples = cases_of(name, chip)
            cases += _covering(samples) if is_brief and name not in CORE_OPERATORS else samples
        return [NumberedCase(f"sample {case.seed}", case) for case in cases]

    trials = {
        target: [Trial(case, place) for place, case in samples_on(target.chip)]
        for target in targets
    }
    without_samples = sorted(set(operators) - set(sampled_operators()))
    sampled = counted(len(operators) - len(without_samples), "operator")
    source = (
        f"each dtype of {sampled} (--all has more)" if is_brief else f"all samples of {sampled}"
    )
    return Results(survey, trials, source, without_samples)


def _covering(samples: list[Case]) -> Iterator[Case]:
    """The samples that bring a new status, or a new dtype for the first tensor or for any."""
    seen: set[object] = set()
    for case in samples:
        dtypes = [tensor.spec.acl_dtype for tensor in case.tensors()] if case.values else []
        features = {case.status, tuple(dtypes[:1]), *dtypes}
        if not features <= seen:
            seen |= features
            yield case


def _plan_cases(survey: Survey, targets: list[Target], files: CaseFiles) -> Results:
    cases = files.cases
    operators = {each.case.op for each in cases}
    trials: dict[Target, list[Trial]] = {target: [] for target in targets}
    for_other_chips = 0
    for place, case in cases:
        family = case.soc and parse_chip(case.soc).family
        suitable = [target for target in targets if family in (None, target.chip.family)]
        for_other_chips += not suitable
        for target in suitable:
            trials[target].append(Trial(case, place))
    source = f"{counted(len(cases), 'case')} of {counted(len(operators), 'operator')} from files"
    used = {target: some for target, some in trials.items() if some}
    return Results(survey, used, source, [], for_other_chips, files.unusable, files.notes)
