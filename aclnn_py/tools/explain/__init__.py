"""`aclnn-py explain`: what a status means, and its usual causes."""

from __future__ import annotations

import argparse
import re
from typing import Any

from aclnn_py.abi import names
from aclnn_py.abi.status import Status
from aclnn_py.tools import output
from aclnn_py.tools.explain.meanings import BLAME, MEANINGS, PARTS
from aclnn_py.tools.output import UsageError, say

SUMMARY = "say what a status means, and its usual causes"
EXAMPLE = """\
aclnn-py explain 161002
aclnn-py explain ACLNN_ERR_INNER_NULLPTR"""

_LOGS = "CANN's own text is in AclError.detail, and its log is under ~/ascend/log."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("status", metavar="STATUS", help="a number (decimal or 0x hex) or a name")


def run(args: argparse.Namespace) -> int:
    facts = explanation(_parse(args.status))
    if args.json:
        output.print_json("explain", {"ok": facts["known"], **facts})
    else:
        _print(facts)
    return 0 if facts["known"] else 1


def explanation(number: int) -> dict[str, Any]:
    status = next((each for each in Status if each == number), None)
    known = status is not None
    return {
        "status": number,
        "known": known,
        "name": None if status is None else status.name,
        "cann_name": None if status is None else cann_name(status),
        "meaning": _from_range(number) if status is None else MEANINGS[status].text,
        "causes": [] if status is None else list(MEANINGS[status].causes),
    }


def cann_name(status: Status) -> str:
    """As CANN's headers spell it."""
    if status is Status.SUCCESS:
        return "ACL_SUCCESS"
    if status.name.startswith(("ACL_", "RT_")):
        return f"ACL_ERROR_{status.name.removeprefix('ACL_')}"
    return f"ACLNN_ERR_{status.name}"


def _parse(text: str) -> int:
    typed = text.strip().upper()
    if re.fullmatch(r"-?[0-9]{1,10}", typed):
        return int(typed)
    if re.fullmatch(r"0X[0-9A-F]{1,8}", typed):
        return int(typed, 16)
    by_name = {"ACLNN_SUCCESS": Status.SUCCESS, "ACL_ERROR_NONE": Status.SUCCESS}
    by_name |= {name: each for each in Status for name in (each.name, cann_name(each))}
    name = re.sub(r"[ -]", "_", typed)
    if name in by_name:
        return int(by_name[name])
    if re.fullmatch(r"E[0-9A-Z][0-9]{4}", typed):
        raise UsageError(f"{text!r} labels a message in CANN's log; give the six-digit status")
    hint = names.did_you_mean(name, by_name) or "; give one such as 161002 or PARAM_INVALID"
    raise UsageError(f"{text!r} is neither a status's number nor its name{hint}")


def _from_range(number: int) -> str:
    blame, part = BLAME.get(number // 100_000), PARTS.get(number // 1000 % 100)
    if blame is None:
        return "CANN's statuses have six digits and start with 1, 2, 3 or 5, so this is not one."
    return f"Its range suggests {blame}" + (f", reported by {part}." if part else ".")


def _print(facts: dict[str, Any]) -> None:
    if not facts["known"]:
        say(f"{facts['status']} is not a status that we know.", output.HEADING)
        say(facts["meaning"])
        return
    say(f"{facts['status']} {facts['name']} ({facts['cann_name']})", output.HEADING)
    say(facts["meaning"])
    say()
    if facts["status"]:
        say("Usual causes", output.HEADING)
    output.print_table([], [["-", cause] for cause in facts["causes"]])
    if facts["status"]:
        say()
        say(_LOGS)
