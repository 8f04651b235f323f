"""`aclnn-py bench`: the latency and throughput of operators, and the bandwidth of links."""

from __future__ import annotations

import argparse

from aclnn_py.tools import options
from aclnn_py.tools.output import UsageError

SUMMARY = "time operators, copies and links, and find a slow card"
EXAMPLE = """\
aclnn-py bench --backend npu --device all --dtype bfloat16
aclnn-py bench --op addbmm,copy
aclnn-py bench --links
aclnn-py bench --cases my_cases.jsonl"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_operator_filter(parser)
    options.add_devices(parser, "0, or with --links all")
    subject = parser.add_mutually_exclusive_group()
    options.add_case_files(subject, "time the cases of these files or folders instead")
    subject.add_argument(
        "--links",
        action="store_true",
        help="time and verify copies between the host and the cards, and from card to card",
    )
    add(
        "--dtype",
        type=options.dtype_name,
        choices=["float32", "float16", "bfloat16"],
        help="the operators' dtype (default: float32)",
    )
    add(
        "--size",
        type=str.lower,
        choices=["small", "large"],
        help="default: large on a chip, else small",
    )
    add(
        "--repeat",
        type=options.positive_int,
        metavar="N",
        help="how many calls each figure rests on (default: 20, or with --links 5)",
    )
    options.add_timeout(parser, 60, "call")


def run(args: argparse.Namespace) -> int:
    from aclnn_py.tools.bench import links, operators

    for subject, others in (("links", ("op", "dtype")), ("cases", ("dtype", "size"))):
        for other in others:
            if getattr(args, subject) and getattr(args, other):
                raise UsageError(f"--{other} has no meaning with --{subject}")
    return links.run(args) if args.links else operators.run(args)
