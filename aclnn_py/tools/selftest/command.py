"""The options of `aclnn-py selftest`, and the course of a run."""

from __future__ import annotations

import argparse
import os
import time
from typing import TYPE_CHECKING

from aclnn_py.tools import options, output
from aclnn_py.tools.output import CommandError, UsageError

if TYPE_CHECKING:
    from aclnn_py.tools.selftest.lane import Lane
    from aclnn_py.tools.selftest.model import Results

SUMMARY = "check every operator's values and refusals on each device"
EXAMPLE = """\
aclnn-py selftest --backend npu --junit selftest.xml
aclnn-py selftest --op core --duration 30m
aclnn-py selftest --cases my_cases.jsonl"""

_TIMEOUT = 60.0
_REFRESH_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_operator_filter(parser)
    add(
        "--all",
        action="store_true",
        help="run every sample on the emulator too, where the default is one for each dtype",
    )
    options.add_devices(parser, "every real device, or emulated device 0")
    options.add_case_files(
        parser, "run case files, atk_*.json files or folders of them, not the built-in samples"
    )
    add(
        "--plugin",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module or .py file that registers operators; may be repeated",
    )
    length = parser.add_mutually_exclusive_group().add_argument
    length("--repeat", type=options.positive_int, default=1, metavar="N", help="run N rounds")
    length("--duration", type=options.seconds, metavar="TIME", help="repeat for 90s, 10m, 2h ...")
    options.add_timeout(parser, _TIMEOUT, "case")
    add("--junit", metavar="FILE", help="also write the results as JUnit XML")
    add(
        "--save",
        default="aclnn-py-failures",
        metavar="FOLDER",
        help="for failed cases (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    from aclnn_py.tools.selftest import junit, planning, report

    started = time.monotonic()
    environment = _worker_environment(args.plugin)
    if args.junit is not None:
        # Now, rather than after hours of burn-in; and no earlier run's report stays behind.
        _write(args.junit, b"", UsageError)
    with output.progress() as update:
        update("opening the backend")
        results = planning.plan(args, environment)
    _run_lanes(args, results, environment)
    results.seconds = time.monotonic() - started
    judged = any(results.having(group) for group in ("passed", "failed", "known_differences"))
    if not judged and results.ok:
        results.problems.append("no case could be judged")
    if args.junit is not None:
        _write(args.junit, junit.as_junit(results), CommandError)
    if args.json:
        output.print_json("selftest", report.as_json(results))
    else:
        report.print_report(results)
    return output.exit_status(results.ok, results.interrupted)


def _run_lanes(args: argparse.Namespace, results: Results, environment: dict[str, str]) -> None:
    from aclnn_py.tools.selftest.lane import Lane, Limits
    from aclnn_py.tools.selftest.saving import Saver

    limits = Limits(args.timeout, args.repeat, args.duration, bool(args.cases))
    saver = Saver(args, _TIMEOUT)
    lanes = [
        Lane(target, trials, limits, environment, saver.save)
        for target, trials in results.trials.items()
        if trials
    ]
    for lane in lanes:
        lane.start()
    try:
        _wait(lanes, args.duration, args.repeat * sum(map(len, results.trials.values())))
    except KeyboardInterrupt:
        results.interrupted = True
    finally:
        for lane in lanes:
            lane.stop()
        for lane in lanes:
            lane.join(5)
    results.problems += [problem for lane in lanes for problem in lane.problems]
    results.rounds = min((lane.rounds for lane in lanes), default=0)


def _wait(lanes: list[Lane], duration: float | None, total_runs: int) -> None:
    started = time.monotonic()
    with output.progress(duration or total_runs) as update:
        while running := [lane for lane in lanes if lane.is_alive()]:
            runs, failures = sum(lane.runs for lane in lanes), sum(lane.failures for lane in lanes)
            completed = min(time.monotonic() - started, duration) if duration else runs
            update(f"{runs:,} run, {failures:,} failed; {running[0].operator}", completed)
            time.sleep(_REFRESH_SECONDS)


def _worker_environment(plugins: list[str]) -> dict[str, str]:
    from aclnn_py.emulator.plugins import VARIABLE, variable_with

    try:
        named = {VARIABLE: variable_with(plugins)} if plugins else {}
    except ValueError as error:
        raise UsageError(str(error)) from None
    # Each device has a worker, and samples are too small to gain from threads.
    return {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **os.environ, **named}


def _write(path: str, content: bytes, failure: type[CommandError]) -> None:
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise failure(f"cannot write --junit {path!r}: {error.strerror}") from None
