"""An operator's arguments, judged and converted. Nothing here calls C."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from aclnn_py.abi.ffi import address_of
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.abi.specs import TensorSpec, as_int
from aclnn_py.binding import values
from aclnn_py.binding.card import Card
from aclnn_py.binding.context import new
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.tensor import Tensor

Maker = Callable[[], int]

# Stands for a tensor that is supplied at each launch.
TENSOR = object()

_ARRAYS: dict[str, tuple[str, str, values.Converter]] = {
    "int_array": ("IntArray", "int64_t[]", as_int),
    "float_array": ("FloatArray", "float[]", values.as_float32),
    "bool_array": ("BoolArray", "_Bool[]", values.as_bool),
}
_BY_VALUE = ("bool", "int", "float", "dtype", "string")


@functools.cache
def _marshalling(signature: Signature) -> list[tuple[str, str, values.Converter | None]]:
    rows = [(name, ctype, parameter_kind(ctype)) for name, ctype in signature.parameters]
    return [
        (name, kind, values.converter_for(ctype) if kind in _BY_VALUE else None)
        for name, ctype, kind in rows
    ]


class Call:
    """Everything about a call but its plain tensors, so that it can be launched many times.

    A launch makes a handle for each of those tensors and then for each of `makers`. `arrange` turns
    those, followed by `constants`, into C's order. `tensors` are the ones that were given here.
    """

    def __init__(
        self, card: Card, name: str, arguments: Sequence[Any], *, specs_allowed: bool = False
    ) -> None:
        found = card.installation.operator(name)
        self.card = card
        self.name = name
        self.phase_one = found.phase_one
        self.phase_two = found.phase_two
        self.tensors: list[Tensor] = []
        self.tensor_names: list[str] = []
        self.listed_tensors: list[Tensor] = []
        self.makers: list[Maker] = []
        self.constants: list[Any] = []
        self.drop_foreign_cache_key = card.context.drop_foreign_cache_key
        # Ctrl-C must wait wherever Python code runs between the making and storing of a handle.
        self.holds_interrupts = card.emulated and not found.is_package
        self._function = card.context.function
        self._specs_allowed = specs_allowed
        self._buffers: list[Any] = []
        self._made_kinds: list[str] = []

        rows = zip(_marshalling(found.signature), arguments, strict=True)
        try:
            places = [self._place(*row, value) for row, value in rows]
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}") from None
        starts = (0, len(self.tensor_names), len(self.tensor_names) + len(self.makers))
        order = [starts[group] + index for group, index in places]
        # The workspace size and the executor come last, both here and in C.
        self.arrange = operator.itemgetter(*order, -2, -1)
        kinds = ["Tensor"] * len(self.tensor_names) + self._made_kinds
        self.destroyers = [self._function(f"aclDestroy{kind}") for kind in kinds]

    def _place(
        self, name: str, kind: str, convert: values.Converter | None, value: Any
    ) -> tuple[int, int]:
        """Which of the three groups (tensors, makers, constants) an argument joins, and where."""
        if convert is not None or value is None:
            self.constants.append(convert(name, value) if convert else 0)
            return 2, len(self.constants) - 1
        if kind == "tensor" and not (self._specs_allowed and isinstance(value, TensorSpec)):
            if value is not TENSOR:
                self.tensors.append(require_tensor(self.card, name, value))
            self.tensor_names.append(name)
            return 0, len(self.tensor_names) - 1
        made_kind, maker = self._maker(name, kind, value)
        self._made_kinds.append(made_kind)
        self.makers.append(maker)
        return 1, len(self.makers) - 1

    def _maker(self, name: str, kind: str, value: Any) -> tuple[str, Maker]:
        if kind == "tensor":
            return "Tensor", self._tensor_maker(name, value)
        if kind == "scalar":
            return "Scalar", self._scalar_maker(name, value)
        if kind in _ARRAYS:
            made_kind, ctype, convert = _ARRAYS[kind]
            items = values.as_items(name, value, convert)
            create = self._function(f"aclCreate{made_kind}")
            return made_kind, functools.partial(create, new(ctype, [*items, 0]), len(items))
        self.holds_interrupts = True
        member_kind = "Tensor" if kind == "tensor_list" else "Scalar"
        make = self._tensor_maker if member_kind == "Tensor" else self._scalar_maker
        members = values.as_items(name, value, lambda n, v: None if v is None else make(n, v))
        create = self._function(f"aclCreate{member_kind}List")
        destroy = self._function(f"aclDestroy{member_kind}")
        return f"{member_kind}List", functools.partial(_make_list, create, destroy, members)

    def _tensor_maker(self, name: str, value: Any) -> Maker:
        if self._specs_allowed and isinstance(value, TensorSpec):
            create = self._function("aclCreateTensor")
            return functools.partial(create, *Descriptor(value).arguments, 0)
        self.listed_tensors.append(require_tensor(self.card, name, value))
        return self.listed_tensors[-1]._create

    def _scalar_maker(self, name: str, value: Any) -> Maker:
        buffer, code = values.as_scalar(name, value)
        self._buffers.append(buffer)
        return functools.partial(self._function("aclCreateScalar"), address_of(buffer), code)


def require_tensor(card: Card, name: str, value: Any) -> Tensor:
    if not isinstance(value, Tensor):
        hint = "; copy it there with device.tensor()" if hasattr(value, "__array__") else ""
        if isinstance(value, TensorSpec):
            hint = "; a TensorSpec has no memory, so only check() takes one"
        raise TypeError(f"{name} must be a device Tensor, not {type(value).__name__}{hint}")
    if value._card is not card:
        raise ValueError(f"{name} is on {value._card.name}, but the call is for {card.name}")
    return value


def _make_list(create: Any, destroy_member: Any, makers: list[Maker | None]) -> int:
    """The list takes over its members. If it cannot be made, they are destroyed here."""
    members: list[int] = []
    handle: int = 0
    try:
        for make in makers:
            members.append(make() if make else 0)
            if make and not members[-1]:
                return 0
        handle = int(create(new("uintptr_t[]", [*members, 0]), len(members)))
        return handle
    finally:
        if not handle:
            for member in filter(None, members):
                destroy_member(member)
