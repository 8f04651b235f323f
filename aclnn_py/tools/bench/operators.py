"""`bench` on the built-in workloads, or on the cases of files."""

from __future__ import annotations

import argparse
from typing import Any

from aclnn_py.abi.chips import chip_from_soc, parse_chip
from aclnn_py.conformance import runner
from aclnn_py.conformance.casefile import Unusable
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools import options, output
from aclnn_py.tools.bench import peers
from aclnn_py.tools.bench.workloads import BUILT_IN
from aclnn_py.tools.card_reports import backend_notice, conclude
from aclnn_py.tools.case_files import CaseFiles, print_unusable
from aclnn_py.tools.output import Styled, say
from aclnn_py.tools.workers.cards import Cards, survey_backend
from aclnn_py.tools.workers.machine import Survey

DEFAULT_REPEAT = 20
# The inputs are drawn on the host, as float64.
MAX_CASE_ELEMENTS = 1 << 29


def run(args: argparse.Namespace) -> int:
    survey, files = survey_backend(args)
    indices = options.chosen_devices(args.device, survey.device_count, all_by_default=False)
    size = args.size or ("small" if survey.emulated else "large")
    repeat, dtype = args.repeat or DEFAULT_REPEAT, args.dtype or "float32"
    jobs, unusable = _jobs(args, survey, files)
    results: list[dict[str, Any]] = []
    cards = Cards("aclnn_py.tools.bench.worker:Timer", survey, indices, args.timeout)
    with cards, output.progress(len(jobs)) as update:
        for done, (label, work) in enumerate(jobs):
            update(label["name"], done)
            job = peers.Job(work, dtype, size, repeat)
            figures = peers.time_side_by_side(cards, job, cards.all)
            rows = {card: label | {"device": card.index} | each for card, each in figures.items()}
            results += rows.values()
            for card, ratio in peers.find_slow(cards, job, figures).items():
                rows[card]["times_slower"] = round(ratio, 2)
    slow = sorted({each["device"] for each in results if "times_slower" in each})
    problems = cards.problems if jobs else ["no case could be timed"]
    has_failed = slow or problems or any(each["error"] for each in results)
    report = {
        "ok": not (has_failed or cards.interrupted),
        **survey.json_fields(),
        "device": indices[0] if len(indices) == 1 else None,
        "devices": indices,
        "dtype": None if args.cases else dtype,
        "size": None if args.cases else size,
        "repeat": repeat,
        "interrupted": cards.interrupted,
        "results": results,
        "slow_devices": slow,
        "unusable_cases": [each._asdict() for each in unusable],
        "notes": files.notes,
        "problems": problems,
    }
    if args.json:
        output.print_json("bench", report)
    else:
        _print(survey, report, unusable)
    return output.exit_status(report["ok"], cards.interrupted)


def _jobs(
    args: argparse.Namespace, survey: Survey, files: CaseFiles
) -> tuple[list[tuple[dict[str, Any], str | Case]], list[Unusable]]:
    if not args.cases:
        names = options.chosen_operators(args.op, list(BUILT_IN))
        return [({"name": name}, name) for name in names], []
    jobs: list[tuple[dict[str, Any], str | Case]] = []
    unusable = list(files.unusable)
    for place, case in files.cases:
        if reason := _why_not_timed(case, survey.soc):
            unusable.append(Unusable(place, case.op, "not_timed", reason))
        else:
            jobs.append(({"name": case.op, "place": place}, case))
    return jobs, unusable


def _why_not_timed(case: Case, soc: str) -> str:
    chip = chip_from_soc(soc)
    if case.status or case.fault:
        return "it is meant to fail"
    if case.soc and chip and parse_chip(case.soc).family != chip.family:
        return f"it is for {case.soc}"
    if runner.element_count(case) > MAX_CASE_ELEMENTS:
        return f"its tensors have over {MAX_CASE_ELEMENTS:,} elements"
    return ""


def _print(survey: Survey, report: dict[str, Any], unusable: list[Unusable]) -> None:
    backend_notice(survey, "These times are this CPU's, and say nothing about a chip.")
    results, indices = report["results"], report["devices"]
    which = f"device{'s' * (len(indices) > 1)} {', '.join(map(str, indices))}"
    say(", ".join(filter(None, [f"{survey.soc} {which}", report["dtype"]])), output.HEADING)
    rows: list[list[str | Styled]] = []
    for result in results:
        if len(indices) == 1:
            rows.append([result["name"], result.get("shape", ""), *_cells(result)])
        else:
            name = result["name"] if result["device"] == indices[0] else ""
            mark = Styled("SLOW" if "times_slower" in result else "", output.BAD)
            rows.append([name, str(result["device"]), *_cells(result), mark])
    headings = ["Operation", "Shape", "Latency", "Throughput"]
    if len(indices) > 1:
        headings = ["Operation", "Device", *headings[2:], ""]
    output.print_table(headings, rows, right=[2, 3])
    say()
    calls = output.counted(report["repeat"], "call")
    say(f"Timed with events: the median of {calls} alone, and {calls} in a row.")
    print_unusable(unusable)
    for result in results:
        where = f"{result.get('place', result['name'])} on device {result['device']}"
        if result["error"]:
            say(f"{where}: {result['error']}", output.BAD)
        elif ratio := result.get("times_slower"):
            say(f"{where}: {ratio:g} times as long as its peers, again and again", output.BAD)
    failed = sorted({each["device"] for each in results if each["error"]})
    verdicts = [f"device {index} is slower than its peers" for index in report["slow_devices"]]
    verdicts += [f"something did not run on device {index}" for index in failed]
    fine = "no card is slower than its peers" if len(indices) > 1 else f"{len(results):,} timed"
    conclude(report, "; ".join(verdicts) or fine)


def _cells(result: dict[str, Any]) -> list[str | Styled]:
    if result["error"]:
        return ["", Styled("failed", output.BAD)]
    speed = result["throughput"]
    throughput = f"{speed:,.{1 if speed < 1000 else 0}f} {result['unit']:7}" if speed else "-"
    return [f"{result['latency_us']:,.0f} us", throughput]
