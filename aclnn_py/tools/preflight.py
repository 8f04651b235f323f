"""`aclnn-py preflight`: will this job run on Ascend, and will it fit?"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from aclnn_py.tools import emulate, options, output
from aclnn_py.tools.output import CommandError, UsageError

if TYPE_CHECKING:
    from aclnn_py.emulator.dropin.environment import Variables

SUMMARY = "say whether a job will run on each chip, and whether it will fit"
EXAMPLE = """\
aclnn-py preflight --soc Ascend910B4 -- python train.py --steps 2
aclnn-py preflight --world-size 64 -- python train_fsdp.py --steps 2"""

_CARDS_IN_A_SERVER = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--soc",
        action="extend",
        type=options.comma_separated,
        metavar="CHIP",
        help="families or full SoC names (default: 910B,950)",
    )
    add(
        "--memory",
        type=options.byte_size,
        metavar="SIZE",
        help="each card's memory, such as 64GiB (default: the chip's)",
    )
    add(
        "--world-size",
        type=options.positive_int,
        metavar="N",
        help="run only the first of N ranks",
    )
    emulate.add_job_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from aclnn_py.emulator.collectives.api import MAX_RANKS
    from aclnn_py.tools.jobs.verdict import print_verdict

    command = emulate.command_of(args)
    if not command:
        raise UsageError(f"give a command to run, as in: {EXAMPLE.splitlines()[0]}")
    if (args.world_size or 0) > MAX_RANKS:
        raise UsageError(f"--world-size is {args.world_size}; HCCL has at most {MAX_RANKS} ranks")
    reports = []
    for soc, memory in _cards(args.soc, args.memory).items():
        reports.append(_judge(soc, memory, command, args))
        if interrupted := reports[-1]["ending"] == "was interrupted":
            break
    ok = all(report["ok"] for report in reports)
    if args.json:
        output.print_json("preflight", {"ok": ok, "interrupted": interrupted, "chips": reports})
    else:
        print_verdict(reports)
    return output.exit_status(ok, interrupted)


def _cards(names: Sequence[str] | None, memory: int | None) -> dict[str, int]:
    from aclnn_py.abi.chips import CHIPS, parse_chip

    if not names and (chosen := os.environ.get("ACLNN_PY_SOC", "").strip()):
        names = [chosen]
    try:
        chips = list(map(parse_chip, names)) if names else CHIPS
    except ValueError as error:
        raise UsageError(str(error)) from None
    cards = {chip.soc: memory or chip.memory or 0 for chip in chips}
    if unknown := [soc for soc, size in cards.items() if not size]:
        raise UsageError(f"the memory of the {unknown[0]} is not known; give it with --memory")
    return cards


def _judge(soc: str, memory: int, command: list[str], args: argparse.Namespace) -> dict[str, Any]:
    import tempfile
    from pathlib import Path

    from aclnn_py.emulator.dropin import DropInError, launcher
    from aclnn_py.emulator.dropin.environment import Options
    from aclnn_py.emulator.watch import Orders
    from aclnn_py.tools.jobs.report import chip_report
    from aclnn_py.tools.jobs.running import run_job

    devices = args.devices
    if args.world_size and devices is None:
        devices = min(args.world_size, _CARDS_IN_A_SERVER)
    try:
        variables = launcher.prepare(Options(soc, devices, memory, args.plugin), command)
    except ValueError as error:
        raise UsageError(str(error)) from None
    except DropInError as error:
        raise CommandError(str(error)) from None
    if args.world_size:
        variables |= _first_rank(args.world_size, devices)
    with tempfile.TemporaryDirectory(prefix="aclnn-py-") as folder:
        variables |= Orders(folder, "1", str(args.world_size or "")).variables()
        sys.stdout.flush()
        try:
            ending = run_job(command, variables, stdout=2)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"cannot run {command[0]!r}: {cause}") from None
        fatal = ["refused", "not_emulated", *args.fail_on]
        report = chip_report(Path(folder), soc, memory, ending, fatal)
    return report | {"ok": bool(report["ok"] and report["fits"] and report["processes"])}


def _first_rank(world_size: int, devices: int) -> Variables:
    """What torchrun would set. Nothing listens at the address."""
    return {
        **dict.fromkeys(("RANK", "LOCAL_RANK", "GROUP_RANK"), "0"),
        "WORLD_SIZE": str(world_size),
        "LOCAL_WORLD_SIZE": str(devices),
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": "29500",
    }
