"""The `aclnn-py` command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    from aclnn_py.tools import emulate

    parser = argparse.ArgumentParser(prog="aclnn-py")
    commands = parser.add_subparsers(required=True)
    emulate.add_arguments(commands.add_parser("emulate", help=emulate.SUMMARY))
    status: int = emulate.run(parser.parse_args(argv))
    return status
