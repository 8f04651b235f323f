"""Users' own operators, emulated by NumPy functions."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.headers import bundled_index, parse_operators, read_headers
from aclnn_py.abi.names import CORE_OPERATORS
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.emulator import custom_samples
from aclnn_py.emulator.library import handed_out
from aclnn_py.operators.kit import checks, registry
from aclnn_py.operators.kit.arguments import ScalarArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Outcome, Output, OutputRule, no_outputs
from aclnn_py.operators.kit.record import Record, Role
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.sampling import catalog

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# What users declared. Function pointers of these types may be in use, so the types must not change.
_declared: dict[str, Signature] = {}


def register(
    name: str,
    *,
    header: str | os.PathLike[str] | None = None,
    declaration: str | None = None,
    outputs: str | Sequence[str] | None = None,
    check: Callable[..., object] | None = None,
    rule: Callable[..., Any] | None = None,
    samples: Iterable[Mapping[str, Any]] | None = None,
    reference: Callable[..., Any] | None = None,
) -> Callable[[Kernel], Kernel]:
    """Make the decorated NumPy function the emulation of an operator, on every emulated chip.

    The signature comes from `header` (a file or a folder) or from `declaration` (the two C
    prototypes, as text); one that we declare needs neither, and yours wins over ours.

    The function gets the header's parameters by position: an array for a tensor, a number for a
    scalar, a list for a tensor list, a tuple for other lists and arrays, a NumPy dtype for an
    aclDataType and None for NULL. It writes into the arrays of `outputs` and returns nothing.
    The outputs are by default the tensors that are not `const`; the other arrays are read-only.
    NULL is refused with 161001 unless the parameter's name ends in "Optional".

    `check` runs in phase one with the same arguments, except that a tensor is a description with
    `shape`, `dtype`, `strides` and `format`. A ValueError from it refuses the call with 161002.

    `rule` gets the inputs as `check` does, and returns a TensorSpec for each output. With it, the
    operator's function in `aclnn_py.functional` allocates them. An output whose name ends in "Ref"
    is changed in place, and counts as an input.

    `samples` are calls for `aclnn-py selftest`, each a dict by the header's names. A tensor is an
    array, or a TensorSpec for random values. Results are held against the function's, or against
    what `reference` returns for the inputs, with floats widened to float64.
    """
    signature = _signature(name, header, declaration)
    written = _output_positions(signature, outputs)
    tensors = _tensor_positions(signature)
    read = [position for position in tensors if position not in written]
    kinds = [parameter_kind(each.ctype) for each in signature.parameters]
    roles = _roles(signature, written)
    inputs = [position for position, role in enumerate(roles) if role != "out"]
    for function in filter(None, (rule, reference)):
        _require_arity(function, signature, inputs)
    own_rule = rule and _as_output_rule(name, rule, [kinds[i] for i in inputs], roles.count("out"))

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
            if own_rule:
                given = [value for value, role in zip(values, roles, strict=True) if role == "out"]
                _require_shapes(own_rule(chip, *(values[i] for i in inputs)), given)
            reads, writes = [values[i] for i in read], [values[i] for i in written]
            return Launch(functools.partial(kernel, arguments), reads, writes, fills_outputs=True)

        nullable = tuple(each.name.endswith("Optional") for each in signature.parameters)
        record = Record(signature, roles, own_rule, plan, nullable, (), "user")
        ours = registry.built_in_operator(name)
        stands_in = ours is not None and ours.signature.is_called_like(signature)
        if ours and stands_in and not rule:  # so that its function goes on working
            pairs = zip(ours.signature.parameters, signature.parameters, strict=True)
            renamed = {our.name: theirs.name for our, theirs in pairs}
            defaults = {renamed[key]: value for key, value in ours.defaults.items()}
            record = record._replace(roles=ours.roles, rule=ours.rule, defaults=defaults)
        elif not rule and "out" not in roles:
            record = record._replace(rule=no_outputs)
        cases = None
        if samples is not None or (ours and ours.signature.parameters != signature.parameters):
            cases = custom_samples.cases_for(record, samples or ())
        judge = custom_samples.reference_for(record, function, written, reference)
        catalog.set_user_samples(name, cases, judge)
        _declared[name] = signature
        registry.add_user_operator(record)
        return function

    return decorate


def unregister(name: str) -> None:
    """Remove a registered emulation. A built-in one of the same parameters applies again."""
    theirs, ours = registry.find_operator(name), registry.built_in_operator(name)
    used = handed_out.get(name)
    if theirs and ours and used and not used.is_called_like(ours.signature):

        def refuse(*arguments: Any) -> Launch:
            raise not_emulated(f"{name} with the parameters that were registered")

        registry.add_user_operator(theirs._replace(plan=refuse))
    else:
        registry.remove_user_operator(name)
        catalog.set_user_samples(name, None)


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


def _roles(signature: Signature, written: list[int]) -> tuple[Role, ...]:
    return tuple(
        "in" if position not in written else "inout" if name.endswith("Ref") else "out"
        for position, (name, _) in enumerate(signature.parameters)
    )


def _as_output_rule(
    name: str, rule: Callable[..., Any], kinds: list[str], count: int
) -> OutputRule:
    def outcome(spec: Any) -> Any:
        if isinstance(spec, list):
            return list(map(outcome, spec))
        if isinstance(spec, TensorDescription):
            spec = TensorSpec(spec.shape, spec.dtype, spec.format)
        if isinstance(spec, TensorSpec):
            stored = spec.storage_shape if spec.format.is_private else None
            return Output(spec.shape, spec.acl_dtype, spec.format, storage_shape=stored)
        if spec is not None:
            raise TypeError(f"{name}'s rule must give TensorSpecs, not {type(spec).__name__}")
        return None

    def apply(chip: Chip, *values: Any) -> tuple[Outcome, ...]:
        try:
            found = rule(*map(_described, kinds, map(_plain, kinds, values)))
        except ValueError as error:
            raise Refusal(str(error)) from None
        outcomes = tuple(map(outcome, found if isinstance(found, tuple) else [found]))
        if len(outcomes) != count:
            raise TypeError(f"{name} has {count} outputs, but its rule gave {len(outcomes)}")
        return outcomes

    return apply


def _require_shapes(outcomes: Any, given: Sequence[Any]) -> None:
    checks.require(len(outcomes) == len(given), f"an output list must have {len(outcomes)} tensors")
    for outcome, value in zip(outcomes, given, strict=True):
        if isinstance(outcome, Output):
            checks.require_shape(outcome.shape, value)
        elif outcome is not None and value is not None:
            _require_shapes(outcome, value)


def _signature(
    name: str, header: str | os.PathLike[str] | None, declaration: str | None
) -> Signature:
    if not isinstance(name, str):
        raise TypeError("register takes the operator's name: @register('aclnnMine', header=...)")
    known = _declared.get(name) or handed_out.get(name)
    if name in CORE_OPERATORS:  # which the typed functions call
        known = known or bundled_index().find(name)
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
    if known is not None and not known.is_called_like(signature):
        raise ValueError(f"{name} is already declared in this process, as {known}")
    return signature


def _tensor_positions(signature: Signature) -> list[int]:
    kinds = (parameter_kind(each.ctype) for each in signature.parameters)
    return [position for position, kind in enumerate(kinds) if kind in ("tensor", "tensor_list")]


def _output_positions(signature: Signature, outputs: str | Sequence[str] | None) -> list[int]:
    parameters = signature.parameters
    tensors = {parameters[position].name: position for position in _tensor_positions(signature)}
    if outputs is None:
        found = [i for i in tensors.values() if not parameters[i].ctype.startswith("const ")]
        ours = None if found else registry.built_in_operator(signature.name)
        if ours and ours.signature.is_called_like(signature):
            return [position for position, role in enumerate(ours.roles) if role != "in"]
        if not found:
            raise ValueError(f"every tensor of {signature.name} is const; name its outputs=")
        return found
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    for output in names:
        if output not in tensors:
            raise ValueError(f"outputs: {output!r} is not among the tensors {', '.join(tensors)}")
    return [tensors[output] for output in dict.fromkeys(names)]


def _require_arity(
    function: Callable[..., object], signature: Signature, inputs: list[int] | None = None
) -> None:
    try:
        inspect.signature(function).bind(*signature.parameters if inputs is None else inputs)
    except TypeError as error:
        what = "parameters" if inputs is None else "inputs"
        raise TypeError(f"{function!r} must take the {what} of {signature}: {error}") from None
