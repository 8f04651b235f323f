"""`bench --links`: each card's link to the host, and to each other card, one at a time."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Callable
from typing import Any

from aclnn_py.tools import options, output
from aclnn_py.tools.card_reports import backend_notice, conclude, in_binary_units, link_name
from aclnn_py.tools.output import CommandError, Styled, say
from aclnn_py.tools.workers.cards import Card, Cards, survey_backend
from aclnn_py.tools.workers.machine import Survey

DEFAULT_REPEAT = 5
HOST = "host"
_SIZES = {"small": 1 << 20, "large": 64 << 20}
_MEMORIES = ("pageable", "pinned")


def run(args: argparse.Namespace) -> int:
    survey, _ = survey_backend(args)
    indices = options.chosen_devices(args.device, survey.device_count, all_by_default=True)
    size = args.size or ("small" if survey.emulated else "large")
    repeat, links = args.repeat or DEFAULT_REPEAT, list[dict[str, Any]]()
    cards = Cards("aclnn_py.tools.bench.copying:Copier", survey, indices, args.timeout)
    with cards, output.progress(len(indices) * (len(indices) + 1)) as update:
        _measure(cards, (_SIZES[size], repeat), links, update)
    has_failed = cards.problems or any(link["error"] for link in links)
    report = {
        "ok": not (has_failed or cards.interrupted),
        **survey.json_fields(),
        "devices": indices,
        "size": size,
        "bytes": _SIZES[size],
        "repeat": repeat,
        "interrupted": cards.interrupted,
        "links": links,
        "problems": cards.problems,
    }
    if args.json:
        output.print_json("bench", report)
    else:
        _print(survey, report)
    return output.exit_status(report["ok"], cards.interrupted)


def _measure(
    cards: Cards, amount: tuple[int, int], links: list[dict[str, Any]], update: Callable[..., None]
) -> None:
    """Adds to `links` as it goes, so that they outlast a Ctrl-C."""
    steps = itertools.count()
    cards.side_by_side(Card.start, cards.all)
    unsound = set()
    for card, memory in itertools.product(cards.all, _MEMORIES):
        ways = [_link(HOST, card.index, memory), _link(card.index, HOST, memory)]
        update(link_name(ways[0]), next(steps))
        links += _filled(ways, card, "host_link", memory == "pinned", *amount)
        if memory == "pageable" and not all(way["verified"] for way in ways):
            unsound.add(card.index)
    for card, peer in itertools.permutations(cards.all, 2):
        link = _link(card.index, peer.index, None)
        update(link_name(link), next(steps))
        if blind := unsound & {card.index, peer.index}:
            links.append(link | {"skipped": f"the host link of device {min(blind)} has failed"})
        else:
            links += _filled([link], card, "peer_link", peer.index, *amount)
        # Its worker has opened every card by now. The next one's will, too.
        if peer is [each for each in cards.all if each is not card][-1]:
            cards.release([card])


def _link(source: int | str, target: int | str, memory: str | None) -> dict[str, Any]:
    return {"from": source, "to": target, "memory": memory, "verified": False, "error": None}


def _filled(ways: list[dict[str, Any]], card: Card, *request: Any) -> list[dict[str, Any]]:
    try:
        replies = list(card.replies(*request))
        card.note_success()
    except CommandError as error:
        replies = [{"error": str(error)}] * len(ways)
    for way, figures in zip(ways, replies, strict=True):
        way.update(figures)
    return ways


def _print(survey: Survey, report: dict[str, Any]) -> None:
    backend_notice(survey, "These figures are this CPU's, and say nothing about a chip.")
    indices = report["devices"]
    cells = {(each["from"], each["to"], each["memory"]): _cell(each) for each in report["links"]}
    say(f"{survey.soc}: GB/s between the host and each device", output.HEADING)
    headings = ["Device", *(f"{way}, {memory}" for memory in _MEMORIES for way in ("In", "Out"))]
    rows: list[list[str | Styled]] = []
    for at in indices:
        keys = [key for each in _MEMORIES for key in ((HOST, at, each), (at, HOST, each))]
        rows.append([str(at), *(cells.get(key, "") for key in keys)])
    output.print_table(headings, rows, right=range(1, 5))
    if len(indices) > 1:
        say()
        say("GB/s from the row's device to the column's", output.HEADING)
        rows = [[str(at), *(cells.get((at, to, None), "-") for to in indices)] for at in indices]
        output.print_table(["", *map(str, indices)], rows, right=range(1, len(indices) + 1))
    say()
    copies = f"{report['repeat']:,} of {in_binary_units(report['bytes'])}"
    say(f"Each figure is the median of verified copies, {copies}, by the host's clock.")
    for reason in sorted({each["skipped"] for each in report["links"] if "skipped" in each}):
        say(f"Links marked ? could not be verified: {reason}.", output.DOUBTFUL)
    failed = [each for each in report["links"] if each["error"]]
    for link in failed:
        say(f"{link_name(link)}: {link['error']}", output.BAD)
    if any(each.get("wrong_bytes") for each in failed):
        say("Bad memory looks the same from here: run `aclnn-py memtest` on those cards.")
    names = output.listed([f"[{link_name(each)}]" for each in failed], 4)
    conclude(report, f"bad links: {names}" if failed else "every copy arrived unchanged")


def _cell(link: dict[str, Any]) -> str | Styled:
    if link["error"]:
        return Styled("BAD", output.BAD)
    return f"{link['throughput']:,.1f}" if link["verified"] else "?"
