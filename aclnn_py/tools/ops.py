"""`aclnn-py ops`: list, search and describe the operators."""

from __future__ import annotations

import argparse
import os
from typing import Any, NamedTuple

from aclnn_py.abi import names
from aclnn_py.abi.chips import parse_chip
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.errors import BackendError
from aclnn_py.binding.loading.backend import Backend, choose_backend
from aclnn_py.functional import manual
from aclnn_py.functional.interface import Interface, interface_of
from aclnn_py.operators.kit.registry import find_operator, operator_names
from aclnn_py.tools import output, support
from aclnn_py.tools.output import UsageError, counted, say
from aclnn_py.tools.support import Support

SUMMARY = "list or search the operators, or describe one"
EXAMPLE = """\
aclnn-py ops conv
aclnn-py ops aclnnAddbmm"""


class Entry(NamedTuple):
    """`library` is None, and `problem` says why, if this backend cannot call the operator."""

    name: str
    signature: Signature | None
    library: str | None
    shadowed: list[str]
    problem: str | None
    support: Support | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="an operator, part of a name, a pattern with *, or 'core'; in any letter case",
    )


def run(args: argparse.Namespace) -> int:
    with output.progress() as update:
        update("reading the headers and libraries")
        backend = choose_backend(args.backend, args.soc)
        known = sorted(
            {*backend.installation.operator_names(), *operator_names(), *bundled_index().names()}
        )
        found = known if args.name is None else names.search(args.name, known)
        exact = args.name and names.exact_match(args.name, known)
        if not found:
            hint = names.did_you_mean(args.name, known)
            raise UsageError(f"no operator matches {args.name!r}{hint}")
        shown = [exact] if exact else found
        entries = [_entry(backend, name, args.soc) for name in shown]
    related = [name for name in found if name not in shown]
    if args.json:
        facts = {"backend": backend.name, "emulated": backend.emulated, "reason": backend.reason}
        facts["soc"] = backend.soc
        operators = [_as_json(entry) for entry in entries]
        output.print_json("ops", {"ok": True, **facts, "operators": operators, "related": related})
        return 0
    if backend.emulated:
        output.emulator_notice(backend.reason)
        say()
    if len(entries) == 1:
        _describe(entries[0], related)
    else:
        _list(entries, with_libraries=not backend.emulated)
    return 0


def _entry(backend: Backend, name: str, soc: str | None) -> Entry:
    emulation = support.support_of(name)
    if emulation and emulation.dtypes and soc:
        family = parse_chip(soc).family
        emulation = emulation._replace(dtypes={family: emulation.dtypes[family]})
    try:
        operator = backend.installation.operator(name)
    except BackendError as error:
        ours = find_operator(name)
        declared = ours.signature if ours else bundled_index().find(name)
        return Entry(name, declared, None, [], str(error), emulation)
    shadowed = [export.file for export in backend.installation.exports(name)[1:]]
    return Entry(name, operator.signature, operator.library, shadowed, None, emulation)


def _list(entries: list[Entry], *, with_libraries: bool) -> None:
    rows = []
    for entry in entries:
        library = [os.path.basename(entry.library or "not installed")] if with_libraries else []
        checks = entry.support.checks if entry.support else "-"
        dtypes = support.dtypes_in_brief(entry.support.dtypes) if entry.support else "not emulated"
        rows.append([entry.name, *library, checks, dtypes])
    library_heading = ["Library"] if with_libraries else []
    output.print_table(["Operator", *library_heading, "Checks", "Dtypes"], rows)
    emulated = sum(entry.support is not None for entry in entries)
    say()
    say(f"{counted(len(entries), 'operator')}, {emulated:,} of them emulated.")
    say("Checks: whether the emulator reproduces all of the vendor's checks, or the main ones.")
    say(f"Dtypes: the main operand's. {support.LEGEND}")
    say("`aclnn-py ops NAME` shows an operator's parameters, function and library.")


def _describe(entry: Entry, related: list[str]) -> None:
    say(entry.name, output.HEADING)
    rows = []
    if entry.signature:
        interface = interface_of(entry.signature)
        width = max((len(each.ctype) for each in entry.signature.parameters), default=0)
        for (name, ctype), slot in zip(entry.signature.parameters, interface.slots, strict=True):
            say(f"{slot.role:5}  {ctype:{width}}  {name}", indent=2)
        say()
        rows.append(["Computes", manual.summary(interface)])
        rows.append(["Function", _function(interface)])
        rows.append(["Returns", manual.returned(interface)])
        if interface.record is None:
            rows.append(["Roles", "guessed from the header, as the operator has no record"])
        rows.append(["Header", f"{entry.signature.header}:{entry.signature.line}"])
    rows.append(["Library", entry.library or f"none: {entry.problem}"])
    rows += [["Shadows", file] for file in entry.shadowed]
    if entry.support is None:
        rows.append(["Emulated", "no, so its dtypes are not known here"])
    else:
        rows.append(["Emulated", f"yes; {support.CHECKS[entry.support.checks]}"])
        for family, dtypes in entry.support.dtypes.items():
            rows.append([f"Dtypes, {family}", ", ".join(dtypes) or "none: this chip lacks it"])
        if entry.support.note:
            rows.append(["Left out", entry.support.note])
    if related:
        rows.append(["See also", ", ".join(related)])
    output.print_table([], rows)


def _function(interface: Interface) -> str:
    return f"aclnn_py.functional.{interface.name}{manual.python_signature(interface)}"


def _as_json(entry: Entry) -> dict[str, Any]:
    signature, emulation = entry.signature, entry.support
    interface = signature and interface_of(signature)
    parameters = None
    if signature and interface:
        rows = zip(signature.parameters, interface.slots, strict=True)
        parameters = [{**each._asdict(), "role": slot.role} for each, slot in rows]
    return {
        "name": entry.name,
        "signature": signature and str(signature),
        "parameters": parameters,
        "roles_guessed": interface and interface.record is None,
        "function": interface and _function(interface),
        "header": signature and signature.header,
        "line": signature and signature.line,
        "library": entry.library,
        "shadowed": entry.shadowed,
        "problem": entry.problem,
        "emulated": emulation is not None,
        **(emulation._asdict() if emulation else dict.fromkeys(Support._fields)),
    }
