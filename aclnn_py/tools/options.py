"""Options that several commands share, and readers of their values."""

from __future__ import annotations

import argparse
import contextlib
import re
from collections.abc import Sequence

from aclnn_py.abi import names
from aclnn_py.tools.output import UsageError

_SECONDS_IN = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_LONGEST_SECONDS = 365 * 86400
_SMALLEST_SIZE = 4096


def positive_int(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()) or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999999999")
    return int(text)


def seconds(text: str) -> float:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+) *(s|m|min|h|d|)", text.strip().lower())
    value = float(match[1]) * _SECONDS_IN[match[2]] if match else 0
    if not 0 < value <= _LONGEST_SECONDS:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a time such as 30, 90s, 10m or 2h, above 0 and up to a year"
        )
    return value


def byte_size(text: str) -> int:
    from aclnn_py.emulator.settings import parse_size

    with contextlib.suppress(ValueError):
        if (size := parse_size(text, "it")) >= _SMALLEST_SIZE:
            return size
    raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 512MiB or 4GiB, from 4KiB up")


def dtype_name(text: str) -> str:
    """NumPy's name for any spelling of a dtype. Other text is left for `choices` to refuse."""
    from aclnn_py.abi.dtypes import as_dtype

    try:
        return as_dtype(text).name
    except ValueError:
        return text


def comma_separated(text: str) -> list[str]:
    items = [item.strip() for item in text.split(",")]
    if not all(items):
        raise argparse.ArgumentTypeError(f"{text!r} has an empty item")
    return items


def add_operator_filter(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--op",
        action="extend",
        type=comma_separated,
        default=[],
        metavar="NAME",
        help="only these operators: a name, part of one, a pattern with *, or 'core'",
    )


def add_timeout(parser: argparse.ArgumentParser, default: float, what: str) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=default,
        metavar="TIME",
        help=f"after how long a {what} counts as hung (default: {default:g}s)",
    )


def add_devices(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--device",
        action="extend",
        type=comma_separated,
        default=[],
        metavar="N",
        help=f"such as 0,2 or all (default: {default})",
    )


def add_case_files(parser: argparse._ActionsContainer, purpose: str) -> None:
    parser.add_argument(
        "--cases", action="extend", nargs="+", default=[], metavar="FILE", help=purpose
    )


def chosen_operators(filters: Sequence[str], known: Sequence[str]) -> list[str]:
    """Those of `known` that `--op` asks for; all if it was not given."""
    chosen: set[str] = set()
    for typed in filters:
        matches = names.select(typed, known)
        if not matches:
            raise UsageError(
                f"--op {typed!r} matches no operator{names.did_you_mean(typed, known)}"
            )
        chosen.update(matches)
    return [name for name in known if name in chosen or not filters]


def chosen_devices(typed: Sequence[str], count: int, all_by_default: bool) -> list[int]:
    """The indices that `--device` asks for."""
    indices = {_device_index(text, count) for text in typed if text.lower() != "all"}
    if "all" in map(str.lower, typed) or (all_by_default and not typed):
        return list(range(count))
    return sorted(indices) or [0]


def _device_index(text: str, count: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) >= count:
        devices = "only device 0" if count == 1 else f"devices 0 to {count - 1}"
        raise UsageError(f"--device {text!r} is not a device here: this backend has {devices}")
    return int(text)
