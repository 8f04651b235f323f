"""`aclnn-py explain`: what a status or a message's code means, or those of a whole log."""

from __future__ import annotations

import argparse
import os
import re
import sys

from aclnn_py.abi import names, text
from aclnn_py.tools import output
from aclnn_py.tools.explain import catalog, logs
from aclnn_py.tools.explain.catalog import Explanation
from aclnn_py.tools.output import UsageError, say

SUMMARY = "say what a status, a code or a log means, and what to try"
EXAMPLE = """\
aclnn-py explain 161002
aclnn-py explain EZ1001
aclnn-py explain train.log"""

_LOGS = "CANN's own text is in AclError.detail, and its log is under ~/ascend/log."
_EXPLAINED_IN_FULL = 4
_ROLES = {
    "cause": "Then",
    "consequence": "Often a consequence",
    "label": "Passes another error on",
    "harmless": "Usually harmless",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="STATUS|CODE|LOG",
        help="a number (decimal or 0x hex), a name, a code such as EZ1001, a log's path, a "
        "message in quotes, or - for standard input",
    )


def run(args: argparse.Namespace) -> int:
    explanation = _look_up(args.subject)
    if explanation is None:
        return _explain_log(args.subject, args.json)
    if args.json:
        output.print_json("explain", {"ok": explanation.known, **explanation._asdict()})
    else:
        _print(explanation)
        if explanation.known and explanation.status:
            say()
            say(_LOGS)
    return 0 if explanation.known else 1


def _look_up(subject: str) -> Explanation | None:
    typed = subject.strip().upper()
    if re.fullmatch(r"-?[0-9]{1,10}", typed):
        return catalog.explain_status(int(typed))
    if re.fullmatch(r"0X[0-9A-F]{1,8}", typed):
        return catalog.explain_status(int(typed, 16))
    if catalog.is_message_code(code := typed.strip("[]():")):
        return catalog.explain_message(code)
    number = catalog.numbers_by_name().get(re.sub(r"[ -]", "_", typed))
    # A file may well be called "success" or "inner".
    is_name = number is not None and not os.path.isfile(subject)
    return catalog.explain_status(number or 0) if is_name else None


def _explain_log(subject: str, as_json: bool) -> int:
    is_log = subject == "-" or os.path.exists(subject)
    sightings = logs.find_codes(_read(subject) if is_log else subject)
    if not is_log and not (sightings and " " in subject):
        hint = names.did_you_mean(subject, catalog.numbers_by_name())
        raise UsageError(
            f"{subject[:200]!r} is neither a status, a code nor a file"
            + (hint or "; give one such as 161002, PARAM_INVALID, EZ1001 or train.log")
        )
    if as_json:
        codes = [
            each.explanation._asdict()
            | {"role": each.role, "line": each.line, "count": each.count, "text": each.text}
            for each in sightings
        ]
        first = codes[0] if codes else None
        output.print_json("explain", {"ok": bool(codes), "first_cause": first, "codes": codes})
    else:
        _print_log(sightings)
    return 0 if sightings else 1


def _read(path: str) -> str:
    try:
        if path != "-":
            data = text.read_bytes(path, logs.MAX_BYTES)
        elif len(data := sys.stdin.buffer.read(logs.MAX_BYTES + 1)) > logs.MAX_BYTES:
            raise UsageError(f"the input is larger than the limit of {logs.MAX_BYTES:,} bytes")
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except text.TextError as error:
        raise UsageError(
            f"{error}; pipe a log, or part of one, into `aclnn-py explain -`"
        ) from None
    try:
        return text.decode_text(data)
    except text.TextError:  # A crash leaves zeros in a log, and ranks cut each other's characters.
        return text.normalize_text(data.decode(errors="replace").replace("\0", ""))


def _print(explanation: Explanation) -> None:
    if not explanation.known:
        kind = "code" if explanation.status is None else "status"
        say(f"{explanation.code} is not a {kind} that we know.", output.HEADING)
    elif explanation.name == explanation.cann_name:
        say(f"{explanation.code} {explanation.name or ''}", output.HEADING)
    else:
        say(f"{explanation.code} {explanation.name} ({explanation.cann_name})", output.HEADING)
    say(explanation.meaning)
    if explanation.causes:
        say()
        if explanation.status != 0:
            say("What to try" if explanation.advice else "Usual causes", output.HEADING)
        output.print_table([], [["-", cause] for cause in explanation.causes])


def _print_log(sightings: list[logs.Sighting]) -> None:
    if not sightings:
        say("Found no status and no code of CANN, HCCL or torch_npu.")
    for position, each in enumerate(sightings):
        often = f", {each.count:,} times in all" if each.count > 1 else ""
        role = _ROLES[each.role] if position or each.role == "harmless" else "First cause"
        if position:
            say()
        heading = f"{role}: {each.explanation.code}, in line {each.line:,}{often}"
        say(heading, output.HEADING if position else output.BAD)
        say(each.text, indent=2)
        if position == 0 or (position < _EXPLAINED_IN_FULL and each.role == "cause"):
            _print(each.explanation)
        else:
            say(each.explanation.meaning)
