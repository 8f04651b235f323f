"""The results as text and as JSON."""

from __future__ import annotations

import collections
from collections.abc import Iterable
from typing import Any

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.operators.kit.sampling.case import MAX_ELEMENTS
from aclnn_py.tools import output
from aclnn_py.tools.case_files import print_unusable
from aclnn_py.tools.output import Styled, counted, listed, say
from aclnn_py.tools.selftest.model import GROUPS, Outcome, Results, Target, Trial
from aclnn_py.tools.workers.serving import HOST_SECONDS

_SHOWN_FAILURES = 20
_SHOWN_NAMES = 30
_PASSED_BY = {
    Outcome.VALUES: "values match the float64 reference",
    Outcome.REFUSED: "refused with the expected status",
    Outcome.EXPECTED_FAULT: "ran, and faulted as expected",
    Outcome.STATUS_ONLY: "status only: the case does not ask for values",
    Outcome.TOO_LARGE: f"status only: too large to run (over {MAX_ELEMENTS:,} elements)",
    Outcome.NO_REFERENCE: "ran, but with no reference to judge the values",
    Outcome.SLOW_REFERENCE: f"ran, but the reference took over {HOST_SECONDS} s",
}
_UNJUDGED = {
    "no_samples": "Could not judge (no samples and no reference)",
    "no_reference": "Could not judge the values (no reference)",
    "not_installed": "Skipped, because the installed CANN lacks them",
    "not_emulated": "Skipped, because they are neither emulated nor installed",
    "other_signature": "Skipped, because the installed CANN gives them other parameters",
}


def print_report(results: Results) -> None:
    survey = results.survey
    if survey.emulated:
        output.emulator_notice(survey.reason)
    else:
        say(f"Backend {survey.backend}: {survey.reason}")
    if chip_from_soc(survey.soc) is None:
        say(f"{survey.soc} is not a chip that we know; it is held to the 910B's rules.")
    _print_cases("Known differences", results.having("known_differences"), output.DOUBTFUL)
    _print_cases("Failures", results.having("failed"), output.BAD)
    say()
    _print_counts(results)
    for reason, operators in unjudged_operators(results).items():
        if operators:
            rest = "; --json lists them all" if len(operators) > _SHOWN_NAMES else ""
            say(f"{_UNJUDGED[reason]}: {listed(operators, _SHOWN_NAMES)}{rest}", output.DOUBTFUL)
    if results.for_other_chips:
        say(f"Skipped {counted(results.for_other_chips, 'case')} for another chip.")
    print_unusable(results.unusable)
    if not_run := _outcomes(trial for _, trial in results.having("skipped"))[Outcome.NOT_RUN]:
        say(f"The run ended before it reached {counted(not_run, 'case')}.", output.DOUBTFUL)
    for problem in results.problems:
        say(f"Problem: {problem}", output.BAD)
    _print_conclusion(results)


def as_json(results: Results) -> dict[str, Any]:
    totals = _counts([trial for trials in results.trials.values() for trial in trials])
    if unusable := collections.Counter(each.outcome for each in results.unusable):
        totals["outcomes"] |= unusable
        totals["cases"] += unusable.total()
        totals["skipped"] += unusable.total()
    return {
        "ok": results.ok,
        **results.survey.json_fields(),
        "ran": results.source,
        "rounds": results.rounds,
        "seconds": round(results.seconds, 3),
        "interrupted": results.interrupted,
        "totals": {**totals, "for_other_chips": results.for_other_chips},
        "devices": [
            {"soc": target.soc, "device": target.index, **_counts(trials)}
            for target, trials in results.trials.items()
        ],
        "failures": [_describe(*pair) for pair in results.having("failed")],
        "known_differences": [_describe(*pair) for pair in results.having("known_differences")],
        "unjudged_operators": unjudged_operators(results),
        "problems": results.problems,
        "unusable_cases": [each._asdict() for each in results.unusable],
        "notes": results.notes,
    }


def unjudged_operators(results: Results) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {reason: set() for reason in _UNJUDGED}
    found["no_samples"].update(results.without_samples)
    for trials in results.trials.values():
        for trial in trials:
            found.get(trial.verdict.outcome.value, set()).add(trial.case.op)
    found["not_emulated"] = {each.op for each in results.unusable if each.outcome == "not_emulated"}
    return {reason: sorted(operators) for reason, operators in found.items()}


def _print_cases(heading: str, pairs: list[tuple[Target, Trial]], style: str) -> None:
    if not pairs:
        return
    say()
    say(f"{heading}: {len(pairs):,}", output.HEADING)
    # When not all are shown, each operator's first comes before any second.
    seen: collections.Counter[str] = collections.Counter()
    ranked = []
    for target, trial in pairs:
        seen[trial.case.op] += 1
        ranked.append((seen[trial.case.op], target, trial))
    for _, target, trial in sorted(ranked, key=lambda row: row[0])[:_SHOWN_FAILURES]:
        say()
        say(f"{trial.verdict.outcome.words.upper()}: {trial.case.op} on {target}", style)
        often = f" (in {trial.bad_runs:,} of {trial.runs:,} runs)" if trial.runs > 1 else ""
        say(trial.title + often, indent=2)
        say(trial.verdict.detail, indent=2)
        if trial.replay:
            output.say_unbroken(f"Replay: {trial.replay}", indent=2)
    if len(pairs) > _SHOWN_FAILURES:
        say()
        say(f"{len(pairs) - _SHOWN_FAILURES:,} more are saved beside these; --json lists them all.")
        tally = [f"{name} {count}" for name, count in seen.most_common()]
        say(f"By operator: {listed(tally, _SHOWN_NAMES)}")


def _print_counts(results: Results) -> None:
    rows: list[list[str | Styled]] = []
    for target, trials in results.trials.items():
        counts = _counts(trials)
        cells: list[str | Styled] = [f"{counts[key]:,}" for key in ("operators", *GROUPS)]
        if counts["failed"]:
            cells[2] = Styled(f"{counts['failed']:,}", output.BAD)
        rows.append([str(target), *cells])
    if rows:
        headings = ["Device", "Operators", "Passed", "Failed", "Known diff.", "Skipped"]
        output.print_table(headings, rows, right=range(1, 6))
        say()
    passed = _outcomes(trial for _, trial in results.having("passed"))
    if passed:
        ways = [[f"{passed[each]:,}", words] for each, words in _PASSED_BY.items() if passed[each]]
        output.print_table([], ways, right=[0])
        say()


def _print_conclusion(results: Results) -> None:
    failed, passed = len(results.having("failed")), len(results.having("passed"))
    rounds = f", {counted(results.rounds, 'full round')}" if results.rounds != 1 else ""
    say(f"Asked for: {results.source}. Took {results.seconds:.1f} s{rounds}.")
    word = "INTERRUPTED" if results.interrupted else "OK" if results.ok else "FAILED"
    where = " on the emulator, not on an NPU" if results.survey.emulated else ""
    style = output.GOOD if results.ok else output.BAD
    verdict = f"{word}: {passed:,} passed and {failed:,} failed{where}"
    if known := len(results.having("known_differences")):
        verdict += f"; {counted(known, 'known difference')}"
    if skipped := len(results.having("skipped")) + results.for_other_chips + len(results.unusable):
        verdict += f"; {skipped:,} skipped"
    say(f"{verdict}.", style)


def _outcomes(trials: Iterable[Trial]) -> collections.Counter[Outcome]:
    return collections.Counter(trial.verdict.outcome for trial in trials)


def _counts(trials: list[Trial]) -> dict[str, Any]:
    outcomes = _outcomes(trials)
    groups = dict.fromkeys(GROUPS, 0)
    for outcome, count in outcomes.items():
        groups[outcome.group] += count
    judged = {trial.case.op for trial in trials if trial.verdict.outcome.group != "skipped"}
    return {
        "cases": len(trials),
        "runs": sum(trial.runs for trial in trials),
        "operators": len(judged),
        **groups,
        "outcomes": {outcome.value: count for outcome, count in outcomes.items()},
    }


def _describe(target: Target, trial: Trial) -> dict[str, Any]:
    return {
        "op": trial.case.op,
        "soc": target.soc,
        "device": target.index,
        "place": trial.place,
        "why": trial.case.why,
        "outcome": trial.verdict.outcome.value,
        "detail": trial.verdict.detail,
        "runs": trial.runs,
        "bad_runs": trial.bad_runs,
        "saved_as": trial.saved_as,
        "replay": trial.replay,
    }
