"""One kernel behind several signatures: the arguments are sorted by name into named tuples.

Where an older form is only a newer one with a few settings fixed, it can simply call that.
"""

from __future__ import annotations

import re
import typing
from collections.abc import Callable, Sequence
from typing import Any

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.headers import bundled_index
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.record import Coverage, DTypes, dtypes_on
from aclnn_py.operators.kit.registry import operator

# The vendor's other spellings.
_ALIASES = {
    "key_in": "key",
    "key_in_rope": "key_rope",
    "sink_in": "sink",
    "real_shift": "pse_shift",
    "softmax_in_layout": "softmax_layout",
    "softmax_out_layout": "softmax_layout",
    "blocktable": "block_table",
    "dequant_scale1": "deq_scale1",
    "dequant_scale2": "deq_scale2",
}


def field_of(parameter: str) -> str:
    """The name in snake case, without "Optional"."""
    name = re.sub("(?=[A-Z])", "_", parameter.removesuffix("Optional")).lower()
    return _ALIASES.get(name, name)


def declare(
    name: str,
    groups: Sequence[Any],
    rule: Callable[..., Any],
    plan: Callable[..., Launch],
    dtypes: DTypes,
    coverage: Coverage,
    lacking: str = "this chip does not have the operator",
    **details: Any,
) -> None:
    """`groups` are the named tuples, of which the last holds the outputs.

    `plan` gets the chip and each of them. `rule` gets the chip and those of the inputs, and returns
    its outputs by field. A field's annotation says whether it may be NULL; its default serves the
    forms that lack it, and callers who leave it out. `lacking` is the refusal on a chip for which
    there are no dtypes.
    """
    signature = bundled_index().find(name)
    assert signature is not None
    fields = {each.name: field_of(each.name) for each in signature.parameters}
    *inputs, outputs = groups
    given = [field for field in fields.values() if field not in outputs._fields]
    written = {each: field for each, field in fields.items() if field in outputs._fields}
    hints = {
        field: hint for group in groups for field, hint in typing.get_type_hints(group).items()
    }
    defaults = {field: value for group in inputs for field, value in group._field_defaults.items()}

    def sorted_into(kinds: Sequence[Any], named: dict[str, Any]) -> list[Any]:
        return [kind(**{key: named[key] for key in kind._fields if key in named}) for kind in kinds]

    def any_rule(chip: Chip, *values: Any) -> Any:
        found = rule(chip, *sorted_into(inputs, dict(zip(given, values, strict=True))))
        return tuple(found[field] for field in written.values())

    def any_plan(chip: Chip, *values: Any) -> Launch:
        checks.require(dtypes_on(chip, dtypes), lacking)
        return plan(chip, *sorted_into(groups, dict(zip(fields.values(), values, strict=True))))

    operator(
        name,
        any_rule,
        out=" ".join(written),
        dtypes=dtypes,
        checks=coverage,
        defaults={
            each: defaults[field]
            for each, field in fields.items()
            if defaults.get(field) is not None
        },
        nullable=[type(None) in typing.get_args(hints[field]) for field in fields.values()],
        **details,
    )(any_plan)
