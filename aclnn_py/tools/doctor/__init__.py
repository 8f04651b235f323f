"""`aclnn-py doctor`: is this machine ready, and if not, what must be mended first?"""

from __future__ import annotations

import argparse

from aclnn_py.tools import options, output

SUMMARY = "check the driver, CANN and each chip, and say what to fix"
EXAMPLE = "aclnn-py doctor --backend npu"

_TIMEOUT = 45


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_timeout(parser, _TIMEOUT, "step")


def run(args: argparse.Namespace) -> int:
    from aclnn_py.tools.doctor import display
    from aclnn_py.tools.doctor.examination import examine

    with output.progress() as show_step:
        report = examine(args.backend, args.soc, args.timeout, show_step)
    if args.json:
        output.print_json("doctor", display.json_fields(report))
    else:
        display.print_report(report)
    return output.exit_status(report.ok, report.interrupted)
