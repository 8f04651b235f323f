"""What `help()`, the stubs and `aclnn-py ops` say of an operator's function."""

from __future__ import annotations

import inspect
import re
import textwrap

from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.headers import BUNDLED_INCLUDE, bundled_index
from aclnn_py.functional.interface import REQUIRED, Interface, Slot
from aclnn_py.operators.kit.record import dtypes_on

_COMMENT_AT_THE_END = re.compile(r"/\*((?:(?!/\*).)*)\*/\s*$", re.DOTALL)
_WIDTH = 96


def python_signature(interface: Interface) -> inspect.Signature:
    """C puts optional parameters anywhere. A required one after them shows as <required>."""
    parameters: list[inspect.Parameter] = []
    follows_a_default = False
    for slot in interface.inputs:
        follows_a_default |= slot.default is not REQUIRED
        default = _shown(slot) if follows_a_default else inspect.Parameter.empty
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(inspect.Parameter(slot.name, kind, default=default))
    for slot in interface.outputs:
        default = inspect.Parameter.empty if slot.default is REQUIRED else None
        parameters.append(
            inspect.Parameter(slot.name, inspect.Parameter.KEYWORD_ONLY, default=default)
        )
    return inspect.Signature(parameters)


def summary(interface: Interface) -> str:
    """The comment above our declaration, if that is what this operator follows."""
    ours = bundled_index().find(interface.signature.name)
    if ours is not None and ours.is_called_like(interface.signature):
        lines = (BUNDLED_INCLUDE / ours.header).read_text(encoding="utf-8").split("\n")
        if comment := _COMMENT_AT_THE_END.search("\n".join(lines[: ours.line - 1])):
            text = " ".join(comment[1].replace("\n *", " ").split()).rstrip(".")
            # In the function's names. Plain words such as "dim" are the same in both.
            renamed = {slot.declared: slot.name for slot in interface.slots}
            return re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), text) + "."
    return f"Runs {interface.signature.name}."


def documentation(interface: Interface) -> str:
    record = interface.record
    rows = [("Operator", interface.signature.name)]
    if changed := [slot.name for slot in interface.slots if slot.role == "inout"]:
        rows.append(("In place", ", ".join(changed)))
    if interface.outputs:
        how = "inferred and allocated unless given" if interface.infers else "give each by name"
        rows.append(("Outputs", f"{', '.join(slot.name for slot in interface.outputs)}: {how}"))
    rows.append(("Returns", returned(interface)))
    if derived := [slot.name for slot in interface.inputs if callable(slot.default)]:
        rows.append(("Defaults", f"{', '.join(derived)}: worked out from the other inputs"))
    if record is None:
        rows.append(("Emulated", "no, so its dtypes are not known and its roles are guessed"))
    elif record.checks != "user":
        for chip in CHIPS:
            dtypes = ", ".join(map(str, dict.fromkeys(dtypes_on(chip, record.dtypes))))
            rows.append((f"Dtypes, {chip.family}", dtypes or "none: this chip lacks it"))
    if record and record.note:
        rows.append(("Not emulated", record.note))
    table = [
        textwrap.fill(text, _WIDTH, initial_indent=f"{label:14}", subsequent_indent=" " * 14)
        for label, text in rows
    ]
    return "\n".join([textwrap.fill(summary(interface), _WIDTH), "", *table])


def returned(interface: Interface) -> str:
    names = ", ".join(slot.name for slot in interface.results)
    return f"the named tuple ({names})" if len(interface.results) > 1 else names or "None"


def _shown(slot: Slot) -> object:
    default = slot.shown_default
    if isinstance(default, DType):
        return default.name
    return int(default) if slot.kind == "int" and isinstance(default, int) else default
