"""docs/support.md: every emulated operator, with its dtypes on each chip."""

from aclnn_py.operators.kit.registry import operator_names
from aclnn_py.tools.support import LEGEND, Support, abbreviated, support_of

INTRODUCTION = """\
<!-- Written by scripts/generate. Do not edit. -->
# Emulated operators

The emulator has {total} operators. On a chip, `Device.call` reaches every operator that the
installed CANN declares, whether or not it is listed here. `aclnn-py ops NAME` shows one operator
with its signature.

| Column | Meaning |
|---|---|
| Checks | `all` ({strict} operators): every argument check in the vendor's source is reproduced. \
`main`: the main ones are, so a chip may refuse a call that the emulator accepts. \
`page`: the operator is known from the vendor's page alone |
| 910B, 950 | The dtypes of the main operand. {legend} \
"none": the chip lacks the operator |
| Not emulated | What the emulation leaves out, or where a chip may differ |

The table follows the source of CANN 9.1. Nothing in it has been confirmed on an NPU;
`aclnn-py selftest` does that.

| Operator | Checks | 910B | 950 | Not emulated |
|---|---|---|---|---|
"""


def text() -> str:
    found = {name: support_of(name) for name in operator_names()}
    operators = {name: support for name, support in found.items() if support}
    strict = sum(support.checks == "all" for support in operators.values())
    introduction = INTRODUCTION.format(total=len(operators), strict=strict, legend=LEGEND)
    return introduction + "".join(row(name, support) for name, support in operators.items())


def row(name: str, support: Support) -> str:
    on_910b, on_950 = abbreviated(support.dtypes["910B"]), abbreviated(support.dtypes["950"])
    note = support.note
    for special in "\\|*<":
        note = note.replace(special, f"\\{special}")
    cells = [f"`{name}`", support.checks, on_910b, "same" if on_950 == on_910b else on_950, note]
    return f"| {' | '.join(cells)} |\n"
