"""An operator's arguments, judged and converted. Nothing here calls C."""

from __future__ import annotations

import contextlib
import functools
import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from aclnn_py.abi.ffi import address_of
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.abi.specs import TensorSpec, as_int
from aclnn_py.binding import values
from aclnn_py.binding.card import Card
from aclnn_py.binding.context import new
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.errors import AclError, FailedCall
from aclnn_py.binding.tensor import Tensor

# Makes one handle. It holds the C function and its arguments, which `prepared` reads.
Maker = functools.partial[int]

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


class ListOf(NamedTuple):
    """A member is None, a Maker, or a number that counts the call's listed tensors."""

    create: Any
    destroy_member: Any
    members: list[Maker | int | None]


class Call:
    """Everything about a call but its tensors, so that it can be launched many times.

    A launch takes the `plain` tensors and then the members of lists; `tensors` are those that were
    given here. It makes a handle for each plain one and then for each of `makers`. `arrange` turns
    those, followed by `constants`, into C's order.
    """

    def __init__(
        self, card: Card, name: str, arguments: Sequence[Any], *, specs_allowed: bool = False
    ) -> None:
        found = card.installation.operator(name)
        self.card = card
        self.name = name
        self.signature = found.signature
        self.phase_one = found.phase_one
        self.phase_two = found.phase_two
        self.tensors: list[Tensor] = []
        self.tensor_names: list[str] = []
        self.makers: list[Maker | ListOf] = []
        self.has_lists = False
        self.constants: list[Any] = []
        self.drop_foreign_cache_key = card.context.drop_foreign_cache_key
        # Ctrl-C must wait wherever Python code runs between the making and storing of a handle.
        self.holds_interrupts = self.runs_python = card.emulated and not found.is_package
        self._function = card.context.function
        self._specs_allowed = specs_allowed
        self._buffers: list[Any] = []
        self._made_kinds: list[str] = []
        self._listed: list[tuple[str, Any]] = []
        # For an error. They must keep no tensor alive, so a list of tensors has TENSOR for each.
        self._given: dict[str, Any] = {}

        rows = zip(_marshalling(found.signature), arguments, strict=True)
        try:
            places = [self._place(*row, value) for row, value in rows]
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}") from None
        self.plain = len(self.tensor_names)
        self.tensor_names += [member for member, _ in self._listed]
        self.tensors += [tensor for _, tensor in self._listed if tensor is not TENSOR]
        self._listed.clear()
        starts = (0, self.plain, self.plain + len(self.makers))
        self.order = [starts[group] + index for group, index in places]
        # The workspace size and the executor come last, both here and in C.
        self.arrange = operator.itemgetter(*self.order, -2, -1)
        kinds = ["Tensor"] * self.plain + self._made_kinds
        self.destroyers = [self._function(f"aclDestroy{kind}") for kind in kinds]

    def makers_for(self, listed: Sequence[Tensor]) -> list[Maker]:
        return [
            functools.partial(_make_list, *each, listed) if isinstance(each, ListOf) else each
            for each in self.makers
        ]

    @contextlib.contextmanager
    def blamed(self, tensors: Sequence[Tensor], *, was_accepted: bool) -> Iterator[None]:
        """An error from inside learns that it is this call's, unless others were pending too."""
        try:
            yield
        except AclError as error:
            if len(error.pending) <= 1:
                arguments = self._arguments(tensors, was_accepted)
                error._call = FailedCall(self.signature, self.card.soc, arguments, was_accepted)
            raise

    def _arguments(self, tensors: Sequence[Tensor], with_memory: bool) -> list[Any]:
        found = {
            name: tensor if with_memory else tensor.spec
            for name, tensor in zip(self.tensor_names, tensors, strict=False)
        }
        arguments = []
        for name, _ in self.signature.parameters:
            value = found.get(name, self._given.get(name))
            if isinstance(value, list):
                value = [found.get(f"{name}[{at}]", each) for at, each in enumerate(value)]
            arguments.append(value)
        return arguments

    def _place(
        self, name: str, kind: str, convert: values.Converter | None, value: Any
    ) -> tuple[int, int]:
        """Which of the three groups (tensors, makers, constants) an argument joins, and where."""
        if convert is not None or value is None:
            self._given[name] = value
            self.constants.append(convert(name, value) if convert else 0)
            return 2, len(self.constants) - 1
        if kind == "tensor" and not (self._specs_allowed and isinstance(value, TensorSpec)):
            if value is not TENSOR:
                self.tensors.append(require_tensor(self.card, name, value))
            self.tensor_names.append(name)
            return 0, len(self.tensor_names) - 1
        made_kind, maker = self._maker(name, kind, value)
        if made_kind == "TensorList":
            value = [TENSOR if isinstance(each, Tensor) else each for each in value]
        self._given[name] = value
        self._made_kinds.append(made_kind)
        self.makers.append(maker)
        return 1, len(self.makers) - 1

    def _maker(self, name: str, kind: str, value: Any) -> tuple[str, Maker | ListOf]:
        if kind == "tensor":
            return "Tensor", self._spec_maker(value)
        if kind == "scalar":
            return "Scalar", self._scalar_maker(name, value)
        if kind in _ARRAYS:
            made_kind, ctype, convert = _ARRAYS[kind]
            items = values.as_items(name, value, convert)
            create = self._function(f"aclCreate{made_kind}")
            return made_kind, functools.partial(create, new(ctype, [*items, 0]), len(items))
        self.holds_interrupts = self.has_lists = True
        member_kind = "Tensor" if kind == "tensor_list" else "Scalar"
        make = self._member if member_kind == "Tensor" else self._scalar_maker
        members = values.as_items(name, value, lambda n, v: None if v is None else make(n, v))
        create = self._function(f"aclCreate{member_kind}List")
        destroy = self._function(f"aclDestroy{member_kind}")
        return f"{member_kind}List", ListOf(create, destroy, members)

    def _member(self, name: str, value: Any) -> Maker | int:
        if self._specs_allowed and isinstance(value, TensorSpec):
            return self._spec_maker(value)
        tensor = value if value is TENSOR else require_tensor(self.card, name, value)
        self._listed.append((name, tensor))
        return len(self._listed) - 1

    def _spec_maker(self, spec: TensorSpec) -> Maker:
        return functools.partial(self._function("aclCreateTensor"), *Descriptor(spec).arguments, 0)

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


def _make_list(
    create: Any, destroy_member: Any, makers: list[Maker | int | None], listed: Sequence[Tensor]
) -> int:
    """The list takes over its members. If it cannot be made, they are destroyed here."""
    members: list[int] = []
    handle: int = 0
    try:
        for each in makers:
            make = listed[each]._create if isinstance(each, int) else each
            members.append(make() if make else 0)
            if make and not members[-1]:
                return 0
        handle = int(create(new("uintptr_t[]", [*members, 0]), len(members)))
        return handle
    finally:
        if not handle:
            for member in filter(None, members):
                destroy_member(member)
