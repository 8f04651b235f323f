"""`aclnn-py doctor`: is this machine ready, and if not, what must be mended first?"""

from __future__ import annotations

import argparse

from aclnn_py.tools import output
from aclnn_py.tools.doctor import display
from aclnn_py.tools.doctor.examination import examine

SUMMARY = "check the driver, CANN and each chip, and say what to fix"
EXAMPLE = "aclnn-py doctor --backend npu"

_DEFAULT_TIMEOUT, _LONGEST_TIMEOUT = 45, 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=_DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"how long one step may take before it counts as hung (default {_DEFAULT_TIMEOUT})",
    )


def run(args: argparse.Namespace) -> int:
    with output.progress() as show_step:
        report = examine(args.backend, args.soc, args.timeout, show_step)
    if args.json:
        output.print_json("doctor", display.json_fields(report))
    else:
        display.print_report(report)
    return 1 if report.first_failure else 0


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text)) <= _LONGEST_TIMEOUT:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give seconds above 0 and up to {_LONGEST_TIMEOUT}")
