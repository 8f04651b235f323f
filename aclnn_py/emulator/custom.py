"""Users' own operators, emulated by NumPy functions."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.headers import bundled_index, parse_operators, read_headers
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.arguments import ScalarArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.record import Record, roles_of
from aclnn_py.operators.kit.refusal import Refusal

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Function pointers of these types have been handed out, so the types must not change.
_declared: dict[str, Signature] = {}


def register(
    name: str,
    *,
    header: str | os.PathLike[str] | None = None,
    declaration: str | None = None,
    outputs: str | Sequence[str] | None = None,
    check: Callable[..., object] | None = None,
) -> Callable[[Kernel], Kernel]:
    """Make the decorated NumPy function the emulation of an operator, on every emulated chip.

    The signature comes from `header` (a file or a folder) or from `declaration` (the two C
    prototypes, as text); an operator that is already emulated needs neither.

    The function gets the header's parameters by position: an array for a tensor, a number for a
    scalar, a list for a tensor list, a tuple for other lists and arrays, a NumPy dtype for an
    aclDataType and None for NULL. It writes into the arrays of `outputs` and returns nothing.
    The outputs are by default the tensors that are not `const`; the other arrays are read-only.
    NULL is refused with 161001 unless the parameter's name ends in "Optional".

    `check` runs in phase one with the same arguments, except that a tensor is a description with
    `shape`, `dtype`, `strides` and `format`. A ValueError from it refuses the call with 161002.
    """
    signature = _signature(name, header, declaration)
    written = _output_positions(signature, outputs)
    tensors = _tensor_positions(signature)
    read = [position for position in tensors if position not in written]
    kinds = [parameter_kind(each.ctype) for each in signature.parameters]

    def decorate(function: Kernel) -> Kernel:
        _require_arity(function, signature)
        if check is not None:
            _require_arity(check, signature)

        def kernel(arguments: list[Any], *arrays: Any) -> None:
            arguments = list(arguments)
            for position, array in zip((*read, *written), arrays, strict=True):
                arguments[position] = array
            if function(*arguments) is not None:
                raise TypeError(f"{name}'s emulation must write its outputs (out[...] = result)")

        def plan(chip: Chip, *values: Any) -> Launch:
            arguments = list(map(_plain, kinds, values))
            if check is not None:
                try:
                    check(*map(_described, kinds, arguments))
                except ValueError as error:
                    raise Refusal(str(error)) from None
            reads, writes = [values[i] for i in read], [values[i] for i in written]
            return Launch(functools.partial(kernel, arguments), reads, writes, fills_outputs=True)

        nullable = tuple(each.name.endswith("Optional") for each in signature.parameters)
        _declared[name] = signature
        roles = roles_of(signature, " ".join(signature.parameters[i].name for i in written), 0)
        registry.add_user_operator(Record(signature, roles, None, plan, nullable, (), "user"))
        return function

    return decorate


def unregister(name: str) -> None:
    """Remove a registered emulation. A built-in one of that name applies again."""
    registry.remove_user_operator(name)


class TensorDescription:
    """What `check` sees of a tensor."""

    def __init__(self, tensor: Any) -> None:
        self.shape = tensor.shape
        self.strides = tensor.strides
        self.dtype = tensor.dtype.numpy
        self.format = tensor.format.name


def _plain(kind: str, value: Any) -> Any:
    if kind == "dtype":
        return value.numpy if value.bits else None
    if kind == "scalar_list" and value is not None:
        return tuple(_plain("scalar", member) for member in value)
    return value.value if isinstance(value, ScalarArg) else value


def _described(kind: str, value: Any) -> Any:
    if kind == "tensor_list" and value is not None:
        return [_described("tensor", member) for member in value]
    return TensorDescription(value) if kind == "tensor" and value is not None else value


def _signature(
    name: str, header: str | os.PathLike[str] | None, declaration: str | None
) -> Signature:
    if not isinstance(name, str):
        raise TypeError("register takes the operator's name: @register('aclnnMine', header=...)")
    record = registry.find_operator(name)
    known = _declared.get(name) or (record.signature if record else None)
    if header is not None and declaration is not None:
        raise TypeError("give header or declaration, not both")
    if header is not None:
        found = read_headers(header)
    elif declaration is not None:
        found = parse_operators(declaration, "the declaration")
    elif ours := known or bundled_index().find(name):
        return ours
    else:
        raise ValueError(f"{name} has no declaration yet; give its header= or its declaration=")
    try:
        signature = found[name]
    except KeyError:
        raise ValueError(f"{name} is not among the declared {', '.join(found)}") from None
    if known is not None and _machine_types(known) != _machine_types(signature):
        raise ValueError(f"{name} is already declared in this process, as {known}")
    return signature


def _machine_types(signature: Signature) -> list[str]:
    return [each.ctype.removeprefix("const ") for each in signature.parameters]


def _tensor_positions(signature: Signature) -> list[int]:
    kinds = (parameter_kind(each.ctype) for each in signature.parameters)
    return [position for position, kind in enumerate(kinds) if kind in ("tensor", "tensor_list")]


def _output_positions(signature: Signature, outputs: str | Sequence[str] | None) -> list[int]:
    parameters = signature.parameters
    tensors = {parameters[position].name: position for position in _tensor_positions(signature)}
    if outputs is None:
        found = [i for i in tensors.values() if not parameters[i].ctype.startswith("const ")]
        if not found:
            raise ValueError(f"every tensor of {signature.name} is const; name its outputs=")
        return found
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    for output in names:
        if output not in tensors:
            raise ValueError(f"outputs: {output!r} is not among the tensors {', '.join(tensors)}")
    return [tensors[output] for output in dict.fromkeys(names)]


def _require_arity(function: Callable[..., object], signature: Signature) -> None:
    try:
        inspect.signature(function).bind(*signature.parameters)
    except TypeError as error:
        raise TypeError(f"{function!r} must take the parameters of {signature}: {error}") from None
